"""Puppets as flat pictures in the frame: for painting a layer, and for finding what a pointer is on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marotte.bodies.posers import Poser
from marotte.document.stage import Place
from marotte.motion.channel import Floats
from marotte.picture.curves import ellipse
from marotte.picture.drawing import Drawing, Group, Node, RadialGradient, Shape, Transform
from marotte.picture.geometry import combined, moved_point, placed
from marotte.picture.scene import Camera
from marotte.stage import matrices
from marotte.stage.camera import vector
from marotte.stage.staging import Staged

_SHADOW_STOPS = (0.0, (0.0, 0.0, 0.0, 0.32)), (0.6, (0.0, 0.0, 0.0, 0.24)), (1.0, (0.0, 0.0, 0.0, 0.0))
_SHADOW = Shape(ellipse(0, 1, 1), RadialGradient(placed(0), _SHADOW_STOPS))
_SHADOW_WIDTH, _SHADOW_FLATNESS = 0.5, 0.16  # Its half width in widths of the puppet, and its height in that.


class PosedPuppet(NamedTuple):
    """A puppet at one moment."""

    poser: Poser
    values: Floats
    altered: Sequence[str]
    drawing: Drawing
    transform: Transform  # From its own coordinates to the frame's pixels.
    foot: complex = 0j  # The point that its place names, in those pixels.
    opacity: float = 1.0
    shadow: Node | None = None  # In those pixels.


def posed_layer(staged: Staged, drawing: Drawing, stage_to_frame: Transform) -> PosedPuppet:
    place, by = staged.place, staged.blocking
    assert isinstance(place, Place)
    transform = combined(stage_to_frame, matrices.to_transform(matrices.FLIP_Y @ staged.matrix))
    foot = moved_point(stage_to_frame, complex(place.x + by.x, 0.5 - place.y - by.y))
    shadow = _shadow(staged, foot, stage_to_frame[0]) if place.shadow else None
    return PosedPuppet(
        staged.member.poser, staged.values, staged.altered, drawing, transform, foot, by.opacity, shadow
    )


def flat_group(posed: PosedPuppet) -> Group:
    own = Group((posed.drawing.root,), posed.transform)
    if posed.shadow or posed.opacity < 1:
        return Group((posed.shadow, own) if posed.shadow else (own,), opacity=posed.opacity)
    return own


def _shadow(staged: Staged, foot: complex, stage_px: float) -> Node:
    """Under the paint's bottom edge. It stays on the floor, and shrinks, as the puppet is lifted."""
    (left, top, right, bottom), box = staged.member.paint_box, staged.member.at_rest.box
    size = float(np.linalg.norm(staged.matrix[:3, 1]))
    half = _SHADOW_WIDTH * min(right - left, bottom - top) * size
    half_px = stage_px * half / (1 + 2 * abs(staged.blocking.lift) / (size * (bottom - top)))
    lower_px = stage_px * size * (bottom - box[3]) - 0.3 * _SHADOW_FLATNESS * half_px
    return Group((_SHADOW,), placed(foot + 1j * lower_px, 0, half_px, _SHADOW_FLATNESS * half_px))


def posed_in_world(cast: Mapping[str, Staged], camera: Camera, to_frame: Transform) -> dict[str, PosedPuppet]:
    """Those that can be dragged, from the farthest, each as if it were a flat layer."""
    posed, depths = {}, {}
    for name, staged in cast.items():
        if not (member := staged.member).body.is_draggable:
            continue
        middle, poser = staged.point_at(0.5), member.poser
        depths[name] = -np.linalg.norm(matrices.moved_point(staged.matrix, middle) - camera.eye)
        if member.is_solid:
            back, size = matrices.undone(staged.matrix), float(np.linalg.norm(staged.matrix[:3, 1]))
            eye, target = (vector(matrices.moved_point(back, each)) for each in (camera.eye, camera.target))
            poser = poser.seen_from(
                replace(camera, eye=eye, target=target, up=vector(back[:3, :3] @ camera.up))
            )
            own = placed(0, 0, size * np.sign(np.linalg.det(back)), size)
        else:
            points = [matrices.moved_point(staged.matrix, middle + step) for step in np.eye(4)[[3, 0, 1], :3]]
            at, across, down = (complex(x, y) for x, y, _ in camera.projected(np.array(points)))
            linear = (
                (across - at).real,
                (across - at).imag,
                (down - at).real,
                (down - at).imag,
                at.real,
                at.imag,
            )
            own = combined(linear, placed(-complex(*middle[:2])))
        posed[name] = PosedPuppet(
            poser, staged.values, staged.altered, member.at_rest, combined(to_frame, own)
        )
    return {name: posed[name] for name in sorted(posed, key=depths.__getitem__)}
