"""The show itself, as a message. It is apart from the others because the engine must not import it."""

from marotte.live.messages import Kept
from marotte.motion.rig import Rig
from marotte.show.document import Show


class ShowChanged(Kept):
    show: Show
    rig: Rig
