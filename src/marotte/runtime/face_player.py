"""Performs the face's keys on a lone face, with the engine's tick but in this process."""

from collections.abc import Mapping

from marotte.document.show import FORMAT_VERSION, Puppet, Show
from marotte.formats.script import key_lines
from marotte.motion.channel import Samples
from marotte.runtime.engine.messages import ScriptLines
from marotte.runtime.engine.performance import Performance
from marotte.templates.lone_face import LONE_FACE


class FacePlayer:
    def __init__(self, puppet: Puppet, weights: Mapping[str, float]) -> None:
        """`weights` are of expressions, which hold from the start."""
        self.show = Show(FORMAT_VERSION, puppets={LONE_FACE: puppet})
        self.rig = self.show.compile()
        self._performance, self._cue = Performance(self.rig), 1
        self._performance.arbiter.touch({f"{LONE_FACE}.{name}": weight for name, weight in weights.items()})

    def perform(self, keys: str, at_once: bool = False) -> None:
        """Queues keys after earlier ones, or with `at_once`, in their place."""
        self._cue += at_once
        self._performance.moves.order(ScriptLines(self._cue, "", key_lines(LONE_FACE, keys)))

    def tick(self) -> Samples:
        return self._performance.tick()[0]

    @property
    def is_idle(self) -> bool:
        """Whether no move was running or queued at the last tick."""
        return self._performance.moves.firings.is_idle

    def play_out(self) -> list[Samples]:
        """Ticks until all keys have been performed, and returns every frame."""
        frames = [self.tick()]
        while not self.is_idle:
            frames.append(self.tick())
        return frames
