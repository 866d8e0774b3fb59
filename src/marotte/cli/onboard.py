"""`marotte onboard`"""

import signal
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from marotte.cli.common.options import parse_specs
from marotte.errors import MarotteError

if TYPE_CHECKING:
    from marotte.document.specs import Spec

_LISTEN_HELP = "HOST[:PORT], PORT or a serial port. 0.0.0.0 lets in anyone on the network."


def onboard(
    link: Annotated[str, typer.Option(metavar="SPEC", help="The board here: pca9685:1:0x40, maestro, …")],
    listen: Annotated[str, typer.Option(metavar="PLACE", help=_LISTEN_HELP)] = "127.0.0.1",
    address: Annotated[int, typer.Option(metavar="N", min=0, max=15, help="Its ports begin at 100 × N.")] = 0,
    baud: Annotated[int, typer.Option(metavar="N", help="Of the serial port that it listens on.")] = 115_200,
    link_baud: Annotated[int, typer.Option(metavar="N", help="The board's, if not its usual one.")] = 0,
    clock_hz: Annotated[int, typer.Option(metavar="N", help="A PCA9685's real clock.")] = 25_000_000,
) -> None:
    """Be the far end of an onboard link, and drive a board that is plugged in here."""
    from marotte.document.links.board_link import BoardLink, board_kind
    from marotte.document.links.link import LINKS, make_link, parse_link
    from marotte.links.boards.serial_link import SerialLink
    from marotte.links.onboard.board_protocol import FarEnd
    from marotte.links.onboard.serving import SerialListener, UdpListener, serve

    [spec], [place] = parse_specs("--link", [link], parse_link), parse_specs("--listen", [listen], _place)
    if not board_kind(spec):
        boards = (name for name, kind in LINKS.available().items() if issubclass(kind, BoardLink))
        raise MarotteError(f"--link {link}: name a board. Choose from: {', '.join(boards)}.")
    if spec == place:
        raise MarotteError(f"--link {link}: that is where it listens. Name the board that it is to drive.")
    try:
        local = make_link(spec.target, baud=link_baud, clock_hz=clock_hz)
        line = None if place.port else make_link(place.target, baud=baud)
    except ValueError as error:
        raise MarotteError(f"--baud, --link-baud or --clock-hz: {error}.") from None
    assert isinstance(local, BoardLink)
    listener = SerialListener(line, print) if isinstance(line, SerialLink) else UdpListener(place)

    endings: list[int] = []  # Signals are only noted, since an exception could interrupt a write or parking.
    for number in signal.valid_signals():
        if signal.getsignal(number) is signal.default_int_handler:
            signal.signal(number, lambda heard, _: endings.append(heard))
    print(f"Listening on {place.target.partition(':')[2]} as board {address}. Ctrl+C parks, and ends it.")
    if place.port and not place.is_loopback:
        print("Anyone who can reach that address can move the machine.")
    serve(listener, FarEnd(local, address, print), lambda: bool(endings))


def _place(text: str) -> "Spec":
    from marotte.document.links.link import parse_link
    from marotte.document.specs import EVERY_NETWORK, LOOPBACK
    from marotte.errors import require

    require(bool(text.strip()), "give HOST[:PORT], or a serial port such as /dev/serial0")
    if text.partition(":")[0] == EVERY_NETWORK:
        return replace(_place(text.replace(EVERY_NETWORK, LOOPBACK)), host=EVERY_NETWORK)
    return parse_link(f"onboard:{text}")
