"""Bottango's JSON export: for each controller, the lines that its driver would be sent."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec import Struct, field

from marotte.errors import MarotteError
from marotte.formats.servos.base import (
    EXPORT_AGAIN,
    Animation,
    ExportedServo,
    ServoMotion,
    read_export,
    require_room,
)
from marotte.formats.text import quoted
from marotte.formats.tracks import Tracks
from marotte.formats.words import composed
from marotte.motion.channel import Floats
from marotte.motion.easing import bezier, bezier_parameter
from marotte.motion.rigs.rigging import Control

_FULL_TRAVEL = 8192
_NUMBERS = {"rSVPin": 5, "rSVI2C": 6, "sC": 8}  # That end each line that is read. A curve's id comes first.
_NUMBER = re.compile(r" *-?\d{1,9} *")

_Names = dict[tuple[str, str], str]  # Of servos, by their relay boards and their ids.
_Curves = dict[str, list[list[int]]]  # By servo. Each is start, duration, y0, dx1, dy1, y1, dx2, dy2.


class _Setup(Struct):
    commands: str = field(default="", name="Controller Setup Commands")


class _Animation(Struct):
    name: str = field(name="Animation Name")
    commands: str = field(name="Animation Commands")
    loop_commands: str = field(default="", name="Animation Loop Commands")


class _Controller(Struct):
    name: str = field(name="Controller Name")
    setup: _Setup = field(name="Setup")
    animations: list[_Animation] = field(name="Animations")


def read_bottango(path: Path, rate_hz: int) -> ServoMotion:
    """Positions become percentages of each servo's travel, sampled at `rate_hz`."""
    reader, controllers = _Reader(path), read_export(path, list[_Controller])
    curves: dict[tuple[str, int], tuple[_Curves, _Curves]] = {}
    for controller in controllers:
        names, uses = reader.register(controller, len(controllers) > 1), Counter[str]()
        for each in controller.animations:  # Controllers share an animation by its name.
            uses[each.name] += 1
            own, back = curves.setdefault((each.name, uses[each.name]), ({}, {}))
            place = f"{quoted(each.name)} of {quoted(controller.name)}"
            own |= reader.curves(each.commands, place, names)
            back |= reader.curves(each.loop_commands, f"the loop of {place}", names)
    if not reader.servos:
        raise MarotteError(f"{path}: it registers no servo. Add one in Bottango, and export it again.")
    positions = {servo.name: servo.channel.rest for servo in reader.servos.values()}
    animations, ticks = [], 0
    for (name, _), (own, back) in curves.items():
        loop_ms = min((curve[0] for some in back.values() for curve in some), default=0)
        end_ms, last_ms = (max(loop_ms, _end_ms(each)) for each in (own, back))
        ticks += (end_ms + last_ms - loop_ms) * rate_hz // 1000
        require_room(path, ticks / rate_hz, ticks * len(positions))
        if not own:
            reader.notes.append(f"The animation {quoted(name)} moves no servo, and was left out.")
            continue
        tracks = _sampled(own, positions, 0, end_ms, rate_hz)
        positions |= zip(tracks.names, tracks.values[-1].tolist(), strict=True)
        way_back = _sampled(back, positions, loop_ms, last_ms, rate_hz) if back else None
        animations.append(Animation(name, tracks, way_back))
    if reader.ignored:
        counts = ", ".join(f"{count} of {word}" for word, count in reader.ignored.most_common(8))
        reader.notes.append(f"Only servos are read. These lines were left out: {counts}.")
    return ServoMotion(tuple(reader.servos.values()), tuple(animations), tuple(dict.fromkeys(reader.notes)))


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.servos: dict[str, ExportedServo] = {}
        self.notes: list[str] = []
        self.ignored = Counter[str]()
        self._boards: set[str] = set()

    def register(self, controller: _Controller, is_one_of_several: bool) -> _Names:
        """Adds the controller's servos. Returns their names by the ids that its commands use."""
        board = re.sub(r"[^\w-]+", "-", composed(controller.name)).strip("-")[:24] or "board"
        if board in self._boards:
            board += f"-{len(self._boards) + 1}"
        self._boards.add(board)
        names: _Names = {}
        lines = self._lines(controller.setup.commands, f"the setup of {quoted(controller.name)}", "rS")
        for place, relay, _, (*address, number, first_us, last_us, speed, start_us) in lines:
            if first_us == last_us or speed <= 0:
                raise MarotteError(f"{place}: the servo has no travel or no speed. Give it some in Bottango.")
            parts = [f"relay{relay}"] * bool(relay) + [f"{chip:#x}" for chip in address]
            name = " ".join([board if is_one_of_several else "servo", *parts, str(number)])
            if name in self.servos:
                self.notes.append(f"The servo '{name}' is registered more than once. The first counts.")
                continue
            rest = round(min(max((start_us - first_us) / (last_us - first_us), 0), 1) * 100, 4)
            self.servos[name] = ExportedServo(
                name, "-".join([board, *parts]), number, Control(0.0, 100.0, float(rest), "%"),
                min(first_us, last_us), max(first_us, last_us), speed, first_us > last_us,
            )  # fmt: skip
            names[relay, "".join(map(str, (*address, number)))] = name
        return names

    def curves(self, commands: str, where: str, names: _Names) -> _Curves:
        curves = defaultdict(list)
        for place, relay, identifier, numbers in self._lines(commands, where, "sC"):
            if numbers[1] < 0:
                raise MarotteError(f"{place}: the curve ends before it starts. {EXPORT_AGAIN}")
            if name := names.get((relay, identifier)):
                curves[name].append(numbers)
            else:
                self.ignored[f"sC for {quoted(identifier)}"] += 1
        return curves

    def _lines(self, commands: str, where: str, prefix: str) -> Iterator[tuple[str, str, str, list[int]]]:
        """The place, relay board, first argument and numbers of each known command that has this prefix."""
        for number, line in enumerate(commands.splitlines(), 1):
            for relay, command in _unpacked(line):
                word, *arguments = command.split(",")
                if word not in _NUMBERS or not word.startswith(prefix):
                    self.ignored[word[:20]] += 1
                    continue
                place, numbers = f"{self._path}, {where}, command {number}", arguments[word == "sC" :]
                if len(numbers) != _NUMBERS[word] or not all(map(_NUMBER.fullmatch, numbers)):
                    fault = f"{quoted(command)} should end in {_NUMBERS[word]} whole numbers"
                    raise MarotteError(f"{place}: {fault}. {EXPORT_AGAIN}")
                yield place, relay, arguments[0].strip(), [*map(int, numbers)]


def _unpacked(line: str) -> Iterator[tuple[str, str]]:
    """The plain commands in a line, each with its relay board or "".

    `sR,N,` sends a line on to a relay board. After `sSY,` come a command's name and several sets of its
    arguments, parted by `;`. A `*` begins another name.
    """
    line, relay = re.sub(r"(,h\d+){1,2}$", "", line.strip()), ""
    if relayed := re.match(r"sR,(\d{1,4}),", line):
        line, relay = line[relayed.end() :], relayed[1]
    if not line.startswith("sSY,"):
        yield from [(relay, line)] if line else []
        return
    for group in line.removeprefix("sSY,").split("*"):
        word, _, packed = group.partition(",")
        yield from ((relay, f"{word},{each}") for each in packed.split(";") if each.strip())


def _end_ms(curves: _Curves) -> int:
    return max((start + duration for some in curves.values() for start, duration, *_ in some), default=0)


def _sampled(curves: _Curves, before: dict[str, float], start_ms: int, end_ms: int, rate_hz: int) -> Tracks:
    times_s = np.arange(start_ms * rate_hz // 1000, max(-(-end_ms * rate_hz // 1000), 1) + 1) / rate_hz
    columns = [_positions(some, times_s * 1000, before[name]) for name, some in curves.items()]
    return Tracks(tuple(curves), times_s, np.column_stack(columns))


def _positions(curves: list[list[int]], times_ms: Floats, before: float) -> Floats:
    """The position at each time, from the curve that began last. After its end, that curve holds."""
    rows = np.array(sorted(curves, key=lambda curve: curve[0]), float)
    begun = np.searchsorted(rows[:, 0], times_ms + 1e-6, "right")
    start, duration, y0, dx1, dy1, y1, dx2, dy2 = rows[np.maximum(begun - 1, 0)].T
    elapsed = times_ms - start
    part = bezier_parameter(np.array([0 * duration, dx1, duration + dx2, duration]), elapsed)
    positions = np.where(elapsed >= duration, y1, bezier(np.array([y0, y0 + dy1, y1 + dy2, y1]), part))
    return np.where(begun > 0, np.clip(positions / _FULL_TRAVEL, 0, 1) * 100, before)
