"""A script on the timeline, where its lines become firings at fixed times."""

from dataclasses import dataclass
from functools import lru_cache

from marotte.errors import MarotteError
from marotte.formats.script import ScriptError, ScriptReader
from marotte.formats.tracks import MAX_DURATION_S
from marotte.motion.moves import Firing
from marotte.show.document import Show

_UNRELEASED = (
    "'until released' has no length, so it cannot be baked. "
    "Give it a count, or take it off the timeline and record as you cue and release it."
)


@dataclass(frozen=True)
class TimedScript:
    firings: tuple[Firing, ...]
    length_s: float
    unreleased: ScriptError | None  # A line that waits to be released plays once, and cannot be baked.


def script_source(name: str) -> str:
    return f"scripts/{name}.txt"


def script_lines(text: str) -> list[str]:
    """Numbered as an editor numbers them."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def move_lengths_s(show: Show) -> dict[str, float]:
    return {
        f"{puppet_name}.{name}": sum(step.duration_s for step in move.steps)
        for puppet_name, puppet in show.puppets.items()
        for name, move in puppet.moves.items()
    }


def script_errors(show: Show, name: str) -> list[ScriptError]:
    return _errors(name, show.scripts[name], tuple(move_lengths_s(show)))


@lru_cache(maxsize=64)
def _errors(name: str, text: str, moves: tuple[str, ...]) -> list[ScriptError]:
    reader, errors = ScriptReader(script_source(name), moves), []
    for number, line in enumerate(script_lines(text), 1):
        try:
            reader.line(number, line)
        except ScriptError as error:
            errors.append(error)
            if len(errors) == 20:
                break
    return errors


def timed_script(show: Show, name: str) -> TimedScript:
    if name not in show.scripts:
        raise MarotteError(f"{script_source(name)}: the file is missing. Put it back, or remove its clip.")
    return _timed(name, show.scripts[name], tuple(move_lengths_s(show).items()))


@lru_cache(maxsize=64)
def _timed(name: str, text: str, moves: tuple[tuple[str, float], ...]) -> TimedScript:
    source, lengths_s = script_source(name), dict(moves)
    firings, time_s, unreleased = [], 0.0, None
    for line in ScriptReader(source, lengths_s).lines(script_lines(text)):
        if not unreleased and any(part.count == 0 for part in line.parts):
            unreleased = ScriptError(source, line.number, _UNRELEASED)
        firings += [Firing(part.move, time_s, part.count or 1, fired_s=time_s) for part in line.parts]
        time_s += max([line.wait_s, *(lengths_s[part.move] * (part.count or 1) for part in line.parts)])
        if time_s > MAX_DURATION_S:
            problem = "the script passes 24 hours, which no timeline holds. Use 'marotte play --script'."
            raise ScriptError(source, line.number, problem)
    return TimedScript(tuple(firings), time_s, unreleased)
