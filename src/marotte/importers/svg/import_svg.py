"""Brings an SVG file into a show, as a puppet."""

from pathlib import Path

from marotte.document.new_files import new_asset, puppet_name_for
from marotte.edits.cast import AddDrawing
from marotte.edits.editor import Editor
from marotte.errors import MarotteError
from marotte.formats.svg.page import read_page
from marotte.importers.svg.puppet import puppet_of


def import_drawing(editor: Editor, path: Path, wanted: str | None) -> list[str]:
    page, name = read_page(path), puppet_name_for(path, wanted, editor.opened.show.puppets, "drawing")
    with new_asset(editor.library, path) as asset:
        try:
            puppet, notes = puppet_of(page, asset, path)
        except ValueError as error:
            raise MarotteError(f"{path}: it makes no puppet, since {error}. Simplify its layers.") from None
        editor.apply(AddDrawing(name, puppet))
    return [f"Added the puppet '{name}', drawn from '{asset}'.", *notes]
