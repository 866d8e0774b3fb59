"""What every kind of link has."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from marotte.document.links.link import Link
from marotte.motion.channel import Samples
from marotte.motion.rigs.rig import Rig


class Moment(NamedTuple):
    tick: int  # Since the engine started.
    time_s: float  # On the timeline.
    is_playing: bool
    values: Samples
    altered: Mapping[str, Sequence[str]]  # By puppet, the alterations so far.


class Sender:
    """It has a process to itself, so it may take its time or block. It is given only the newest frame."""

    summary = ""  # What it is, and where it leads.
    problem = ""
    has_dropped = False  # The last `lay_out` left out something that a receiver would keep as it is.

    def lay_out(self, link: Link, rig: Rig) -> None:
        """Comes before the first frame, and whenever either has changed. Raises MarotteError."""
        raise NotImplementedError

    def send(self, moment: Moment) -> None:
        raise NotImplementedError

    def send_dropped(self, moment: Moment) -> None:
        """Sends just that. The moment is of the rig before."""
