"""Receives the files of a guest's offer into that guest's own folder, within the limits."""

from pathlib import Path

from marotte.errors import MarotteError
from marotte.runtime.guests import guest_assets
from marotte.runtime.guests.guest_assets import CONTENT_NAME, content_name, require_within
from marotte.runtime.guests.protocol import Chunk, Offer


def require_within_limits(offer: Offer) -> None:
    require_within("puppets", len(offer.texts), guest_assets.MAX_PUPPETS)
    require_within("bytes of bodies", sum(map(len, offer.texts.values())), guest_assets.MAX_TEXT_BYTES)
    require_within("files", len(offer.files), guest_assets.MAX_FILES)
    require_within("bytes of files", sum(offer.files.values()), guest_assets.MAX_FILE_BYTES)
    require_within("channels", len(offer.channels), guest_assets.MAX_CHANNELS)
    require_within("alterations", len(offer.alterations), guest_assets.MAX_ALTERATIONS)


class AssetTransfer:
    """Each method raises MarotteError or OSError."""

    def __init__(self, offer: Offer, spool: Path) -> None:
        require_within_limits(offer)
        if not all(map(CONTENT_NAME.fullmatch, offer.files)):
            raise MarotteError("A guest's files must be named after their contents. Upgrade Marotte.")
        self.offer, self._assets, self._drafts = offer, spool / "assets", spool / "drafts"
        for folder, kept in ((self._assets, offer.files), (self._drafts, {})):
            folder.mkdir(parents=True, exist_ok=True)
            for path in folder.iterdir():
                if path.name not in kept or path.stat().st_size != kept[path.name]:
                    path.unlink()
        self.lacking = {
            name: size for name, size in offer.files.items() if not (self._assets / name).exists()
        }

    def add(self, chunk: Chunk) -> None:
        if len(chunk.data) > self.lacking.get(chunk.file, -1):
            raise MarotteError("More was sent than was offered. Join again.")
        with (draft := self._drafts / chunk.file).open("ab") as file:
            file.write(chunk.data)
        self.lacking[chunk.file] -= len(chunk.data)
        if not self.lacking[chunk.file]:
            if content_name(draft) != chunk.file:
                raise MarotteError("A file changed while it was being sent. Join again.")
            draft.replace(self._assets / chunk.file)
            del self.lacking[chunk.file]
