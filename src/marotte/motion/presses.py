"""When a signal counts as pressed, for moves, toggles, triggers and the counting of presses alike."""

PRESSED_ABOVE = 0.5  # Of the way from a signal's centre to its end.


def pressed_above(input_name: str) -> float:
    """`PRESSED_ABOVE`, except that a MIDI note is pressed however softly it is played."""
    return 0.001 if "/note/" in input_name else PRESSED_ABOVE
