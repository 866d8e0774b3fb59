"""What writes a stream link's frames."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from marotte.motion.channel import Samples
from marotte.motion.rigs.rig import Rig


class LinkFrame(NamedTuple):
    tick: int  # Since the engine started.
    time_s: float  # On the timeline.
    is_playing: bool
    values: Samples  # Every channel's, at the places that `Rig.index` gives.
    altered: Mapping[str, Sequence[str]]  # By puppet, the alterations so far.
    is_safe_state: bool = False  # One of the last three before silence. It must not be skipped.


class Sender:
    """It has a process to itself, so it may block. It is given only the newest frame.

    When the link is silenced, `send` is given three last frames in which levels and choices are at rest.
    """

    summary = ""  # What it is and where it leads, for the list of devices. By default, its SPEC.
    problem = ""  # What the user should mend, while it is so.
    has_dropped = False  # The last `configure` left out something that a receiver would keep as it is.

    def configure(self, link: Any, rig: Rig) -> None:
        """Comes before the first frame, and whenever the link's record or the rig has changed.

        Raises MarotteError, and is then sent no frames until the next call.
        """
        raise NotImplementedError

    def send(self, frame: LinkFrame) -> None:
        raise NotImplementedError

    def send_dropped(self, frame: LinkFrame) -> None:
        """Sends only what `has_dropped` refers to. The frame is of the rig before."""
