"""The port `servo`."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from marotte.document.links.board_facts import POSITION, BoardFacts, Conversion
from marotte.document.links.port import ChannelMap, PortPreset, PortSettings
from marotte.document.links.port_config import Motor, PortConfig
from marotte.errors import require
from marotte.kinds.settings import Setting
from marotte.links.guard.motor import GuardedMotor
from marotte.links.ports.pin_settings import Fine, Reverse, require_ordered, require_pin_options

# About half of what an unloaded hobby servo can do.
USUAL_SPEED_US_S = 2000.0
USUAL_ACCELERATION_US_S2 = 30_000.0
_FIRST_REACH_US = 100  # About 9° each way: enough to see which servo it is, and too little to bind.


@dataclass(frozen=True)
class ServoPort(PortSettings):
    """Its positions are in its board's unit. It needs a minimum and a maximum."""

    kind = "servo"
    title = "Servo"
    output = POSITION
    guard_class = GuardedMotor

    minimum: Annotated[float | None, Setting("Its position at one end of its travel.")] = None
    centre: Annotated[
        float | None,
        Setting("Its position when the channel is at rest, if that is not on the straight line."),
    ] = None
    maximum: Annotated[float | None, Setting("Its position at the other end.")] = None
    reverse: Reverse = False
    park: Annotated[
        float | None, Setting("Its safe position. By default, where the channel's rest goes.")
    ] = None
    speed: Annotated[
        float | None,
        Setting("The most that it moves in a second. By default, 2,000 µs or that turn.", 1, 1e6),
    ] = None
    acceleration: Annotated[
        float | None, Setting("The most that its speed changes in a second. By default, 30,000 µs/s.", 1, 1e8)
    ] = None
    relax_s: Annotated[
        float | None, Setting("It goes limp after standing still this long.", 0.2, 3600, "s")
    ] = None
    fine: Fine = False
    motor: Annotated[
        Motor | None, Setting("On an onboard link, it is a plain motor with a potentiometer.")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        low, high = self.ends
        require_ordered(low, high)
        for key, value in (("centre", self.centre), ("park", self.park)):
            require(value is None or low <= value <= high, f"{key} must be from {low:g} to {high:g}")

    @classmethod
    def presets(cls, board: BoardFacts) -> list[PortPreset]:
        middle, reach = board.scale.middle, _FIRST_REACH_US * board.scale.per_us
        return [PortPreset("", cls(0, minimum=round(middle - reach), maximum=round(middle + reach)))]

    @property
    def ends(self) -> tuple[float, float]:
        if self.minimum is None or self.maximum is None:
            raise ValueError(
                "a servo needs a minimum and a maximum, since only you know how far it can safely go"
            )
        return self.minimum, self.maximum

    @property
    def numbers(self) -> builtins.range:
        return range(self.number, self.number + 1 + self.fine)

    def channel_maps(self) -> tuple[ChannelMap, ...]:
        return (ChannelMap(self.channel, self.range, *self.ends, self.reverse, self.centre),)

    def config(self, board: BoardFacts, at_rest: Sequence[float]) -> PortConfig:
        return replace(
            super().config(board, at_rest),
            low=self.ends[0],
            high=self.ends[1],
            park=at_rest[0] if self.park is None else self.park,
            speed=self.speed or USUAL_SPEED_US_S * board.scale.per_us,
            acceleration=self.acceleration or USUAL_ACCELERATION_US_S2 * board.scale.per_us,
            relax_s=self.relax_s,
            fine=self.fine,
            motor=self.motor,
        )

    def require_fit(self, board: BoardFacts) -> None:
        (low, high), scale = self.ends, board.scale
        require(
            scale.lowest <= low and high <= scale.highest,
            f"minimum and maximum must be from {scale.lowest:g} to {scale.highest:g} {scale.unit}",
        )
        require_pin_options(board, fine=self.fine)
        require(board.has_motors or not self.motor, "a motor needs an onboard link")

    def converted(self, conversion: Conversion) -> Self:
        changes: dict[str, Any] = {
            "fine": self.fine and conversion.new.has_fine,
            "motor": self.motor if conversion.new.has_motors else None,
        }
        if conversion.gain != 1:
            positions = {key: getattr(self, key) for key in ("minimum", "centre", "maximum", "park")}
            rates = {key: getattr(self, key) for key in ("speed", "acceleration")}
            changes |= {key: conversion.position(at) for key, at in positions.items() if at is not None}
            changes |= {key: max(1, round(rate * conversion.gain)) for key, rate in rates.items() if rate}
        return replace(super().converted(conversion), **changes)
