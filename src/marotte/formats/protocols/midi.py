"""MIDI messages as signals. Channels count from 1, as instruments show them."""

from collections.abc import Iterable, Iterator

import mido


class MidiSignals:
    """Names such as `midi:1/cc/7`, `midi:1/note/60` (its velocity), `midi:1/pressure` and `midi:1/bend`.

    Bend runs from -1 to 1, and the rest from 0 to 1.
    """

    def __init__(self) -> None:
        self._parser = mido.Parser()
        self._status = self._data_wanted = self._data_each = 0

    def feed(self, data: Iterable[int]) -> Iterator[tuple[str, float]]:
        """Bytes, cut anywhere."""
        for byte in data:
            self._feed_byte(byte)
        for message in self._parser:
            if (channel := getattr(message, "channel", None)) is not None and (signal := _signal(message)):
                yield f"midi:{channel + 1}/{signal[0]}", signal[1]

    def _feed_byte(self, byte: int) -> None:
        """A cable leaves out a status byte that repeats, which mido's parser does not allow for."""
        if byte >= 0xF0:  # The clock and the like may come anywhere. Other system messages end a run.
            self._status = self._status if byte >= 0xF8 else 0
            return
        if byte >= 0x80:
            self._status = byte
            self._data_wanted = self._data_each = 1 if 0xC0 <= byte < 0xE0 else 2
        elif not self._status:
            return
        elif self._data_wanted:
            self._data_wanted -= 1
        else:
            self._parser.feed_byte(self._status)
            self._data_wanted = self._data_each - 1
        self._parser.feed_byte(byte)


def _signal(message: mido.Message) -> tuple[str, float] | None:
    match message.type:
        case "control_change":
            return f"cc/{message.control}", message.value / 127
        case "note_on" | "note_off":
            return f"note/{message.note}", message.velocity / 127 * (message.type == "note_on")
        case "pitchwheel":
            return "bend", max(message.pitch / 8191, -1)
        case "aftertouch":
            return "pressure", message.value / 127
        case "polytouch":
            return f"pressure/{message.note}", message.value / 127
    return None
