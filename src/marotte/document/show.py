"""A show as a value. show.toml holds all but the puppets and scripts, which have a file each."""

import re
from dataclasses import dataclass, field, replace

from marotte.bodies.base import Body
from marotte.bodies.facial.expression_rig import keyboard_moves
from marotte.bodies.facial.shapes import VISEMES, VOWELS
from marotte.document.input_kinds import traits_of
from marotte.document.links.link import Link
from marotte.document.names import require_file_name, require_puppet_name
from marotte.document.playlist import Playlist
from marotte.document.timeline import MAIN_SHOT, Timeline, require_position
from marotte.errors import require, suggest
from marotte.formats.tracks import MAX_DURATION_S
from marotte.kinds.settings import require_color
from marotte.motion.channel import Channel
from marotte.motion.moves.compiled import altering_move
from marotte.motion.rigs.rig import Rig, compile_rig, puppet_channels
from marotte.motion.rigs.rigging import KEYS, SAY, Mix, Move, Rigging, Step
from marotte.motion.solving.solvers import Solvers, solvers_in_use
from marotte.voice.mouths import MouthChannels, find_mouth

FORMAT_VERSION = 1
MAX_RATE_HZ = 240
MIN_SCALE = 0.01

_BACKDROP = "#23283a"
_PACKAGE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


@dataclass(frozen=True, kw_only=True)
class Puppet(Rigging):
    body: Body  # What is seen of it.
    voice: str = ""  # One of Piper's, by name.
    guest: str = ""  # GUEST/PUPPET, if another engine performs it. Its values come finished.

    def __post_init__(self) -> None:
        require(
            not (self.guest and any(getattr(self, key) for key in vars(Rigging()))),
            "guest marks a puppet that is performed elsewhere, so it can have no rig and no moves here",
        )
        require(
            bool(re.fullmatch(r"[\w-]{0,80}", self.voice)),
            'voice is the name of a Piper voice, such as "en_US-john-medium"',
        )
        known = self.body.alterations
        for name in (name for move in self.moves.values() for step in move.steps for name in step.alter):
            if name not in known:
                raise ValueError(
                    f"moves name an alteration '{name}' that the body lacks. {suggest(name, known)}"
                )
        for asset in self.body.assets():
            require_file_name("a picture's file", asset)

    def solvers(self) -> Solvers | None:
        return None if self.guest else self.body.solvers

    def channels(self) -> list[Channel]:
        """Its controls and then its actuators, under its own names."""
        return puppet_channels(self.body.actuators(), self)

    def built_in_moves(self) -> dict[str, Move]:
        """Those of the face's keyboard, but for any whose name one of its own moves has."""
        moves = keyboard_moves({channel.name for channel in self.channels()}, self.poses)
        return {name: move for name, move in moves.items() if name not in self.moves and not self.guest}

    def all_moves(self) -> dict[str, Move]:
        if self.guest:
            return {altering_move(n): Move((Step(0.004, False, alter=(n,)),)) for n in self.body.alterations}
        return self.moves | self.built_in_moves()

    def all_mixes(self) -> tuple[Mix, ...]:
        return self.mixes if self.guest else (*self.mixes, *self.body.mixes)

    def mouth(self) -> MouthChannels:
        controls = [control.channel(name) for name, control in self.controls.items()]
        feeding = {mix.source for mix in self.mixes}
        shapes = self.body.shapes
        whole = {shape: shapes[shape] for shape in (*VOWELS, *VISEMES) if shape in shapes}
        if len(whole) < 3:
            return find_mouth(controls, self.body.actuators(), feeding)
        # Mouths that were sculpted for speech are better than any made of ARKit's parts.
        readings = find_mouth(controls, [*map(Channel, whole)], feeding).readings
        return MouthChannels({whole.get(name, name): reading for name, reading in readings.items()})


@dataclass(frozen=True)
class Place:
    """Where the middle of a puppet's bottom edge is, in heights of the stage from the middle of its own."""

    x: float = 0.0  # To the right.
    y: float = 0.0  # Up.
    scale: float = 1.0  # At 1 it is as high as the stage.
    order: int = 0  # A higher one is in front.
    mirrored: bool = False  # Left for right.
    hidden: bool = False  # It is left out of this shot.

    def __post_init__(self) -> None:
        require_position(self.x, self.y)
        require(MIN_SCALE <= self.scale <= 100, f"scale must be from {MIN_SCALE} to 100")
        require(abs(self.order) <= 1_000_000, "order must be within ±1,000,000")


@dataclass(frozen=True)
class Framing:
    """The point in the middle of the frame, in heights of the stage from the middle of that."""

    x: float = 0.0  # To the right.
    y: float = 0.0  # Up.
    zoom: float = 1.0  # At 2, the frame shows half the stage's height.

    def __post_init__(self) -> None:
        require_position(self.x, self.y)
        require(0.1 <= self.zoom <= 20, "zoom must be from 0.1 to 20")


@dataclass(frozen=True)
class Plate:
    """A picture over a backdrop's colour."""

    image: str = ""  # assets/NAME
    video: str = ""  # assets/NAME
    live: bool = False  # The camera of a browser whose user has turned that on.
    scale: float = 1.0  # At 1 it just covers the stage. More leaves the camera room to move.
    start_s: float = 0.0  # Where on the timeline a video's first frame falls, which may be before 0.
    loop: bool = False  # A video repeats, where it would hold its last frame.

    def __post_init__(self) -> None:
        kinds = [key for key in ("image", "video", "live") if getattr(self, key)]
        require(len(kinds) == 1, "a plate needs exactly one of image, video and live")
        if self.file:
            require_file_name(kinds[0], self.file)
        require(1 <= self.scale <= 20, "scale must be from 1 to 20")
        require(abs(self.start_s) <= MAX_DURATION_S, f"start_s must be within ±{MAX_DURATION_S} seconds")

    @property
    def file(self) -> str:
        return self.image or self.video


@dataclass(frozen=True)
class Shot:
    backdrop: str = _BACKDROP  # A colour, as #rrggbb.
    plate: Plate | None = None  # A picture behind the puppets.
    camera: Framing = Framing()  # What the frame shows of the stage.
    # By puppet. One with none gets a share of the width.
    places: dict[str, Place] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_color("backdrop", self.backdrop, _BACKDROP)


@dataclass(frozen=True)
class Stage:
    """It has the keys of a shot too. They are the main shot, which shows until the first cut."""

    width_px: int = 1920  # Of the film.
    height_px: int = 1080  # Of the film.
    backdrop: str = _BACKDROP  # A colour, as #rrggbb.
    plate: Plate | None = None  # A picture behind the puppets.
    camera: Framing = Framing()  # What the frame shows of the stage.
    # By puppet. One with none gets a share of the width.
    places: dict[str, Place] = field(default_factory=dict)
    shots: dict[str, Shot] = field(default_factory=dict)  # The other shots, by name.

    def __post_init__(self) -> None:
        for key in ("width_px", "height_px"):
            require(16 <= getattr(self, key) <= 8192, f"{key} must be from 16 to 8192")
        require_color("backdrop", self.backdrop, _BACKDROP)
        require(MAIN_SHOT not in self.shots, f"shots cannot have one named '{MAIN_SHOT}', the stage's own")
        require(all(0 < len(name) <= 200 for name in self.shots), "shots have names of 1 to 200 characters")

    def all_shots(self) -> dict[str, Shot]:
        return {MAIN_SHOT: Shot(self.backdrop, self.plate, self.camera, self.places), **self.shots}

    def plates(self) -> list[Plate]:
        return [shot.plate for shot in self.all_shots().values() if shot.plate]


@dataclass(frozen=True)
class Show:
    format: int  # The version of these files.
    rate_hz: int = 60  # Ticks a second.
    # By a kind that the show uses, the package that gave it. Marotte fills this in, to say what to install.
    plugins: dict[str, str] = field(default_factory=dict)
    stage: Stage = Stage()  # The film's size, and where everyone stands.
    links: tuple[Link, ...] = ()  # Where frames are sent.
    playlist: Playlist | None = None  # What `marotte play` plays, and when.
    timeline: Timeline = field(default_factory=Timeline)  # The takes, sounds, scripts and keys, in layers.
    puppets: dict[str, Puppet] = field(default_factory=dict)  # By name, from puppets/.
    scripts: dict[str, str] = field(default_factory=dict)  # By name, from scripts/.

    def __post_init__(self) -> None:
        require(self.format >= 1, "format must be 1 or more")
        require(1 <= self.rate_hz <= MAX_RATE_HZ, f"rate_hz must be from 1 to {MAX_RATE_HZ}")
        for package in self.plugins.values():
            require(bool(_PACKAGE.fullmatch(package)), "plugins must have the names of Python packages")
        for name in self.puppets:
            require_puppet_name(name)
        for name in self.scripts:
            require_file_name("a script's name", name)
        shots = self.stage.all_shots()
        for cut in self.timeline.cuts:
            if cut.shot not in shots:
                remedy = suggest(cut.shot, shots)
                raise ValueError(f"timeline has a cut to '{cut.shot:.60}', which is not a shot. {remedy}")

    def seen_bodies(self) -> dict[str, Body]:
        """By puppet: all but cameras, which take no room and do not count against "the only puppet"."""
        return {name: p.body for name, p in self.puppets.items() if not p.body.is_camera}

    def guests(self) -> dict[str, str]:
        return {name: puppet.guest for name, puppet in self.puppets.items() if puppet.guest}

    def cameras_last(self) -> dict[str, Puppet]:
        return dict(sorted(self.puppets.items(), key=lambda entry: entry[1].body.is_camera))

    def having_met(self, *takes: str) -> "Show":
        """A take that the show has met is never placed again by itself."""
        met = tuple(dict.fromkeys((*self.timeline.takes, *takes)))
        return replace(self, timeline=replace(self.timeline, takes=met))

    def shot_at(self, time_s: float) -> Shot:
        return self.stage.all_shots()[self.timeline.shot_at(time_s)]

    def compile(self) -> Rig:
        """Raises RigError."""
        puppets = {
            n: (p.body.actuators(), replace(p, guest="", moves=p.all_moves(), mixes=p.all_mixes()))
            for n, p in self.puppets.items()
        }
        return replace(compile_rig(puppets, self.rate_hz, self.solvers(), traits_of), guests=self.guests())

    def solvers(self) -> dict[str, Solvers]:
        return solvers_in_use({name: puppet.solvers() for name, puppet in self.puppets.items()})

    def script_words(self) -> dict[str, float]:
        """What a script may name, as `PUPPET.WORD`, and for a move, how many seconds it takes."""
        words: dict[str, float] = {}
        for name, puppet in self.puppets.items():
            built_in = puppet.built_in_moves()
            for move, steps in (puppet.moves | built_in).items():
                words[f"{name}.{move}"] = sum(step.duration_s for step in steps.steps)
            if not (puppet.guest or puppet.body.is_camera):
                words |= {f"{name}.{verb}": 0.0 for verb in ((SAY, KEYS) if built_in else (SAY,))}
        return words

    def channels(self) -> dict[str, Channel]:
        """By `PUPPET.CHANNEL`."""
        return {f"{name}.{c.name}": c for name, puppet in self.puppets.items() for c in puppet.channels()}

    def choice_channels(self) -> set[str]:
        return {name for name, channel in self.channels().items() if channel.choices}
