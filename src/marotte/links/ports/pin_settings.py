"""The keys and checks that several kinds of port share."""

from typing import Annotated

from marotte.document.links.board_facts import BoardFacts
from marotte.errors import require
from marotte.kinds.settings import Setting

Reverse = Annotated[bool, Setting("The channel's minimum goes to `maximum`.")]
Fine = Annotated[bool, Setting("On DMX, it has 16 bits, in this slot and the next.")]
ActiveLow = Annotated[bool, Setting("It is on when its pin is low, as most relay modules are.")]


def require_ordered(minimum: float, maximum: float) -> None:
    require(
        minimum < maximum,
        "minimum must be below maximum. Move the other end first, or to turn it round, use reverse",
    )


def require_pin_options(board: BoardFacts, fine: bool = False, active_low: bool = False) -> None:
    require(board.has_fine or not fine, "fine is only for DMX")
    require(board.has_active_low or not active_low, "active_low is not for this board, where 0 is always off")
