"""A show as a C header, for the firmware to play with no computer. Its player.h reads the tracks."""

import json
from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from marotte.formats.protocols.onboard import PortLayout

FORMAT = 1
_TRACK_BYTES = 27  # Of its layout, and the pointer to its bits.


class TrackBits:
    """Packs one whole number a frame, as changes of slope in Elias gamma code."""

    def __init__(self) -> None:
        self._codes: list[str] = []
        self._bit_count = self._value = self._slope = self._unchanged = 0

    @property
    def flash_bytes(self) -> int:
        return _TRACK_BYTES + (self._bit_count + len(_gamma(self._unchanged + 1)) + 7) // 8

    def add(self, value: int) -> None:
        slope = value - self._value
        if change := slope - self._slope:
            self._codes.append(f"{_gamma(self._unchanged + 1)}{change < 0:d}{_gamma(abs(change))}")
            self._bit_count += len(self._codes[-1])
        self._value, self._slope, self._unchanged = value, slope, 0 if change else self._unchanged + 1

    def packed(self) -> bytes:
        bits = "".join(self._codes) + _gamma(self._unchanged + 1)
        bits += "0" * (-len(bits) % 8)
        return int(bits, 2).to_bytes(len(bits) // 8)


class Track(NamedTuple):
    name: str
    layout: PortLayout
    bits: TrackBits


def _gamma(number: int) -> str:
    return f"{number:0{2 * number.bit_length() - 1}b}"


def _quoted(name: str) -> str:
    """Escaped, since a line break or a final backslash would break out of a C comment."""
    return json.dumps(name)


def header_text(name: str, fps: int, frames: int, boards: dict[int, Sequence[Track]]) -> str:
    """The header's text. `boards` has each board's tracks, by its address."""
    lines = [
        f"// The show {_quoted(name)}, {frames / fps:.1f} s long, exported by Marotte.",
        "// Put it in the sketch's folder as show.h. SHOW_PLAYS in settings.h says when it plays.",
        "#pragma once",
        "",
        f"#define SHOW_FORMAT {FORMAT}",
        f"const uint16_t SHOW_FPS = {fps};",
        f"const uint32_t SHOW_FRAMES = {frames};",
    ]
    for place, (address, tracks) in enumerate(sorted(boards.items())):
        lines += ["", f"#{'elif' if place else 'if'} ADDRESS == {address}"]
        lines.append(f"const uint8_t SHOW_OUTPUTS = {max(track.layout.output for track in tracks) + 1};")
        for track in tracks:
            lines.append(
                f"const uint8_t SHOW_BITS_{track.layout.output}[] PROGMEM = {{  // {_quoted(track.name)}"
            )
            numbers = ", ".join(map(str, track.bits.packed()))
            lines += [*wrap(numbers, 110, initial_indent="  ", subsequent_indent="  "), "};"]
        lines.append("const Track SHOW_TRACKS[] PROGMEM = {")
        for _, layout, _ in tracks:
            lines.append(
                f"  {{{{{', '.join(f'{field:d}' for field in layout)}}}, SHOW_BITS_{layout.output}}},"
            )
        lines.append("};")
    lines += ["#else", '#error "This show has no ports for the ADDRESS in settings.h."', "#endif", ""]
    return "\n".join(lines)
