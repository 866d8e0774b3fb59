"""Where each puppet is at one moment: its place, its blocking, and whatever it moves with."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, radians

import numpy as np

from marotte.document.stage import Place
from marotte.document.world import WorldPlace
from marotte.motion.channel import Floats
from marotte.stage.cast_member import STILL, Blocking, CastMember, view_in
from marotte.stage.matrices import FLIP_Y, from_transform, moved_point, scaled, shifted, turned, undone
from marotte.stage.placement import puppet_to_stage

_THINNEST = 0.01  # A flat layer that is turned edge on keeps this much of its width.


@dataclass(slots=True)
class Staged:
    """A flat layer's space is the stage, in heights from its middle with y up. Otherwise it is the world."""

    member: CastMember
    values: Floats
    altered: Sequence[str]
    place: Place | WorldPlace
    blocking: Blocking
    matrix: Floats  # From its drawing's coordinates to its space. For a solid in a world, from its scene's.
    depth: float = 0.0  # Of a flat layer. A higher one is in front.

    @property
    def is_flat(self) -> bool:
        return isinstance(self.place, Place)

    def joint(self, name: str) -> Floats:
        """A joint's matrix in its space."""
        own = self.member.joint(self.values, self.altered, name)
        if self.is_flat and (view := view_in(self.member.at_rest)):
            x, y, _ = view.camera.projected(own[:3, 3])
            own = shifted((x, y, 0))
        return np.asarray(self.matrix @ own)

    def point_at(self, share: float) -> Floats:
        """In the coordinates that `matrix` takes: in its middle, and this share of the way up it."""
        if not self.is_flat:
            return self.member.point_at(share)
        left, top, right, bottom = self.member.paint_box
        return np.array([(left + right) / 2, bottom + share * (top - bottom), 0])

    def turn_about_foot(self, degrees: float) -> None:
        foot = moved_point(self.matrix, (self.member.middle_x, self.member.paint_box[3], 0))
        self.matrix = shifted(foot) @ turned(degrees) @ shifted(-foot) @ self.matrix

    def own_point(self, point: Floats) -> Floats:
        """From its space to its own coordinates."""
        own = moved_point(undone(self.matrix), point)
        if self.is_flat and (view := view_in(self.member.at_rest)):
            right, up, back = view.camera.axes()
            return np.asarray(
                view.camera.target + own[0] * right - own[1] * up + max(own[2], 0.5 * abs(own[0])) * back
            )
        return own


def flat_layer(
    member: CastMember, values: Floats, altered: Sequence[str], place: Place, by: Blocking
) -> Staged:
    matrix = FLIP_Y @ from_transform(puppet_to_stage(place, member.at_rest.box))
    if by != STILL:
        across = cos(radians(by.turn))
        if member.body.is_3d and "heading" in member.index:
            values[member.index["heading"]] += by.turn
            across = 1.0
        across = np.copysign(max(abs(across), _THINNEST), across) * (1 - 2 * by.flip)
        foot, size = (
            np.array([moved_point(matrix, (member.middle_x, 0, 0))[0], place.y - 0.5, 0]),
            max(by.scale, 1e-6),
        )
        blocked = shifted(np.add(foot, (by.x, by.y + by.lift, 0))) @ turned(right=by.tilt)
        matrix = blocked @ scaled(size * across, size, size) @ shifted(-foot) @ matrix
    return Staged(member, values, altered, place, by, matrix, place.order + by.z)


def standing(place: WorldPlace, by: Blocking) -> Floats:
    """From a place's own axes to its parent's or the world's, without its scale."""
    x, y, z = place.at
    at = shifted((x + by.x, y + by.y + by.lift, z + by.z))
    return np.asarray(at @ turned(place.turn + by.turn, place.tilt[0], place.tilt[1] + by.tilt))


def sizing(member: CastMember, place: WorldPlace, by: Blocking) -> Floats:
    """From a puppet's own coordinates to its place's axes."""
    size = place.scale * max(by.scale, 1e-6)
    mirror = -1 if place.mirrored != bool(by.flip) else 1
    if member.body.is_light:
        return np.eye(4)
    if member.is_solid:
        return np.asarray(scaled(mirror * size, size, size) @ shifted(-member.body.origin_m()))
    _, top, _, bottom = member.at_rest.box
    size /= bottom - top
    return np.asarray(
        scaled(mirror * size, -size, size) @ shifted((-member.middle_x, -member.paint_box[3], 0))
    )
