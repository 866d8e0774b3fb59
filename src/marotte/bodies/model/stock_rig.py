"""Rigs a model: a humanoid as the person is rigged, and anything with a head or a face as the face is."""

from dataclasses import replace

from marotte.bodies.humanoid.stance import leg_length
from marotte.bodies.model.body import ModelBody
from marotte.document.references import with_channel_as
from marotte.document.show import Puppet
from marotte.document.stock import stock_puppet, with_face_rig
from marotte.motion.rigs.rigging import Move

_SUBSTITUTES = {"upperChest": "chest", "chest": "spine"}


def rigged_puppet(body: ModelBody) -> Puppet:
    if not body.humanoid:
        return with_face_rig(Puppet(body=body)) if body.has_face else Puppet(body=body)
    model = stock_puppet("person")
    figure = model.body.humanoid
    assert figure
    size = leg_length(body.humanoid.rest_m) / leg_length(figure.rest_m)
    sizes = {channel.name: size for channel in model.body.actuators() if channel.unit == "m"}

    def sized(values: dict[str, float]) -> dict[str, float]:
        return {name: round(value * sizes.get(name, 1), 4) for name, value in values.items()}

    # The body's own mixes have its torso follow its head.
    mixes = [mix for mix in model.mixes if mix.source != "turn.x" or mix.target == "headYaw"]
    puppet = replace(
        model,
        poses={name: sized(pose) for name, pose in model.poses.items()},
        mixes=tuple(
            replace(mix, curve=tuple((x, round(y * sizes.get(mix.target, 1), 4)) for x, y in mix.curve))
            for mix in mixes
        ),
        moves={
            name: Move(tuple(replace(s, set=sized(s.set), nudge=sized(s.nudge)) for s in move.steps))
            for name, move in model.moves.items()
        },
    )
    return with_model(puppet, body)


def with_model(puppet: Puppet, body: ModelBody) -> Puppet:
    """Replaces the body. The rig's use of a lost channel moves to a lower bone of the back, or goes."""
    kept = {channel.name for channel in body.actuators()}
    for name in [channel.name for channel in puppet.body.actuators() if channel.name not in kept]:
        bone, _, angle = name.partition(".")
        while bone in _SUBSTITUTES and f"{bone}.{angle}" not in kept:
            bone = _SUBSTITUTES[bone]
        puppet = with_channel_as(puppet, name, f"{bone}.{angle}" if f"{bone}.{angle}" in kept else None)
    return replace(puppet, body=body)
