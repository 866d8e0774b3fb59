"""A skeleton's Model for one set of alterations, built once, and posed for each frame."""

from collections.abc import Collection, Mapping

import numpy as np

from marotte.bodies.jointed.channels import channels_named
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.cage import cage_of
from marotte.bodies.skeleton.channels import ANCHOR
from marotte.bodies.skeleton.feature_placement import PlacedFeatures
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.rigging import armature_of
from marotte.bodies.skeleton.skinning import meshes_of, surface_of
from marotte.formats.faces.arkit import ARKIT_SHAPES
from marotte.motion.armature import LENGTH, ONE, chained, padded
from marotte.motion.channel import Floats, Indices, index_of, rests_of
from marotte.motion.rotations import rigid, swung
from marotte.picture.art import Art
from marotte.picture.scene import Model, Scene, SceneNode

_STAGE = -2


class SkeletonMesh:
    """Its nodes are `layout`'s joints, each at the start of its connection; then helpers."""

    def __init__(
        self, body: SkeletonBody, layout: SkeletonLayout, art: Art, severed: Collection[str] = ()
    ) -> None:
        index = index_of(body.actuators())
        self.layout, self.armature = layout, armature_of(layout, index)
        self._shapes = channels_named(index, ARKIT_SHAPES)
        self._severed = {
            layout.numbers[name]: channels_named(index, (*ANCHOR, *"xyz"), name) for name in severed
        }
        self._parents = layout.parents.copy()
        self._parents[[*self._severed]] = _STAGE

        cage = cage_of(layout, body.all_covers(), body.smoothing > 0)
        count, is_used = len(layout.names), np.zeros((len(layout.names), 3), bool)
        is_used[cage.connections[cage.weights > 0], np.nonzero(cage.weights > 0)[1]] = True
        self._stretching = np.flatnonzero(is_used[:, 1] & (self.armature.freedoms[:, LENGTH] != ONE))
        self._bending = np.flatnonzero(is_used[:, 2])
        columns = np.tile(np.arange(count)[:, None], 3)
        columns[self._stretching, 1] = count + np.arange(len(self._stretching))
        columns[self._bending, 2] = count + len(self._stretching) + np.arange(len(self._bending))
        names, parents = layout.names, layout.parents.tolist()
        nodes = [
            *map(SceneNode, names, parents, [False] * count, layout.lengths_m.tolist()),
            *(SceneNode(f"{names[n]}.end", n, True) for n in self._stretching.tolist()),
            *(SceneNode(f"{names[n]}.half", parents[n], True) for n in self._bending.tolist()),
        ]

        surface = surface_of(cage, columns, body.smoothing)
        self._features = PlacedFeatures(layout, surface, len(nodes))
        rest = self._transforms(padded(rests_of(body.actuators())), {})
        meshes = *meshes_of(surface, cage, layout, art, body.smoothing > 0), *self._features.meshes(rest)
        self.model = Model(meshes, (*nodes, *self._features.nodes), rest, np.linalg.inv(rest).astype(float))

    def scene(self, values: Floats) -> Scene:
        """The scene for these actuator values, as the solvers left them."""
        return Scene(self.model, self._transforms(padded(values), self._severed))

    def _transforms(self, values: Floats, severed: Mapping[int, Indices]) -> Floats:
        armature, local = self.armature, self.armature.local(values)
        for number, channels in severed.items():
            at, angles, shift = values[channels].reshape(3, 3)
            local[number] = rigid(swung(np.radians(angles)) @ local[number, :3, :3], at + shift)
        pose = chained(local, self._parents if severed else armature.parents)
        ends = pose[self._stretching]
        ends[:, :3, 3] = armature.ends(pose, values)[self._stretching]
        # A helper turns half as far as its joint, so that no skin is torn between two far turns.
        halves = pose[armature.parents[self._bending]] @ armature.local(values, 0.5)[self._bending]
        shapes = dict(zip(ARKIT_SHAPES, values[self._shapes].tolist(), strict=True))
        features = self._features.transforms(pose, values[armature.freedoms[:, LENGTH]], shapes)
        return np.concatenate([pose[:-1], ends, halves, *features])
