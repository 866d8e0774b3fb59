"""The edit that holds channels at rest over a range of time."""

from marotte.document.library import Library
from marotte.document.show import Show
from marotte.document.timeline import Clip, require_time
from marotte.edits.base import Edit
from marotte.edits.timeline.clips import with_new_clip
from marotte.errors import require, require_known
from marotte.motion.keyframes import Key


class Wipe(Edit, frozen=True):
    """Holds channels at rest over a range, in a new top layer. Nothing outside the range changes."""

    channels: tuple[str, ...]  # Each as PUPPET.CHANNEL.
    start_s: float  # The start of the range, on the timeline.
    end_s: float  # The end of the range.

    def apply(self, show: Show, library: Library) -> Show:
        require_time("start_s", self.start_s)
        require_time("end_s", self.end_s)
        require(self.end_s - self.start_s >= 0.01, "end_s must come after start_s")
        require(bool(self.channels), "name a channel to wipe")
        length_s, known = round(self.end_s - self.start_s, 6), show.channels()
        rests = {name: require_known("channel", name, known).rest for name in self.channels}
        keys: dict[str, tuple[Key, ...]] = {
            n: (Key(0, rest), Key(length_s, rest)) for n, rest in rests.items()
        }
        clip = Clip(keys=keys, start_s=self.start_s, length_s=length_s, punch=True)
        return with_new_clip(show, clip, None, "Wipe")
