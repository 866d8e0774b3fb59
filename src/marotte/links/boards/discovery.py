"""The serial devices that are plugged in, by name and by an identity that outlasts their port's name."""

import re
from dataclasses import dataclass

from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from marotte.document.specs import Spec
from marotte.links.boards.base import BoardLost

_POLOLU = 0x1FFB
MAESTRO_CHANNELS = {0x0089: 6, 0x008A: 12, 0x008B: 18, 0x008C: 24}  # By USB product.
_ARDUINO_MAKERS = (0x2341, 0x2A03)


@dataclass(frozen=True)
class SerialDevice:
    name: str
    path: str
    identity: str  # What a SPEC remembers it by.
    kinds: tuple[str, ...]  # Of link that it is likely to take, if that can be told.
    channels: int = 0  # A Maestro's.


def serial_devices() -> list[SerialDevice]:
    """Listing them opens none. A Maestro shows two ports, of which only the first takes commands."""
    found: dict[tuple[str, str], SerialDevice] = {}
    for port in sorted(comports(), key=lambda port: (port.location or "", port)):
        device = _described(port)
        found.setdefault((device.identity, "" if device.channels else device.path), device)
    identities = [device.identity for device in found.values()]
    return [  # Twins with no serial number can be told apart only by their ports.
        d if identities.count(d.identity) == 1 else SerialDevice(d.name, d.path, d.path, d.kinds, d.channels)
        for d in found.values()
    ]


def _described(port: ListPortInfo) -> SerialDevice:
    if port.vid is None or port.pid is None:
        return SerialDevice(
            port.device if port.description == "n/a" else port.description, port.device, port.device, ()
        )
    serial_number = re.sub(r"[^A-Za-z0-9]", "", port.serial_number or "")
    identity = f"usb-{port.vid:04x}-{port.pid:04x}-{serial_number}".removesuffix("-")
    channels = MAESTRO_CHANNELS.get(port.pid, 0) if port.vid == _POLOLU else 0
    kinds = ("maestro",) if channels else ("onboard", "firmata") if port.vid in _ARDUINO_MAKERS else ()
    return SerialDevice(port.product or port.description, port.device, identity, kinds, channels)


def device_of(spec: Spec) -> str:
    """The path of the one that it names. With no name, that is the only one of its kind."""
    if spec.path and not spec.path.startswith("usb-"):
        return spec.path
    devices = serial_devices()
    fitting = [d for d in devices if (d.identity == spec.path if spec.path else spec.kind in d.kinds)]
    if len(fitting) == 1:
        return fitting[0].path
    if spec.path:
        raise BoardLost(f"{spec.path} is not plugged in")
    named = ", ".join(f"{spec.kind}:{device.identity} ({device.name})" for device in fitting or devices)
    raise BoardLost(f"say which board: {named}" if named else "no board is plugged in")
