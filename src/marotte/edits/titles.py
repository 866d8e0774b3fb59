"""Edits to the timeline's titles, which go by index."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec.structs import asdict

from marotte.document.library import Library
from marotte.document.show import Show
from marotte.document.timeline import Align, Title
from marotte.edits.base import Edit, changed
from marotte.edits.shots import numbered
from marotte.picture.art import Font


def _with_titles(show: Show, titles: Iterable[Title]) -> Show:
    rounded = (replace(t, start_s=round(t.start_s, 6), length_s=round(t.length_s, 6)) for t in titles)
    return replace(show, timeline=replace(show.timeline, titles=tuple(rounded)))


class _TitleEdit(Edit, frozen=True, kw_only=True):
    text: str | None = None
    start_s: float | None = None
    length_s: float | None = None
    fade_in_s: float | None = None
    fade_out_s: float | None = None
    x: float | None = None
    y: float | None = None
    size: float | None = None
    color: str | None = None
    outline: str | None = None
    font: Font | None = None
    align: Align | None = None

    def applied_to(self, title: Title) -> Title:
        return changed(title, **{key: value for key, value in asdict(self).items() if key in vars(title)})


class AddTitle(_TitleEdit, frozen=True):
    def apply(self, show: Show, library: Library) -> Show:
        return _with_titles(show, [*show.timeline.titles, self.applied_to(Title("Title"))])


class ChangeTitle(_TitleEdit, frozen=True):
    title: int

    def apply(self, show: Show, library: Library) -> Show:
        titles = [*show.timeline.titles]
        titles[self.title] = self.applied_to(numbered("title", self.title, titles))
        return _with_titles(show, titles)


class RemoveTitle(Edit, frozen=True):
    title: int

    def apply(self, show: Show, library: Library) -> Show:
        numbered("title", self.title, show.timeline.titles)
        return _with_titles(show, (t for index, t in enumerate(show.timeline.titles) if index != self.title))
