"""The base of senders that pose bodies."""

import numpy as np

from marotte.document.links.sender import Sender
from marotte.document.show import Show
from marotte.motion.channel import Indices
from marotte.motion.rigs.rig import Rig
from marotte.picture.art import Art


class PosingSender(Sender):
    """Posing takes a while, so its process does not ask for real time, and is sent the whole show."""

    show: Show  # Both are set from outside, before each `configure`.
    art: Art

    def actuators_of(self, puppet: str, rig: Rig) -> Indices:
        """Where they are in a frame, in the body's order."""
        actuators = self.show.puppets[puppet].body.actuators()
        return np.array([rig.index[f"{puppet}.{actuator.name}"] for actuator in actuators], np.intp)
