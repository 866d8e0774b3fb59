"""Twelve servos on the simulated Uno: the rate, the pulses' error, the delays and the motor's settling.

The simulated line carries no more than 115,200 baud. Times are simulated, but for the last row's.
"""

import subprocess
import sys
import tempfile
import time
from bisect import bisect
from contextlib import closing
from pathlib import Path

import numpy as np
from uno import PINS, Bench, Host, build_bench, build_sketch, sizes

from marotte.document.links.port_config import Motor, PortConfig
from marotte.formats.protocols.onboard import Subject
from marotte.links.boards.onboard.host_protocol import HostProtocol
from marotte.links.boards.onboard.link import OnboardLink
from marotte.templates.shows import new_show

SECONDS = 20
BYTES_A_SECOND = 11_520
SERVOS = [PortConfig(number, "servo", 400, 2600, 1500, 12_000, 30_000) for number in range(12)]


def connected(bench: Bench, configs: list[PortConfig], inputs: int = 0) -> Host:
    host = Host(bench, HostProtocol(OnboardLink("onboard", inputs=tuple(range(inputs)))))
    host.protocol.configure(configs)
    host.connect()
    return host


def pose(tick: int) -> dict[int, float]:
    """Zigzags, in which no frame is like the ones just before it."""
    return {n: 450 + abs((tick * (23.25 + 6 * n) + 350 * n) % 4200 - 2100) for n in range(12)}


def streaming(bench: Bench, inputs: int) -> str:
    host = connected(bench, SERVOS, inputs)
    host.hold(pose(0), 0.2)
    since_us, heard, poses = (
        bench.now_us,
        len(bench.events["heard", 0, 0]),
        list(map(pose, range(SECONDS * 60))),
    )
    for outputs in poses:
        host.frame(outputs)
    load = (len(bench.events["heard", 0, 0]) - heard) / SECONDS / BYTES_A_SECOND
    arrivals_us = [time_us for time_us, _ in bench.packets() if time_us > since_us]
    answers = sum(time_us > since_us for time_us, _ in bench.packets("said"))
    errors_us, delays_us, pulse_counts, shown_counts = [], [], [], []
    for number, pin in enumerate(PINS):
        pulses, shown = bench.pulses(pin, since_us), set()
        for start_us, width_us in pulses:
            newest = bisect(arrivals_us, start_us) - 1
            ticks = [max(newest - back, 0) for back in range(3)]
            tick = min(ticks, key=lambda tick: abs(poses[tick][number] - width_us))
            errors_us.append(abs(poses[tick][number] - width_us))
            delays_us.append(start_us - arrivals_us[tick])
            shown.add(tick)
        pulse_counts.append(len(pulses))
        shown_counts.append(len(shown))
    return (
        f"{len(arrivals_us) / SECONDS:.1f} frames and {answers / SECONDS:.1f} reports a second, "
        f"{load:.0%} of the line, {host.protocol.errors} errors\n"
        f"  each servo: {min(pulse_counts) / SECONDS:.1f} pulses a second, from "
        f"{min(shown_counts) / SECONDS:.1f} (worst) and {np.median(shown_counts) / SECONDS:.1f} (median) "
        "frames\n"
        f"  error of {len(errors_us):,} pulses: median {np.median(errors_us):.2f} µs, "
        f"most {max(errors_us):.2f} µs\n"
        f"  from a frame's last byte to its pulse: median {np.median(delays_us) / 1e3:.1f} ms, "
        f"most {max(delays_us) / 1e3:.1f} ms"
    )


def watchdog(bench: Bench) -> str:
    delays_ms = []
    for trial in range(17):
        host = connected(bench, SERVOS)
        bench.run(trial / 1000)
        host.hold(dict.fromkeys(range(12), 2000), 0.2)
        bench.run(0.55)
        last_us = bench.events["heard", 0, 0][-1][0]
        for pin in PINS:
            leaving = next(pulse for pulse in bench.pulses(pin, last_us) if pulse.width_us < 1998)
            delays_ms.append((leaving.start_us - last_us) / 1e3)
    return f"{min(delays_ms):.0f} to {max(delays_ms):.0f} ms from the last byte to the first pulse that moves"


def settling(bench: Bench) -> str:
    bench.order("motor 0 0.3 1")
    host = connected(
        bench, [PortConfig(0, "servo", 600, 2400, 1500, 3000, 30_000, motor=Motor(0, 20, 40, 0.4))]
    )
    host.hold({0: 1200}, 2)
    since_us = bench.now_us
    host.hold({0: 1900}, 3)
    times_us, places = np.array([event for event in bench.events["shaft", 0, 0] if event[0] > since_us]).T
    errors_us = 400 + 2200 * places - 1900
    settled_s = (times_us[np.abs(errors_us) > 11][-1] - since_us) / 1e6
    return (
        f"a step of 700 µs is within 11 µs in {settled_s:.2f} s, overshoots by {errors_us.max():.0f} µs, "
        f"and ends {abs(errors_us[-1]):.0f} µs off"
    )


def played(bench: Bench, folder: Path) -> str:
    """The skull, with five more ports."""
    new_show(show := folder / "show", "skull")
    ports = "".join(
        f'    {{ number = {n}, channel = "skull.jaw", minimum = 1000, maximum = 2000 }},\n'
        for n in range(7, 12)
    )
    (show / "show.toml").write_text(
        (show / "show.toml").read_text().replace("ports = [\n", f"ports = [\n{ports}")
    )
    bench.order(f"pty {folder / 'uno'}")
    flags = "--loop", "--power", "--link", f"onboard:{folder / 'uno'}"
    with subprocess.Popen(
        [sys.executable, "-m", "marotte", "play", show, *flags], stdout=subprocess.DEVNULL
    ) as play:
        while play.poll() is None and len(bench.pulses(PINS[-1])) < 180:
            time.sleep(0.1)
            bench.order("look")
        since_us, since_s = bench.now_us, time.monotonic()
        time.sleep(SECONDS)
        bench.order("look")
        until_us, elapsed_s = bench.now_us, time.monotonic() - since_s
        play.terminate()
    frames = sum(
        since_us < t <= until_us and packet.subject == Subject.FRAME for t, packet in bench.packets()
    )
    pace = (until_us - since_us) / 1e6 / elapsed_s
    return f"{frames / elapsed_s:.1f} frames a second of real time, simulated at {pace:.0%} speed"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program, stock = build_bench(folder), build_sketch(folder / "stock")
        # An Uno has too few pins for all of this, so the multiplexers' are ones that the bench ignores.
        muxed = {"INPUT_PINS": "{A0, A1, A2, A3}", "SELECT_PINS": "{13, A4, 13, A4}"}
        full = build_sketch(folder / "full", muxed)
        motor = build_sketch(folder / "motor", {"OUTPUT_PINS": "{3}", "MOTOR_PINS": "{{3, 11}}"})
        print("The sketch as it comes: {:,} bytes of flash, and {:,} of memory".format(*sizes(stock)))
        for title, sketch, measure in (
            ("12 servos", stock, lambda bench: streaming(bench, 0)),
            ("12 servos and 64 inputs", full, lambda bench: streaming(bench, 64)),
            ("Watchdog", stock, watchdog),
            ("Motor", motor, settling),
            ("marotte play", stock, lambda bench: played(bench, folder)),
        ):
            with closing(Bench(program, sketch)) as bench:
                print(f"{title}: {measure(bench)}")


if __name__ == "__main__":
    main()
