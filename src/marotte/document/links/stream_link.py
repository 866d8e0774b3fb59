"""The base of links that send frames to another program."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from marotte.document.links.link import Link, Offset, To
from marotte.document.links.sender import Sender
from marotte.document.specs import Spec
from marotte.kinds.settings import Setting
from marotte.motion.rigs.rig import Rig


@dataclass(frozen=True)
class StreamLink(Link):
    """A subclass is a frozen dataclass too. It sets `kind` and `title`, and gives `open`.

    Marotte calls its sender only while STOP is off and Power is on. A link that the command line names
    needs no Power if its SPEC's host is loopback.
    """

    usual_puppets: ClassVar[str] = "All"  # What the studio calls an empty `puppets`.

    to: To
    puppets: Annotated[
        tuple[str, ...], Setting("The puppets that it carries. By default, all but guests'.")
    ] = ()
    offset_s: Offset = 0.0

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        """HOST:PORT[/PUPPET]"""
        address, _, puppet = target.partition("/")
        return replace(super().parse_target(address), puppet=puppet)

    def open(self) -> Sender:
        """Called once, in the link's own process, with every setting at its default. It must send nothing.

        The show's settings reach the sender through `Sender.configure`.
        """
        raise NotImplementedError

    @property
    def note(self) -> str:
        """Shown under its form in the studio."""
        return ""

    def carries(self, puppet: str, guests: Collection[str]) -> bool:
        """A guest's puppet only if it is named."""
        return puppet in self.puppets if self.puppets else puppet not in guests

    def carried_channels(self, rig: Rig) -> dict[str, int]:
        """Each one's place in a frame's values, by PUPPET.CHANNEL."""
        return {
            name: at for name, at in rig.index.items() if self.carries(name.partition(".")[0], rig.guests)
        }
