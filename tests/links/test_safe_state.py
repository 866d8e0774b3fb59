"""A program that a link falls silent on is not left with the fog on."""

import json
import os
import select
import signal
import threading
from contextlib import ExitStack

from running import new_show, running, wait_until
from senders import listening, to

from marotte.formats.protocols.osc import read_messages

PROPS = """
[body]
kind = "machine"
channels.fog = {}
channels.lamp = { rest = 0.5 }
channels.lid = { max = 40.0, unit = "°" }
channels.lift = {}
channels.heat = { rest = 0.25 }
channels.house = { rest = 1.0 }
channels.pan = { min = -1.0 }
"""
PORTS = """[
    { number = 0, channel = "props.lift", minimum = 1000, maximum = 2000 },
    { number = 1, channel = "props.lamp", kind = "dimmer" },
]"""
ON = {"fog": 1, "lamp": 1, "lid": 40, "lift": 1, "pan": 1, "heat": 1, "house": 0}
SAFE = ON | {"fog": 0, "lamp": 0, "heat": 0.25}


class Receivers:
    """What each was last told. A thread reads, since a full buffer would lose the last words."""

    def __init__(self, stack):
        self.osc, self.frames, self.vmc = (stack.enter_context(listening()) for _ in range(3))
        self.levels, self.frame, self.puff = {}, {}, None
        self._is_over, reader = threading.Event(), threading.Thread(target=self._listen)
        reader.start()
        stack.callback(reader.join)
        stack.callback(self._is_over.set)

    def read(self):
        return dict(self.levels), self.frame.get("channels"), self.frame.get("playing"), self.puff

    def _listen(self):
        while not self._is_over.is_set():
            for udp in select.select([self.osc, self.frames, self.vmc], [], [], 0.05)[0]:
                data = udp.recv(2000)
                if udp is self.osc:
                    self.levels |= {at.rpartition("/")[2]: round(n, 3) for at, (n,) in read_messages(data)}
                elif udp is self.frames and (part := json.loads(data))["puppet"] == "props":
                    self.frame = part
                elif udp is self.vmc and b"CheekPuff" in data:
                    self.puff = next(round(m[1], 3) for _, m in read_messages(data) if "CheekPuff" in m)


def test_every_way_of_falling_silent_sends_the_safe_state_first(tmp_path):
    folder = new_show(tmp_path / "show", "face")
    (folder / "puppets/props.toml").write_text(PROPS)
    with ExitStack() as stack:
        heard = Receivers(stack)
        osc, others = to("osc", heard.osc), (to("frames", heard.frames), to("vmc", heard.vmc))
        with (folder / "show.toml").open("a") as file:
            file.write(f'\n[[links]]\nto = "{osc}"\npuppets = ["props"]\n')
            file.write(f'[[links]]\nto = "simulated"\nports = {PORTS}\n')
            file.write(f'[[links]]\nto = "{others[0]}"\npuppets = ["props"]\n[[links]]\nto = "{others[1]}"\n')

        def turn_on():
            show.post("power", clear_stop=True)
            wait_until(lambda: not show.get("status")["stopped"])
            show.post("power", on=True)
            show.command("play", past_end=True)
            values = {f"props.{name}": value for name, value in ON.items()} | {"face.cheekPuff": 1}
            wait_until(lambda: show.command("touch", values=values) or heard.read() == (ON, ON, True, 1))

        def wait_safe():
            wait_until(lambda: heard.read() == (SAFE, SAFE, False, 0))

        with running(folder) as show:
            show.command("arm", puppets=["props", "face"])
            turn_on()
            os.kill(show.pids[f"link {osc}"], signal.SIGSTOP)  # It dies without having heard of STOP.
            show.post("stop")
            show.kill(f"link {osc}")
            wait_safe()

            turn_on()
            show.post("power", on=False)
            wait_safe()

            turn_on()
            os.kill(show.pids["engine"], signal.SIGSTOP)
            try:
                wait_safe()
            finally:
                os.kill(show.pids["engine"], signal.SIGCONT)

            turn_on()
            show.edit("change_link", to=osc, messages=[{"address": "/pan", "channels": ["props.pan"]}])
            wait_until(lambda: heard.read()[0] == SAFE)
            show.edit("change_link", to=osc, messages=[])
            turn_on()
            show.edit("change_link", to=others[0], puppets=["face"])
            wait_until(lambda: heard.read() == (ON, SAFE, False, 1))
            show.edit("change_link", to=others[0], puppets=["props"])
            turn_on()
            show.edit("remove_link", to=osc)
            wait_until(lambda: heard.read() == (SAFE, ON, True, 1))
        wait_safe()
