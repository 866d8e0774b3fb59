"""A show as a value. show.toml holds all but the puppets and scripts, which have a file each."""

import re
from dataclasses import dataclass, field

from marotte.bodies.face.body import FaceBody
from marotte.motion.channel import Channel
from marotte.motion.rig import Rig, compile_rig, puppet_channels
from marotte.motion.rigging import Rigging, require
from marotte.show.names import require_file_name, require_puppet_name
from marotte.show.specs import LINK_KINDS, parse_spec
from marotte.show.timeline import Timeline

FORMAT_VERSION = 1
MAX_RATE_HZ = 240

Body = FaceBody


@dataclass(frozen=True, kw_only=True)
class Puppet(Rigging):
    body: Body

    def channels(self) -> list[Channel]:
        """Its controls and then its actuators, under its own names."""
        return puppet_channels(self.body.actuators(), self)


@dataclass(frozen=True)
class Place:
    """How far a puppet stands from where the stage would put it, in heights of the stage."""

    x: float = 0.0
    y: float = 0.0  # Up.
    scale: float = 1.0

    def __post_init__(self) -> None:
        require(abs(self.x) <= 100 and abs(self.y) <= 100, "x and y must be within ±100")
        require(0.01 <= self.scale <= 100, "scale must be from 0.01 to 100")


@dataclass(frozen=True)
class Stage:
    width_px: int = 1920
    height_px: int = 1080
    backdrop: str = "#23283a"
    places: dict[str, Place] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key in ("width_px", "height_px"):
            require(16 <= getattr(self, key) <= 8192, f"{key} must be from 16 to 8192")
        require(
            bool(re.fullmatch("#[0-9a-fA-F]{6}", self.backdrop)), 'backdrop is a colour such as "#23283a"'
        )


@dataclass(frozen=True)
class Link:
    to: str  # KIND:TARGET

    def __post_init__(self) -> None:
        parse_spec(self.to, LINK_KINDS)


@dataclass(frozen=True)
class Show:
    format: int
    rate_hz: int = 60
    stage: Stage = Stage()
    links: tuple[Link, ...] = ()
    timeline: Timeline = field(default_factory=Timeline)
    puppets: dict[str, Puppet] = field(default_factory=dict)
    scripts: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require(self.format >= 1, "format must be 1 or more")
        require(1 <= self.rate_hz <= MAX_RATE_HZ, f"rate_hz must be from 1 to {MAX_RATE_HZ}")
        for name in self.puppets:
            require_puppet_name(name)
        for name in self.scripts:
            require_file_name("a script's name", name)

    def compile(self) -> Rig:
        """Raises RigError."""
        return compile_rig({name: (p.body.actuators(), p) for name, p in self.puppets.items()}, self.rate_hz)

    def channels(self) -> dict[str, Channel]:
        """By `PUPPET.CHANNEL`."""
        return {f"{name}.{c.name}": c for name, puppet in self.puppets.items() for c in puppet.channels()}

    def choice_channels(self) -> set[str]:
        return {name for name, channel in self.channels().items() if channel.choices}
