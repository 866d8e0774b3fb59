"""Opens a board of any kind. Each process loads only its own."""

from importlib import import_module

from marotte.document.links.link import Link
from marotte.links.boards.base import Board


def open_board(link: Link) -> Board:
    """The kind `maestro` is the class MaestroBoard in maestro.py. Raises BoardLost or OSError."""
    kind = link.spec.kind
    board: Board = getattr(import_module(f"{__package__}.{kind}"), f"{kind.title()}Board")(link)
    return board
