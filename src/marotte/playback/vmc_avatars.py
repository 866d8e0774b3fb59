"""What VMC can carry of a puppet."""

from typing import NamedTuple

from marotte.bodies.base import Body
from marotte.bodies.humanoid.humanoid_pose import Humanoid
from marotte.document.show import Puppet, Show
from marotte.errors import MarotteError, require_known
from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.formats.protocols.vmc import PRESETS


class Avatar(NamedTuple):
    humanoid: Humanoid | None
    shapes: tuple[str, ...]  # ARKit's, which are channels of the same names.
    own_shapes: dict[str, str]  # Those of them that a model has itself, and the channel that makes each.
    expressions: dict[str, str]  # Likewise its presets, and its other expressions.
    has_head_angles: bool


def avatar_of(puppet: Puppet) -> Avatar | None:
    """None for one with neither a human figure nor a face."""
    channels = dict.fromkeys(channel.name for channel in puppet.channels())
    own_shapes, expressions = _sculpted(puppet.body)
    avatar = Avatar(
        puppet.body.humanoid,
        tuple(name for name in ARKIT_SHAPES if name in channels),
        own_shapes,
        expressions,
        all(name in channels for name in HEAD_ANGLES),
    )
    return avatar if any(avatar) else None


def _sculpted(body: Body) -> tuple[dict[str, str], dict[str, str]]:
    others = {name: each for name, each in body.own_expressions().items() if each not in body.shapes.values()}
    shapes, presets = (
        {name: body.shapes[name] for name in kind if name in body.shapes} for kind in (ARKIT_SHAPES, PRESETS)
    )
    return shapes, others | presets


def chosen_avatar(show: Show, names: tuple[str, ...]) -> tuple[str, Avatar]:
    """The one that is named, or else the first humanoid, or the first face. Raises MarotteError."""
    own = {name: puppet for name, puppet in show.puppets.items() if not puppet.guest}
    puppets = {name: require_known("puppet", name, show.puppets) for name in names} or own
    avatars = {name: avatar for name, puppet in puppets.items() if (avatar := avatar_of(puppet))}
    if not avatars:
        who = f"'{names[0]}' is neither. Choose another" if names else "the show has none. Add one"
        raise MarotteError(f"VMC carries a humanoid or a face, and {who}.")
    return min(avatars.items(), key=lambda entry: entry[1].humanoid is None)
