"""A 3D puppet's nodes and morphs, under the names and in the coordinates that its file has."""

from collections.abc import Sequence

import numpy as np

from marotte.bodies.base import Body
from marotte.bodies.posers import ScenePoser
from marotte.motion.channel import Floats
from marotte.picture.art import Art, BlankArt
from marotte.picture.scene import Matrices, Model

_PLACES = 7  # Rounding noise such as 1e-17 would only make the text longer.


class _WithoutImages(BlankArt):
    """Textures move no node, so a missing one must not stop the stream."""

    def __init__(self, art: Art) -> None:
        self.read = art.read  # type: ignore[method-assign]


class StreamedFigure:
    """Its nodes and weights are there once it has been posed."""

    def __init__(self, body: Body, art: Art) -> None:
        """The body is 3D. Raises MarotteError."""
        self.body = body
        self.model: Model | None = None
        poser = body.poser(_WithoutImages(art))
        assert isinstance(poser, ScenePoser)
        self._poser, morphs, self._to_file = poser, poser.file_morphs(), poser.stage_to_file()
        self.morph_names, self._morphs = [*morphs], np.array([*morphs.values()], np.intp)

    def pose(self, values: Floats, altered: Sequence[str]) -> None:
        scene = self._poser.scene(values, altered)
        if scene.model is not self.model:
            self.model = scene.model
            self._name_nodes(scene.model)
        self.matrices, self.weights = (
            self._rows(self._to_file @ scene.transforms),
            scene.weights[self._morphs],
        )

    def _name_nodes(self, model: Model) -> None:
        nodes = self._poser.file_nodes(model)
        self.node_names = [node.name for node in nodes]
        parents = [nodes[node.parent].name if node.parent >= 0 else "" for node in nodes]
        rest = zip(self.node_names, parents, self._rows(model.rest).tolist(), strict=True)
        self.rest = [*{node[0]: node for node in reversed([*rest])}.values()]

    def _rows(self, matrices: Matrices) -> Floats:
        return matrices[: len(self.node_names), :3].reshape(-1, 12).round(_PLACES)
