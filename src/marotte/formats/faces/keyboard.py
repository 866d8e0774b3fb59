"""The face's keyboard. Each key fires moves that every ARKit face has."""

from collections.abc import Iterator

DELAY_S = 0.4
DELAYS = " _"  # An editor may drop a space from the end of a line.
MAX_KEYS = 20_000
START, PLAY, END = "+", ".", "/"

# Each way with its key for the eye on the audience's left, and on their right. With Shift, either is both.
_EYE_KEYS = {
    "open": "qp", "wide": "wo", "raised": "ei", "tense": "ru", "squinting": "ty", "shut": "al",
    "drooping": "sk",
}  # fmt: skip
_ONE_MOVE = {
    "0": "head-rest", "1": "brows-rest", "3": "nose-rest", "4": "mouth-rest",
    "5": "brows-arched", "6": "brows-fearful", "7": "brows-sad", "8": "brows-angry", "9": "forehead-wrinkled",
    "!": "left-brow-raised", "@": "left-brow-lowered", "-": "right-brow-lowered", "=": "right-brow-raised",
    "d": "gaze-left", "f": "gaze-up", "g": "gaze-ahead", "h": "gaze-down", "j": "gaze-right",
    ";": "eyes-blink",
    "z": "mouth-smile", "x": "mouth-grin", "c": "mouth-laugh", "v": "mouth-pout", "b": "mouth-dropped",
    "n": "mouth-down", "m": "mouth-pressed", ",": "mouth-rest",
    "Z": "mouth-stretched", "X": "mouth-snarl", "C": "mouth-curled", "V": "mouth-smirk",
    "B": "nose-crinkled", "N": "nose-raised", "M": "cheeks-raised",
    ")": "feel-happy", "(": "feel-sad", "[": "feel-disgusted", "]": "feel-afraid", "<": "feel-angry",
    ">": "feel-surprised", "{": "feel-contemptuous",
}  # fmt: skip
KEY_MOVES: dict[str, tuple[str, ...]] = {
    **{key: (move,) for key, move in _ONE_MOVE.items()},
    **{keys[0]: (f"left-eye-{way}",) for way, keys in _EYE_KEYS.items()},
    **{keys[1]: (f"right-eye-{way}",) for way, keys in _EYE_KEYS.items()},
    **{key: (f"eyes-{way}",) for way, keys in _EYE_KEYS.items() for key in keys.upper()},
    "2": ("eyes-open", "gaze-ahead"),
}


def is_key(key: str) -> bool:
    return key in KEY_MOVES or key in DELAYS + START + PLAY + END


class Sequencer:
    """Records the keys pressed after `+`. `.` plays them again, and `/` ends."""

    def __init__(self) -> None:
        self.sequence = ""
        self.is_recording = self.is_over = False

    def press(self, key: str) -> str:
        """Returns the keys to perform."""
        if self.is_over:
            return ""
        if key == START:
            self.sequence, self.is_recording = "", True
        elif key in (PLAY, END):
            self.is_recording, self.is_over = False, key == END
            return self.sequence if key == PLAY else ""
        elif is_key(key):
            self.sequence += key * self.is_recording
            return key
        return ""

    def press_all(self, keys: str) -> str:
        """The keys to perform for all of these. Raises ValueError if there are too many."""
        performed = ""
        for key in keys:
            performed += self.press(key)
            if len(performed) > MAX_KEYS:
                raise ValueError(f"that comes to more than {MAX_KEYS:,} keys. Use fewer.")
        return performed


def beats(keys: str) -> Iterator[tuple[str, ...]]:
    """The groups of moves that start together, of which a later one wins. A delay is an empty group."""
    moves: list[str] = []
    for key in keys:
        if key in DELAYS:
            yield from [tuple(moves), ()] if moves else [()]
            moves = []
        else:
            moves = [move for move in moves if move not in KEY_MOVES[key]] + [*KEY_MOVES[key]]
    if moves:
        yield tuple(moves)
