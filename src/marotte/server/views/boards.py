"""What a studio needs to know of each kind of board."""

from functools import cache

from marotte.document.links.boards import BOARDS, BoardKind, PortKind
from marotte.document.links.ports import Port
from marotte.document.links.redirecting import Conversion
from marotte.server.protocol.machines import BoardView, NewPort

_FIRST_REACH_US = 100  # About 9° each way: enough to see which servo it is, and too little to bind.


@cache
def board_views() -> dict[str, BoardView]:
    return {
        kind: BoardView(
            board.title, board.port_word, Conversion("simulated", kind).number(0), board.scale,
            {port_kind: _new_ports(board, port_kind) for port_kind in board.kinds},
            board.baud, bool(board.inputs), kind in ("onboard", "simulated"), bool(board.usual_ports),
            not board.is_dmx, board.active_low_advice,
        )
        for kind, board in BOARDS.items()
    }  # fmt: skip


def _new_ports(board: BoardKind, kind: PortKind) -> list[NewPort]:
    if kind == "servo":
        middle, reach = board.scale.middle, _FIRST_REACH_US * board.scale.per_us
        return [NewPort("", Port(0, minimum=round(middle - reach), maximum=round(middle + reach)), ())]
    if kind == "dimmer" or board.is_dmx:
        return [NewPort("", Port(0, kind=kind), board.dimmers)]
    floating = tuple(n for n in board.usual_ports if board.low_at_start and n not in board.low_at_start)
    return [
        NewPort("On when low, as most relay modules are", Port(0, kind=kind, active_low=True), floating),
        NewPort("On when high, as a transistor is", Port(0, kind=kind), ()),
    ]
