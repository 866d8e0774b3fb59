"""The edit to what a show plays unattended."""

from dataclasses import replace

from marotte.document.library import Library
from marotte.document.playlist import Playlist
from marotte.document.show import Show
from marotte.edits.base import Edit


class SetPlaylist(Edit, frozen=True):
    """Sets what `marotte play` does unattended."""

    playlist: Playlist | None  # None removes it.

    def apply(self, show: Show, library: Library) -> Show:
        return replace(show, playlist=self.playlist)
