"""What must hold for every kind of port, Marotte's own and the documented plug-in alike."""

import math
import random
from dataclasses import fields, replace

import pytest
from documented_plugins import names_with_examples, plugins  # noqa: F401

from marotte.document.links.board_facts import POSITION, Conversion
from marotte.document.links.link import LINKS, Link, make_link
from marotte.document.links.port import PORTS
from marotte.document.links.port_mapping import PortMapping
from marotte.document.toml.reading import read_document
from marotte.document.toml.writing import rewritten
from marotte.kinds.settings import described_fields
from marotte.links.guard.guard import LONGEST_STEP_S
from marotte.links.guard.machine import guard_for
from marotte.motion.channel import Channel
from marotte.motion.rigs.rig import compile_rig
from marotte.motion.rigs.rigging import Rigging

every_kind = pytest.mark.parametrize("name", names_with_examples(PORTS))
every_guard = pytest.mark.parametrize("to", ["simulated", "artnet"])
RIG = compile_rig({"p": ([Channel("a", 0, 1, 0)], Rigging())}, 60)
TICK_S = 1 / 60


def link_with(name, to="simulated"):
    port = PORTS[name].presets(LINKS[to].board)[0].port
    return make_link(to, ports=(replace(port, number=1, **dict.fromkeys(port.channel_keys, "p.a")),))


def values(outputs, config):
    return [outputs[number] for number in config.value_numbers]


@every_kind
def test_it_describes_every_setting_and_survives_a_file(name, tmp_path):
    kind, link = PORTS[name], link_with(name)
    [port] = link.ports
    assert (port.kind, port.registry) == (name, PORTS) and kind.title
    assert {field.name for field in fields(kind)} == described_fields(kind).keys()
    text = rewritten("", None, {"link": link})
    assert read_document(tmp_path, text, dict[str, Link]) == {"link": link}
    assert (f'kind = "{name}"' in text) == (name != "servo")


@every_kind
def test_it_follows_renamed_channels_and_moves_to_another_board(name):
    link = link_with(name)
    assert {*link.with_channels({"p.a": "p.b"}).channels()} == {"p.b"}
    converted = link.ports[0].converted(Conversion(link.board, LINKS["artnet"].board))
    assert make_link("artnet", ports=(converted,)).ports[0].number == 2


@every_kind
@every_guard
def test_no_targets_break_its_limits_and_stop_makes_it_safe(name, to):
    link, chance = link_with(name, to), random.Random(3)
    [config] = PortMapping(link, RIG).configs
    assert config.numbers == link.ports[0].numbers
    guard, seen = guard_for(link, [config]), set()
    guard.start_from({1: config.park})
    last, targets = values(guard.outputs(), config), [config.park] * len(config.follows)
    for _ in range(5000):
        if chance.random() < 0.05:
            choices = math.nan, math.inf, -1e30, config.high, chance.uniform(config.low, config.high)
            targets = [chance.choice(choices) for _ in targets]
        is_stopped, elapsed_s = chance.random() < 0.05, chance.choice([TICK_S, TICK_S, 3.0])
        sent = values(guard.hold(elapsed_s) if is_stopped else guard.follow(targets, elapsed_s), config)
        assert [part.number for part in guard.configs] == [*guard.outputs()]
        if config.output == POSITION:
            assert config.low <= sent[0] <= config.high
            assert abs(sent[0] - last[0]) <= config.speed * min(elapsed_s, LONGEST_STEP_S) + 1e-6
        else:
            assert all(
                value == 0 or (not is_stopped and config.low <= value <= config.high) for value in sent
            )
        last, seen = sent, seen | {*sent}
    assert max(seen) == config.high


@every_kind
@every_guard
def test_one_that_is_added_with_power_on_does_nothing_until_it_is_asked(name, to):
    link = link_with(name, to)
    [config], guard = PortMapping(link, RIG).configs, guard_for(link, [])
    guard.start_from({})
    guard.configure([config])
    targets = [config.high] * len(config.follows)
    assert {value for _ in range(120) for value in guard.follow(targets, TICK_S).values()} == {config.off}
    guard.admit()
    assert {*values([guard.follow(targets, TICK_S) for _ in range(120)][-1], config)} == {config.high}
