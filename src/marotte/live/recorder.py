"""The recorder process: the transport, the takes and the sound."""

import signal
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import get_args

from marotte.errors import MarotteError
from marotte.live.bus import Bus, Ticket, child_ticket
from marotte.live.conductor import Conductor
from marotte.live.cues import Cue, Progress, Row, Saved, Standing, ToRecorder
from marotte.live.feeder import Feeder
from marotte.live.message import Message, decoder, encode
from marotte.live.messages import DeviceHealth, EngineAddress, Notice
from marotte.live.recording import Recording, take_name
from marotte.live.show_message import NewShow
from marotte.live.speaker import LATENCY_S, Speaker
from marotte.live.transport_messages import Transport, TransportCommand
from marotte.live.wire import Wire, wait_for
from marotte.show.folder import OpenShow
from marotte.show.library import Library
from marotte.show.playback import duration_s
from marotte.show.soundtrack import Soundtrack

SAVE_EVERY_S = 0.15  # With the commit's own time, what a power cut can cost.
_RETRY_S = 1.0
_LAST_WORDS_S = 1.0


class Recorder:
    def __init__(self, ticket: Ticket) -> None:
        self._bus = Bus(ticket, NewShow, EngineAddress, Transport, *get_args(TransportCommand))
        self._library = Library(Path(ticket.folder))
        self._decode = decoder(ToRecorder).decode
        self._conductor = Conductor(Transport(), self._new_take_name)
        self._published: Transport | None = None
        self._speaker = Speaker()
        self._engine: Wire | None = None
        self._is_joined = False  # The engine has said where it stands.
        self._feeder: Feeder | None = None
        self._choices: set[str] = set()
        self._met_takes: tuple[str, ...] = ()  # A new take under such a name would not be placed.
        self._commands: list[TransportCommand] = []
        self._recordings: dict[str, Recording] = {}
        self._last_serial, self._next_save_s, self._heard_s = 0, 0.0, time.monotonic()
        self._is_failing = self._is_ending = False

    def run(self) -> None:
        signal.signal(signal.SIGTERM, self._end)
        try:
            while self._bus.is_open and not self._is_ending:
                for message in self._bus.poll():
                    self._obey(message)
                self._hear_engine()
                is_feeding = self._conduct()
                if time.monotonic() >= self._next_save_s:
                    self._save()
                self._publish()
                wait_for([self._bus.wire, self._engine], 0 if is_feeding else SAVE_EVERY_S)
        finally:
            self._wind_up()

    def _end(self, *_: object) -> None:
        self._is_ending = True

    def _obey(self, message: Message) -> None:
        match message:
            case NewShow(show, rig):
                self._load(OpenShow(show, rig, self._library))
            case EngineAddress(recorder_port=port):
                self._hear_engine()
                with suppress(OSError):  # That engine has died already, and the next will announce itself.
                    self._engine, self._is_joined, self._last_serial = Wire.to(port), False, 0
                    self._engine.send(self._bus.ticket.secret)
            case Transport() if self._published is None:  # From the recorder before this one.
                self._conductor.transport = message
                self._conductor.position = round(message.position_s * self._conductor.rate_hz)
            case _ if isinstance(message, TransportCommand):
                self._commands.append(message)

    def _load(self, opened: OpenShow) -> None:
        timeline, rate_hz = opened.show.timeline, opened.show.rate_hz
        self._feeder, self._met_takes = Feeder(opened), timeline.takes
        self._choices = {name for name, channel in opened.show.channels().items() if channel.choices}
        self._speaker.load(Soundtrack(timeline, self._library))
        if summary := self._speaker.summary:
            self._bus.publish(DeviceHealth("sound", summary, ok=summary.startswith("Sound")))
        self._conductor.wait_ticks = round((LATENCY_S + 0.02) * rate_hz) if self._speaker.is_sounding else 0
        self._send(self._conductor.measure(rate_hz, duration_s(timeline, self._library)))

    def _hear_engine(self) -> None:
        if self._engine is None or self._feeder is None:
            return
        conductor = self._conductor
        for data in self._engine.receive():
            match message := self._decode(data):
                case Row():
                    name = take_name(message)
                    if name not in self._recordings:
                        self._recordings[name] = Recording(self._library.take_path(name))
                    self._recordings[name].unsaved.append(message)
                    self._last_serial = message.serial
                case Standing(cue, progress):
                    self._is_joined = True
                    self._feeder.start_over()
                    self._send(conductor.rejoin(cue, progress, time.monotonic() - self._heard_s))
                case Progress():
                    self._heard_s = time.monotonic()
                    if message.cue_number == conductor.cue.number:
                        self._speaker.follow(message, conductor.cue.loop, conductor.rate_hz)
                    self._send(conductor.hear(message))

    def _conduct(self) -> bool:
        """Carry out commands and feed the engine. Returns whether there may be more to feed."""
        if not (self._is_joined and self._engine and self._engine.is_open):
            return False
        # A command that follows Pause waits until the engine has paused, and the take is closed.
        while self._commands and (self._conductor.cue.rolling or self._conductor.transport.mode == "paused"):
            was_at = self._conductor.position
            self._send(self._conductor.obey(self._commands.pop(0)), was_at)
        return self._feed()

    def _send(self, cue: Cue | None, was_at: int | None = None) -> None:
        if cue and self._is_joined and self._engine:
            self._feed(was_at)
            self._engine.send(encode(cue))
            if not cue.rolling:
                self._speaker.hush()

    def _feed(self, also_keep: int | None = None) -> bool:
        if self._feeder is None or self._engine is None:
            return False
        try:
            feed = self._feeder.feed(self._conductor.position, self._conductor.cue.loop, also_keep)
        except MarotteError as error:
            self._bus.publish(Notice(str(error), is_error=True))
            return False
        if feed:
            self._engine.send(encode(feed))
        return feed is not None

    def _save(self) -> None:
        self._next_save_s = time.monotonic() + SAVE_EVERY_S
        has_rows = any(recording.unsaved for recording in self._recordings.values())
        try:
            for recording in self._recordings.values():
                recording.save(self._choices)
        except MarotteError as error:
            if not self._is_failing:
                advice = "The take is held in memory and saved as soon as it can be, so keep the show open."
                self._bus.publish(Notice(f"{error} {advice}", is_error=True))
            self._is_failing, self._next_save_s = True, time.monotonic() + _RETRY_S
            return
        self._is_failing = False
        if has_rows and self._engine:
            self._engine.send(encode(Saved(self._last_serial)))
        if self._recordings and self._is_joined and not self._conductor.transport.take:
            self._finish()

    def _finish(self) -> None:
        kept = [recording.finish() for recording in self._recordings.values()]
        self._recordings.clear()
        if kept and not any(kept):
            self._bus.publish(
                Notice("Nothing was performed, so there is no take. Move something as you record.")
            )

    def _publish(self) -> None:
        """Studios hear that a recording is over only once its take is whole."""
        transport = self._conductor.transport
        if transport != self._published and self._is_joined:
            if not transport.take and self._recordings:
                self._save()
            self._published = transport
            self._bus.publish(transport)

    def _new_take_name(self) -> str:
        used = {
            name.casefold() for name in (*self._library.take_names(), *self._met_takes, *self._recordings)
        }
        used |= {name.partition("-pass-")[0] for name in used}
        return next(name for number in count(1) if (name := f"take-{number}") not in used)

    def _wind_up(self) -> None:
        self._speaker.close()
        deadline_s = time.monotonic() + _LAST_WORDS_S
        self._hear_engine()
        while not self._is_ending and self._engine and self._engine.is_open and time.monotonic() < deadline_s:
            wait_for([self._engine], 0.05)
            self._hear_engine()
        self._save()
        if not self._is_failing and not self._bus.is_open:
            self._finish()


if __name__ == "__main__":
    Recorder(child_ticket()).run()
