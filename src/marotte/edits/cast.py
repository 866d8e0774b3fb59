"""Edits to who is on the stage, and to the stage itself."""

from dataclasses import replace

from marotte.document.library import Library
from marotte.document.names import unused_name
from marotte.document.show import Puppet, Show
from marotte.document.stock import stock_puppet
from marotte.edits.base import Edit, changed
from marotte.edits.puppet_parts import without_part_of
from marotte.edits.shots import with_shot
from marotte.errors import require_known
from marotte.formats.script import still_meaning_the_same
from marotte.stage.placement import with_place_for_new_puppet


def find_puppet(show: Show, name: str) -> Puppet:
    return require_known("puppet", name, show.puppets)


def with_puppet(show: Show, name: str, puppet: Puppet) -> Show:
    new = replace(show, puppets=dict(sorted({**show.puppets, name: puppet}.items())))
    for shot_name, shot in () if name in show.puppets else show.stage.all_shots().items():
        new = with_shot(new, shot_name, with_place_for_new_puppet(show, new, shot, name))
    old_words, new_words = show.script_words().keys(), new.script_words().keys()
    if new_words <= old_words:
        return new
    return replace(
        new,
        scripts={n: still_meaning_the_same(text, old_words, new_words) for n, text in show.scripts.items()},
    )


class AddPuppet(Edit, frozen=True):
    stock: str = "face"  # The name of a stock puppet.
    name: str = ""  # By default the stock puppet's, with a number if that is taken.

    def apply(self, show: Show, library: Library) -> Show:
        return with_puppet(show, unused_name(self.name or self.stock, show.puppets), stock_puppet(self.stock))


class AddDrawing(Edit, frozen=True):
    name: str
    puppet: Puppet

    def apply(self, show: Show, library: Library) -> Show:
        return with_puppet(show, self.name, self.puppet)


class UpdateArt(AddDrawing, frozen=True):
    """The same, under its own name on the Undo button."""


class RemovePuppet(Edit, frozen=True):
    """Removes a puppet with its clips, and its part of clips that it shares. The takes stay in the show."""

    puppet: str  # The puppet's name.

    def apply(self, show: Show, library: Library) -> Show:
        find_puppet(show, self.puppet)
        show = without_part_of(show, library, self.puppet)
        puppets = {name: puppet for name, puppet in show.puppets.items() if name != self.puppet}
        for name, shot in show.stage.all_shots().items():
            places = {other: place for other, place in shot.places.items() if other != self.puppet}
            show = with_shot(show, name, replace(shot, places=places))
        return replace(show, puppets=puppets)


class ChangeStage(Edit, frozen=True):
    width_px: int | None = None  # Of the film.
    height_px: int | None = None  # Of the film.
    backdrop: str | None = None  # The main shot's colour, as #rrggbb.

    def apply(self, show: Show, library: Library) -> Show:
        stage = changed(show.stage, width_px=self.width_px, height_px=self.height_px, backdrop=self.backdrop)
        return replace(show, stage=stage)
