"""Edits to the timeline's markers, which go by name."""

from dataclasses import replace

from marotte.document.library import Library
from marotte.document.names import unused_name
from marotte.document.show import Show
from marotte.document.timeline import Marker
from marotte.edits.base import Edit, changed
from marotte.errors import require_known


def _with_markers(show: Show, markers: list[Marker]) -> Show:
    rounded = (replace(marker, time_s=round(marker.time_s, 6)) for marker in markers)
    return replace(
        show, timeline=replace(show.timeline, markers=tuple(sorted(rounded, key=lambda m: m.time_s)))
    )


def _by_name(show: Show) -> dict[str, Marker]:
    return {marker.name: marker for marker in show.timeline.markers}


class AddMarker(Edit, frozen=True):
    time_s: float  # Where on the timeline.
    name: str = "Marker"  # If it is taken, a number is added.

    def apply(self, show: Show, library: Library) -> Show:
        name = unused_name(self.name, _by_name(show), " ")
        return _with_markers(show, [*show.timeline.markers, Marker(name, self.time_s)])


class ChangeMarker(Edit, frozen=True):
    """The playlist follows a new name."""

    marker: str  # The marker's name.
    name: str | None = None  # Its new name.
    time_s: float | None = None  # Its new time.

    def apply(self, show: Show, library: Library) -> Show:
        old = require_known("marker", self.marker, _by_name(show))
        new = changed(old, name=self.name, time_s=self.time_s)
        show = replace(show, playlist=show.playlist and show.playlist.with_marker_as(old.name, new.name))
        return _with_markers(show, [new if marker is old else marker for marker in show.timeline.markers])


class RemoveMarker(Edit, frozen=True):
    """The playlist loses that routine. Refused if it is the only one, or if a trigger names it."""

    marker: str  # The marker's name.

    def apply(self, show: Show, library: Library) -> Show:
        gone = require_known("marker", self.marker, _by_name(show))
        show = replace(show, playlist=show.playlist and show.playlist.without_marker(gone.name))
        return _with_markers(show, [marker for marker in show.timeline.markers if marker is not gone])
