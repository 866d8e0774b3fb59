"""A model's joints and its performance, as other formats take them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from marotte.bodies.model.body import ModelBody
from marotte.formats.gltf.performing import NodeMotion
from marotte.formats.gltf.writing import packed
from marotte.motion.channel import Floats
from marotte.motion.rotations import parted, rigid
from marotte.picture.scene import Model, SceneNode

if TYPE_CHECKING:  # The poser imports this.
    from marotte.bodies.model.poser import ModelPoser


def joints_of(body: ModelBody) -> Model:
    """The joints in the file's pose, named as their channels are, and with no meshes."""
    layout = body.layout
    nodes = zip(layout.prefixes, layout.parents.tolist(), layout.lengths_m.tolist(), strict=True)
    rest = rigid(layout.file_axes, layout.file_m)[:-1]
    return Model(
        (),
        tuple(SceneNode(n, parent, length_m=m) for n, parent, m in nodes),
        rest,
        np.linalg.inv(rest).astype(float),
    )


def performance_of(poser: "ModelPoser", rows: Iterable[Floats]) -> NodeMotion:
    nodes, to_file, wholes, places, weights = poser.nodes, np.linalg.inv(poser.to_stage), [], [], []
    for values in rows:
        wholes.append(to_file @ nodes.whole(values))
        places.append(packed(nodes.local_in_file(values)))
        weights.append(poser.weights(values))
    by_node = dict(zip(nodes.nodes.tolist(), np.array(places).swapaxes(0, 1), strict=True))
    return NodeMotion(packed(parted(np.array(wholes))), by_node, np.array(weights, np.float32))
