"""Gathers the layers of each eye, however they were named and grouped."""

from marotte.bodies.cartoon.importers.layered.names import Meaning, read_name
from marotte.bodies.cartoon.importers.layered.reshaping import split_pair
from marotte.bodies.cartoon.importers.layered.tree import LayerPart
from marotte.bodies.cartoon.parts import Role
from marotte.formats.layered.layers import ArtLayer, grown_box

_PAIRED: tuple[Meaning, ...] = ("eye", "pupil", "lash", "lid", "blink", "brow")
_BESIDE: dict[Meaning, Role] = {"blink": "blink", "brow": "brow", "lid": "lid"}  # They do not squash with it.
_ON_WHITE = 0.9  # A pupil with this much of it on its white is clipped to that.


def find_eyes(root: LayerPart) -> list[LayerPart]:
    """Returns a new, empty part for each eye, from which its white, its pupil and its lashes hang."""
    pieces: list[LayerPart] = []
    _sort(root, "", False, pieces)
    for piece in pieces:
        if role := _BESIDE.get(piece.meaning):
            piece.role = role
            piece.layer.is_hidden &= role != "blink"
    inside = sorted((piece for piece in pieces if not piece.role), key=lambda piece: -piece.area)
    clusters: list[list[LayerPart]] = []
    for piece in sorted(inside, key=lambda piece: (piece.meaning != "eye", piece.layer.is_hidden)):
        near = (c for c in clusters if c[0].scope is piece.scope and piece.share_in(grown_box(c[0].box, 2)))
        if cluster := max(near, key=lambda c: piece.share_in(c[0].box), default=None):
            cluster.append(piece)
        else:
            clusters.append([piece])
    eyes = [_eye_of(cluster, root) for cluster in clusters]
    for eye in eyes:
        side = [each.middle.real for each in eyes if each.scope is eye.scope]
        own = "" if len(side) < 2 else "left " if eye.middle.real > sum(side) / len(side) else "right "
        eye.layer.name = f"whole {own}eye"
    return eyes


def _sort(part: LayerPart, outer: Meaning, is_one: bool, pieces: list[LayerPart]) -> None:
    """Collects the parts that are each one thing of one eye. `outer` is the meaning of its group."""
    if part.role or (part.meaning and part.meaning not in _PAIRED and not part.children):
        return
    if part.clip and not part.meaning:
        return
    meaning = part.meaning or ("blink" if outer == "eye" and part.name.is_shut else outer)
    meaning = outer if outer in ("blink", "brow") and meaning in ("eye", "lash", "lid") else meaning
    if meaning not in _PAIRED:
        for child in part.children:
            _sort(child, "", False, pieces)
        return
    gap_x = None if is_one or part.name.is_sided else part.gap_x()
    if gap_x is not None and not part.children:
        split_pair(part, gap_x)
    is_mixed = any(each.meaning not in ("", meaning) or each.name.is_shut for each in [*part.family()][1:])
    part.meaning = meaning
    if gap_x is None and not is_mixed and not (meaning == "eye" and part.children):
        pieces.append(part)
        return
    part.meaning = ""
    if meaning == "blink":
        part.layer.is_hidden = False
    for child in part.children:
        _sort(child, meaning, gap_x is None, pieces)


def _eye_of(pieces: list[LayerPart], root: LayerPart) -> LayerPart:
    order, first = {part: number for number, part in enumerate(root.family())}, pieces[0]
    eye = LayerPart(ArtLayer("eye"), read_name("eye"), "eye", first.group, role="eye")
    eye.hang_from(first.parent)
    vars(eye)["box"], vars(eye)["points"] = first.box, first.points
    pupils = [piece for piece in pieces if piece.meaning == "pupil"]
    whites = [piece for piece in pieces if piece.meaning == "eye" and not piece.layer.is_hidden]
    if not pupils and len(whites) > 1:  # Where no name tells, it is the largest that lies on the white.
        small = [each for each in whites[1:] if each.area < 0.6 * first.area and not each.name.is_shading]
        pupils = [each for each in small if order[each] > order[first] and each.share_on(first) > _ON_WHITE][
            :1
        ]
    for piece in pieces:
        piece.hang_from(eye)
    for pupil in pupils:
        if pupil is not pupils[0] and not pupil.layer.is_hidden and pupil.share_in(pupils[0].box) > 0.5:
            pupil.hang_from(pupils[0])
        else:
            pupil.role = "pupil"
        under = [w for w in whites if order[w] < order[pupil] and w not in pupils and not w.choice[0]]
        white = next((each for each in under if pupil.share_on(each) >= _ON_WHITE), None)
        if white and not pupil.clip and (white.layer.opacity, white.layer.blend) == (1, "normal"):
            pupil.clip = [white]
    for part in order if pupils else ():  # A glint goes with the pupil that it is painted on.
        is_free = part.meaning in ("", "eye") and not (part.role or part.children or part in pupils)
        is_over = order[part] > order[pupils[0]] and part.scope is pupils[0].scope
        if is_free and is_over and part.share_in(pupils[0].box) > _ON_WHITE:
            part.hang_from(pupils[0])
            part.clip = part.clip or pupils[0].clip
    if first in pupils:  # A dot, with no white to move in.
        for piece in pieces:
            piece.role = ""
    return eye
