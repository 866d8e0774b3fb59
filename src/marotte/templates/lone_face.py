"""A show of one face that has every expression, for the terminal and for applications."""

from dataclasses import replace

from marotte.bodies.base import Body
from marotte.bodies.facial.expression_rig import with_expressions
from marotte.bodies.facial.expressions import EXPRESSIONS
from marotte.document.show import Puppet
from marotte.document.stock import stock_puppet
from marotte.errors import MarotteError
from marotte.motion.channel import Samples
from marotte.motion.rigs.rig import Rig
from marotte.picture.drawing import Drawing

LONE_FACE = "face"
_GLANCE_AMOUNT = 0.2  # So small that it does not undo a gaze that was asked for.


def lone_face(look: str, sways: bool, voice: str = "") -> Puppet:
    """The stock face with every expression and no bindings. `sways` makes a terminal redraw constantly."""
    stock = stock_puppet("face")
    try:
        body = stock.body.with_settings({"look": look} if look else {})
        puppet = replace(stock, body=body, voice=voice, bindings=())
    except ValueError as error:
        raise MarotteError(f"The face cannot be made: {error}") from None
    behaviours = tuple(
        replace(behaviour, amount=_GLANCE_AMOUNT) if behaviour.kind == "glance" else behaviour
        for behaviour in puppet.behaviours
        if sways or behaviour.kind != "sway"
    )
    channels = [channel.name for channel in puppet.channels()]
    return with_expressions(replace(puppet, behaviours=behaviours), EXPRESSIONS, channels)


def close_up(body: Body, rig: Rig, frame: Samples) -> Drawing:
    values = frame[[rig.index[f"{LONE_FACE}.{actuator.name}"] for actuator in body.actuators()]]
    return Drawing(body.draw(values.astype(float)).root, body.close_up())
