"""Performs Heise's keys on a lone face, with the engine's own tick but none of its processes."""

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
        """After those that came before, or in their place."""
        self._cue += at_once
        self._performance.moves.order(ScriptLines(self._cue, "", key_lines(LONE_FACE, keys)))

    def tick(self) -> Samples:
        return self._performance.tick()[0]

    @property
    def is_idle(self) -> bool:
        """As of the last tick."""
        return self._performance.moves.firings.is_idle

    def play_out(self) -> list[Samples]:
        """Every frame until all keys have been performed."""
        frames = [self.tick()]
        while not self.is_idle:
            frames.append(self.tick())
        return frames
