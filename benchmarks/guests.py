"""How late and how true a guest is on a stage, between two real `marotte play`s over a bad network.

Usage: .venv/bin/python benchmarks/guests.py [SECONDS]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from lossy_relay import LossyRelay

import marotte
from marotte.document.invitations import parse_invitation
from marotte.document.show import Puppet, Show
from marotte.document.stock import stock_puppet
from marotte.ipc.bus import Bus
from marotte.ipc.connection import wait_for
from marotte.ipc.datagrams import FrameAssembler, udp_socket, waiting_datagrams
from marotte.ipc.guest_slices import VALUE, FrameSlice, GuestSlice
from marotte.ipc.messages import FrameListener, NewRig
from marotte.ipc.run_state import RunState
from marotte.motion.channel import Floats
from marotte.motion.drivers.jitter import sending_order
from marotte.runtime.engine.performance import Performance
from marotte.runtime.guests.messages import GuestLayout, Hosting

_NETWORKS = ((0, 0, 0), (0.05, 0, 0), (0.05, 0.02, 0.02), (0.2, 0.06, 0.02))  # Loss, jitter_s, delay_s.
_RATE_HZ, _LONG_S, _SETTLE_S = 60, 600, 6
_CLOCK, _WAVE = "cheekPuff", "noseSneerLeft"  # They have no physics.


def wave(times_s: Floats) -> Floats:
    """From end to end twice a second, like a jaw."""
    return 0.5 + 0.5 * np.sin(4 * np.pi * times_s)


@contextmanager
def playing(folder: Path, *flags: str) -> Iterator[Bus]:
    command = [sys.executable, "-m", "marotte", "play", str(folder), *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while (run := RunState(folder).running()) is None:
                assert process.poll() is None
                time.sleep(0.2)
            with closing(Bus(run.ticket, Hosting, NewRig)) as bus:
                yield bus
        finally:
            process.terminate()


def watched(buses: list[Bus], seconds: float) -> tuple[list[Floats], Hosting]:
    """Of each show, a row a frame: when it came, its tick, the clock and the wave."""
    time.sleep(_SETTLE_S)
    rigs = [[m.rig for m in bus.poll() if isinstance(m, NewRig)][-1] for bus in buses]
    sockets, assemblers = [udp_socket() for _ in buses], [FrameAssembler(bus.ticket.secret) for bus in buses]
    rows: list[list[tuple[float, ...]]] = [[] for _ in buses]
    for bus, udp in zip(buses, sockets, strict=True):
        bus.publish(FrameListener(udp.getsockname()[1]))
    end_s = time.monotonic() + seconds
    while time.monotonic() < end_s:
        wait_for([], 1, *sockets)
        for own, rig, udp, assembler in zip(rows, rigs, sockets, assemblers, strict=True):
            for frame in filter(None, map(assembler.add, waiting_datagrams(udp))):
                clock, shown = (frame.values.item(rig.index[f"face.{name}"]) for name in (_CLOCK, _WAVE))
                own.append((time.monotonic(), frame.tick, clock * _LONG_S, shown))
    return [np.array(own).T for own in rows], [m for m in buses[0].poll() if isinstance(m, Hosting)][-1]


def measure(folder: Path, seconds: float, loss: float, jitter_s: float, delay_s: float) -> str:
    with ExitStack() as stack:
        host = stack.enter_context(playing(folder / "host", "--guests"))
        [text] = next(m.invitations for m in host.poll() if isinstance(m, Hosting))
        invitation = parse_invitation(text)
        relay = stack.enter_context(LossyRelay(invitation.port, 1, loss, jitter_s, delay_s))
        guest = stack.enter_context(
            playing(folder / "guest", "--join", str(replace(invitation, port=relay.port)))
        )
        (there, home), hosting = watched([host, guest], seconds)
    seen_s, ticks, clock_s, shown = there[:, there[2] > home[2, 0]]
    late_ms = 1000 * (seen_s - np.interp(clock_s, home[2], home[0]))
    shape = np.abs(shown - wave(clock_s))
    steady = np.abs(shown - wave(ticks / _RATE_HZ - np.median(ticks / _RATE_HZ - clock_s)))
    errors = (f"{100 * np.sqrt(np.mean(each**2)):.2f}, {100 * each.max():.1f}" for each in (shape, steady))
    return (
        f"| {loss:.0%} lost, {delay_s * 1000:g} to {(delay_s + jitter_s) * 1000:g} ms "
        f"| {np.median(late_ms):.0f}, {np.percentile(late_ms, 99):.0f} | {hosting.guests[0].delay_ms} "
        f"| {np.sum(np.diff(clock_s) == 0)} of {len(ticks)} | {' | '.join(errors)} |"
    )


def tick_ms(guests: int, sender_hz: int) -> str:
    """The engine's work on a face and some `person`s, all of whose joints swing by 30° thrice a second."""
    body, chance = stock_puppet("person").body, np.random.default_rng(1)
    names = tuple(sending_order([f"it.{actuator.name}" for actuator in body.actuators()]))
    cast = {f"p{number}": Puppet(body=body, guest=f"p{number}/it") for number in range(guests)}
    performance = Performance(Show(1, puppets={"face": stock_puppet("face"), **cast}).compile())
    performance.guests.lay_out(dict.fromkeys(cast, GuestLayout(1, names, ())))
    costs_s = []
    for tick in np.arange(600) * sender_hz // _RATE_HZ:
        values = 30 * np.sin(np.arange(len(names)) + 6 * np.pi * tick / sender_hz)
        frame = FrameSlice(0, sender_hz, int(tick), 0, 0, values.astype(VALUE).tobytes())
        start_s = time.thread_time()
        for guest in cast:
            if chance.random() > 0.05:
                performance.receive(GuestSlice(guest, 1, 1, frame))
        performance.tick()
        costs_s.append(time.thread_time() - start_s)
    return ", ".join(f"{1000 * cost_s:.1f}" for cost_s in np.percentile(costs_s, [50, 99]))


def main() -> None:
    seconds = float(sys.argv[1]) if sys.argv[1:] else 20
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(MAROTTE_HOME=name, MAROTTE_SOUND="off", MAROTTE_CONTROLLERS="off")
        times_s = np.arange(_LONG_S * _RATE_HZ) / _RATE_HZ
        table, header = np.c_[times_s, times_s / _LONG_S, wave(times_s)], f"time,face.{_CLOCK},face.{_WAVE}"
        np.savetxt(folder / "motion.csv", table, "%.9f", ",", header=header, comments="")
        marotte.Show.new(folder / "host")
        marotte.Show.new(folder / "guest", "face").add(folder / "motion.csv")
        print("| Network | Delay ms p50, p99 | As shown | Held | Shape % rms, max | Timing too % rms, max |")
        for network in _NETWORKS:
            print(measure(folder, seconds, *network), flush=True)
    for guests, sender_hz in ((0, 60), (2, 60), (8, 60), (8, 50)):
        print(f"A tick with {guests} guests at {sender_hz} Hz, ms p50, p99: {tick_ms(guests, sender_hz)}")


if __name__ == "__main__":
    main()
