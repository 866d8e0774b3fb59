"""What a show's own processes tell each other about guests, and what a studio may ask."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from marotte.ipc.message import Message
from marotte.ipc.messages import Kept, KeptWhileAlive

Text = Annotated[str, Meta(max_length=1000)]


class OpenStage(Kept, tag="open_stage"):
    """Opens the stage to guests, or closes it. A show never does this by itself."""

    on: bool  # Open it, or close it.
    address: Text = ""  # HOST, PORT or HOST:PORT. By default loopback, at the show's usual port.


class NewToken(Message, tag="new_token"):
    """Earlier invitations stop working, and those who were sent away may be invited again."""


class SendAway(Message, tag="send_away"):
    guest: Text  # Its id.


class RecordGuest(Message, tag="record_guest"):
    """Chooses whether a guest is recorded. If not, its earlier takes play while you record."""

    guest: Text  # Its id.
    on: bool  # Record it.


class JoinStage(Kept, tag="join_stage"):
    """Takes this show's puppets to another's stage. With no invitation, leaves it."""

    invitation: Text = ""  # TOKEN@HOST:PORT, and perhaps /PUPPET,PUPPET
    name: Text = ""  # For the host to see. By default, the show's.


GuestCommand = OpenStage | NewToken | SendAway | RecordGuest | JoinStage


class GuestView(Struct):
    id: str
    name: str
    state: Literal["arriving", "here", "away"]
    puppets: list[str]  # As they are named here.
    is_recorded: bool
    delay_ms: int = 0  # Half a round trip, and the wait in the jitter buffer.
    loss_percent: float = 0.0  # Of its latest datagrams.


class Hosting(KeptWhileAlive):
    invitations: list[str] = []  # noqa: RUF012 (msgspec copies it)
    is_on_network: bool = False
    problem: str = ""
    guests: list[GuestView] = []  # noqa: RUF012


class Visiting(KeptWhileAlive):
    state: Literal["home", "joining", "on stage", "unanswered", "refused"] = "home"
    summary: str = ""


class PuppetRequest(Struct):
    """Asks the server to make these a guest's puppets. No `texts` means that the guest has left."""

    number: int
    guest: str
    spool: str  # A folder, with its files in assets/.
    texts: dict[str, str]


class PuppetRequests(KeptWhileAlive):
    waiting: list[PuppetRequest]


class PuppetResult(Message):
    kept: ClassVar[str] = "until heard"

    number: int
    names: list[str]
    problem: str = ""


class GuestLayout(Struct, frozen=True):
    """The channels and alterations that a guest's datagrams hold, by the guest's own names."""

    number: int
    channels: tuple[str, ...]
    alterations: tuple[str, ...]


class GuestLayouts(Kept):
    by_guest: dict[str, GuestLayout]
    unrecorded: list[str]


class GuestDelays(KeptWhileAlive):
    """From the engine: how long each guest's frames wait in its jitter buffer."""

    by_guest_ms: dict[str, int]
