"""All the takes that are being recorded, or that could not yet be saved."""

import time
from collections.abc import Callable
from itertools import count

from marotte.errors import MarotteError
from marotte.live.cues import Row
from marotte.live.messages import Notice
from marotte.live.recording import Recording
from marotte.live.sound.microphone import Mono
from marotte.show.document import Show
from marotte.show.library import Library
from marotte.show.names import first_pass, pass_name

SAVE_EVERY_S = 0.15  # With the commit's own time, what a power cut can cost.
_RETRY_S = 1.0


class TakeKeeper:
    def __init__(self, library: Library, tell: Callable[[Notice], None]) -> None:
        self.last_serial = 0
        self._library, self._tell = library, tell
        self._recordings: dict[str, Recording] = {}
        self._choices: set[str] = set()
        self._met_takes: tuple[str, ...] = ()  # A new take under such a name would not be placed.
        self._next_save_s, self._is_failing = 0.0, False

    @property
    def is_due(self) -> bool:
        return bool(self._recordings) and time.monotonic() >= self._next_save_s

    def note_show(self, show: Show) -> None:
        self._choices = {name for name, channel in show.channels().items() if channel.choices}
        self._met_takes = show.timeline.takes

    def new_name(self) -> str:
        names = *self._library.take_names(), *self._met_takes, *self._recordings
        used = {first_pass(name.casefold()) for name in names}
        return next(name for number in count(1) if (name := f"take-{number}") not in used)

    def add_row(self, row: Row) -> None:
        self._recording(pass_name(row.capture.take, row.lap)).unsaved.append(row)
        self.last_serial = row.serial

    def add_sound(self, take: str, lap: int, first_sample: int, samples: Mono) -> None:
        self._recording(pass_name(take, lap)).unsaved_sound.append((first_sample, samples))

    def save(self) -> bool:
        """Whether all is now on disk."""
        self._next_save_s = time.monotonic() + SAVE_EVERY_S
        try:
            for recording in self._recordings.values():
                recording.save(self._choices)
        except MarotteError as error:
            if not self._is_failing:
                advice = "The take is held in memory and saved as soon as it can be, so keep the show open."
                self._tell(Notice(f"{error} {advice}", is_error=True))
            self._is_failing, self._next_save_s = True, time.monotonic() + _RETRY_S
            return False
        self._is_failing = False
        return True

    def finish(self) -> bool:
        """The recording is over. Returns whether takes were closed."""
        if not self._recordings or (self._is_failing and not self.is_due) or not self.save():
            return False
        kept = [recording.finish() for recording in self._recordings.values()]
        self._recordings.clear()
        if not any(kept):
            self._tell(Notice("Nothing was performed, so there is no take. Move something as you record."))
        return True

    def _recording(self, name: str) -> Recording:
        if name not in self._recordings:
            self._recordings[name] = Recording(self._library.take_path(name))
        return self._recordings[name]
