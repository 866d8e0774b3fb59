"""Compiles the firmware as the Arduino IDE does, and runs it on simulated Unos. The tests use this too."""

import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from marotte.document.links.board import Outputs
from marotte.formats.protocols.onboard import Packet, PacketReader
from marotte.links.boards.onboard.host_protocol import HostProtocol

SKETCH = Path(__file__).parents[1] / "firmware" / "marotte"
PINS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 19)  # Of the outputs, as the sketch comes.

_ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
_CORE = _ARDUINO / "cores" / "arduino"
_CORE_PARTS = "wiring.c", "wiring_digital.c", "wiring_analog.c", "hooks.c"
_VARIANTS = {"atmega328p": "standard", "atmega2560": "mega"}


class Pulse(NamedTuple):
    start_us: float
    width_us: float


def build_bench(folder: Path) -> Path:
    source, program = Path(__file__).with_name("uno_bench.c"), folder / "uno_bench"
    libraries = "-lsimavr", "-lelf", "-lm"
    subprocess.run(["gcc", "-O1", "-I/usr/include/simavr", source, *libraries, "-o", program], check=True)
    return program


def build_sketch(
    folder: Path, settings: Mapping[str, object] = {}, show: Path | None = None, chip: str = "atmega328p"
) -> Path:
    """Copies the sketch into `folder`, and edits its settings.h as a user would."""
    shutil.copytree(SKETCH, folder)
    text = (folder / "settings.h").read_text()
    for name, value in settings.items():
        text, count = re.subn(
            rf"(#define {name} |\b{name}[\[\]\d]* = )(-?\w+|{{.*}})", rf"\g<1>{value}", text
        )
        assert count == 1, name
    (folder / "settings.h").write_text(text)
    if show:
        shutil.copy(show, folder / "show.h")
    (folder / "sketch.cpp").write_text('#include <Arduino.h>\n#include "marotte.ino"\n')
    flags = f"-mmcu={chip} -DF_CPU=16000000L -DDECIMAL_DIG=__DECIMAL_DIG__ -Os -flto -Wall -Wextra".split()
    flags += [
        "-ffunction-sections",
        "-fdata-sections",
        f"-I{_CORE}",
        f"-I{_ARDUINO}/variants/{_VARIANTS[chip]}",
    ]
    cpp = ["avr-g++", *flags, "-std=gnu++11", "-fno-exceptions", "-fno-threadsafe-statics", "-Werror"]
    subprocess.run([*cpp, "-c", "sketch.cpp", _CORE / "main.cpp"], cwd=folder, check=True)
    parts = "sketch.o", "main.o", *(str(_CORE / part) for part in _CORE_PARTS)
    linking = ["avr-gcc", *flags, "-w", "-std=gnu11", "-Wl,--gc-sections", *parts, "-lm", "-o", "sketch.elf"]
    subprocess.run(linking, cwd=folder, check=True)
    return folder / "sketch.elf"


def sizes(sketch: Path) -> tuple[int, int]:
    """Bytes of flash, and of memory apart from the stack."""
    text, data, bss = map(int, subprocess.check_output(["avr-size", sketch], text=True).split()[6:9])
    return text + data, data + bss


class Bench:
    """Times are simulated ones. uno_bench.c has the orders."""

    def __init__(self, program: Path, *sketches: Path) -> None:
        self.now_us = 0.0
        self.events: dict[tuple[str, int, int], list[tuple[float, float]]] = defaultdict(list)
        self._unread = bytearray()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([program, *sketches], stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.order("run 5")

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def order(self, text: str) -> None:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(text + "\n")
        for line in self._process.stdout:
            kind, time_us, board, which, value = line.split()
            if kind == "done":
                self.now_us = float(time_us)
                return
            self.events[kind, int(board), int(which)].append((float(time_us), float(value)))
            if kind == "said":
                self._unread.append(int(value))
        raise AssertionError("The simulator has ended.")

    def run(self, seconds: float) -> None:
        self.order(f"run {round(seconds * 1000)}")

    def send(self, *packets: bytes) -> None:
        self.order(f"send {b''.join(packets).hex()}")

    def read(self) -> bytes:
        data, self._unread = bytes(self._unread), bytearray()
        return data

    def is_driven_high(self, pin: int) -> bool:
        self.order(f"level {pin}")
        return bool(self.events["level", 0, pin][-1][1])

    def pulses(self, pin: int, since_us: float = 0, board: int = 0) -> list[Pulse]:
        edges = self.events["edge", board, pin]
        pairs = zip(edges[::2], edges[1::2], strict=False)
        return [Pulse(rise, fall - rise) for (rise, _), (fall, _) in pairs if rise >= since_us]

    def widths(self, pin: int, since_us: float = 0, board: int = 0) -> list[float]:
        return [pulse.width_us for pulse in self.pulses(pin, since_us, board)]

    def packets(self, kind: str = "heard", board: int = 0) -> list[tuple[float, Packet]]:
        """Those that it "heard" or "said", each with the time of its last byte."""
        reader, stream = PacketReader(), self.events[kind, board, 0]
        return [(time_us, packet) for time_us, byte in stream for packet in reader.read(bytes([int(byte)]))]


class Line(Protocol):
    now_us: float

    def send(self, *packets: bytes) -> None: ...
    def run(self, seconds: float) -> None: ...
    def read(self) -> bytes: ...


class Host:
    """The real host's side of the protocol, at 60 Hz of simulated time."""

    def __init__(self, bench: Line, protocol: HostProtocol) -> None:
        self.bench, self.protocol = bench, protocol
        self.spoil: Callable[[list[bytes]], list[bytes]] = list  # Stands for the line's noise.
        self._frames = 0

    def connect(self) -> dict[int, float]:
        self.bench.read()
        for _ in range(600):
            if self.protocol.is_ready:
                return self.protocol.positions()
            self.frame(None)
        raise AssertionError(f"It was never ready: {self.protocol.problem}")

    def frame(self, outputs: Outputs | None, is_stopped: bool = False) -> None:
        bench, self._frames = self.bench, self._frames + 1
        bench.send(*self.spoil(self.protocol.packets_to_send(bench.now_us / 1e6, outputs, is_stopped)))
        bench.run(0.017 if self._frames % 3 else 0.016)
        self.protocol.receive(bench.read(), bench.now_us / 1e6)

    def hold(self, outputs: Outputs, seconds: float, is_stopped: bool = False) -> None:
        for _ in range(round(seconds * 60)):
            self.frame(outputs, is_stopped)
