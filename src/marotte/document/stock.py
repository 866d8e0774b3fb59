"""The ready-rigged puppets that the kinds of body offer, and the face's rig for any body."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import cast

from marotte.bodies.base import BODIES, StockPuppet
from marotte.bodies.facial.expression_rig import with_expressions
from marotte.bodies.facial.expressions import EXPRESSIONS
from marotte.document.references import with_channel_as
from marotte.document.show import Puppet
from marotte.document.toml.reading import read_document
from marotte.document.toml.writing import rewritten
from marotte.errors import MarotteError, as_sentence, require_known
from marotte.kinds.registry import UnavailableKind
from marotte.motion.rigs.rigging import Move


def stock_of_every_kind() -> dict[str, StockPuppet]:
    """By name. Of two with one name, the first counts."""
    found = [each for stock in BODIES.gather(lambda kind: [*kind.stock()]) for each in stock]
    return dict(sorted({each.name: each for each in reversed(found)}.items()))


@cache
def stock_puppet(name: str) -> Puppet:
    """A control with an expression's name is given that expression's pose, and a mix to fade it in."""
    if (stock := _stock(name)).build:
        return cast(Puppet, stock.build())
    puppet = _read(stock)
    wanted, channels = [c for c in puppet.controls if c in EXPRESSIONS], [c.name for c in puppet.channels()]
    return with_expressions(puppet, wanted, channels)


@cache
def stock_text(name: str) -> str:
    """The file that reads as `stock_puppet(name)`, with its comments."""
    stock = _stock(name)
    return rewritten(stock.text, _read(stock), stock_puppet(name))


def _stock(name: str) -> StockPuppet:
    """One that has its kind's name is found without loading the other kinds."""
    try:
        own = {each.name: each for each in BODIES[name].stock()} if name in BODIES else {}
    except UnavailableKind as error:
        raise MarotteError(as_sentence(error)) from None
    return own.get(name) or require_known("stock puppet", name, stock_of_every_kind())


@cache
def _read(stock: StockPuppet) -> Puppet:
    return read_document(Path(f"{stock.name}.toml"), stock.text, Puppet)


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
