"""A show's secrets as a host and as a guest. They last from run to run, and are never in the show."""

import secrets
from contextlib import suppress
from pathlib import Path

import msgspec

from marotte.files import replacing
from marotte.ipc.run_state import RunState
from marotte.runtime.guests.protocol import NONCE_BYTES


class HostSecrets(msgspec.Struct):
    token: str = msgspec.field(default_factory=lambda: secrets.token_hex(12))
    sent_away: list[str] = []

    @classmethod
    def of(cls, state: RunState) -> "HostSecrets":
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((state.folder / "guests.json").read_bytes(), type=cls)
        return cls().saved(state)

    def saved(self, state: RunState) -> "HostSecrets":
        _write(state.folder / "guests.json", msgspec.json.encode(self))
        return self


def identity_of(state: RunState) -> bytes:
    path = state.folder / "identity"
    if not path.is_file() or path.stat().st_size != NONCE_BYTES:
        _write(path, secrets.token_bytes(NONCE_BYTES))
    return path.read_bytes()


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)
