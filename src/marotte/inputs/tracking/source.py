"""The source of a tracker's readings."""

from collections.abc import Collection

from marotte.formats.faces.arkit import Reading


class FaceSource:
    """Gives readings of a face: ARKit's weights from 0 to 1, and the head's angles in degrees."""

    kind = ""  # The input's, set by `TrackerInput`. Each kind remembers its own neutral.
    summary = ""
    dropped = 0
    finds_neutral = False  # Its readings mean nothing without one, so it takes one unasked.
    unbounded: Collection[str] = ()  # Weights that are full at 1 above their neutral, wherever that is.

    def readings(self, timeout_s: float) -> list[Reading | None]:
        """All that have come, waiting at most this long for one. None is a picture with no face."""
        raise NotImplementedError

    def corrected(self, reading: Reading) -> Reading:
        """Corrects what can be told apart only once the neutral has been taken away."""
        return reading
