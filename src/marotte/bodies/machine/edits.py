"""Edits to a machine's channels."""

from dataclasses import replace

from marotte.bodies.machine.body import MachineBody
from marotte.document.references import with_channel_as
from marotte.document.show import Puppet
from marotte.edits.rig import RigEdit, with_named
from marotte.errors import MarotteError, require, require_known
from marotte.motion.rigs.rigging import Control


def _channels_of(puppet: Puppet) -> dict[str, Control]:
    if not isinstance(puppet.body, MachineBody):
        raise MarotteError("That puppet is not a machine. Add one to the cast, or give this one a control.")
    return puppet.body.channels


class SetMachineChannel(RigEdit, frozen=True):
    """Adds or changes a machine's channel. None removes it, with all in the rig that depends on it."""

    name: str  # The channel's name.
    channel: Control | None  # Its range and rest. None removes it.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        channels = _channels_of(puppet)
        require(self.name not in puppet.controls, f"'{self.name}' is a control, so choose another name")
        if self.channel is None:
            require_known("channel", self.name, channels)
            puppet = with_channel_as(puppet, self.name, None)
        body = MachineBody(with_named(channels, self.name, self.channel))
        return replace(puppet, body=body, aliases=with_named(puppet.aliases, self.name, None))


class RenameMachineChannel(RigEdit, frozen=True):
    """Renames a machine's channel. Its ports follow, and its old name stays as an alias for takes."""

    name: str  # Its name now.
    to: str  # Its new name.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        require_known("channel", self.name, channels := _channels_of(puppet))
        require(self.to not in channels | puppet.controls, f"'{self.to}' is taken, so choose another name")
        body = MachineBody({self.to if name == self.name else name: c for name, c in channels.items()})
        renamed = with_channel_as(puppet, self.name, self.to)
        aliases = with_named(renamed.aliases, self.to, None) | {self.name: self.to}
        return replace(renamed, body=body, aliases=aliases)
