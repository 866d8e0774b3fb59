"""Gives a puppet a changed cartoon or skeleton, and keeps its rig and moves in step with it."""

from collections.abc import Mapping
from dataclasses import replace

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.document.references import with_channel_as
from marotte.document.show import Puppet
from marotte.document.stock.puppets import with_face_rig
from marotte.motion.rigs.rigging import Move


def with_body(puppet: Puppet, body: CartoonBody | SkeletonBody, renamed: Mapping[str, str]) -> Puppet:
    """`renamed` has parts' former names. A first part of a face brings the face's rig."""
    old, kept = puppet.body, {channel.name for channel in body.actuators()}
    assert isinstance(old, CartoonBody | SkeletonBody)
    for name in [channel.name for channel in old.actuators() if channel.name not in kept]:
        label, _, ending = name.partition(".")
        now = f"{renamed.get(label)}.{ending}"
        puppet = with_channel_as(puppet, name, now if now in kept else None)
        if now in kept:
            puppet = replace(
                puppet, aliases={a: b for a, b in puppet.aliases.items() if a != now} | {name: now}
            )
    moves = {
        name: Move(
            tuple(replace(s, alter=tuple(filter(body.alterations.__contains__, s.alter))) for s in move.steps)
        )
        for name, move in puppet.moves.items()
    }
    aliases = {former: name for former, name in puppet.aliases.items() if former not in kept}
    puppet = replace(puppet, body=body, moves=moves, aliases=aliases)
    return with_face_rig(puppet) if body.has_face and not old.has_face else puppet
