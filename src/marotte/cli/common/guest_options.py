"""The flags with which `studio` and `play` have guests, or join another's stage."""

from typing import TYPE_CHECKING, Annotated

import typer

from marotte.errors import MarotteError

if TYPE_CHECKING:
    from marotte.document.show import Show
    from marotte.runtime.guests.messages import JoinStage, OpenStage

GuestsFlag = Annotated[bool, typer.Option("--guests", help="Open the stage to guests on this computer.")]
GuestsAt = Annotated[
    str | None, typer.Option(metavar="HOST[:PORT]", help="Open it to guests here, such as 0.0.0.0.")
]
Join = Annotated[
    str | None,
    typer.Option(metavar="INVITATION", help="Be a guest: TOKEN@HOST:PORT, and perhaps /PUPPET."),
]


def guest_orders(
    show: "Show", guests: bool, guests_at: str | None, join: str | None
) -> "tuple[OpenStage | JoinStage, ...]":
    from marotte.document.invitations import parse_invitation, parse_listening
    from marotte.runtime.guests.guest_assets import bodies_to_send
    from marotte.runtime.guests.messages import JoinStage, OpenStage

    try:
        parse_listening(guests_at or "")
    except ValueError as error:
        raise MarotteError(f"--guests-at {guests_at}: {error}.") from None
    try:
        if join is not None:
            bodies_to_send(show, parse_invitation(join).puppets)
    except (ValueError, MarotteError) as error:
        raise MarotteError(f"--join: {error}") from None
    hosting = (OpenStage(True, guests_at or ""),) if guests or guests_at else ()
    return (*hosting, JoinStage(join)) if join else hosting
