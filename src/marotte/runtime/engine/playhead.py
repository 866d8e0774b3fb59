"""Where on the timeline the engine is, tick by tick, as its cue says."""

from marotte.runtime.recorder.engine_messages import Cue, Progress


class Playhead:
    def __init__(self) -> None:
        self.cue = Cue()
        self.position = self.lap = 0
        self.rolling = False
        self.is_playing = False  # Whether this tick plays a new position.
        self._ticks_left: int | None = None
        self._wait_ticks = 0
        self._part = 0.0  # Of the way to the next position.
        self._is_fresh = False  # The position has not been played yet.

    def set_cue(self, cue: Cue) -> None:
        if cue.position is not None:
            self.position, self.lap, self._is_fresh = cue.position, 0, True
            self._part = 0.0
            self._ticks_left, self._wait_ticks = cue.ticks_left, cue.wait_ticks
        # A change to a run that has meanwhile ended by itself must not start it again.
        self.rolling = cue.rolling and (self.rolling or cue.position is not None)
        self.cue = cue

    def advance(self) -> bool:
        """Move on one tick. Returns whether it went round the loop."""
        self.is_playing = wrapped = False
        if not self.rolling:
            return False
        if self._wait_ticks:
            self._wait_ticks -= 1
            return False
        self._part = 1.0 if self._is_fresh else self._part + self.cue.speed
        if self._part < 1 - 1e-9:
            return False
        self._part -= 1
        position, loop = self.position + (not self._is_fresh), self.cue.loop
        if loop and position >= loop[1]:
            position, wrapped = loop[0], True
        if self._ticks_left == 0 or (self.cue.end is not None and position >= self.cue.end):
            self.position, self.rolling = position, False
            return False
        self.position, self._is_fresh, self.is_playing = position, False, True
        self.lap += wrapped
        if self._ticks_left is not None:
            self._ticks_left -= 1
        return wrapped

    @property
    def is_recording(self) -> bool:
        capture = self.cue.capture
        if capture is None or not self.is_playing:
            return False
        return (self.lap > 0 or capture.first <= self.position) and (
            capture.end is None or self.position < capture.end
        )

    def progress(self, due_ns: int, tick_ns: int) -> Progress:
        at_ns = (
            due_ns
            + (self._wait_ticks + self._is_fresh) * tick_ns
            - round(self._part / self.cue.speed * tick_ns)
        )
        return Progress(self.cue.number, self.position, self.lap, self.rolling, at_ns, self._ticks_left)
