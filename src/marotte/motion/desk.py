"""Decides who drives each channel live: a touch, else the timeline, else the last value."""

from collections.abc import Collection, Mapping
from math import isfinite

import numpy as np

from marotte.motion.channel import Floats, Mask
from marotte.motion.controllers import Controllers
from marotte.motion.drives import NOBODY, TOUCH, Drives
from marotte.motion.mixdown import Stretch
from marotte.motion.rig import Rig
from marotte.motion.state import shared_channels

_LARGEST = 1e30  # An unbounded drive must stay finite at single precision.


class Desk:
    def __init__(self, rig: Rig) -> None:
        self.controllers = Controllers(rig)
        self._armed_puppets: Collection[str] | None = None
        self._start(rig)

    def _start(self, rig: Rig) -> None:
        self._rig, self.names = rig, list(rig.index)
        count = len(self.names)
        self._lowest, self._highest = np.maximum(rig.minimum, -_LARGEST), np.minimum(rig.maximum, _LARGEST)
        self.drives = Drives(rig.rest.astype(np.float32), np.zeros(count, np.int32))
        self.touched = np.zeros(count, bool)
        self._timeline_sources = np.zeros(count, np.int32)
        self._in_timeline = np.zeros(count, bool)
        self._stretch: Stretch | None = None
        self._widened: Drives | None = None
        self._catch_up = True
        self.arm(self._armed_puppets)

    def swap(self, rig: Rig) -> None:
        """Take up another rig, carrying touches and last values over by name."""
        old, new = shared_channels(self.names, rig)
        values, touched, in_timeline = self.drives.values, self.touched, self._in_timeline
        timeline_sources = self._timeline_sources
        kept = touched[old] | (values[old] != self._rig.rest[old].astype(np.float32))
        self._start(rig)
        self.drives.values[new[kept]] = values[old[kept]]
        self.drives.values[:] = np.clip(self.drives.values, self._lowest, self._highest)
        self.touched[new], self._in_timeline[new] = touched[old], in_timeline[old]
        self._timeline_sources[new] = timeline_sources[old]
        self.controllers.swap(rig)

    def arm(self, puppets: Collection[str] | None) -> None:
        """Only these puppets answer to inputs. None arms them all."""
        self._armed_puppets = puppets
        self._armed = np.array([puppets is None or n.partition(".")[0] in puppets for n in self.names], bool)
        self.touched &= self._armed

    def touch(self, values: Mapping[str, float | None]) -> None:
        """Set channels by name. None lets one go, and a value that is not finite is passed over."""
        for name, value in values.items():
            channel = self._rig.find(name)
            if channel is not None and self._armed[channel] and (value is None or isfinite(value)):
                self.touched[channel] = value is not None
                if value is not None:
                    self.drives.values[channel] = min(
                        max(value, self._lowest[channel]), self._highest[channel]
                    )

    def touches(self) -> dict[str, float | None]:
        return {self.names[n]: float(self.drives.values[n]) for n in np.flatnonzero(self.touched)}

    def relocate(self) -> None:
        """The transport has started or jumped: touches end, and the timeline's channels catch up."""
        self.touched[:] = False
        self._catch_up = True
        self.controllers.touch_again()

    def touch_what_is_held(self) -> None:
        """Before recording: a pose that was set by hand is part of the performance, so the take keeps it."""
        off_rest = self.drives.values != self._rig.rest.astype(np.float32)
        if behaviours := self._rig.behaviours:
            off_rest[behaviours.channels] = False
        self.touched |= off_rest & ~self._in_timeline & self._armed

    def advance(self, stretch: Stretch | None, position: int) -> Drives:
        """This tick's drives. With no `stretch` for `position`, the timeline's channels hold."""
        if stretch and 0 <= (row := max(position, 0) - stretch.first_tick) < len(stretch.drives.values):
            self._follow(stretch, row)
        if bound := self.controllers.advance(self.drives.values, self.touched):
            self._touch_bound(*bound)
        self.drives.sources[...] = self._timeline_sources
        self.drives.sources[self.touched] = TOUCH
        return self.drives

    def _touch_bound(self, moved: Mask, values: Floats) -> None:
        moved &= self._armed
        np.maximum(values, self._lowest, out=values)
        np.minimum(values, self._highest, out=values)
        np.putmask(self.drives.values, moved, values.astype(np.float32))
        self.touched |= moved

    def _follow(self, stretch: Stretch, row: int) -> None:
        had = self._in_timeline
        if stretch is not self._stretch or self._widened is None:
            self._catch_up |= self._stretch is None or stretch.edition != self._stretch.edition
            self._stretch = stretch
            self._widened, self._in_timeline = stretch.widened(self._rig)
        self._timeline_sources = self._widened.sources[row]
        # A channel that has left the timeline is at rest in the widened rows, so it returns there.
        follows = had | self._in_timeline if self._catch_up else self._timeline_sources != NOBODY
        self._catch_up = False
        np.copyto(self.drives.values, self._widened.values[row], where=follows & ~self.touched)
