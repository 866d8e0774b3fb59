"""Works out from layers' names and places what each is, what it hangs from and how it moves."""

from dataclasses import dataclass

import numpy as np

from marotte.bodies.cartoon.importers.layered import alternatives, reshaping
from marotte.bodies.cartoon.importers.layered.by_position import find_face_by_position
from marotte.bodies.cartoon.importers.layered.eyes import find_eyes
from marotte.bodies.cartoon.importers.layered.names import Meaning, read_name
from marotte.bodies.cartoon.importers.layered.tree import LayerPart
from marotte.bodies.cartoon.layered.cues import VIEW_YAWS
from marotte.formats.layered.layers import ArtLayer, LayeredArt, grown_box

_FEATURES = ("eye", "pupil", "brow", "blink", "lid", "mouth", "lip", "jaw")
_ON_HEADS: tuple[Meaning, ...] = ("skin", "nose", "cheek", "hair", "ear", "worn")
# Of the face's width, that each goes beyond the face at a full turn, if it is in front and if it is behind.
_PARALLAX: dict[str, tuple[float, float]] = {
    "nose": (0.025, 0.025), "hair": (0.012, -0.03), "ear": (-0.02, -0.03), "worn": (0.005, -0.03),
    "": (0, -0.03),
}  # fmt: skip
_LOOSE, _STIFF, _STIFFEST = 0.6, 0.25, 0.05
_LOOSE_WORDS = (
    "dangle",
    "tail",
    "ponytail",
    "pigtail",
    "twintail",
    "braid",
    "ahoge",
    "earring",
    "antenna",
    "bow",
    "ribbon",
)
_MARGIN_SHARE = 0.01
_MOST_OFFERING = 100
_MOST_DANGLING = 40


@dataclass(frozen=True)
class RiggedLayers:
    parts: list[LayerPart]  # From the back. A group is before what is painted in it.
    choices: alternatives.Choices


def rigged(art: LayeredArt) -> RiggedLayers:
    """It changes `art`'s layers."""
    root, choices = LayerPart.of(art.root), alternatives.Choices()
    reshaping.take_markers(root)
    reshaping.link_clipping(root)
    reshaping.pass_opacity_down(root)
    for part in root.children:
        is_large = not part.meaning and part.area > 0.97 * art.width * art.height
        if is_large and part.layer.pixels is not None and part.layer.pixels[::8, ::8, 3].mean() > 250:
            part.meaning = "scenery"
    find_face_by_position(root)
    alternatives.find_views(root)
    alternatives.find_costumes(root, choices)
    alternatives.find_mouths(root, choices)
    alternatives.find_choices(root, choices)
    dangling = _find_dangling(root)
    added = find_eyes(root)
    parts = [*root.family()][1:]
    _find_jaws(parts)
    head = _find_head(root, [*added, *parts])
    _find_arms(parts)
    for part in dangling:
        _hang(part, head, parts)
    if any(part.role or part.dangle or part.meaning == "body" for part in parts):
        added.insert(0, _figure(root, [*added, *parts], is_leaning=not head and bool(added)))
    _offer_channels(parts)
    for part in (*added, *parts):
        part.parent, part.group = (None if each is root else each for each in (part.parent, part.group))
    for part in reversed(added):  # An eye is painted just behind its layers, as a curve when it is shut.
        first = next(each for each in parts if each.parent is part) if part.role == "eye" else None
        parts.insert(parts.index(first) if first else 0, part)
        part.group = first and first.group
    return RiggedLayers(parts, choices)


def _new_part(name: str, members: list[LayerPart], root: LayerPart) -> LayerPart:
    """An empty part that these hang from."""
    part = LayerPart(ArtLayer(name), read_name(name), "", root, members[0].parent, members)
    vars(part)["box"], vars(part)["points"] = part.box, part.points
    part.children = []
    for member in members:
        member.hang_from(part)
    return part


def _find_jaws(parts: list[LayerPart]) -> None:
    for part in parts:
        if part.meaning == "jaw" and not part.role and all(each.role != "jaw" for each in part.ancestors()):
            part.role = "jaw"


def _find_head(root: LayerPart, parts: list[LayerPart]) -> LayerPart | None:
    """Gives each head its role and hangs from the first all that belongs on it."""
    heads = [part for part in parts if part.meaning == "head"] or [p for p in parts if p.meaning == "skin"]
    heads = [head for head in heads if not any(group in heads for group in head.groups())]
    if not heads:
        return None
    main = max(heads, key=lambda head: (head.is_shown, head.area))
    if main.group and main.group is not root and not main.children and not main.group.cue:
        has_body = any(each.meaning in ("body", "arm", "scenery") for each in main.group.family())
        if not has_body and main.group.size.imag < 2 * main.size.imag:
            heads, main = [h for h in heads if h not in main.group.family()], main.group
    skins = {head: _skin(head) for head in (main, *heads)}
    skin, order = skins[main], {part: number for number, part in enumerate(root.family())}
    for head in skins:
        is_beside = head is not main and head.scope is main.scope and head.share_in(main.box) > 0.5
        head.role = "" if is_beside else "head"
        head.hang_from(main if is_beside else head.parent)
        if not head.is_pivot_marked:
            own = skins[head]
            is_marked = own.is_pivot_marked
            head.pivot = (
                own.pivot if is_marked else complex(own.middle.real, own.box[3] - 0.1 * own.size.imag)
            )
    for part in parts:
        if part.role == "head" or part in main.ancestors() or any(a.role == "head" for a in part.ancestors()):
            continue
        is_named = part.role in _FEATURES or part.meaning in _ON_HEADS
        is_loose = (
            not any(a.role or a.meaning in _ON_HEADS for a in part.ancestors())
            and part.parent not in part.clip
        )
        is_over = order.get(part, 0) > order[skin] and part.share_in(grown_box(skin.box, 2)) > 0.8
        is_near = part.share_in(grown_box(main.box, round(main.size.real / 3))) > 0
        if is_loose and ((is_named and is_near) or (is_over and not part.meaning and not part.children)):
            part.hang_from(main)
    for part in reversed(parts):  # A group of such things goes too, with any shading that is clipped to it.
        if (
            part.children
            and main not in part.ancestors()
            and all(main in c.ancestors() for c in part.children)
        ):
            part.hang_from(main)
    for part in parts:
        if outer := next((a for a in part.ancestors() if a.role == "head" or a.cue in VIEW_YAWS), None):
            _give_parallax(part, skins.get(outer) or _skin(outer), order)
    for part in parts:  # What hangs from a part that has parallax gets it from that part.
        if any(each.parallax for each in part.ancestors()):
            part.parallax = 0
    return main


def _skin(head: LayerPart) -> LayerPart:
    """The layer of a head that its features lie on."""
    layers = [each for each in head.family() if each.layer.pixels is not None and not each.role] or [head]
    return max(layers, key=lambda each: (each.meaning in ("skin", "head"), not each.meaning, each.area))


def _give_parallax(part: LayerPart, skin: LayerPart, order: dict[LayerPart, int]) -> None:
    if part.layer.pixels is None or part is skin or part in skin.ancestors() or part.parent in part.clip:
        return
    if any(each.role not in ("", "head") for each in (part, *part.ancestors())):
        return
    kind = next((e.meaning for e in (part, *part.groups()) if e.meaning and e.meaning in _PARALLAX), "")
    if kind or part.dangle or part.share_in(skin.box) < 0.7:
        part.parallax = round(_PARALLAX[kind][order[part] < order[skin]] * skin.size.real, 1)


def _find_arms(parts: list[LayerPart]) -> None:
    bodies = [part for part in parts if part.meaning == "body" and not part.children] or parts
    body = max(bodies, key=lambda part: (part.name.has("body", "torso", "chest"), part.area), default=None)
    for part in parts:
        outer = next((each for each in part.ancestors() if each.role == "arm"), None)
        is_repeat = (
            outer
            and outer.name.has("hand") == part.name.has("hand")
            and not part.name.has("lower", "forearm")
        )
        if part.meaning != "arm" or part.role or is_repeat or not body:
            continue
        if not part.name.is_sided and not outer and part.gap_x() is not None:
            continue  # Both arms.
        part.role = "arm"
        if not part.is_pivot_marked:
            towards = outer.pivot if outer else body.middle - 0.4j * body.size.imag
            part.pivot = _nearest_end(part, towards, 0.15)
    arms = [part for part in parts if part.role == "arm"]
    for hand in arms:  # A hand beside its arm, and not in its group.
        if hand.name.has("hand", "forearm", "lower") and not any(each in arms for each in hand.ancestors()):
            upper = [
                arm for arm in arms if not arm.name.has("hand") and arm is not hand and hand.share_in(arm.box)
            ]
            if upper := [arm for arm in upper if arm.is_shown and arm.scope is hand.scope]:
                hand.hang_from(max(upper, key=lambda arm: hand.share_in(arm.box)))
                if hand.parent and not hand.is_pivot_marked:
                    hand.pivot = _nearest_end(hand, hand.parent.pivot, 0.15)


def _find_dangling(root: LayerPart) -> list[LayerPart]:
    """Each is one image, so that its lines and its colours swing together."""
    found: list[LayerPart] = []

    def visit(part: LayerPart, outer: float) -> None:
        if part.role or part.name.has("fixed") or part.clip:
            return
        is_marked = part.is_pivot_marked and part.meaning not in ("head", "skin", "arm", "body", "jaw")
        is_named = part.meaning in ("hair", "ear")
        looseness = _LOOSE if is_marked or part.name.has(*_LOOSE_WORDS) else outer or _STIFF * is_named
        if part.meaning not in ("", "hair", "ear", "tail") and not part.name.has("dangle"):
            looseness = 0
        if looseness and part.meaning == "ear" and not (part.children or part.name.is_sided):
            if (gap_x := part.gap_x()) is not None:
                reshaping.split_pair(part, gap_x)
        elif looseness:
            largest = max(part.children, key=lambda child: child.area, default=part)
            if all(
                child.clip or (child.share_in(largest.box) > 0.9 and not child.meaning)
                for child in part.children
            ):
                reshaping.merge_paint(part)
        is_shaded = part.group and any(each.clip == [part] for each in part.group.children)
        if (
            looseness
            and not (part.children or is_shaded or part.name.is_shading)
            and len(found) < _MOST_DANGLING
        ):
            is_lying = looseness == _STIFF and part.size.imag < 0.7 * part.size.real  # As hair on a scalp.
            part.dangle = _STIFFEST if is_lying else looseness
            found.append(part)
        for child in [*part.children]:
            visit(child, looseness)

    visit(root, 0)
    return found


def _hang(part: LayerPart, head: LayerPart | None, parts: list[LayerPart]) -> None:
    """Gives a dangling part the pivot where it is joined on, and a clear margin."""
    marked = next((each for each in (part, *part.groups()) if each.is_pivot_marked and not each.role), None)
    meaning = next((each.meaning for each in (part, *part.groups()) if each.meaning), "")
    body = max((each for each in parts if each.meaning == "body"), key=lambda each: each.area, default=None)
    towards = part.middle - 1j * part.size.imag
    if head and head in part.ancestors():
        skin = _skin(head)
        towards = skin.middle - (0 if meaning == "ear" else 0.6j) * skin.size.imag
    elif body and meaning == "tail":
        towards = body.middle
    part.pivot = marked.pivot if marked else _nearest_end(part, towards, 0.05)
    # A mesh's own edge is not smoothed, so it must lie clear of the paint.
    box = grown_box(part.layer.box, 2 + round(_MARGIN_SHARE * abs(part.size)))
    part.layer.pixels, part.layer.at = part.layer.within(box), box[:2]


def _nearest_end(part: LayerPart, towards: complex, share: float) -> complex:
    """The middle of its paint that is nearest to a point, within this share of its size."""
    distances = np.abs(part.points - towards)
    return complex(part.points[distances <= distances.min() + share * abs(part.size)].mean())


def _figure(root: LayerPart, parts: list[LayerPart], is_leaning: bool) -> LayerPart:
    """A part that all but the scenery hangs from, which breathes. With no head, it leans as a head turns."""
    scenery = [part for part in parts if part.meaning == "scenery" and not any(p.role for p in part.family())]
    for part in scenery:
        if all(group.meaning != "head" for group in part.groups()):
            part.parent = None
    members = [part for part in parts if part.parent is root and not part.name.has("fixed")]
    figure = _new_part("figure", members or [root], root)
    figure.parent, root.parent = root, None
    figure.role, figure.offers = "figure" if is_leaning else "", ("position", "angle", "breath")
    figure.pivot = complex(figure.middle.real, figure.box[3])
    return figure


def _offer_channels(parts: list[LayerPart]) -> None:
    offering = 0
    for part in parts:
        is_free = part.name.is_independent or part.name.has("draggable")
        if part.role in ("head", "arm"):
            part.offers = ("position", "angle") if part.role == "arm" and is_free else ("angle",)
        elif is_free and not part.role and not any(each.role in _FEATURES for each in part.family()):
            part.offers = ("position", "angle") if offering < _MOST_OFFERING else ()
        if part.layer.is_hidden and offering < _MOST_OFFERING:
            part.offers += ("shown",)
        if not (part.pivot or part.is_pivot_marked):
            part.pivot = part.middle
        offering += bool(part.offers)
