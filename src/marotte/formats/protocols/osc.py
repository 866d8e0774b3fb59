"""Open Sound Control: Marotte's addresses, and the messages in a datagram."""

import re
from typing import Any

from pythonosc.osc_message import OscMessage, ParseError
from pythonosc.parsing import osc_types

BUNDLE_MARK = b"#bundle\0"
PREFIX = "/marotte/"
USUAL_PATTERN = PREFIX + "{puppet}/{channel}"
_BUNDLE_HEAD_BYTES = 16
_MAX_NESTING = 8
_ADDRESS = re.compile(rb"/[^\0]{1,200}\0{1,4},")  # With the start of its types.


def channel_at(address: str) -> str:
    """`/marotte/face/look/x` is taken for `/marotte/face/look.x`."""
    return address.removeprefix(PREFIX).replace("/", ".")


def addresses_in(datagram: bytes) -> bytes:
    """Equal for datagrams that go to the same addresses. It is quick, and checks nothing."""
    if not datagram.startswith(BUNDLE_MARK):
        return datagram.partition(b"\0")[0]
    return b"".join(_ADDRESS.findall(datagram))


def read_messages(datagram: bytes, nesting: int = 0) -> list[tuple[str, list[Any]]]:
    """Addresses and arguments. Time tags are ignored, since all is live. Raises ValueError.

    python-osc reads the messages but not the bundles, as it trusts the sizes in them.
    """
    if not datagram.startswith(BUNDLE_MARK):
        return [_message(datagram)]
    if nesting >= _MAX_NESTING or len(datagram) < _BUNDLE_HEAD_BYTES:
        raise ValueError("The bundle is cut short or nested too deeply.")
    messages, at = [], _BUNDLE_HEAD_BYTES
    while at < len(datagram):
        end = at + 4 + int.from_bytes(datagram[at : at + 4])
        if end > len(datagram):
            raise ValueError("The bundle is cut short.")
        messages += read_messages(datagram[at + 4 : end], nesting + 1)
        at = end
    return messages


def _message(data: bytes) -> tuple[str, list[Any]]:
    if not data.startswith(b"/") or len(data) % 4:
        raise ValueError("This is not OSC.")
    try:
        _, at = osc_types.get_string(data, 0)
        tags, at = osc_types.get_string(data, at) if data[at:] else (",", at)
        # python-osc would pad a float that is cut short, and log a type that it does not know.
        if not tags.startswith(",") or set(tags[1:]) - set("ifhdsbrmtTFN[]"):
            raise ValueError("The message has no known types.")
        if len(data) - at < 4 * sum(tag not in ",TFN[]" for tag in tags):
            raise ValueError("The message is cut short.")
        message = OscMessage(data)
    except (ParseError, osc_types.ParseError, OverflowError) as error:
        raise ValueError("The message is malformed.") from error
    return message.address, message.params
