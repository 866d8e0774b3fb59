"""`marotte onboard`: its rules in simulated time, and the command itself between a host and a Maestro."""

import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack

import pytest
from devices import Device, Maestro
from onboards import dimmer, host_of, longest_step, servo, switch
from running import MAROTTE, PATIENCE_S, free_udp_port, refusal, wait_until

from marotte.document.links.board import Board, BoardLost
from marotte.document.links.link import make_link
from marotte.document.links.port import make_port
from marotte.formats.protocols.onboard import HostHello, Packet, PacketReader, Subject
from marotte.links.guard.machine import Machine
from marotte.links.onboard.board_protocol import FarEnd


class Pi:
    """A far end with a board that only notes what it is given, and a line to it."""

    def __init__(self, monkeypatch, to):
        self.now_us, self.is_plugged_in, self.history, self.told = 0.0, True, defaultdict(list), []
        self._answers = b""
        pi = self

        class Noting(Board):
            def configure(self, configs):
                self.listen()

            def listen(self):
                if not pi.is_plugged_in:
                    raise BoardLost("it is unplugged")

            def write(self, outputs, is_stopped):
                for number, value in outputs.items():
                    pi.history[number].append(value)

        monkeypatch.setattr(type(make_link(to)), "open", lambda link: Noting())
        self.far_end = FarEnd(make_link(to), 0, self.told.append)

    def send(self, *packets):
        for packet in PacketReader().read(b"".join(packets)):
            if answer := self.far_end.receive(packet, "the host", self.now_us / 1e6):
                self._answers += answer.encoded()

    def run(self, seconds):
        for _ in range(round(seconds * 1000)):
            self.now_us += 1000
            self.far_end.update(self.now_us / 1e6)
            if opening := self.far_end.outputs.local._opening:
                opening.exception()  # Its thread takes no simulated time.

    def read(self):
        answers, self._answers = self._answers, b""
        return answers

    def path(self, number):
        return [value for value in self.history[number] if value is not None]


def test_it_keeps_the_limits_parks_and_leaves_a_limp_servo_limp(monkeypatch):
    pi, configs = Pi(monkeypatch, "pca9685"), [servo(0, speed=1200), servo(1), switch(2, 0.5), dimmer(3, 0.5)]
    host = host_of(pi, configs)
    assert not pi.history
    host.hold({0: 1600, 1: 1700, 2: 1, 3: 1}, 0.2)
    assert [pi.history[number][-1] for number in range(4)] == pytest.approx([1600, 1700, 1, 0.5], abs=1e-3)
    stranger = Packet(0, Subject.HELLO, 1, HostHello(7, ()).encoded(), asks=True)
    assert pi.far_end.receive(stranger, "another", pi.now_us / 1e6) is None
    host.hold({0: 2600, 2: 1}, 0.6)
    assert [pi.history[number][-1] for number in range(4)] == [2000, None, 0, 0]
    assert longest_step(pi.path(0)) == pytest.approx(1200 * 0.017)
    host.frame({0: 2000, 2: 0})
    host.frame({0: 2000, 2: 1})
    limp_from = len(pi.history[1])
    pi.run(0.35)
    assert (pi.history[0][-1], pi.history[2][-1]) == (2000, 1)
    pi.run(0.12)
    assert pi.history[0][-1] < 2000 and pi.history[2][-1] == 0
    pi.run(3)
    assert pi.path(0)[-1] == 1500 and pi.history[0][-1] is None and not any(pi.history[1][limp_from:])
    assert longest_step(pi.path(0)) < 1200 * 0.026 and pi.far_end.outputs.is_safe

    host = host_of(pi, configs)
    assert host.protocol.positions() == {0: 1500, 1: 1700}
    host.hold({0: 1600}, 0.2)
    host.hold({0: 1600, 1: 1700, 2: 1}, 0.1, is_stopped=True)
    pi.run(3)
    assert [pi.history[number][-1] for number in range(3)] == [1600, None, 0]


def test_it_speaks_a_bus_servos_units_and_waits_for_a_board_that_is_unplugged(monkeypatch):
    pi, configs = Pi(monkeypatch, "dynamixel:/dev/bus"), [servo(0), switch(1)]
    host = host_of(pi, configs)
    host.hold({0: 2000}, 0.1)
    assert pi.history.keys() == {1} and pi.history[1][-1] == 2048 + 512
    assert "port 1 is on an output that cannot be of its kind" in host.protocol.problem
    pi.is_plugged_in = False
    with pytest.raises(BoardLost, match="cannot reach its board"):
        host.hold({0: 2000}, 0.1)
    pi.run(1)
    assert "Waiting for dynamixel:/dev/bus: it is unplugged." in pi.told
    pi.is_plugged_in = True
    pi.run(0.6)
    assert 1500 <= host_of(pi, configs).protocol.positions()[0] <= 2000 and longest_step(pi.path(1)) < 40


class Cable(Device):
    def take(self, data):
        self.other.say(data)
        return len(data)


@pytest.mark.parametrize("line", ["udp", "serial"])
def test_the_command_carries_a_host_to_a_maestro_and_parks_as_it_ends(line, tmp_path):
    with ExitStack() as stack:
        maestro = stack.enter_context(Maestro(tmp_path / "maestro"))
        maestro.targets |= {0: 1800 * 4, 5: 767}
        place = listened = free_udp_port()
        if line == "serial":
            near, far = Cable(tmp_path / "near"), Cable(tmp_path / "far")
            near.other, far.other, place, listened = far, near, near.path, far.path
            stack.enter_context(near), stack.enter_context(far)
        command = [
            *MAROTTE,
            "onboard",
            f"--link=maestro:{maestro.path}",
            f"--listen={listened}",
            "--address=3",
        ]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(process.kill)
        assert ("127.0.0.1" if line == "udp" else str(far.path)) in process.stdout.readline()

        link = make_link(f"onboard:{place}", ports=(make_port(300, kind="switch"),), inputs=(305,))
        machine = Machine(link, [servo(300, speed=1200), switch(301)])
        stack.callback(machine.close)
        machine.power(True, False)

        def is_there():
            machine.connect(time.monotonic())
            is_cut = machine.guard.ports[301].is_barred or maestro.last(1) != 2000
            machine.update(time.monotonic(), True, [1200, not is_cut or machine.writes % 8 > 1], True)
            return (
                maestro.last(0) == 1200 and maestro.last(1) == 2000 and machine.board and machine.board.inputs
            )

        assert wait_until(is_there) == {305: pytest.approx(0.75, abs=0.001)}
        assert "Pololu Maestro" in machine.board.name
        process.terminate()
        assert process.wait(PATIENCE_S) == 0
        wait_until(lambda: maestro.last(0) == 0)
    path = [width for width in maestro.values(0) if width]
    assert (path[0], path[-1], maestro.last(1)) == (pytest.approx(1800, abs=40), 1500, 0)
    assert longest_step(path) <= 1200 / 30 + 0.25


def test_the_command_refuses_what_it_cannot_do():
    assert "name a board" in refusal("onboard", "--link", "osc:9000")
    assert "that is where it listens" in refusal("onboard", "--link", "onboard:127.0.0.1")
