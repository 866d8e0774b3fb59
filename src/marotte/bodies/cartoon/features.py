"""How drawn parts, and ready-made eyes and mouths, follow the face's channels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from marotte.bodies.cartoon.layered.cues import lip_gap
from marotte.bodies.cartoon.lids import Lids
from marotte.bodies.cartoon.parts import Element, Role
from marotte.bodies.facial.feature_values import SIDES
from marotte.bodies.facial.lips import MIDDLE, unit_opening
from marotte.picture.curves import between, ellipse, path
from marotte.picture.drawing import IDENTITY, Box, Group, Node, Path, Shape, Stroke, Transform, hex_color
from marotte.picture.geometry import combined, middle, placed, size_of

Shapes = Mapping[str, float]

_WHITE, _DARK, _THROAT, _TONGUE = map(hex_color, ("#ffffff", "#1c1a22", "#4a1220", "#ee7f92"))
_BLINK = 0.93  # Of an eye's height, that a blink takes away.
LIDS_MEET = 0.12  # Of an eye's height, below its middle.
_SHUT = 0.2  # An eye that is less open than this is drawn as a curve.
_FLAT = 0.002
_LID = "#e9d8c4"


def _read(shapes: Shapes, name: str, side: str = "") -> float:
    return shapes[name + side] if side else (shapes[f"{name}Left"] + shapes[f"{name}Right"]) / 2


def _gaze(shapes: Shapes) -> complex:
    across = sum(
        sign * (shapes[f"eyeLookOut{side}"] - shapes[f"eyeLookIn{side}"]) for side, sign in SIDES.items()
    )
    return complex(across / 2, _read(shapes, "eyeLookDown") - _read(shapes, "eyeLookUp"))


def head_turn(shapes: Shapes, drawn_yaw_degrees: float = 0.0) -> complex:
    """To the right and down, as a share of a full turn and of a full nod."""
    return complex((shapes["headYaw"] - drawn_yaw_degrees) / 40, -shapes["headPitch"] / 25)


def openness(shapes: Shapes, side: str) -> float:
    narrowed = (1 - _BLINK * _read(shapes, "eyeBlink", side)) * (1 - 0.3 * _read(shapes, "eyeSquint", side))
    return narrowed * (1 + 0.2 * _read(shapes, "eyeWide", side))


def _brow(shapes: Shapes, side: str) -> tuple[float, float]:
    """How far it rises, from -1 to 1, and its clockwise tilt in degrees."""
    outer, down = _read(shapes, "browOuterUp", side), _read(shapes, "browDown", side)
    inner = shapes["browInnerUp"]
    return (inner + outer - down) / 2, SIDES.get(side, 0) * (18 * (inner - outer) - 20 * down * (1 - inner))


@dataclass(frozen=True)
class DrawnFeature:
    """A picture with a role. Its box is in its own coordinates."""

    role: Role
    box: Box
    side: str
    room: complex  # How far it goes each way: a pupil with the gaze, and the rest with the head's turn.
    is_in_eye: bool
    off_centre: complex = 0  # Of a pupil at rest, from the middle of its eye.
    lids: Lids | None = None  # An eye that has none shuts by flattening.

    def transform(self, shapes: Shapes, pivot: complex) -> Transform:
        left, top, right, bottom = self.box
        width, height, centre = right - left, bottom - top, middle(self.box)
        turn = head_turn(shapes)
        shift, degrees, across, down = _scaled(turn, self.room), 0.0, 1.0, 1.0
        match self.role:
            case "figure":
                return _leaning(complex(centre.real, bottom), turn + shapes["headRoll"] / 30)
            case "head":
                centre, shift, degrees = pivot, turn * 0.04 * width, shapes["headRoll"]
            case "eye":
                down, centre = self.squash(shapes), centre + 1j * LIDS_MEET * height
            case "pupil":
                shift = self._looking(_gaze(shapes))
                down = 1.0 if self.is_in_eye else self.squash(shapes)
            case "brow":
                rise, degrees = _brow(shapes, self.side)
                shift -= 1j * rise * 0.3 * width / (1 if self.side else 2.5)
            case "mouth" | "lip":
                wide = 0.15 * _read(shapes, "mouthSmile") + 0.15 * _read(shapes, "mouthStretch")
                across = 1 + wide - 0.25 * max(shapes["mouthPucker"], shapes["mouthFunnel"])
                shift += (0.55j if self.role == "lip" else -0.1j) * width * lip_gap(shapes)
            case "jaw":
                shift += 0.45j * min(width, 2 * height) * lip_gap(shapes)
        if (shift, degrees, across, down) == (0, 0, 1, 1):
            return IDENTITY
        return combined(placed(centre + shift, degrees, across, down), placed(-centre))

    def behind(self, shapes: Shapes) -> tuple[Node, ...]:
        """Nodes to paint behind the picture: the curve of a shut eye, or the opening of a mouth."""
        if self.role == "mouth":
            return self._opening(shapes)
        if self.role == "eye" or (self.role == "pupil" and not self.is_in_eye):
            return self._shut_eye() if self.squash(shapes) == _FLAT else ()
        return ()

    def in_front(self, shapes: Shapes) -> tuple[Node, ...]:
        """Nodes to paint over the picture and all that hangs from it: an eye's lids."""
        shut = min((1 - openness(shapes, self.side)) / _BLINK, 1)
        # Lids slant as brows do, so that a face with no brows can still scowl or plead.
        inwards = _read(shapes, "browDown", self.side) * (1 - shapes["browInnerUp"])
        inwards -= max(shapes["browInnerUp"] - _read(shapes, "browOuterUp", self.side), 0)
        shut = max(shut, 0.55 * abs(inwards))
        slant = -SIDES.get(self.side, 0) * inwards * (1 - shut)
        return self.lids.drawn(shut, slant) if self.lids and shut > 0.02 else ()

    def squash(self, shapes: Shapes) -> float:
        size, opened = size_of(self.box), openness(shapes, self.side)
        if self.lids:
            return max(opened, 1)
        is_one_eye = self.side or size.real < 1.5 * size.imag
        return _FLAT if is_one_eye and opened < _SHUT else opened

    def _looking(self, gaze: complex) -> complex:
        """A pupil's shift for this gaze, kept within its eye."""
        shift, rim = _scaled(gaze, self.room), self.room * 1.15
        if not gaze or not self.is_in_eye or min(rim.real, rim.imag) <= 0:
            return shift

        def outwards(point: complex) -> float:
            return abs(complex(point.real / rim.real, point.imag / rim.imag))

        wanted = self.off_centre + shift - 0.5 * min(abs(gaze), 1) * self.off_centre
        return wanted / max(outwards(wanted) / max(outwards(self.off_centre), 1), 1) - self.off_centre

    def _shut_eye(self) -> tuple[Node, ...]:
        size, is_dot = size_of(self.box), self.role == "pupil"
        half, sag = (0.8 if is_dot else 0.44) * size.real, 0.14j * min(size.real, size.imag) * (1 + is_dot)
        pen = Stroke(_DARK, (0.3 if is_dot else 0.055) * size.real)
        curve = Shape(path("MQ", [-half - sag / 2, 2 * sag, half - sag / 2]), stroke=pen)
        centre = middle(self.box) + 1j * LIDS_MEET * size.imag * (not is_dot)
        return (Group((curve,), placed(centre, 0, 1, 1 / _FLAT)),)  # Undoes the eye's flattening.

    def _opening(self, shapes: Shapes) -> tuple[Node, ...]:
        if (gap := lip_gap(shapes)) < 0.02:
            return ()
        size, parted = size_of(self.box), min(5 * gap, 1)
        is_muzzle = size.imag > 0.6 * size.real  # It hides its own middle, so the opening must be larger.
        rounded = max(shapes["mouthPucker"], shapes["mouthFunnel"])
        half = (
            size.real * (0.5 + 0.3 * gap if is_muzzle else 0.46) * (0.6 + 0.4 * parted) * (1 - 0.3 * rounded)
        )
        depth = gap * size.real * (1.1 if is_muzzle else 0.7) + parted * size.imag * 0.4
        top, lip = middle(self.box), 0.3j * half * is_muzzle
        corners = [-half + lip, -half * 1.05 + 1.33j * depth, half * 1.05 + 1.33j * depth, half + lip]
        opening = path("MCQZ", top + np.array([*corners, -lip, -half + lip]))
        tongue = Shape(ellipse(top + 1j * depth + 0.1 * half, 0.62 * half, 0.36 * depth), _TONGUE)
        rim = Shape(opening, stroke=Stroke(_DARK, 0.05 * size.real * parted))
        return Shape(opening, _THROAT), Group((tongue,), clip=opening), rim


def _leaning(feet: complex, turn: complex) -> Transform:
    """The shear and squash of a figure with no head, in place of a turn and a nod. Its feet stay put."""
    if not turn:
        return IDENTITY
    squashed = (1 + 0.04 * turn.imag, 0, -0.12 * turn.real, 1 - 0.08 * turn.imag, feet.real, feet.imag)
    return combined(squashed, placed(-feet))


def _scaled(point: complex, by: complex) -> complex:
    return complex(point.real * by.real, point.imag * by.imag)


def draw_ready_made_eye(element: Element, shapes: Shapes, side: str) -> Node:
    """The ready-made eye and its brow, one unit across."""
    ink, ball = _ink(element), ellipse(0, 0.5, 0.56)
    gaze, (rise, degrees) = _gaze(shapes) * 0.24, _brow(shapes, side)
    opening = min(openness(shapes, side) / 1.06, 1.1)
    upper = 0.3 - 0.98 * (opening - 0.07) + 0.25 * _read(shapes, "browDown", side)
    lower = 0.62 - 0.32 * max(_read(shapes, "eyeSquint", side), _read(shapes, "cheekSquint", side))
    lid = hex_color(element.fill or _LID)
    inside = (
        Shape(ellipse(gaze, 0.21, 0.23), _DARK),
        Shape(ellipse(gaze - 0.07 - 0.08j, 0.06, 0.06), _WHITE),
        Shape(_lid(lower, 1), lid, ink),
        Group((Shape(_lid(upper, -1), lid, ink),), placed(0, degrees * 0.7 * opening)),
    )
    brow = Shape(
        path("MQ", [-0.42 + 0.05j, -0.14j, 0.42 + 0.05j]), stroke=ink and Stroke(ink.color, 1.7 * ink.width)
    )
    above = placed(-1j * (0.82 + 0.3 * rise), degrees)
    return Group(
        (Shape(ball, _WHITE), Group(inside, clip=ball), Shape(ball, stroke=ink), Group((brow,), above))
    )


def _lid(edge_y: float, towards: int) -> Path:
    edge, far = 1j * edge_y, 2j * towards
    return path("MQLLZ", [edge - 0.8, edge - 0.12j * towards, edge + 0.8, far + 0.8, far - 0.8])


def draw_ready_made_mouth(element: Element, shapes: Shapes) -> Node:
    """The ready-made mouth, one unit across at rest, with the lips of the face body."""
    upper, lower = unit_opening(shapes)
    opening, depth = between(upper, lower), (lower[MIDDLE] - upper[MIDDLE]).imag
    tongue_y = lower[MIDDLE] - 1j * depth * min(2 * shapes["tongueOut"], 0.5)
    inside = (
        Shape(ellipse(tongue_y, 0.3, 0.05 + 0.25 * depth), _TONGUE),
        Shape(ellipse(upper[MIDDLE] - 0.1j, 0.55, 0.21), _WHITE),
    )
    filled = Shape(opening, hex_color(element.fill) if element.fill else _THROAT)
    return Group((filled, Group(inside, clip=opening), Shape(opening, stroke=_ink(element))))


def _ink(element: Element) -> Stroke | None:
    return Stroke(hex_color(element.color), element.width / element.size) if element.color else None
