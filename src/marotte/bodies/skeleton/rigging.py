"""Builds a skeleton's armature and solvers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from marotte.bodies.jointed.channels import WHOLE, Index, channels_named, freedoms_of
from marotte.bodies.skeleton.channels import ANCHOR, chain_of
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Alteration
from marotte.formats.faces.arkit import HEAD_ANGLES
from marotte.motion.armature import ZERO, Armature
from marotte.motion.channel import Channel, index_of
from marotte.motion.solving.anchor import Anchor
from marotte.motion.solving.follow_through import FollowThrough
from marotte.motion.solving.inverse_kinematics import InverseKinematics
from marotte.motion.solving.look_at import LookAtSolver
from marotte.motion.solving.solver import Solver
from marotte.motion.solving.solvers import Solvers
from marotte.motion.swing_twist import ANGLES

_NamedSolvers = Iterator[tuple[str, Solver]]


def armature_of(layout: SkeletonLayout, index: Index) -> Armature:
    is_root = layout.parents < 0
    parents_axes = np.where(is_root[:, None, None], np.eye(3), layout.axes[layout.parents])
    table = freedoms_of(layout.names, index)
    table[~is_root, -3:] = ZERO  # A limb's x, y and z count only once it is severed.
    rest, origins_m = parents_axes.swapaxes(1, 2) @ layout.axes, layout.ends * is_root[:, None]
    return Armature(layout.parents, rest, origins_m, layout.lengths_m, table, channels_named(index, WHOLE))


def solvers_of(
    layout: SkeletonLayout, actuators: Sequence[Channel], alterations: Mapping[str, Alteration]
) -> Solvers:
    index = index_of(actuators)
    armature = armature_of(layout, index)
    in_order = (
        *_look_ats(layout, index),
        *_inverse_kinematics(layout, index),
        *_follow_through(layout, armature),
        *_anchors(layout, index, alterations),
    )
    return Solvers.of(actuators, dict(in_order), armature, layout.names)


def _inverse_kinematics(layout: SkeletonLayout, index: Index) -> _NamedSolvers:
    """One solver for each batch of chains. A chain is solved after any that moves it."""
    turns, batches = [0] * (len(layout.names) + 1), defaultdict(list)
    for number, parent in enumerate(layout.parents.tolist()):
        turns[number] = turns[parent]
        if chain := chain_of(layout, number):
            turn = max(turns[link] for link in chain)
            batches[turn, len(chain)].append(chain)
            for link in chain:
                turns[link] = turn + 1
    for _, chains in sorted(batches.items()):
        tips = [layout.names[chain[-1]] for chain in chains]
        pairs = [(layout.numbers[foot], n) for n, tip in enumerate(tips) for foot in layout.children[tip]]
        feet, feet_chains = np.array(pairs, np.intp).reshape(-1, 2).T
        yield (
            f"{tips[0]}.reach",
            InverseKinematics(
                bones=np.array(chains, np.intp),
                offsets=np.array([channels_named(index, "xyz", f"{tip}.reach") for tip in tips]),
                pins=channels_named(index, (f"{tip}.pin" for tip in tips)),
                homes_m=layout.ends[[chain[-1] for chain in chains]],
                feet=feet,
                feet_chains=feet_chains,
                feet_rest=layout.axes[feet],
            ),
        )


def _look_ats(layout: SkeletonLayout, index: Index) -> _NamedSolvers:
    """A solver for each joint that aims, and for the head: the first joint with an eye or a mouth."""
    head = next((number for number, joint in enumerate(layout.joints) if joint.features), None)
    for number, (name, joint) in enumerate(zip(layout.names, layout.joints, strict=True)):
        if number == head or joint.aim is not None:
            aim = channels_named(index, ("aim", "aim.x", "aim.y", "aim.z"), name)
            yield (
                f"{name}.look_at",
                LookAtSolver(
                    number,
                    layout.axes[number],
                    aim,
                    channels_named(index if number == head else {}, HEAD_ANGLES),
                ),
            )


def _follow_through(layout: SkeletonLayout, armature: Armature) -> _NamedSolvers:
    can_turn = (armature.freedoms[:, : len(ANGLES)] >= 0).any(axis=1)
    looseness = np.array([joint.follow for joint in layout.joints], float)
    if not len(bones := np.flatnonzero((looseness > 0) & can_turn & (layout.parents >= 0))):
        return
    places = {bone: place for place, bone in enumerate(bones.tolist())}
    leaders = np.array([places.get(parent, -1) for parent in layout.parents[bones].tolist()], np.intp)
    chain_m = layout.lengths_m[bones]
    for place, leader in enumerate(leaders.tolist()):
        chain_m[place] += chain_m[leader] * (leader >= 0)
    yield "follow_through", FollowThrough(bones, leaders, looseness[bones], chain_m)


def _anchors(layout: SkeletonLayout, index: Index, alterations: Mapping[str, Alteration]) -> _NamedSolvers:
    def named(joint: str, action: str) -> tuple[str, ...]:
        return tuple(
            name for name, each in alterations.items() if (each.joint, each.action) == (joint, action)
        )

    for name, number in layout.numbers.items():
        if f"{name}.{ANCHOR[0]}" in index:
            limb = channels_named(index, (f"{n}.{angle}" for n in layout.family(name) for angle in ANGLES))
            channels = channels_named(index, ANCHOR, name)
            anchor = Anchor(number, channels, limb[limb >= 0], named(name, "sever"), named(name, "grow"))
            yield f"{name}.{ANCHOR[0]}", anchor  # A channel's name, so that its state outlives a renaming.
