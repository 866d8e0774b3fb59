"""What the tools work on, and what a tool gives back when it is pressed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.modeller.panes import DragSegment
from marotte.bodies.skeleton.modeller.pick import Pick
from marotte.bodies.skeleton.modeller.protocol import Tool
from marotte.bodies.skeleton.parts import Joint
from marotte.edits.rig import RigEdit


class ToolContext(NamedTuple):
    puppet: str
    body: SkeletonBody
    pick: Pick
    tool: Tool
    mirror: bool
    with_children: bool

    @property
    def joint(self) -> Joint:
        return self.body.joints[self.pick.joint]

    @property
    def number(self) -> int:
        return self.body.layout.numbers[self.pick.joint]


class DragPath(NamedTuple):
    """A drag so far. A click has no segments."""

    segments: Sequence[DragSegment]
    trail: Sequence[complex]  # Where the pointer has been, in the pane that was pressed.


class Outcome(NamedTuple):
    """What a drag would do if it ended now."""

    edit: RigEdit | None = None
    reading: str = ""
    pick: Pick | None = None


DragHandler = Callable[[DragPath], Outcome]
