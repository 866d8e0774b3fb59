"""The shapes of a face that Marotte knows how to perform, and the names that they go by."""

import re
from collections.abc import Iterable

from marotte.formats.faces.arkit import ARKIT_SHAPES

MORPH, EXPRESSION = "morph.", "expression."  # How their channels' names begin.

VOWELS = ("aa", "ih", "ou", "ee", "oh")
BLINKS = ("blink", "blinkLeft", "blinkRight")
LOOKS = ("lookUp", "lookDown", "lookLeft", "lookRight")
FEELINGS = ("happy", "sad", "angry", "surprised", "relaxed")
VISEMES = tuple(f"viseme_{name}" for name in "PP FF TH DD kk CH SS nn RR aa E I O U".split())  # noqa: SIM905
SHAPES = (*FEELINGS, *BLINKS, *LOOKS, *VOWELS, *VISEMES, *ARKIT_SHAPES)

# In small letters, with nothing between the words. The best is first.
_OTHER_NAMES = {
    "happy": "joy fclalljoy smile mouthsmile", "sad": "sorrow fclallsorrow", "angry": "fclallangry anger",
    "surprised": "surprise fclallsurprised", "relaxed": "fun fclallfun",
    "blink": "eyesclosed eyeblink fcleyeclose まばたき", "blinkLeft": "blinkl vrcblinkleft fcleyeclosel",
    "blinkRight": "blinkr vrcblinkright fcleyecloser",
    "aa": "a ah fclmtha あ mouthopen", "ih": "i fclmthi い", "ou": "u uu fclmthu う", "ee": "e fclmthe え",
    "oh": "o fclmtho お",
    "viseme_E": "visemeee", "viseme_I": "visemeih", "viseme_O": "visemeoh", "viseme_U": "visemeou",
}  # fmt: skip


def find_shapes(channels: Iterable[str]) -> dict[str, str]:
    """The channel for each shape that has one, found by name. An expression is preferred to a morph."""
    found: dict[str, str] = {}
    for channel in channels:
        name = re.sub(r"[\W_]", "", channel.partition(".")[2].casefold())
        found.setdefault(re.sub("^vrcv", "viseme", name), channel)
    shapes = {}
    for shape in SHAPES:
        own = shape.casefold().replace("_", "")
        sided = [re.sub("(l)eft$|(r)ight$", r"\1\2", own)]
        if channels := [found[n] for n in (own, *sided, *_OTHER_NAMES.get(shape, "").split()) if n in found]:
            shapes[shape] = min(channels, key=lambda channel: channel.startswith(MORPH))
    return shapes
