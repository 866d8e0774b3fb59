import re
from dataclasses import replace

import numpy as np
import pytest
from running import refusal

from marotte import Show
from marotte.document.links.link import delay_s, lead_s, make_link, parse_link
from marotte.document.links.port import make_port
from marotte.document.links.port_mapping import PortMapping
from marotte.document.links.redirecting import moved, redirected, redirections
from marotte.edits.editor import open_show
from marotte.errors import MarotteError
from marotte.ipc.datagrams import Frame
from marotte.ipc.messages import LastFrame
from marotte.links.delay import Delay
from marotte.links.guard.guard import Guard
from marotte.playback.bake import bake
from marotte.playback.problems import problems
from marotte.playback.servo_shortfalls import shortfalls
from marotte.runtime.engine.performance import Performance
from marotte.runtime.links.machine_feed import MachineFeed

PUPPET = """
body = { kind = "face" }
controls = { jaw = {}, nod = { min = -10, max = 30 }, spin = { min = -inf, max = inf } }
"""


def show_with(folder, link="", timeline=""):
    (folder / "puppets").mkdir(exist_ok=True)
    (folder / "puppets/p.toml").write_text(PUPPET)
    (folder / "show.toml").write_text(f"format = 1\n{link and '[[links]]'}\n{link}\n{timeline}")
    return open_show(folder)


def frame_of(rig, **values):
    frame = rig.rest.astype(np.float32)
    for name, value in values.items():
        frame[rig.index[f"p.{name}"]] = value
    return frame


@pytest.mark.parametrize(
    ("channel", "settings", "positions", "park"),
    [
        ("jaw", {}, {0: 1000, 0.25: 1250, 1: 2000, 7: 2000}, 1000),
        ("jaw", {"reverse": True, "centre": 1200}, {0: 2000, 0.25: 1600, 0.5: 1200, 1: 1000}, 2000),
        ("nod", {}, {-10: 1000, 0: 1250, 30: 2000}, 1250),
        ("nod", {"centre": 1600, "park": 1100}, {-10: 1000, -5: 1300, 0: 1600, 15: 1800}, 1100),
        ("spin", {"range": (-90, 90)}, {-400: 1000, 45: 1750}, 1500),
        ("spin", {}, {-400: 1500, 45: 1500}, 1500),
    ],
)
def test_a_channel_goes_to_a_port(tmp_path, channel, settings, positions, park):
    rig = show_with(tmp_path).rig
    mapping = PortMapping(
        make_link("simulated", ports=(make_port(0, f"p.{channel}", minimum=1000, maximum=2000, **settings),)),
        rig,
    )
    frames = np.array([frame_of(rig, **{channel: value}) for value in positions])
    assert mapping.targets(frames)[:, 0].tolist() == [*positions.values()]
    assert mapping.configs[0].park == park


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ('to = "maestro"\nports = [{ number = 0 }]', "needs a minimum and a maximum"),
        ('to = "maestro"\nports = [{ number = 0, minimum = 2000, maximum = 1000 }]', "use reverse"),
        ('to = "maestro"\nports = [{ number = 0, kind = "switch", reverse = true }]', "use active_low"),
        ('to = "maestro"\nports = [{ number = 0, minimum = 0, maximum = 180 }]', "from 400 to 2600 µs"),
        ('to = "maestro"\nports = [{ number = 0, minimum = 900, maximum = 1000, speed = nan }]', "speed"),
        ('to = "maestro"\nports = [{ number = 0, kind = "dimmer" }]', "dims only channel 8"),
        ('to = "firmata"\nports = [{ number = 9, minimum = 500, maximum = 2000 }]', "from 544"),
        ('to = "firmata"\nports = [{ number = 1, kind = "switch" }]', "pin, from 2"),
        ('to = "feetech:COM3"\nports = [{ number = 1, kind = "switch" }]', "has only servos"),
        (
            'to = "artnet"\nports = [{number=1, kind="dimmer", fine=true}, {number=2, kind="switch"}]',
            "twice",
        ),
        ('to = "artnet:192.0.2.255"', "broadcast"),
        ('to = "maestro:socket://192.0.2.1:80"', "name a serial port"),
        ('to = "osc:9000"\nports = [{ number = 1, kind = "switch" }]', "ports is only for"),
    ],
)
def test_a_patch_that_could_do_harm_is_refused(tmp_path, link, words):
    with pytest.raises(MarotteError, match=rf"show\.toml.*{words}"):
        show_with(tmp_path, link)


def test_a_link_that_moves_to_another_board_keeps_its_angles():
    link = make_link("simulated", ports=(make_port(0, minimum=1000, maximum=2000, speed=1000),))
    ports = {to: moved(link, parse_link(to)).ports[0] for to in ("firmata", "dynamixel", "artnet")}
    assert {to: (port.number, *port.ends, port.speed) for to, port in ports.items()} == {
        "firmata": (2, 1000, 2000, 1000),
        "dynamixel": (1, 1536, 2560, 1024),
        "artnet": (1, 63.75, 191.25, 128),
    }
    assert moved(moved(link, parse_link("artnet")), link.spec).ports[0].ends == (1000, 2000)
    pin_9 = make_link("simulated", ports=(replace(link.ports[0], number=9),))
    pairs = (link, "firmata"), (pin_9, "firmata"), (make_link("firmata", ports=pin_9.ports), "onboard")
    assert [redirected(old, parse_link(to)).ports[0].number for old, to in pairs] == [2, 9, 7]
    links = (
        make_link("osc:9000"),
        make_link("simulated"),
        make_link("maestro:COM3"),
        make_link("maestro:COM4"),
    )
    taken = redirections(links, [parse_link(to) for to in ("firmata", "maestro:COM9", "maestro:com3")])
    assert [taken[to] for to in ("firmata", "maestro:COM3", "maestro:COM9")] == [*links[1:]]


def test_check_lists_where_a_servo_or_its_line_cannot_keep_up(tmp_path):
    ends = "minimum = 1000, maximum = 2000"
    link = f"""to = "maestro"
baud = 4800
ports = [
    {{ number = 0, channel = "p.jaw", {ends}, speed = 1100 }},
    {{ number = 1, channel = "p.jaw", {ends}, speed = 20000, acceleration = 1e6 }},
    {{ number = 2, channel = "p.jow", {ends} }},
]"""
    (tmp_path / "motion.csv").write_text("time,p.jaw\n0,0\n1,1\n3,1\n3.1,0\n6,0\n6.1,1\n8,1\n")
    show_with(tmp_path, link)
    Show(tmp_path).add(tmp_path / "motion.csv")
    found = shortfalls(open_show(tmp_path))
    assert [(s.number, s.start_s, s.end_s) for s in found] == [
        (0, pytest.approx(start_s, abs=0.1), pytest.approx(start_s + 0.85, abs=0.1)) for start_s in (3, 6)
    ]
    said = refusal("check", tmp_path)
    assert "at 3.0 s, channel 0 falls" in said and "again at 6.0 s" in said
    assert "only 40 frames a second" in said and "Did you mean 'p.jaw'" in said


def test_for_one_link_to_be_early_the_sound_and_the_others_wait():
    links = [make_link(f"osc:{9000 + n}", offset_s=offset_s) for n, offset_s in enumerate((-0.25, 0, 0.5))]
    assert (lead_s(links), [delay_s(link, links) for link in links]) == (0.25, [0, 0.25, 0.75])
    delay = Delay()
    delay.delay_s = 0.25
    for tick in range(5):
        delay.add(tick, tick / 8)
    assert [delay.newest(now_s) for now_s in (0.2, 0.25, 0.3, 0.7)] == [None, 0, None, 3]


def test_a_seek_a_loop_and_a_new_engine_are_leaps_and_slow_or_dropped_frames_are_not(tmp_path):
    rig, feed = show_with(tmp_path).rig, MachineFeed()
    feed.configure(PortMapping(make_link("simulated"), rig), rig)

    def leaps(tick, position):
        feed.receive(Frame(rig.version, tick, position, True, frame_of(rig)), 0)
        return feed.advance(0)[1]

    places = (1, 0), (2, 1), (3, 1), (9, 7), (10, 70), (11, 71), (12, 0), (1, 0)
    assert [leaps(*place) for place in places] == [1, 0, 0, 0, 1, 0, 1, 1]
    assert (feed.targets(0.1), feed.targets(0.3)) == ([], None)


def test_an_engine_that_starts_on_a_changed_rig_goes_on_from_the_last_frame(tmp_path):
    old = show_with(tmp_path)
    puppet = old.show.puppets["p"]
    rig = replace(old.show, puppets={"first": puppet, "p": puppet}).compile()
    performance = Performance(rig)
    performance.resume(LastFrame([*old.rig.index], frame_of(old.rig, nod=25)), None)
    assert 20 < performance.tick()[0][rig.index["p.nod"]] < 25  # It has begun to fade to rest.


def test_a_jaw_that_is_never_late_but_loses_its_swings_is_named(tmp_path):
    ends = 'channel = "p.jaw", minimum = 1000, maximum = 2000, acceleration = 1e6'
    ports = f"{{ number = 0, {ends}, speed = 3000 }}, {{ number = 1, {ends}, speed = 5000 }}"
    rows = (f"{1 + n / 10},{n % 2 / 2}" for n in range(11))
    (tmp_path / "motion.csv").write_text("\n".join(["time,p.jaw", "0,0", *rows, "3,0"]))
    show_with(tmp_path, f'to = "simulated"\nports = [{ports}]')
    Show(tmp_path).add(tmp_path / "motion.csv")
    [found] = shortfalls(open_show(tmp_path))
    assert (found.number, found.start_s, found.end_s) == (
        0,
        pytest.approx(1, abs=0.5),
        pytest.approx(2, abs=0.1),
    )
    opened = open_show(tmp_path)
    mapping, path = PortMapping(opened.show.links[0], opened.rig), []
    guard = Guard(mapping.configs)
    guard.start_from({0: 1000, 1: 1000})
    for targets in mapping.targets(next(bake(opened, 120))).tolist():
        path.append(guard.follow(targets, 1 / 60)[0])
    lost = int(re.search(r"port 0 loses up to (\d+)% of a swing of p.jaw", found.text)[1]) / 100
    assert 0 <= lost - (1 - np.ptp(path[90:105]) / 500) < 0.1  # The worst swing, against a middle one.


@pytest.mark.parametrize(
    ("kind", "keys", "problem"),
    [
        ("onboard", 'ports = [{ number = 12, kind = "switch" }]', "no port 12, only 0 to 11"),
        (
            "onboard",
            'ports = [{ number = 102, kind = "dimmer" }]',
            "port 102 cannot dim. Move it to one of 1, 3, 4, 9",
        ),
        ("onboard", "inputs = [5]", "no input 5, only 0 to 4"),
        ("firmata", 'ports = [{ number = 20, kind = "switch" }]', "no pin 20, only 2 to 19"),
        ("firmata", 'ports = [{ number = 7, kind = "switch", active_low = true }]', "as the board starts"),
        (
            "firmata",
            'ports = [{ number = 9, kind = "dimmer" }, { number = 2, minimum = 1000, maximum = 2000 }]',
            "pin 9 cannot dim",
        ),
    ],
)
def test_check_knows_an_unos_pins(tmp_path, kind, keys, problem):
    [found] = problems(show_with(tmp_path, f'to = "{kind}"\n{keys}'))
    assert problem in found
    assert not problems(show_with(tmp_path, f'to = "{kind}"\n{keys}\ncustom_pins = true'))
