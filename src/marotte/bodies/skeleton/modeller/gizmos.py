"""The knobs on the picked joint. Each slides along an axis or turns about one, and makes an edit."""

import cmath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from marotte.bodies.skeleton.edits.joints import ChangeJoint, LengthenJoint, MoveJoint, SetFeature, TurnJoint
from marotte.bodies.skeleton.joint_transforms import as_vector
from marotte.bodies.skeleton.modeller.panes import PanePoints, PaneProjection
from marotte.bodies.skeleton.modeller.tool_context import ToolContext
from marotte.edits.rig import RigEdit
from marotte.motion.channel import Floats
from marotte.motion.rotations import lengths, squared, unit
from marotte.picture.scene import Vector

X_COLOR, Y_COLOR, Z_COLOR = AXIS_COLORS = "#f58f7c", "#8fd67a", "#6db9ec"
SIZE_COLOR, ROTATE_COLOR = "#e8b75c", "#c79bf2"

_ARROW_PX, _KNOB_PX = 42, 17
_END_ON = 0.2  # Of its length: an axis that looks shorter than this cannot be slid along.
_EDGE_ON = 0.3
_THINNEST_M = 0.002
_TURNS = np.exp(2j * np.pi * np.arange(49) / 48)


@dataclass(frozen=True)
class Gizmo:
    label: str
    mark: str
    color: str
    line: PanePoints
    knob: complex
    measure: Callable[[complex], float]  # The amount for a drag of the knob.
    edit: Callable[[float], RigEdit]
    unit: Literal["m", "°"]


def gizmos_of(context: ToolContext, projection: PaneProjection) -> dict[str, Gizmo]:
    makers = {
        "grow": _girth, "move": _moving, "turn": _turning, "size": _sizing, "object": _whole,
        "eye": _feature, "mouth": _feature,
    }  # fmt: skip
    made = makers[context.tool](context, projection) if context.pick.joint and context.tool in makers else ()
    return {gizmo.label: gizmo for gizmo in made}


def root_of(context: ToolContext) -> str:
    name = context.pick.joint
    while parent := context.body.joints[name].parent:
        name = parent
    return name


def _slide(
    projection: PaneProjection, origin: Floats, axis: Floats, out_px: float, look: tuple[str, str, str],
    edit: Callable[[float], RigEdit],
) -> Iterator[Gizmo]:  # fmt: skip
    stride, start = projection.px_along(origin, axis), projection.to_pixel(origin)
    if abs(stride) > _END_ON * projection.px_per_m:
        knob = start + out_px * stride / abs(stride)
        yield Gizmo(*look, np.array([start, knob]), knob, lambda by: (by / stride).real, edit, "m")


def _dial(
    projection: PaneProjection, pivot: Floats, axis: Floats, radius_px: float, look: tuple[str, str, str],
    edit: Callable[[float], RigEdit], taken: list[complex],
) -> Gizmo:  # fmt: skip
    """A gizmo that turns. Its knob is near `taken[0]` but clear of all in `taken`, and is added to that."""
    back, middle = projection.camera.axes()[2], projection.to_pixel(pivot)
    across, towards, _ = squared(axis, back, np.array([1.0, 0, 0])).T
    ring = projection.to_pixels(
        pivot
        + radius_px / projection.px_per_m * (_TURNS.real[:, None] * across + _TURNS.imag[:, None] * towards)
    )
    room_px = np.abs(ring[:, None] - np.array([middle, *taken])).min(axis=1).clip(None, 2 * _KNOB_PX)
    taken.append(knob := complex(ring[(room_px - 0.01 * np.abs(ring - [*taken, middle][0])).argmax()]))

    def measure(by: complex) -> float:
        if abs(facing := axis @ back) < _EDGE_ON:  # Its near side follows the pointer.
            way = projection.px_along(pivot, np.cross(axis, towards))
            return float(np.degrees((by * cmath.rect(1, -cmath.phase(way))).real / radius_px))
        swept = (knob + by - middle) * (knob - middle).conjugate()
        return float(-np.sign(facing) * np.degrees(cmath.phase(swept)))

    return Gizmo(*look, ring, knob, measure, edit, "°")


def _moving(context: ToolContext, projection: PaneProjection) -> Iterator[Gizmo]:
    at = np.array(context.joint.at)
    for axis, name, color in zip(np.eye(3), "XYZ", AXIS_COLORS, strict=True):

        def edit(amount: float, axis: Floats = axis) -> RigEdit:
            return moved_to(context, at + axis * amount)

        yield from _slide(projection, at, axis, _ARROW_PX, (f"Move {name}", name, color), edit)


def moved_to(context: ToolContext, to: Floats) -> RigEdit:
    return MoveJoint(
        context.puppet,
        as_vector(to.round(3)),
        context.with_children,
        joint=context.pick.joint,
        mirror=context.mirror,
    )


def _turn(
    context: ToolContext, about: Literal["parent", "x", "y", "z"] | Vector
) -> Callable[[float], RigEdit]:
    return lambda degrees: TurnJoint(
        context.puppet,
        about,
        round(degrees),
        context.with_children,
        joint=context.pick.joint,
        mirror=context.mirror,
    )


def _turning(context: ToolContext, projection: PaneProjection) -> Iterator[Gizmo]:
    layout, number = context.body.layout, context.number
    (x, y, z), start, end = layout.axes[number].T, layout.starts[number], layout.ends[number]
    taken = [projection.to_pixel(end)]
    yield _dial(projection, start, x, 46, ("Extend X", "X", X_COLOR), _turn(context, "x"), taken)
    yield _dial(projection, start, y, 46, ("Extend Y", "Y", Y_COLOR), _turn(context, "y"), taken)
    if context.joint.parent:
        axis, look = layout.axes[layout.parents[number], :, 2], ("Rotate about the parent", "P", ROTATE_COLOR)
        yield _dial(projection, start, axis, 62, look, _turn(context, "parent"), taken)
    yield _dial(projection, end, z, 26, ("Reorient", "Z", Z_COLOR), _turn(context, "z"), taken)


def _whole(context: ToolContext, projection: PaneProjection) -> Iterator[Gizmo]:
    context = context._replace(
        pick=replace(context.pick, joint=root_of(context)), with_children=True, mirror=False
    )
    yield from (arrows := [*_moving(context, projection)])
    taken = [arrow.knob for arrow in arrows]
    for axis, name, color in zip(np.eye(3), "XYZ", AXIS_COLORS, strict=True):
        if not projection.camera.is_orthographic or abs(axis @ projection.camera.axes()[2]) > _EDGE_ON:
            look, edit = (f"Turn about {name}", "↻", color), _turn(context, as_vector(axis))
            yield _dial(projection, np.array(context.joint.at), axis, 66, look, edit, taken)


def _girth(
    context: ToolContext, projection: PaneProjection, place: float = 0.5, label: str = "Girth", side: int = 1
) -> Iterator[Gizmo]:
    """A gizmo for the girth at `place`: 0 at the parent, 1 at the joint, and between them both at once."""
    layout, number, (first, last) = context.body.layout, context.number, context.joint.girths
    if not context.joint.parent:
        return
    right, _, back = projection.camera.axes()
    across = np.cross(layout.axes[number, :, 2], back)
    girth_m = first + (last - first) * place

    def edit(amount: float) -> RigEdit:
        factor = max(girth_m + amount, _THINNEST_M) / girth_m
        girths = round(first * factor, 4) if place < 1 else first, round(last * factor, 4) if place else last
        return ChangeJoint(context.puppet, girths=girths, joint=context.pick.joint, mirror=context.mirror)

    origin = layout.starts[number] + place * (layout.ends[number] - layout.starts[number])
    axis = side * (unit(across) if lengths(across) > _END_ON else right)
    out_px = max(girth_m * projection.px_per_m, 1.3 * _KNOB_PX)
    yield from _slide(projection, origin, axis, out_px, (label, "⌀" if side > 0 else "", SIZE_COLOR), edit)


def _sizing(context: ToolContext, projection: PaneProjection) -> Iterator[Gizmo]:
    layout, number = context.body.layout, context.number
    yield from _girth(context, projection)
    yield from _girth(context, projection, 0, "Girth at the parent", -1)
    yield from _girth(context, projection, 1, "Girth at the joint", -1)
    if length_m := float(layout.lengths_m[number]):

        def edit(amount: float) -> RigEdit:
            return LengthenJoint(
                context.puppet, 1 + amount / length_m, joint=context.pick.joint, mirror=context.mirror
            )

        look = "Lengthen", "L", Z_COLOR
        yield from _slide(projection, layout.ends[number], layout.axes[number, :, 2], 26, look, edit)


def _feature(context: ToolContext, projection: PaneProjection) -> Iterator[Gizmo]:
    if (index := context.pick.feature) is None:
        return
    feature = context.joint.features[index]

    def edit(amount: float) -> RigEdit:
        sized = replace(feature, size=round(max(feature.size + 2 * amount, _THINNEST_M), 4))
        return SetFeature(context.puppet, sized, index, joint=context.pick.joint, mirror=context.mirror)

    out_px, look = feature.size * projection.px_per_m / 2 + _KNOB_PX, ("Size", "⌀", SIZE_COLOR)
    yield from _slide(projection, np.array(feature.at), projection.camera.axes()[0], out_px, look, edit)
