"""The protocol of a link: a destination for frames. A kind subclasses `StreamLink` or `BoardLink`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from marotte.document.links.port import Port
from marotte.document.links.shared_tables import class_or_stand_in, values_of_kind, why_unavailable
from marotte.document.specs import Spec, parse_destination
from marotte.errors import InnerFault, require
from marotte.kinds.open_record import OpenRecord, UnavailableRecord
from marotte.kinds.registry import Registry
from marotte.kinds.settings import Setting, check_settings
from marotte.motion.rigs.rig import Rig

if TYPE_CHECKING:
    from marotte.document.show import Show

To = Annotated[str, Setting("Where it leads, as `KIND:TARGET`.", in_form=False)]
Offset = Annotated[float, Setting("How long after the sound its frames leave.", -0.5, 2, "s", in_form=False)]


class Link(OpenRecord):
    """What Marotte may ask of any link."""

    kind_key = "to"
    title: ClassVar[str]  # For the studio.
    about: ClassVar[str] = ""  # One sentence, shown where the user chooses a kind.
    example: ClassVar[str] = ""  # A target that it takes. The studio suggests it for a new link.
    is_recommended: ClassVar[bool] = False  # The studio offers it before others.
    default_port: ClassVar[int] = 0  # For `parse_target`. With 0, the target must give one.
    misplaced_keys: ClassVar[Mapping[str, str]] = {}  # A better refusal for another kind's key.

    to: str
    offset_s: float = 0.0
    puppets: tuple[str, ...] = ()
    ports: tuple[Port, ...] = ()
    inputs: tuple[int, ...] = ()

    @classmethod
    def class_for(cls, table: Mapping[str, object]) -> type[Any]:
        if not isinstance(to := table.get("to"), str):
            raise ValueError("the key 'to' must say where it leads, as in \"osc:127.0.0.1:9000\"")
        return class_or_stand_in(LINKS, _split(to)[0], UnavailableLink)

    @classmethod
    def own_values(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return values_of_kind(cls, table)

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        """From what follows `KIND:`, which by default is one device's HOST:PORT. Raises ValueError."""
        return parse_destination(cls.kind, target, cls.default_port)

    def __post_init__(self) -> None:
        """A subclass with rules of its own calls this first. Raises ValueError."""
        try:
            require(_split(self.to)[0] == self.kind, f"it must begin with {self.kind}")
            require(
                not self.spec.puppet, "choose the puppet with the key 'puppets', and end this at the port"
            )
        except ValueError as error:
            raise InnerFault(("to",), str(error)) from None
        check_settings(self)

    @property
    def spec(self) -> Spec:
        return self.parse_target(_split(self.to)[1])

    @property
    def target(self) -> str:
        """`to`, spelled in full. It identifies the link."""
        return self.spec.target

    @property
    def problem(self) -> str:
        """Why it cannot run: its kind, or a port's, is unavailable. Otherwise nothing."""
        return next((f"port {port.number}: {port.problem}" for port in self.ports if port.problem), "")

    def channels(self) -> Iterator[str]:
        """Those that its settings name, as PUPPET.CHANNEL."""
        return (each.channel for port in self.ports for each in port.channel_maps())

    def with_channels(self, new_names: Mapping[str, str]) -> Self:
        """After channels have been renamed."""
        return self

    def problems(self, show: "Show", rig: Rig) -> Iterator[str]:
        """Sentences for `marotte check`, on what it asks for that the show lacks."""
        return iter(())


LINKS = Registry("link", "links", Link)
Link.registry = LINKS


class UnavailableLink(UnavailableRecord, Link):
    """A link whose plug-in is missing or has failed. It sends nothing."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        super().__init__(table)
        self.to = self["to"]
        self.kind = _split(self.to)[0]

    @property
    def spec(self) -> Spec:
        return Spec(self.kind, path=_split(self.to)[1])

    @property
    def problem(self) -> str:
        return why_unavailable(LINKS, self.kind)


def _split(text: str) -> tuple[str, str]:
    kind, _, target = text.strip().partition(":")
    kind = kind.casefold()
    require(kind != "arduino" or kind in LINKS, "for an Arduino, write 'onboard' or 'firmata'")
    return kind, target


def parse_link(text: str) -> Spec:
    """`KIND:TARGET`. Raises ValueError."""
    kind, target = _split(text)
    return LINKS[kind].parse_target(target)


def make_link(to: str, **settings: Any) -> Link:
    """Raises ValueError."""
    record_class: Any = LINKS[_split(to)[0]]
    link: Link = record_class(to, **record_class.own_values(settings))
    return link


def links_by_target(links: Iterable[Link]) -> dict[str, Link]:
    """Of two that lead to one place, the first counts."""
    found: dict[str, Link] = {}
    for link in links:
        found.setdefault(link.target, link)
    return found


def runnable_links(links: Iterable[Link]) -> tuple[Link, ...]:
    """Those that count, and whose kinds are all available."""
    return tuple(link for link in links_by_target(links).values() if not link.problem)


def lead_s(links: Iterable[Link]) -> float:
    """No frame can leave before it is made, so for a link to be early, the sound waits this long."""
    return max([0.0, *(-link.offset_s for link in runnable_links(links))])


def delay_s(link: Link, links: Iterable[Link]) -> float:
    return link.offset_s + lead_s(links)
