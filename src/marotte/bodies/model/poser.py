"""Poses a model, and frames it for the stage."""

from collections.abc import Sequence

import numpy as np

from marotte.bodies.jointed.channels import channels_named
from marotte.bodies.model.body import ModelBody
from marotte.bodies.model.expression_rules import ExpressionRules
from marotte.bodies.model.nodes import Nodes
from marotte.bodies.model.shapes import EXPRESSION, MORPH
from marotte.formats.gltf.animations import AnimationClip
from marotte.formats.gltf.reading import Gltf
from marotte.motion.armature import padded
from marotte.motion.channel import Floats, index_of, rests_of
from marotte.picture.drawing import Drawing, Group
from marotte.picture.scene import Scene, View


class ModelPoser:
    def __init__(self, body: ModelBody, gltf: Gltf) -> None:
        self.body, self.gltf = body, gltf
        self.index = index_of(body.actuators())
        self.rest = rests_of(body.actuators())
        self.to_stage, self.morph_names = body.layout.to_stage, gltf.morphs.labels
        self.nodes, self._expressions = Nodes(body, gltf.tree), ExpressionRules(gltf)
        self._morphs = channels_named(self.index, (MORPH + name for name in gltf.morphs.names))
        self._asked = channels_named(self.index, (EXPRESSION + name for name in self._expressions.names))

    def weights(self, values: Floats) -> Floats:
        """Of the morphs."""
        own = np.where(self._morphs >= 0, padded(values)[self._morphs], self.gltf.morphs.rest)
        return np.asarray(own + self._ruled(values) @ self._expressions.shares)

    def scene(self, values: Floats, altered: Sequence[str] = ()) -> Scene:
        transforms = self.nodes.posed(values)[self.gltf.leaders]
        return Scene(
            self.gltf.model, transforms, self.weights(values), self._expressions.tints(self._ruled(values))
        )

    def draw(self, values: Floats, altered: Sequence[str] = ()) -> Drawing:
        lens, box = self.body.framing
        has_shadow = self.body.shadow and not (self.body.frame == "bust" and self.body.layout.is_humanoid)
        return Drawing(Group((View(self.scene(values), lens, self.body.shading, has_shadow),)), box)

    def drives(self, clip: AnimationClip, times_s: Floats) -> dict[str, Floats]:
        """By channel, for one of its file's own clips."""
        drives = dict(self.nodes.drives(clip, times_s))
        for (node, path), track in clip.tracks.items():
            if path == "weights" and (morphs := self.gltf.morphs.of_nodes.get(node)):
                drives |= zip(self._morphs[morphs].tolist(), track.at(times_s).T, strict=True)
        return {name: drives[number] for name, number in self.index.items() if number in drives}

    def _ruled(self, values: Floats) -> Floats:
        return self._expressions.ruled(padded(values)[self._asked])
