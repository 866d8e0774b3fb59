"""What every registered kind of solver promises, and what the engine promises a solver."""

import re
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from marotte.bodies.blocking import with_travel
from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.parts import Picture
from marotte.document.stock import stock_puppet
from marotte.edits.editor import open_show
from marotte.ipc.message import decoder, encode
from marotte.motion.drives import TOUCH, Drives
from marotte.motion.rigs.rig import Rig, compile_rig
from marotte.motion.rigs.rigging import Rigging
from marotte.motion.solving.solvers import solvers_in_use
from marotte.motion.state import State
from marotte.motion.step import step
from marotte.plugins.solvers import Channel, Solver, Solvers

ROOT = Path(__file__).parents[2]
[EXAMPLE] = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/develop/adding-a-solver.md").read_text("utf-8"), re.S
)
every_kind = pytest.mark.parametrize("kind", [*Solver.registry])


@cache
def bodies():
    """Between them, they have every kind."""
    puppets = open_show(ROOT / "tests/format_1/mid_motion").show.puppets
    flower = CartoonBody(
        pictures={"stalk": Picture(offers=("angle",)), "bell": Picture((0, -400), parent="stalk", dangle=0.5)}
    )
    made = {name: puppet.body for name, puppet in puppets.items()} | {"flower": flower}
    own = {name: (body.actuators(), body.solvers) for name, body in made.items()}
    for name in ("person", "face", "little-man"):
        puppet = replace(stock_puppet(name), blocking="steps")
        own[f"{name[:4]}_walking"] = puppet.actuators(), with_travel(puppet.body, puppet.moves, 1, None)
    return own


def alone(kind):
    """A body's actuators, and its solvers of this kind only."""
    for actuators, solvers in bodies().values():
        if own := {name: each for name, each in solvers.by_name.items() if each.kind == kind}:
            return actuators, replace(solvers, by_name=own)
    raise AssertionError(f"No body here has a solver of the kind '{kind}'. Add one to `bodies`.")


def rig_of(aliases=None, **cast):
    riggings = {name: (actuators, Rigging(aliases=aliases or {})) for name, (actuators, _) in cast.items()}
    return compile_rig(riggings, 60, solvers_in_use({name: solvers for name, (_, solvers) in cast.items()}))


def played(rig, ticks=range(20), state=None):
    """Frames by channel, while each puppet moves about in a way that depends on its name alone."""
    state = state or State.at_rest(rig)
    drives = Drives(rig.rest.astype(np.float32), np.full(len(rig.rest), TOUCH, np.int32))
    moved = {
        n: c
        for n, c in rig.index.items()
        if re.fullmatch(r"\w+\.(x|place\.x|heading|stalk\.angle|.*reach\.y)", n)
    }
    frames = []
    for tick in ticks:
        for name, channel in moved.items():
            drives.values[channel] = 0.3 * np.sin(tick / 4 + sum(name.encode()))
        frames.append(step(rig, state, drives, tick))
    return dict(zip(rig.index, np.transpose(frames), strict=True))


def assert_same(frames, others):
    for name, values in frames.items():
        assert_array_equal(others[name], values, name)


@every_kind
def test_it_moves_actuators_and_keeps_them_in_range(kind):
    actuators, _ = body = alone(kind)
    solved, performed = played(rig_of(p=body)), played(rig_of(p=(actuators, None)))
    assert max(np.abs(solved[name] - performed[name]).max() for name in solved) > 0.1
    for channel in actuators:
        values = solved[f"p.{channel.name}"]
        assert channel.minimum - 1e-4 <= values.min() <= values.max() <= channel.maximum + 1e-4


@every_kind
def test_it_reaches_the_engine_whole(kind):
    rig = rig_of(p=alone(kind))
    assert_same(played(rig), played(decoder(Rig).decode(encode(rig))))


@every_kind
def test_all_that_it_remembers_is_in_its_state(kind):
    rig = rig_of(p=alone(kind))
    sent, state = encode(rig), State.at_rest(rig)
    played(rig, range(10), state)
    copy, restored = state.copy(), replace(State.at_rest(rig), tick=9, sources=state.sources.copy())
    assert restored.restore(state.opening(rig, state.frame), rig, state.frame)
    future = played(rig, range(10, 20), state)
    assert_same(future, played(rig, range(10, 20), copy))
    assert_same(future, played(rig, range(10, 20), restored))
    assert encode(rig) == sent


@every_kind
def test_after_a_jump_it_has_no_momentum(kind):
    rig = rig_of(p=alone(kind))
    played(rig, range(10), state := State.at_rest(rig))
    played(rig, [9], state)
    played(rig, [9], settled := State.at_rest(rig))
    assert_allclose(state.frame, settled.frame, atol=1e-5)


@every_kind
def test_in_a_batch_it_gives_what_it_gives_alone(kind):
    cast = {"a": alone(kind), "bb": alone(kind), **bodies()}
    rig = rig_of(**cast)
    assert any({"a", "bb"} <= dict(batch).keys() for batch in rig.solver_batches)
    together = played(rig)
    for name, body in cast.items():
        assert_same(played(rig_of(**{name: body})), together)


def test_a_plug_ins_solver_is_decoded_and_swings(tmp_path):
    (tmp_path / "tassels.py").write_text(EXAMPLE, "utf-8")
    (info := tmp_path / "tassels-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: tassels\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[marotte.solvers]\ntassel = tassels:Tassel\n")
    code = f"""
import runpy, tassels
globals().update(runpy.run_path({__file__!r}))
rig = decoder(Rig).decode(encode(rig_of(p=(tassels.ACTUATORS, tassels.SOLVERS))))
print(*played(rig)["p.tassel.angle"])
"""
    angles = np.array(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split(), float)
    assert angles[0] == 0 and 10 < np.abs(angles).max() <= 45


@dataclass
class Holder(Solver):
    """Copies how high another puppet's joint is."""

    other: str
    joint: str
    kind: str = "holder"

    def reads(self):
        return (self.other,)

    def solve(self, pose, state, tick):
        other = tick.cast[self.other]
        pose.set(0, other.ends_m[other.bone(self.joint), 1])


@dataclass
class Counter(Solver):
    size: int = 1
    fails_at: int = 0
    kind: str = "counter"

    def initial_state(self):
        return np.zeros(self.size)

    def solve(self, pose, state, tick):
        state += 1
        pose.set(0, np.nan if state[0] == self.fails_at else state[0])


def with_solver(solver, name="count", channel="n"):
    actuators = [Channel(channel, -100, 100)]
    return actuators, Solvers.of(actuators, {name: solver})


def test_a_solver_reads_another_puppets_joint_as_solved():
    actuators, solvers = bodies()["newt"]
    cup = with_solver(Holder("newt", "hand"))
    frames = played(rig_of(cup=cup, newt=(actuators, solvers)))
    assert np.corrcoef(frames["cup.n"], frames["newt.hand.reach.y"])[0, 1] > 0.9
    assert_allclose(played(rig_of(cup=cup, newt=(actuators, replace(solvers, by_name={}))))["cup.n"], 0.6)


def test_puppets_that_read_each_other_are_each_solved_once():
    rig = rig_of(a=with_solver(Holder("b", "")), b=with_solver(Holder("a", "")))
    assert rig.solver_batches == ((("a", "count"),), (("b", "count"),))


@pytest.mark.parametrize(
    ("edited", "count"),
    [
        (lambda: rig_of(first=with_solver(Counter()), p=with_solver(Counter(), "n")), 4),
        (lambda: rig_of({"n": "m"}, p=with_solver(Counter(), "m", "m")), 4),
        (lambda: rig_of(p=with_solver(Counter(), "other")), 1),
        (lambda: rig_of(p=with_solver(Counter(size=2), "n")), 1),
    ],
    ids=["moved", "renamed with its channel", "another name", "another shape"],
)
def test_a_rig_edit_carries_state_by_name(edited, count):
    old, new = rig_of(p=with_solver(Counter(), "n")), edited()
    played(old, range(3), state := State.at_rest(old))
    frames = played(new, [3], state.carried([*old.index], new))
    assert frames.get("p.n", frames.get("p.m")) == [count]


def test_a_value_that_is_not_finite_gets_no_further():
    frames = played(rig_of(p=with_solver(Counter(fails_at=3)), q=with_solver(Counter())), range(5))
    assert (frames["p.n"].tolist(), frames["q.n"].tolist()) == ([1, 2, 0, 1, 2], [1, 2, 3, 4, 5])
