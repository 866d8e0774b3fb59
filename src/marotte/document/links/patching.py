"""A servo link compiled against a rig: each port's limits, and where a frame asks it to be."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from marotte.document.links.boards import BoardKind, PortKind
from marotte.document.links.link import Link
from marotte.document.links.ports import Motor, Port
from marotte.motion.channel import Floats, Samples
from marotte.motion.rigs.rig import Rig

# About half of what an unloaded hobby servo can do.
USUAL_SPEED_US_S = 2000.0
USUAL_ACCELERATION_US_S2 = 30_000.0


@dataclass(frozen=True)
class Outlet:
    """A port with nothing left to default. A dimmer or a switch is parked at 0."""

    number: int
    kind: PortKind
    low: float
    high: float
    park: float
    speed: float
    acceleration: float
    relax_s: float | None = None
    longest_on_s: float = 10.0
    fine: bool = False
    motor: Motor | None = None
    active_low: bool = False
    follows: tuple[str, tuple[float, float] | None, bool] = ("", None, False)  # Channel, range and reverse.

    @property
    def wiring(self) -> tuple[int, PortKind, bool, bool]:
        """What is plugged in. A port whose wiring is edited is another port."""
        return self.number, self.kind, self.active_low, self.motor is None

    @property
    def off(self) -> float | None:
        return None if self.kind == "servo" else 0.0

    def pin_level(self, level: float) -> float:
        """For a dimmer's or a switch's level, how high its pin must be. Both are from 0 to 1."""
        return 1 - level if self.active_low else level


class Patch:
    def __init__(self, link: Link, rig: Rig) -> None:
        outlets, channels, corners = [], [], []
        for port in link.ports:
            channel = followed_channel(port, rig)
            values, positions = _corners(port, rig, channel)
            at_rest = (
                positions[1] if channel is None else float(np.interp(rig.rest[channel], values, positions))
            )
            outlets.append(outlet := _outlet(port, link.board, at_rest, channel is not None))
            channels.append(channel or 0)
            corners.append((*values, *((outlet.park,) * 3 if channel is None else positions)))
        self.outlets = tuple(outlets)
        self._channels = np.array(channels, np.intp)
        first, self._middle, last, start, self._centre, end = np.reshape(corners, (-1, 6)).T
        self._reach = first - self._middle, last - self._middle
        self._gains = (start - self._centre) / self._reach[0], (end - self._centre) / self._reach[1]

    def targets(self, frames: Samples) -> Floats:
        """Of one frame, or of a block of them. A switch is asked to be on above 0.5."""
        values = frames[..., self._channels] if frames.shape[-1] else np.zeros((*frames.shape[:-1], 1))
        offsets = np.clip(values - self._middle, *self._reach)
        return np.asarray(self._centre + offsets * np.where(offsets < 0, *self._gains))


def followed_channel(port: Port, rig: Rig) -> int | None:
    """None too for a channel with no ends, unless the port gives it a range."""
    channel = rig.find(port.channel)
    if channel is None or port.range:
        return channel
    span = rig.maximum.item(channel) - rig.minimum.item(channel)
    return channel if isfinite(span) and span > 0 else None


def _corners(port: Port, rig: Rig, channel: int | None) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Three of the channel's values, and the positions that they go to."""
    low, high = port.ends
    start, end = (high, low) if port.reverse else (low, high)
    first, last, rest = 0.0, 1.0, 0.0
    if channel is not None:
        first, last = port.range or (rig.minimum.item(channel), rig.maximum.item(channel))
        rest = rig.rest.item(channel)
    if port.centre is None:
        return (first, (first + last) / 2, last), (start, (low + high) / 2, end)
    return (first, rest if first < rest < last else (first + last) / 2, last), (start, port.centre, end)


def _outlet(port: Port, board: BoardKind, at_rest: float, has_channel: bool) -> Outlet:
    park = at_rest if port.park is None else port.park
    return Outlet(
        port.number,
        port.kind,
        *port.ends,
        park if port.kind == "servo" else 0.0,
        port.speed or USUAL_SPEED_US_S * board.scale.per_us,
        port.acceleration or USUAL_ACCELERATION_US_S2 * board.scale.per_us,
        port.relax_s,
        port.longest_on_s,
        port.fine,
        port.motor,
        port.active_low,
        (port.channel * has_channel, port.range, port.reverse),
    )
