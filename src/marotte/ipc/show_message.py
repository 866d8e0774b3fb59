"""The show itself, as a message. It is apart from the others because the engine must not import it."""

from marotte.document.show import Show
from marotte.ipc.messages import Kept
from marotte.motion.rigs.rig import Rig


class ShowChanged(Kept):
    show: Show
    rig: Rig
