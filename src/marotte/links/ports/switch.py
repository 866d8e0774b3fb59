"""The port `switch`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

from marotte.document.links.board_facts import ON_OFF, BoardFacts, Conversion
from marotte.document.links.guarded_port import GuardedPort, GuardStep
from marotte.document.links.port import PortPreset, PortSettings
from marotte.document.links.port_config import PortConfig
from marotte.errors import require
from marotte.kinds.settings import Setting
from marotte.links.ports.pin_settings import ActiveLow, require_pin_options


class _GuardedSwitch(GuardedPort):
    """Once it has been cut off, it is barred: it stays off until it has been asked to be off."""

    def __init__(self, config: PortConfig) -> None:
        super().__init__(config)
        self.is_on = self.is_barred = False
        self._on_s = 0.0

    def outputs(self) -> Sequence[float]:
        return (float(self.is_on),)

    def follow(self, targets: Sequence[float], step: GuardStep) -> None:
        target = targets[0]
        is_asked = (target if self.jog is None else self.jog) > 0.5
        self._on_s = self._on_s + step.elapsed_s if self.is_on else 0.0
        if not is_asked:
            self.is_on, self.is_barred = False, self.is_barred and target != target
        elif self._on_s >= self.config.longest_on_s:
            self._cut()
        else:
            self.is_on = not self.is_barred and (step.is_rolling or self.jog is not None)

    def wait(self, targets: Sequence[float], step: GuardStep) -> None:
        """It may go off, but not on."""
        self.follow(targets, step._replace(is_rolling=step.is_rolling and self.is_on))

    def make_safe(self, is_dark: bool) -> None:
        self._cut()
        self.jog = None

    def release(self) -> None:
        self.jog, self.is_on = None, False

    def set_jog(self, value: float | None) -> None:
        self.jog, self.is_barred = value, value is None or (self.is_barred and self.is_on)

    def on_board_opened(self) -> None:
        self._cut()

    def resume(self, position: float | None, was_engaged: bool) -> None:
        self.is_barred = was_engaged  # It may have used up its time in the process that was killed.

    def _cut(self) -> None:
        self.is_on, self.is_barred = False, self.is_barred or self.is_on


@dataclass(frozen=True)
class SwitchPort(PortSettings):
    """A relay or a valve. It is on in the upper half of its channel's range, while the timeline rolls."""

    kind = "switch"
    title = "Switch"
    output = ON_OFF
    guard_class = _GuardedSwitch
    misplaced_keys: ClassVar[Mapping[str, str]] = {
        "reverse": "reverse is not for a switch. For a relay that is on when low, use active_low"
    }

    longest_on_s: Annotated[float, Setting("How long it may stay on.", 0, 3600, "s")] = 10.0
    active_low: ActiveLow = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.longest_on_s > 0, "longest_on_s must be above 0")

    @classmethod
    def presets(cls, board: BoardFacts) -> list[PortPreset]:
        if not board.has_active_low:
            return [PortPreset("", cls(0))]
        return [
            PortPreset("On when low, as most relay modules are", cls(0, active_low=True), board.floating),
            PortPreset("On when high, as a transistor is", cls(0)),
        ]

    def config(self, board: BoardFacts, at_rest: Sequence[float]) -> PortConfig:
        return replace(
            super().config(board, at_rest), longest_on_s=self.longest_on_s, active_low=self.active_low
        )

    def require_fit(self, board: BoardFacts) -> None:
        require_pin_options(board, active_low=self.active_low)

    def converted(self, conversion: Conversion) -> Self:
        return replace(
            super().converted(conversion), active_low=self.active_low and conversion.new.has_active_low
        )
