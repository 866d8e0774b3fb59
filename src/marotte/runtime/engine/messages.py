"""Firing moves and cueing scripts. The engine carries these out."""

from typing import Annotated

import msgspec

from marotte.ipc.message import Message
from marotte.ipc.messages import KeptWhileAlive
from marotte.motion.moves.script import ScriptLine

Name = Annotated[str, msgspec.Meta(max_length=200)]
StepNumber = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]


class Fire(Message, tag="fire"):
    move: Name  # PUPPET.MOVE
    count: StepNumber = 1  # 0 repeats until released.
    step: StepNumber | None = None  # Perform this step alone. The first is 0.


class Release(Message, tag="release"):
    """Ends a repeating move once its pass is over. With no move, ends the line that the script is on."""

    move: Name | None = None  # As PUPPET.MOVE.


class SetScriptSpeed(Message, tag="set_script_speed"):
    # How fast a cued script plays. At 2 it is twice as fast.
    speed: Annotated[float, msgspec.Meta(ge=0.05, le=20)]


class EndScript(Message, tag="end_script"):
    pass


class ScriptLines(Message):
    """More of a script. A new `cue` takes the place of any other script."""

    cue: int
    name: str
    lines: list[ScriptLine]


class Altered(KeptWhileAlive):
    """The alterations so far, in the order performed."""

    names: tuple[str, ...] = ()  # The rig's, by number.
    log: bytes = b""


class Prompting(KeptWhileAlive):
    """The script and the moves that the engine is performing live."""

    cue: int = 0
    script: str = ""
    line: int = 0  # 0 when it has none.
    lines_begun: int = 0
    speed: float = 1.0
    moves: list[str] = []  # noqa: RUF012 (msgspec copies it)
