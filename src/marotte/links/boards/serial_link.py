"""What links to boards on a serial line share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar

from marotte.document.links.board_link import BoardLink
from marotte.document.show import Show
from marotte.document.specs import Spec
from marotte.errors import require
from marotte.kinds.settings import Setting
from marotte.motion.rigs.rig import Rig

SERIAL_DEVICE = re.compile(
    r"/[^\x00-\x1f]{1,200}|COM[0-9]{1,3}|usb(-[0-9a-f]{4}){2}(-[A-Za-z0-9]{1,100})?|", re.I
)
STAYS_PULSING = "If this computer dies, servos keep holding, and a switch would stay on."
_LOWEST_BAUD = 1200
_PULSES_HZ = 50  # A hobby servo can use no more frames than this.


@dataclass(frozen=True)
class SerialLink(BoardLink):
    """A subclass sets `usual_baud`, and its driver opens a `SerialLine`."""

    target_label, target_hint = "Device", "Choose one above, or type COM3 or /dev/ttyUSB0"
    frame_bytes: ClassVar[tuple[int, int]] = (1, 0)  # With every port moving: once, and for each port.

    baud: Annotated[
        int, Setting("The rate of its serial line. 0 is the board's usual one.", 0, 4_500_000, in_form=False)
    ] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(not 0 < self.baud < _LOWEST_BAUD, f"baud must be at least {_LOWEST_BAUD}")

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        """A serial port, a USB identity, or nothing for the only board of this kind that is plugged in."""
        kind = cls.kind
        require(
            bool(SERIAL_DEVICE.fullmatch(target)),
            f"name a serial port, such as {kind}:/dev/ttyACM0 or {kind}:COM3",
        )
        return Spec(kind, path=target.upper() if target[:3].upper() == "COM" else target)

    @classmethod
    def usb_port_count(cls, vendor: int, product: int) -> int | None:
        """None unless that USB device is likely of this kind. Then how many ports it has, or 0 if unknown."""
        return None

    def problems(self, show: Show, rig: Rig) -> Iterator[str]:
        yield from super().problems(show, rig)
        baud, (once, each), count = self.baud or self.usual_baud, self.frame_bytes, len(self.ports)
        if (
            count
            and not self.spec.port
            and (rate_hz := baud / 10 / (once + each * count)) < min(rig.rate_hz, _PULSES_HZ)
        ):
            yield (
                f"at {baud} baud, its line carries only {rate_hz:.0f} frames a second for {count} "
                "ports. Raise the baud rate of the board and of the link, or use two lines."
            )
