"""The puppets that come with Marotte, ready rigged."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from marotte.bodies.expression_rig import with_expressions
from marotte.bodies.expressions import EXPRESSIONS
from marotte.document.references import with_channel_as
from marotte.document.show import Puppet
from marotte.document.toml.reading import read_document
from marotte.document.toml.writing import rewritten
from marotte.errors import require_known
from marotte.motion.rigs.rigging import Move

STOCK_FOLDER = Path(__file__).with_name("files")

CREATURES = {
    "octopus": "An octopus. Remodel it in the studio's Build workspace.",
    "person": "A person. Remodel them in the studio's Build workspace.",
}


def stock_names() -> list[str]:
    return sorted((*(path.stem for path in STOCK_FOLDER.glob("*.toml")), *CREATURES))


@cache
def stock_text(name: str) -> str:
    """A control with an expression's name is given that expression's pose, and a mix to fade it in."""
    require_known("stock puppet", name, dict.fromkeys(stock_names()))
    if name in CREATURES:
        blank = f'# {CREATURES[name]}\n\n[body]\nkind = "skeleton"\n'
        return rewritten(blank, _read(name, blank), _creature(name))
    text = (STOCK_FOLDER / f"{name}.toml").read_text("utf-8")
    puppet = _read(name, text)
    wanted, channels = [c for c in puppet.controls if c in EXPRESSIONS], [c.name for c in puppet.channels()]
    return rewritten(text, puppet, with_expressions(puppet, wanted, channels))


@cache
def stock_puppet(name: str) -> Puppet:
    return _read(name, stock_text(name))


def with_face_rig(puppet: Puppet) -> Puppet:
    """Also mends what is left of it, on a puppet that has lost a face before."""
    face, taken = stock_puppet("face"), {channel.name for channel in puppet.channels()}
    for axis in "xy":  # A part named head may offer channels of these names.
        face = with_channel_as(face, f"head.{axis}", f"turn.{axis}")
    for name in face.controls.keys() & taken:
        if puppet.controls.get(name) != face.controls[name]:
            face = with_channel_as(face, name, None)
    used = {binding.input for binding in puppet.bindings}

    def stripped(move: Move) -> Move:
        sets = ({name: value for name, value in s.set.items() if name in face.controls} for s in move.steps)
        return Move(tuple(replace(step, set=own) for step, own in zip(move.steps, sets, strict=True)))

    moves = {
        name: move
        for name, move in face.moves.items()
        if name not in puppet.moves or puppet.moves[name] == stripped(move)
    }
    return replace(
        puppet,
        controls=puppet.controls | face.controls,
        physics=face.physics | puppet.physics,
        poses=puppet.poses | {name: pose | puppet.poses.get(name, {}) for name, pose in face.poses.items()},
        mixes=(*puppet.mixes, *(mix for mix in face.mixes if mix not in puppet.mixes)),
        bindings=(*puppet.bindings, *(binding for binding in face.bindings if binding.input not in used)),
        behaviours=tuple(dict.fromkeys((*puppet.behaviours, *face.behaviours))),
        moves=puppet.moves | moves,
    )


def _creature(name: str) -> Puppet:
    from marotte.document.stock import octopus, person, rigs

    own, postures = (
        (person.person(), person.POSTURES) if name == "person" else (octopus.octopus(), octopus.POSTURES)
    )
    return rigs.with_postures(with_face_rig(own), postures)


def _read(name: str, text: str) -> Puppet:
    return read_document(STOCK_FOLDER / f"{name}.toml", text, Puppet)
