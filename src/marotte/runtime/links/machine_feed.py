"""Turns the engine's frames into the ports' targets, delayed by the link's time offset."""

from marotte.document.links.port_mapping import PortMapping
from marotte.ipc.datagrams import Frame
from marotte.links.delay import Delay
from marotte.motion.rigs.rig import Rig

_LOST_S = 0.2
_SLOWEST_TICKS = 11  # For each position, at the transport's lowest speed.


class MachineFeed:
    def __init__(self) -> None:
        self.delay = Delay[Frame]()
        self.is_paused = True  # As the transport says, which the frames do only later.
        self._mapping: PortMapping | None = None
        self._frame: Frame | None = None
        self._targets: list[float] | None = None
        self._heard_s, self._rolled_tick = 0.0, -_SLOWEST_TICKS

    def configure(self, mapping: PortMapping, rig: Rig) -> bool:
        """Returns whether a target has leapt."""
        is_same = self._mapping is not None and self._mapping.configs == mapping.configs
        self._mapping, self._rig, before = mapping, rig, self._targets
        is_current = self._frame and self._frame.rig_version == rig.version
        if self._frame and is_current:
            self._targets = mapping.targets(self._frame.values).tolist()
        elif not is_same:  # The old targets would go to other ports.
            self._targets = None
        return not is_current or before != self._targets

    def receive(self, frame: Frame | None, now_s: float) -> None:
        self.delay.add(frame, now_s)
        self._heard_s = now_s if frame else self._heard_s

    def advance(self, now_s: float) -> tuple[bool, bool]:
        """Whether there is a new frame, and whether it follows a seek, a loop's end or a new engine."""
        frame, before = self.delay.newest(now_s), self._frame
        if frame is None or self._mapping is None or frame.rig_version != self._rig.version:
            return False, False
        self._frame, self._targets = frame, self._mapping.targets(frame.values).tolist()
        has_leapt = before is None or not 0 <= frame.position - before.position <= frame.tick - before.tick
        if frame.rolling or has_leapt:
            self._rolled_tick = frame.tick if frame.rolling else -_SLOWEST_TICKS
        return True, has_leapt

    def targets(self, now_s: float) -> list[float] | None:
        """None while the engine is lost."""
        is_heard = self._mapping and now_s - self._heard_s < max(_LOST_S, 3 / self._rig.rate_hz)
        return self._targets if is_heard else None

    @property
    def is_rolling(self) -> bool:
        return bool(
            self._frame and not self.is_paused and self._frame.tick - self._rolled_tick < _SLOWEST_TICKS
        )
