"""Finds the layers that take each other's place: views, mouths, costumes and other choices."""

from collections import defaultdict
from typing import cast

from marotte.bodies.cartoon.importers.layered.names import mouth_cues
from marotte.bodies.cartoon.importers.layered.reshaping import merge_paint
from marotte.bodies.cartoon.importers.layered.tree import LayerPart
from marotte.bodies.cartoon.layered.cues import Cue
from marotte.document.names import plain_name, unused_name

Choices = dict[str, list[str]]  # The options of each. The first is shown at rest.

_SET_WORDS = (
    "hand",
    "costume",
    "outfit",
    "clothes",
    "prop",
    "props",
    "pose",
    "poses",
    "swap",
    "costumes",
    "outfits",
)
_PAINT_WORDS = (
    "line",
    "lines",
    "lineart",
    "outline",
    "ink",
    "color",
    "colour",
    "fill",
    "base",
    "flat",
    "flats",
)
_FACE = ("eye", "pupil", "lash", "lid", "blink", "brow", "mouth")
_LEAST_UNNAMED_MOUTHS = 4


def find_views(root: LayerPart) -> None:
    """A view is to the side that its features are on, or else to the puppet's own side in its name."""
    for group in root.family():
        views = [child for child in group.children if child.name.view]
        for view in views if len(views) > 1 else ():
            features = [each.middle.real for each in view.family() if each.meaning in (*_FACE, "nose")]
            aside = sum(features) / len(features) - view.middle.real if features else 0
            is_right = aside > 0 if abs(aside) > 0.02 * view.size.real else view.name.has("left", "l")
            side = "" if view.name.view == "front" else "right " if is_right else "left "
            view.cue, view.layer.is_hidden = cast(Cue, side + view.name.view), False
            group.meaning = group.meaning or (
                "" if any(v.meaning == "head" for v in view.family()) else "head"
            )


def find_costumes(root: LayerPart, choices: Choices) -> None:
    worn = [part for part in root.family() if part.name.costume]
    for part in worn:
        part.choice, part.layer.is_hidden = ("costume", part.name.costume), False
    if worn:
        choices["costume"] = [*sorted({part.name.costume for part in worn}), "none"]


def find_mouths(root: LayerPart, choices: Choices) -> None:
    """Gives each drawn mouth its cue. One that is none of the known shapes becomes an option."""
    sets: dict[object, list[LayerPart]] = defaultdict(list)
    waiting = [root]
    while waiting:
        part = waiting.pop(0)
        drawings = [child for child in part.children if not (child.clip or child.name.is_shading)]
        cues = mouth_cues([child.name.shape for child in drawings if child.meaning in ("", "mouth")])
        is_swapped = len(drawings) > 1 and sum(not child.layer.is_hidden for child in drawings) == 1
        if part.meaning == "mouth" and not (len(cues) > 1 or is_swapped):
            sets[part.scope, part.name.costume].append(part)
        elif part.meaning == "mouth":
            part.meaning = ""
            is_one_shown = any(child.layer.is_hidden for child in drawings if child.name.shape in cues)
            sets[part] = [
                c for c in drawings if c.name.shape in cues or c.layer.is_hidden or not is_one_shown
            ]
        else:
            named = [c for c in drawings if c.name.shape in cues and len(cues) >= _LEAST_UNNAMED_MOUTHS]
            named = (
                named if all(each.share_in(max(named, key=lambda c: c.area).box) for each in named) else []
            )
            sets[part.scope, part.name.costume] += named
            waiting += (child for child in part.children if child not in named)
    for mouths in filter(None, sets.values()):
        _cue_mouths(mouths, choices)


def _cue_mouths(mouths: list[LayerPart], choices: Choices) -> None:
    cues = mouth_cues([mouth.name.shape for mouth in mouths])
    if len(mouths) > 1 and not cues and all(not mouth.layer.is_hidden for mouth in mouths):
        mouths = _without_lips(mouths)
    for mouth in mouths:
        for inner in mouth.family():
            inner.meaning = ""
        merge_paint(mouth)
        mouth.meaning = mouth.role = "mouth"
        cue = cues.get(mouth.name.shape, "")
        mouth.cue = cue if len(mouths) > 1 and all(other.cue != cue for other in mouths) else ""
    if len(mouths) == 1:
        return
    # Where names do not tell, the flattest is shut and the tallest is open.
    nameless = sorted((mouth for mouth in mouths if not mouth.cue), key=lambda mouth: mouth.size.imag)
    if nameless and not any(mouth.cue in ("rest", "m") for mouth in mouths):
        nameless.pop(0).cue = "rest"
    if nameless and all(mouth.cue in ("", "rest", "m", "smile", "frown") for mouth in mouths):
        nameless.pop().cue = "open"
    for mouth in mouths:
        mouth.layer.is_hidden = False
    if nameless:
        name = unused_name("mouth", choices)
        choices[name] = ["talking"]
        for mouth in mouths:
            mouth.choice = name, _new_option(mouth, choices[name]) if mouth in nameless else "talking"


def _without_lips(mouths: list[LayerPart]) -> list[LayerPart]:
    """Of layers that are all shown, those that are lips are parts of one mouth, and not mouths themselves."""
    lips = [mouth for mouth in mouths if mouth.name.has("upper", "lower", "top", "bottom")]
    if not lips:
        return mouths
    whole = max(
        mouths, key=lambda mouth: (mouth not in lips, not mouth.name.has("lower", "bottom"), mouth.area)
    )
    for mouth in mouths:
        if mouth.name.has("lower", "bottom") and mouth is not whole:
            mouth.role = "lip"
        elif mouth is not whole:
            mouth.hang_from(whole)
    return [whole]


def find_choices(root: LayerPart, choices: Choices) -> None:
    """A group is a choice if its layers lie in one place, and either one is shown or its name says so."""
    for group in [*root.family()][1:]:
        options = [child for child in group.children if not child.clip]
        if len(options) < 2 or any(o.cue or o.role or o.choice[0] or o.name.is_shading for o in options):
            continue
        if any(each.meaning == "blink" or each.name.is_shut for each in options) and group.meaning != "arm":
            continue
        shown = [option for option in options if not option.layer.is_hidden]
        first = (shown or options)[-1]
        overlaps = [max(option.share_in(first.box), first.share_in(option.box)) for option in options]
        is_named = group.name.has(*_SET_WORDS) and not any(o.name.has(*_PAINT_WORDS) for o in options)
        is_alike = all(0.4 < option.area / first.area < 2.5 for option in options) and min(overlaps) > 0.5
        if (len(shown) == 1 and (is_named or min(overlaps) > 0.2)) or (
            shown == options and is_named and is_alike
        ):
            name = unused_name(plain_name(group.layer.name, "choice"), choices)
            choices[name] = []
            for option in (first, *(each for each in reversed(options) if each is not first)):
                option.choice, option.layer.is_hidden = (name, _new_option(option, choices[name])), False
                option.meaning = "" if option.meaning == group.meaning == "arm" else option.meaning


def _new_option(part: LayerPart, options: list[str]) -> str:
    options.append(unused_name(plain_name(part.layer.name, "layer"), options))
    return options[-1]
