"""Finds a face's unnamed parts by their look.

Eyes are two like, light, round shapes, each holding a smaller dark one; or else two dark dots in a head.
"""

from itertools import combinations
from math import pi
from typing import NamedTuple

import numpy as np

from marotte.bodies.cartoon.importers.svg_layers import (
    SvgLayer,
    SvgPiece,
    grown,
    holds,
    is_inside,
    is_touching,
)
from marotte.picture.drawing import Box, Node
from marotte.picture.geometry import middle, outlines, size_of, solid_fills, union

_LIGHT, _DARK = 0.75, 0.45
_NEARBY = 12  # How many pieces after its pupil may still be an eye's.
_MOST_TRIED = 60
_SIDES = ("right", "left")  # The puppet's own, from the audience's left.


class _Eye(NamedTuple):
    white: SvgPiece
    pupil: SvgPiece


def find_face(pieces: list[SvgPiece]) -> None:
    """Moves the pieces of any eyes and mouth that it finds into new layers with those roles."""
    shown = [piece for piece in pieces if piece.layer.is_shown]
    roles = {layer.role for piece in shown for layer in piece.layer.ancestry()}
    if "pupil" in roles:
        return
    rounds = [piece for piece in shown if _lightness(piece.node) >= 0 and _is_round(piece)]
    eyes = _whole_eyes(shown, rounds, "eye" in roles) or ([] if "eye" in roles else _dot_eyes(rounds))
    if eyes and not roles & {"mouth", "jaw"}:
        _find_mouth(shown, *eyes)


def _whole_eyes(shown: list[SvgPiece], rounds: list[SvgPiece], are_named: bool) -> list[Box]:
    whites = _largest([p for p in rounds if _lightness(p.node) > _LIGHT and (_named(p) or not are_named)])
    eyes = [_Eye(each, pupil) for each in whites if (pupil := _pupil(each, rounds[rounds.index(each) + 1 :]))]
    if not (pairs := [pair for pair in combinations(eyes, 2) if _are_a_pair(pair[0].white, pair[1].white)]):
        return []
    # The highest, so as not to take wheels or buttons.
    best = sorted(
        min(pairs, key=lambda pair: sum(eye.white.box[1] for eye in pair)), key=lambda e: e.white.box
    )
    boxes = [eye.white.box for eye in best]
    near = {layer for p in shown if is_touching(p.box, union(boxes)) for layer in _named(p)}
    for layer in {layer for piece in shown for layer in _named(piece)} - near:
        layer.role = ""  # A layer that was copied for something else often keeps its name.
    for side, eye in zip(_SIDES, best, strict=True):
        _make_eye_layers(side, eye, shown)
    return boxes


def _dot_eyes(rounds: list[SvgPiece]) -> list[Box]:
    for head in sorted(_largest([p for p in rounds if _lightness(p.node) > _DARK]), key=lambda p: p.box[1]):
        span, later = _span(head.box), rounds[rounds.index(head) + 1 :]
        sized = (p for p in later if is_inside(p.box, head.box) and 0.04 * span < _span(p.box) < 0.25 * span)
        dots = [piece for piece in sized if _lightness(piece.node) < _DARK]
        if len(dots) in (2, 3) and _are_a_pair(*(pair := sorted(dots, key=lambda p: p.box[1])[:2])):
            for side, dot in zip(_SIDES, sorted(pair, key=lambda piece: piece.box), strict=True):
                dot.layer = SvgLayer(f"{side} eye", dot.layer, "pupil")
            return [dot.box for dot in pair]
    return []


def _find_mouth(shown: list[SvgPiece], one: Box, other: Box) -> None:
    """Makes a mouth layer of the lowest small piece just under the eyes, and all that overlaps it."""
    between, apart = (middle(one) + middle(other)) / 2, abs(middle(one) - middle(other))
    room = between.real - 0.6 * apart, between.imag, between.real + 0.6 * apart, between.imag + 0.8 * apart
    inside = [
        piece
        for piece in shown
        if is_inside(piece.box, room) and abs((middle(piece.box) - between).real) < 0.2 * apart
        if not piece.layer.role and size_of(piece.box).real > 0.1 * apart
    ]
    if inside := sorted(inside, key=lambda piece: -piece.box[3]):
        mouth, box = SvgLayer("mouth", inside[0].layer, "mouth"), inside[0].box
        for piece in inside:
            if is_touching(grown(piece.box, apart / 100), box):
                piece.layer, box = mouth, union([box, piece.box])


def _largest(pieces: list[SvgPiece]) -> list[SvgPiece]:
    return sorted(pieces, key=lambda piece: -_span(piece.box))[:_MOST_TRIED]


def _named(piece: SvgPiece) -> list[SvgLayer]:
    return [layer for layer in piece.layer.ancestry() if layer.role == "eye"]


def _pupil(white: SvgPiece, later: list[SvgPiece]) -> SvgPiece | None:
    span = _span(white.box)
    inside = (piece for piece in later if is_inside(piece.box, grown(white.box, 0.08 * span)))
    sized = [piece for piece in inside if 0.1 * span < _span(piece.box) < 0.85 * span]
    if not (dark := next((piece for piece in sized if _lightness(piece.node) < _DARK), None)):
        return None
    return next(piece for piece in sized if is_inside(dark.box, piece.box))  # Its iris, if it has one.


def _are_a_pair(one: SvgPiece, other: SvgPiece) -> bool:
    small, large = sorted((_span(one.box), _span(other.box)))
    apart = middle(one.box) - middle(other.box)
    is_level = abs(apart.imag) < 0.7 * abs(apart.real)
    return is_level and small > 0.65 * large and 0.5 * small < abs(apart) < 8 * large


def _make_eye_layers(side: str, eye: _Eye, shown: list[SvgPiece]) -> None:
    whole = SvgLayer(f"{side} eye", eye.white.layer, "eye")
    pupil = SvgLayer(f"{side} pupil", whole, "pupil")
    first, second, span = shown.index(eye.white), shown.index(eye.pupil), _span(eye.white.box)
    for number in range(max(first - 2, 0), min(second + _NEARBY, len(shown))):
        piece = shown[number]
        if piece.layer.role in ("brow", "mouth", "arm") or not is_inside(
            piece.box, grown(eye.white.box, span / 6)
        ):
            continue
        if number >= second and is_inside(piece.box, grown(eye.pupil.box, _span(eye.pupil.box) / 5)):
            piece.layer = pupil
        elif holds(eye.white.box, middle(piece.box)) and (number >= first or _span(piece.box) > 0.9 * span):
            piece.layer = whole


def _span(box: Box) -> float:
    return max(size_of(box).real, size_of(box).imag)


def _is_round(piece: SvgPiece) -> bool:
    size = size_of(piece.box)
    if min(size.real, size.imag) <= 0.4 * _span(piece.box):
        return False
    lines = (line - line[0] for line, _ in outlines(piece.node))
    area = max(abs((line[:-1].conj() * line[1:]).imag.sum()) / 2 for line in lines)
    return bool(0.78 < area / (pi / 4 * size.real * size.imag) < 1.15)


def _lightness(node: Node) -> float:
    """Of the first fill in it, or -1 if there is none that is solid."""
    return next((float(np.dot(color[:3], (0.3, 0.59, 0.11))) for _, _, color in solid_fills(node)), -1)
