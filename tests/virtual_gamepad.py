"""Marotte's own gamepad reader, joined to a running show, with virtual pads inside its SDL.

Each line of input is `plug PAD`, `plug-joystick PAD`, `unplug PAD`, `axis PAD N VALUE` or `button PAD N 0|1`.
"""

import ctypes
import select
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
from running import wait_until

from marotte.inputs.gamepad.reader import Gamepads
from marotte.ipc.bus import Bus
from marotte.ipc.messages import EngineAddress, NewRig
from marotte.ipc.run_state import RunState
from marotte.runtime.inputs.process import relay

FLIGHT_STICK, GAME_CONTROLLER = 4, 1


class VirtualGamepads(Gamepads):
    def __init__(self):
        super().__init__()
        [path] = {m.path for m in psutil.Process().memory_maps() if Path(m.path).name.startswith("libSDL2-")}
        self.sdl = ctypes.CDLL(path)
        self.sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self.handles = {}
        self.lines = open(0, "rb", buffering=0)  # noqa: SIM115

    def read(self, sink, timeout_s):
        if select.select([self.lines], [], [], 0)[0]:
            self.obey(*(self.lines.readline().decode().split() or sys.exit()))
        super().read(sink, timeout_s)

    def obey(self, verb, pad, *numbers):
        sdl = self.sdl
        if verb.startswith("plug"):
            index = sdl.SDL_JoystickAttachVirtual(
                GAME_CONTROLLER if verb == "plug" else FLIGHT_STICK, 6, 15, 0
            )
            self.handles[pad] = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
            for trigger in (4, 5) if verb == "plug" else ():
                sdl.SDL_JoystickSetVirtualAxis(self.handles[pad], trigger, -32768)
        elif verb == "unplug":
            instances = [*map(sdl.SDL_JoystickGetDeviceInstanceID, range(sdl.SDL_NumJoysticks()))]
            sdl.SDL_JoystickDetachVirtual(instances.index(sdl.SDL_JoystickInstanceID(self.handles[pad])))
        elif verb == "axis":
            sdl.SDL_JoystickSetVirtualAxis(
                self.handles[pad], int(numbers[0]), round(float(numbers[1]) * 32767)
            )
        else:
            sdl.SDL_JoystickSetVirtualButton(self.handles[pad], *map(int, numbers))


@contextmanager
def virtual_pads(show):
    command = [sys.executable, __file__, show.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:

        def do(line, shows=None):
            process.stdin.write(f"{line}\n".encode())
            if shows:
                wait_until(
                    lambda: any(shows in device["summary"] for device in show.get("status")["devices"])
                )

        yield do
        assert process.poll() is None


if __name__ == "__main__":
    ticket = RunState(Path(sys.argv[1])).running().ticket
    relay(Bus(ticket, EngineAddress, NewRig), "input virtual", VirtualGamepads())
