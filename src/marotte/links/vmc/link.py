"""The link `vmc`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from marotte.document.links.sender import Sender
from marotte.document.links.stream_link import StreamLink
from marotte.document.show import Show
from marotte.errors import MarotteError, require
from marotte.formats.protocols.vmc import VMC_PORT
from marotte.kinds.settings import Setting
from marotte.motion.rigs.rig import Rig
from marotte.playback.vmc_avatars import chosen_avatar


@dataclass(frozen=True)
class VmcLink(StreamLink):
    """`vmc[:HOST][:PORT]`. It carries one puppet: by default the first humanoid, or else the first face."""

    kind, title, about = "vmc", "VMC", "One humanoid or face, for a program that shows a VRM."
    default_port, usual_puppets = VMC_PORT, "The first that suits"

    shapes: Annotated[
        Literal["both", "arkit", "presets"],
        Setting(
            "Whether a face goes under ARKit's names, VRM's presets, or both.",
            label="Face as",
            options={"arkit": "ARKit"},
        ),
    ] = "both"

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            len(self.puppets) <= 1,
            "puppets can name only one for VMC. Give each puppet a link and a port of its own",
        )

    def open(self) -> Sender:
        from marotte.links.vmc.sender import VmcSender  # SciPy is slow to load.

        return VmcSender(self.spec)

    def problems(self, show: Show, rig: Rig) -> Iterator[str]:
        try:
            if show.puppets.keys() >= {*self.puppets}:
                chosen_avatar(show, self.puppets)
        except MarotteError as error:
            yield str(error)
