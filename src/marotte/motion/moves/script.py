"""A script's lines, as the engine takes them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MovePart:
    move: str  # PUPPET.MOVE
    count: int  # 0 repeats until released.


@dataclass(frozen=True)
class SpokenLine:
    puppet: str
    text: str


@dataclass(frozen=True)
class ScriptLine:
    """Its parts begin together, and it ends when they all have, and `wait_s` has passed."""

    number: int  # In the text, from 1.
    parts: tuple[MovePart, ...] = ()
    wait_s: float = 0.0
    saying: SpokenLine | None = None  # The engine ignores this. The sender of the script has it spoken.
