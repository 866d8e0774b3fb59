"""What a guest takes to another stage: its puppets' bodies, and the files that they show."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from marotte.bodies.base import Body
from marotte.document.assets import read_asset
from marotte.document.library import Library
from marotte.document.show import Puppet, Show
from marotte.document.toml.writing import rewritten
from marotte.errors import MarotteError, require_known
from marotte.motion.drivers.jitter import sending_order

# A file is sent under a hash of its contents, so that it cannot replace another.
CONTENT_NAME = re.compile(r"guest-[0-9a-f]{32}(\.[a-z0-9]{1,5})?")
MAX_PUPPETS = 8
MAX_CHANNELS = 3000
MAX_ALTERATIONS = 2000
MAX_TEXT_BYTES = 4_000_000
MAX_FILES = 200
MAX_FILE_BYTES = 200_000_000  # In all.


@dataclass(frozen=True)
class GuestAssets:
    texts: dict[str, str]  # By puppet: a puppet's file with only its body.
    files: dict[str, Path]  # By the name that each is sent under.
    channels: list[str]  # PUPPET.ACTUATOR, in the order in which they are sent.
    alterations: list[str]


def bodies_to_send(show: Show, names: Collection[str]) -> dict[str, Body]:
    """The bodies of these puppets, or of all if `names` is empty. Never a camera, or a guest's puppet."""
    own = {name: body for name, body in show.seen_bodies().items() if not show.puppets[name].guest}
    if bodies := {name: require_known("puppet", name, own) for name in names} or own:
        return bodies
    raise MarotteError("The show has no puppet to take to another stage. Add one.")


def pack_assets(bodies: Mapping[str, Body], library: Library) -> GuestAssets:
    puppets = {name: Puppet(body=body) for name, body in bodies.items()}
    assets = {asset for puppet in puppets.values() for asset in puppet.body.assets()}
    names = {asset: read_asset(library, asset, content_name) for asset in assets}
    return GuestAssets(
        {name: rewritten("", None, Puppet(body=body.with_assets(names))) for name, body in bodies.items()},
        {name: library.asset_path(asset) for asset, name in names.items()},
        sending_order([f"{name}.{a.name}" for name, body in bodies.items() for a in body.actuators()]),
        [f"{name}.{each}" for name, puppet in puppets.items() for each in puppet.body.alterations],
    )


def content_name(path: Path) -> str:
    with path.open("rb") as file:
        stem = f"guest-{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}"
    return name if CONTENT_NAME.fullmatch(name := stem + path.suffix.casefold()) else stem


def require_within(what: str, count: int, most: int) -> None:
    if count > most:
        raise MarotteError(
            f"A guest may bring at most {most:,} {what}, and this has {count:,}. Bring smaller puppets."
        )
