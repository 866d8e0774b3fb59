"""What a body supplies for solving: its solvers in order, and the bones and limits that they work with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from marotte.motion.armature import Armature, padded
from marotte.motion.channel import Channel, Floats, ranges_of
from marotte.motion.solving.solver import Solver


@dataclass(slots=True)
class Solvers:
    """Channels are numbered as the body's actuators are."""

    # In the order in which they run. State is kept under the name, and follows a channel of that name if
    # that is renamed.
    by_name: dict[str, Solver]
    armature: Armature
    joints: tuple[str, ...]  # The name of each bone.
    lowest: Floats  # Each actuator's limit, `padded`.
    highest: Floats

    @classmethod
    def of(
        cls,
        actuators: Sequence[Channel],
        by_name: Mapping[str, Solver],
        armature: Armature | None = None,
        joints: Sequence[str] = (),
    ) -> "Solvers":
        """Limited to the actuators' ranges. Solvers that work on channels alone need no armature."""
        lowest, highest = map(padded, ranges_of(actuators))
        return cls(dict(by_name), armature or Armature.empty(), tuple(joints), lowest, highest)

    def pin_channels(self) -> list[int]:
        return [channel for solver in self.by_name.values() for channel in solver.pin_channels()]


def solvers_in_use(cast: Mapping[str, Solvers | None]) -> dict[str, Solvers]:
    """By puppet: those that have a solver, or whose joints a solver reads."""
    given = {puppet: own for puppet, own in cast.items() if own}
    read = {other for own in given.values() for solver in own.by_name.values() for other in solver.reads()}
    return {puppet: own for puppet, own in given.items() if own.by_name or puppet in read}
