"""The compiled sketch on simavr, driven by the real host's side of the protocol in simulated time."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from onboards import JITTER_US, WORKSHOP, dimmer, host_of, level, longest_step, servo, switch
from uno import PINS, build_sketch, sizes

from marotte.document.links.board import BoardLost
from marotte.document.links.port_config import Motor
from marotte.formats.protocols.onboard import Kind, OrdersFrame, Packet, Subject


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    """With a motor, four multiplexers, a relay that is on when low, and narrower limits."""
    return build_sketch(tmp_path_factory.mktemp("workshop") / "marotte", WORKSHOP)


def test_twelve_servos_get_every_frame_within_4_us_while_the_line_is_full_of_answers(unos, stock):
    bench, rolls = unos(stock), random.Random(1)
    bench.run(0.3)
    host = host_of(bench, [servo(n, 400, 2600, speed=12_000) for n in range(12)], inputs=(0, 1, 2, 3, 4))
    assert not any(bench.events["edge", 0, pin] for pin in PINS)  # Nothing pulses until a frame asks.

    for widths in ([400] * 12, [2600] * 12, [1500 + 7.75 * (n // 6) for n in range(12)]):
        host.hold(dict(enumerate(widths)), 0.25)
        since_us = bench.now_us
        host.hold(dict(enumerate(widths)), 0.2)
        for pin, width in zip(PINS, widths, strict=True):
            assert bench.widths(pin, since_us) == pytest.approx(
                [width] * len(bench.widths(pin, since_us)), abs=4
            )

    since_us, phases = bench.now_us, [rolls.uniform(3, 9) for _ in PINS]
    frames = [{n: 1500 + 900 * math.sin(tick / 60 * phases[n]) for n in range(12)} for tick in range(120)]
    for frame in frames:
        host.frame(frame)
    for number, pin in enumerate(PINS):
        pulses = bench.pulses(pin, since_us)[2:]
        assert np.diff([pulse.start_us for pulse in pulses]) == pytest.approx(1e6 / 60, abs=20)
        shown = set()
        for start_us, width_us in pulses:
            tick = int((start_us - since_us) * 60e-6)
            error_us, tick = min(
                (abs(frames[t][number] - width_us), t) for t in range(tick - 2, min(tick + 1, 120))
            )
            assert error_us < 4
            shown.add(tick)
        assert len(shown) >= len(pulses) - 4  # Though the frames come up to a millisecond early or late.
    assert (host.protocol.errors, host.protocol.problem) == (0, "")


def test_the_board_keeps_travel_speed_and_on_time_whatever_it_is_asked(unos, workshop):
    bench = unos(workshop)
    configs = [
        servo(1, 1200, 1800, speed=1200),
        servo(2, 450, 2550, speed=9000),
        dimmer(3, 0.5),
        switch(4, 0.5),
    ]
    host = host_of(bench, configs)
    assert level(bench, 12) == 1
    host.hold({1: 1500, 2: 1500, 3: 0.25, 4: 0}, 1)  # A long rest earns no longer step.
    assert bench.events["duty", 0, 5][-1][1] == 64
    host.hold({1: 2600, 2: 2600, 3: 1, 4: 1}, 0.8)
    assert bench.events["duty", 0, 5][-1][1] == 128
    (on_us, _), (off_us, _) = bench.events["edge", 0, 12][-2:]
    assert level(bench, 12) == 1 and off_us - on_us == pytest.approx(500e3, abs=20e3)
    host.frame({1: 400, 2: 400, 4: 0})
    host.hold({1: 400, 2: 400, 4: 1}, 0.3)
    assert level(bench, 12) == 0
    host.hold({1: 400, 2: 400}, 0.5)
    for pin, ends, speed in ((2, (1200, 1800), 1200), (4, (500, 2400), 3000)):
        widths = bench.widths(pin)
        assert (min(widths), max(widths)) == pytest.approx(ends, abs=1)
        assert longest_step(widths) == pytest.approx(speed / 60, abs=JITTER_US)
    assert "port 2 is held to less than you have set" in host.protocol.problem

    # A jog past an end, though the first packet that widens the limits is lost.
    since_us = bench.now_us
    host.protocol.configure([servo(1, 400, 2600, speed=1200), dimmer(2), servo(7)])
    host.spoil = lambda packets: packets[1:]
    host.frame({1: 1000})
    host.spoil = list
    host.hold({1: 1000, 2: 1}, 0.4)
    pulses = bench.pulses(2, since_us)
    assert pulses[-1].width_us == pytest.approx(1000, abs=1)
    assert np.diff([pulse.start_us for pulse in pulses]).max() < 16.7e3
    assert level(bench, 4) == 0 and "port 2 is on an output that cannot" in host.protocol.problem
    host.protocol.configure([configs[0], servo(7)])
    host.hold({1: 1000}, 0.4)
    assert bench.widths(2)[-1] == pytest.approx(1200, abs=1)
    assert longest_step(bench.widths(2)) < 20 + JITTER_US
    assert host.protocol.problem == "there is no port 7: that board has 6"
    host.protocol.configure([servo(0), servo(5)])  # The motor's two pins.
    host.hold({0: 2000, 5: 2000}, 0.1)
    assert not bench.pulses(3) and not bench.pulses(11)


def test_a_relay_that_is_on_when_low_is_off_from_a_reset_on_and_when_its_host_dies(unos, stock):
    bench, pin = unos(stock), PINS[5]
    host = host_of(bench, [replace(switch(5), active_low=True)])
    host.hold({5: 0}, 0.3)
    host.hold({5: 1}, 0.1)
    bench.run(0.6)
    assert [high for _, high in bench.events["edge", 0, pin]] == [1, 0, 1]
    bench.order("reset 0")
    bench.run(0.1)
    assert [bench.is_driven_high(each) for each in (pin, PINS[4])] == [True, False]


def test_the_watchdog_eases_to_the_safe_pose_and_a_new_host_goes_on_from_there(unos, stock):
    bench, configs = unos(stock), [servo(0, park=1200), dimmer(1), servo(2), switch(5)]
    host = host_of(bench, configs)
    host.hold({0: 1900, 1: 0.5, 2: 1700, 5: 1}, 0.1)
    host.hold({0: 1900, 1: 0.5, 2: None, 5: 1}, 0.1)
    last_us = bench.packets()[-1][0]
    bench.run(0.8)
    leaving = next(pulse for pulse in bench.pulses(2) if pulse.width_us < 1898)
    assert 350e3 < leaving.start_us - last_us < 500e3
    assert bench.events["edge", 0, 7][-1] == (pytest.approx(last_us + 400e3, abs=5e3), 0)
    assert bench.events["duty", 0, 3][-1][1] == 0
    with pytest.raises(BoardLost, match="has made itself safe"):  # The old host's frames are now stale.
        host.frame({0: 1900, 5: 1})

    host = host_of(bench, configs)
    positions = host.protocol.positions()
    assert positions == {0: pytest.approx(bench.widths(2)[-1], abs=1), 2: 1700}
    assert 1300 < positions[0] < 1800
    host.hold({0: positions[0]}, 0.1)
    bench.run(3)
    assert bench.widths(2)[-1] == pytest.approx(1200, abs=1)
    assert longest_step(bench.widths(2)) < 500 / 60 + JITTER_US
    assert bench.pulses(2)[-1].start_us < bench.now_us - 0.2e6  # Parked, it has gone limp.
    assert not bench.pulses(4, last_us) and level(bench, 7) == 0


def test_after_stop_the_watchdog_moves_nothing_and_a_reset_loses_no_place(unos, stock):
    bench, configs = unos(stock), [servo(0), servo(1), switch(5)]
    host = host_of(bench, configs)
    assert host.protocol.positions() == {}
    host.hold({0: 1900, 5: 1}, 0.1)
    host.hold({0: 1900, 1: 1500, 5: 1}, 0.05, is_stopped=True)
    assert level(bench, 7) == 0
    bench.run(2)
    assert bench.widths(2) == pytest.approx([1900] * len(bench.widths(2)), abs=1)
    assert bench.pulses(2)[-1].start_us > bench.now_us - 20e3 and not bench.pulses(3)

    host = host_of(bench, configs)
    while level(bench, 2):
        bench.run(0.001)
    bench.order("reset 0")
    since_us = bench.now_us
    with pytest.raises(BoardLost, match="board 0 has restarted"):
        host.hold({0: 1900}, 0.1)
    host = host_of(bench, configs)
    assert host.protocol.positions() == {0: 1900} and not bench.pulses(2, since_us)
    host.hold({0: 1100}, 0.4)
    assert (
        bench.widths(2)[-1] == pytest.approx(1100, abs=1) and longest_step(bench.widths(2)) < 50 + JITTER_US
    )

    host.spoil = lambda packets: []
    with pytest.raises(BoardLost, match="stopped answering"):
        host.hold({0: 1100}, 1.2)


def test_corrupted_stale_and_foreign_packets_never_move_a_servo(unos, stock):
    bench, rolls = unos(stock), random.Random(2)
    host = host_of(bench, [servo(0), servo(1), switch(5)])
    tempting = OrdersFrame(
        [(Kind.SERVO, 8000), (Kind.SERVO, 8000), *[(0, 0)] * 3, (Kind.SWITCH, 1)]
    ).encoded()
    number = bench.packets()[-1][1].number

    def spoiled(packet):
        data, at = bytearray(packet), rolls.randrange(1, len(packet) - 1)
        match rolls.randrange(5):
            case 0:
                data[at] ^= 1 << rolls.randrange(8)
            case 1:
                del data[at]
            case 2:
                data.insert(max(at, 2), rolls.randrange(256))
            case 3:
                data[at:] = rolls.randbytes(rolls.randrange(2, 90))
            case 4:  # Which a plain sum would miss.
                data[8], data[9] = data[9], data[8]
        return bytes(data)

    for tick in range(240):
        fresh = Packet(0, Subject.FRAME, (number + 1000) % 0x10000, tempting)
        sound_but_wrong = [
            fresh._replace(number=number - tick % 3),
            fresh._replace(address=1),
            fresh._replace(version=2),
            fresh._replace(is_from_host=False),
            fresh._replace(body=tempting[:-1], number=number),
        ]
        bench.send(*(spoiled(fresh.encoded()) for _ in range(3)), sound_but_wrong[tick % 5].encoded())
        host.frame({0: 1300})
    assert len(bench.widths(2)) > 230 and np.abs(np.array(bench.widths(2)) - 1300).max() < 1
    assert not bench.events["edge", 0, 3] and not bench.events["edge", 0, 7]

    host.spoil = lambda packets: [spoiled(packet) for packet in packets]
    host.hold({0: 2000}, 0.25)
    host.spoil = list
    host.hold({0: 1300}, 0.05)
    assert host.protocol.errors == 15 and max(bench.widths(2)) < 1301
    bench.send(fresh.encoded())  # Unspoiled, it would have done harm.
    bench.run(0.05)
    assert max(bench.widths(2)) > 1340 and level(bench, 7) == 1


def test_pid_settles_a_motor_is_tuned_live_and_gives_up_on_a_fault(unos, workshop):
    bench = unos(workshop)
    bench.order("multiplexers 0 4")
    bench.order("motor 37 0.3 1")
    config = servo(0, 600, 2400, motor=Motor(37, p=2))
    host = host_of(bench, [config])
    assert host.protocol.positions() == {0: pytest.approx(400 + 0.3 * 2200, abs=5)}
    assert not bench.events["duty", 0, 3] and not bench.events["duty", 0, 11]

    def shaft_us(seconds):
        return np.array(
            [400 + 2200 * place for _, place in bench.events["shaft", 0, 0][-round(seconds * 100) :]]
        )

    def is_powered():
        return any(bench.events["duty", 0, pin][-1][1] for pin in (3, 11))

    host.hold({0: 1900}, 1.5)
    assert 1900 - shaft_us(0.1).max() > 80  # Friction and the load are too much for so little gain.
    host.protocol.configure([replace(config, motor=Motor(37, p=20, i=40, d=0.4))])
    for goal in (1900, 1200):
        host.hold({0: goal}, 1.6)
        assert np.abs(shaft_us(0.3) - goal).max() < 8
    assert shaft_us(1.6).min() > 1200 - 50
    assert host.protocol.positions(only_measured=True) == {0: pytest.approx(1200, abs=10)}

    place = 800 / 2200
    for order, seconds, complaint in (
        (f"motor 37 {place} 0", 0.8, "has stalled"),
        (f"motor 37 {place} -1", 0.3, "ran the wrong way"),
        ("motor -1 0 0", 0.05, "has lost its potentiometer"),
    ):
        bench.order(order)
        host.hold({0: None}, 0.05)
        assert not is_powered() and (not host.protocol.problem or "lost" in complaint)
        host.hold({0: 1800}, seconds)
        assert complaint in host.protocol.problem and not is_powered()
    bench.order(f"motor 37 {place} 1")  # A wire that touches now and then must not start it again.
    host.hold({0: 1800}, 0.1)
    assert not is_powered()


def test_64_potentiometers_are_read_60_times_a_second(unos, workshop):
    bench, rolls = unos(workshop), random.Random(3)
    bench.order("multiplexers 0 4")
    host = host_of(bench, [servo(1), servo(2)], inputs=tuple(range(64)))
    for _ in range(3):
        levels = {number: rolls.choice([0, 1, *(rolls.random() for _ in range(8))]) for number in range(64)}
        for number, part in levels.items():
            bench.order(f"millivolts 0 {number} {round(part * 5000)}")
        host.hold({1: 1234, 2: 1500}, 0.07)
        assert host.protocol.inputs() == pytest.approx(levels, abs=0.002)
    answers = len(bench.packets("said"))
    host.hold({1: 1234, 2: 1500}, 1)
    assert len(bench.packets("said")) - answers == pytest.approx(60, abs=1)
    assert np.abs(np.array(bench.widths(2)) - 1234).max() < 4 and host.protocol.errors == 0


def test_two_boards_share_a_line_and_never_talk_at_once(unos, stock, tmp_path):
    bench = unos(stock, build_sketch(tmp_path / "marotte", {"ADDRESS": 2}))
    bench.order("millivolts 0 1 1000")
    bench.order("millivolts 1 1 4000")
    host = host_of(bench, [servo(n) for n in (0, 11, 200, 211)], inputs=(1, 201))
    frame = {0: 1100, 11: 1300, 200: 1700, 211: 1900}
    host.hold(frame, 0.5)
    assert (
        host.protocol.inputs() == pytest.approx({1: 0.2, 201: 0.8}, abs=0.002) and host.protocol.errors == 0
    )
    widths = [bench.widths(pin, board=board)[-1] for board in (0, 1) for pin in (2, 19)]
    assert widths == pytest.approx(list(frame.values()), abs=1)

    # Even for a host that does not wait for answers.
    for gap_ms in (0, 1, 2, 3, 4) * 8:
        for address in (0, 2):
            bench.send(Packet(address, Subject.CLAIM, 0, asks=True).encoded())
            bench.run(gap_ms / 1000)
    said = sorted((time_us, board) for board in (0, 1) for time_us, _ in bench.events["said", board, 0])
    gaps_us = [after - before for (before, one), (after, other) in pairwise(said) if one != other]
    assert len(gaps_us) > 60 and min(gaps_us) > 2 * 87  # A byte may wait behind another in the UART.


def test_it_compiles_for_a_mega_and_leaves_an_uno_room_for_its_stack(stock, workshop, tmp_path):
    pins = "{" + ", ".join(map(str, range(22, 46))) + "}"
    settings = {"OUTPUT_PINS": pins, "MOTOR_PINS": "{{44, 46}}", "TALK_PIN": 2, "PULSE_HZ": 50}
    assert sizes(build_sketch(tmp_path / "marotte", settings, chip="atmega2560"))[1] < 4096
    assert max(sizes(stock)[1], sizes(workshop)[1]) < 2048 - 512
