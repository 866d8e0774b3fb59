"""Laws that hold for every rig."""

from functools import cache
from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from motion.bench import CLIP, Bench, frame_of, rig_of, seeded
from pytest import approx

from marotte.motion.channel import Channel
from marotte.motion.drives import NOBODY, TOUCH
from marotte.motion.rigs.rigging import Behaviour, Mix, Physics, PlacedPose
from marotte.motion.state import VALUE

# Drawing one seed is far quicker than drawing every number, and never gives a trivial rig.
CHANCES = st.integers(0, 2**32).map(Random)


def random_curve(chance, channel):
    eighths = sorted(chance.sample(range(-1, 10), chance.randint(2, 4)))
    span = channel.maximum - channel.minimum
    return tuple((channel.minimum + span * eighth / 8, chance.uniform(-1, 1)) for eighth in eighths)


def random_value(chance, channel):
    return chance.choice([channel.minimum, channel.maximum, chance.uniform(channel.minimum, channel.maximum)])


def random_rigging(chance):
    """Channels in any order, with poses and mixes that feed only those of a higher number."""
    channels = []
    for number in range(chance.randint(3, 7)):
        low, high = chance.choice([(0, 1), (-1, 1), (-2, 0.5), (1, 4)])
        channels.append(Channel(f"c{number}", low, high, chance.choice([low, high, (low + high) / 2])))
    poses, mixes = {}, []

    def pose(targets):
        name = f"pose{len(poses)}"
        poses[name] = {c.name: random_value(chance, c) for c in chance.choices(targets, k=2)}
        return name

    for _ in range(chance.randint(1, 8)):
        cut = chance.randrange(1, len(channels))
        source, scaler = chance.choices(channels[:cut], k=2)
        curve = chance.choice([(), random_curve(chance, source)])
        places = [x for x, _ in random_curve(chance, source)]
        feed = chance.choice(
            [
                {"target": chance.choice(channels[cut:]).name, "curve": curve},
                {"pose": pose(channels[cut:]), "curve": curve},
                {"poses": tuple(PlacedPose(pose(channels[cut:]), x) for x in places)},
            ]
        )
        if chance.random() < 0.4:
            feed |= {
                "scale_by": scaler.name,
                "scale_curve": chance.choice([(), random_curve(chance, scaler)]),
            }
        mixes.append(Mix(source.name, **feed))
    chance.shuffle(channels)
    return channels, {"poses": poses, "mixes": tuple(mixes)}


def plain_reading(channels, drives, poses, mixes):
    """The rules of the path, one channel at a time."""
    named = {channel.name: channel for channel in channels}

    def along(curve, name):
        return np.interp(value(name), *zip(*curve, strict=True))

    def weights(mix):
        source = named[mix.source]
        if mix.poses:
            places = sorted({source.rest, *(placed.x for placed in mix.poses)})
            return {p.pose: along([(x, x == p.x) for x in places], mix.source) for p in mix.poses}
        if mix.curve:
            return {mix.pose: along(mix.curve, mix.source)}
        end = source.maximum if source.rest < source.maximum else source.minimum
        return {mix.pose: max((value(mix.source) - source.rest) / (end - source.rest), 0)}

    def offset(mix, name):
        if mix.target == name:
            added = along(mix.curve, mix.source) if mix.curve else value(mix.source) - named[mix.source].rest
        elif any(name in poses.get(pose, ()) for pose in (mix.pose, *(p.pose for p in mix.poses))):
            rest = named[name].rest
            added = sum(
                weight * (poses[pose].get(name, rest) - rest) for pose, weight in weights(mix).items()
            )
        else:
            return 0
        if mix.scale_by:
            added *= along(mix.scale_curve, mix.scale_by) if mix.scale_curve else value(mix.scale_by)
        return added

    @cache
    def value(name):
        total = drives.get(name, named[name].rest) + sum(offset(mix, name) for mix in mixes)
        return min(max(total, named[name].minimum), named[name].maximum)

    return {name: value(name) for name in named}


@seeded(150)
@given(CHANCES)
def test_the_compiled_rig_agrees_with_a_plain_reading(chance):
    channels, rigging = random_rigging(chance)
    rig = rig_of(channels, **rigging)
    for _ in range(4):
        drives = {
            c.name: float(np.float32(random_value(chance, c))) for c in channels if chance.random() < 0.7
        }
        assert frame_of(rig, **drives) == approx(plain_reading(channels, drives, **rigging), abs=1e-5)


@seeded(40)
@given(CHANCES)
def test_poses_anywhere_on_a_pad_are_whole_at_their_places_and_never_add_to_more_than_one(chance):
    grid = [(x / 4, y / 4) for x in range(-4, 5) for y in range(-4, 5)]
    places = {f"w{n}": place for n, place in enumerate(chance.sample(grid, chance.randint(1, 6)))}
    rig = rig_of(
        (Channel("x", -1, 1), Channel("y", -1, 1), *(Channel(name, -9, 9) for name in places)),
        poses={name: {name: 1} for name in places},
        mixes=(Mix("x", source_y="y", poses=tuple(PlacedPose(n, *at) for n, at in places.items())),),
    )
    for x, y in ((0, 0), *places.values()):
        frame = frame_of(rig, x=x, y=y)
        assert [frame[name] for name in places] == approx(
            [float(at == (x, y)) for at in places.values()], abs=1e-6
        )
    for _ in range(5):
        frame = frame_of(rig, x=chance.uniform(-1, 1), y=chance.uniform(-1, 1))
        weights = [frame[name] for name in places]
        assert min(weights) > -1e-6 and sum(weights) < 1 + 1e-6


@seeded(80)
@given(CHANCES)
def test_no_channel_leaves_its_range_or_breaks_its_limits(chance):
    channels, rigging = random_rigging(chance)
    choices = ([0, 0.05], [0, 0, 5], [0.1, 1], [0, 0.7, 9], [0, 2, 30, 500])
    physics = {c.name: Physics(*map(chance.choice, choices)) for c in channels}
    behaviour = Behaviour(chance.choice(["blink", "glance", "sway"]), (channels[0].name,), every_s=0.5)
    rate_hz = chance.choice([24, 60, 240])
    bench = Bench(rig_of(channels, rate_hz, physics=physics, behaviours=(behaviour,), **rigging))
    rows = []
    for _ in range(150):
        if chance.random() < 0.3:
            channel = chance.choice(channels)
            value = random_value(chance, channel) * chance.choice([1, 1, 1e6])
            bench.drive(chance.choice([NOBODY, TOUCH, CLIP, CLIP]), **{channel.name: value})
        if chance.random() < 0.02:
            bench.tick += 1000
        if chance.random() < 0.02:
            bench.state = bench.swapped(bench.rig).state
        bench.step()
        rows.append(bench.state.numbers[VALUE].copy())
    for channel in channels:
        values, limits = np.array(rows)[:, bench.rig.index[f"p.{channel.name}"]], physics[channel.name]
        assert channel.minimum <= values.min() and values.max() <= channel.maximum
        assert np.abs(np.diff(values)).max() * rate_hz <= (limits.max_speed or np.inf) + 1e-6
        assert np.abs(np.diff(values, 2)).max() * rate_hz**2 <= (limits.max_acceleration or np.inf) + 1e-6
