"""Gives a cartoon a changed SVG file, matched shape by shape and layer by layer, and keeps its rig."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body, next_id, with_cartoon_body
from marotte.bodies.cartoon.edits.pictures import RemovePicture
from marotte.bodies.cartoon.importers.svg_marks import PieceMark, marks_in, marks_of
from marotte.bodies.cartoon.importers.svg_puppet import puppet_of
from marotte.bodies.cartoon.parts import Element
from marotte.document.library import Library
from marotte.document.names import unused_name
from marotte.document.show import Puppet
from marotte.errors import MarotteError
from marotte.formats.layered.layers import listed
from marotte.formats.svg.page import Page, read_page
from marotte.importers.base import ImportJob
from marotte.picture.art import Art


def updated_svg(
    job: ImportJob, asset: str, page: Page, fresh: CartoonBody
) -> tuple[str, Puppet, list[str]] | None:
    """The name of the puppet that was made from an earlier file of this name, it updated, and notes.

    None if no puppet shares half of its pictures with the file, or if the job asks for a new puppet.
    """
    puppets, wanted = job.show.puppets, job.puppet
    if wanted and wanted not in puppets:
        return None
    for name in sorted(puppets, key=lambda name: name != wanted)[: 1 if job.is_update else None]:
        if not isinstance(old := puppets[name].body, CartoonBody) or len(old.piece_counts) != 1:
            continue
        [(former, pieces)] = old.piece_counts.items()
        is_changed = former != asset or pieces != len(page.pieces)
        if not (
            job.is_update or (is_changed and re.fullmatch(rf"{re.escape(job.stem)}(-\d+)?\.svgz?", former))
        ):
            continue
        before, after = _former_marks(old, job.editor.library), marks_in(fresh.piece_marks)
        layers = [{mark.picture for mark in marks.values()} for marks in (before, after)]
        # A file with no layers has one picture, so its shapes must tell whether it is the same drawing.
        boxes = [{mark.box for mark in marks.values()} for marks in (before, after)]
        alike = layers if len(layers[0]) > 1 or "" in boxes[0] else boxes
        if 2 * len(alike[0] & alike[1]) >= min(map(len, alike)) or (job.is_update and len(layers[0]) == 1):
            body, notes = _updated(old, fresh, asset, _renumbering(before, after))
            return name, with_cartoon_body(puppets[name], body), notes
    return None


def with_changed_svg(old: CartoonBody, art: Art) -> tuple[CartoonBody, list[str]] | None:
    """It updated, and notes, if its file in assets/ has gained or lost shapes. It may raise MarotteError."""
    [(asset, pieces)] = old.piece_counts.items()
    if asset not in old.assets() or not (page := art.read(asset, read_page)):
        return None
    if len(page.pieces) == pieces and page.pieces.keys() >= marks_of(old, None).keys():
        return None
    fresh = cartoon_of(puppet_of(page, asset, asset)[0])
    return _updated(old, fresh, asset, _renumbering(_former_marks(old), marks_in(fresh.piece_marks)))


def _former_marks(old: CartoonBody, library: Library | None = None) -> dict[int, PieceMark]:
    """An earlier version of Marotte stored none, but its file may still be there."""
    if marks := marks_in(old.piece_marks):
        return marks
    [(asset, pieces)] = old.piece_counts.items()
    with suppress(MarotteError, ValueError):
        if library and len((page := read_page(library.asset_path(asset))).pieces) == pieces:
            return marks_in(cartoon_of(puppet_of(page, asset, asset)[0]).piece_marks)
    return marks_of(old, None)


def _renumbering(before: dict[int, PieceMark], after: dict[int, PieceMark]) -> dict[int, int]:
    """Each old piece's new number: that of the same shape, or else of the next in the same picture."""
    found: dict[int, int] = {}
    keys: tuple[Callable[[PieceMark], Hashable], ...] = (
        tuple,
        lambda mark: mark.box,
        lambda mark: mark.picture,
    )
    for key in keys:
        waiting, taken = defaultdict(list), {*found.values()}
        for number in sorted(after.keys() - taken, reverse=True):
            waiting[key(after[number])].append(number)
        for number in sorted(before.keys() - found.keys()):
            if same := waiting[key(before[number])]:
                found[number] = same.pop()
    return found


def _updated(
    old: CartoonBody, fresh: CartoonBody, asset: str, numbers: dict[int, int]
) -> tuple[CartoonBody, list[str]]:
    def renumbered(elements: tuple[Element, ...]) -> Iterator[Element]:
        gone = {each.id for each in elements if each.kind == "piece" and each.piece not in numbers}
        for each in (each for each in elements if each.id not in gone):
            each = replace(each, pin=None) if each.pin in gone else each
            yield replace(each, shows=asset, piece=numbers[each.piece]) if each.kind == "piece" else each

    pictures = {name: replace(p, elements=(*renumbered(p.elements),)) for name, p in old.pictures.items()}
    homes = {e.piece: name for name, p in pictures.items() for e in p.elements if e.kind == "piece"}
    order, ids, known, names = [*pictures], count(next_id(old)), {*numbers.values()}, {"": ""}
    for behind, (name, picture) in zip(["", *fresh.pictures], fresh.pictures.items(), strict=False):
        added = [replace(each, id=next(ids)) for each in picture.elements if each.piece not in known]
        held = (homes[each.piece] for each in picture.elements if each.piece in homes)
        names[name] = name if name in old.pictures else next(held, "")
        if not names[name] and (added or not picture.elements):
            names[name] = unused_name(name, [*pictures, *old.symbols])
            pictures[names[name]] = replace(picture, parent=names[picture.parent], elements=())
            order.insert(order.index(names[behind]) + 1 if names[behind] else 0, names[name])
        for element in added:
            own = pictures[names[name]].elements
            at = next(
                (n for n, e in enumerate(own) if e.kind == "piece" and e.piece > element.piece), len(own)
            )
            pictures[names[name]] = replace(pictures[names[name]], elements=(*own[:at], element, *own[at:]))
    kept_ids = {0, *(each.id for picture in pictures.values() for each in picture.elements)}
    body = changed_body(
        old,
        piece_counts=fresh.piece_counts,
        piece_marks=fresh.piece_marks,
        pictures={name: pictures[name] for name in order},
        symbols={name: (*renumbered(elements),) for name, elements in old.symbols.items()},
        alterations={name: each for name, each in old.alterations.items() if each.after in kept_ids},
    )
    emptied = (
        name for name, picture in old.pictures.items() if picture.elements and not pictures[name].elements
    )
    gone = [name for name in emptied if name not in names.values()]
    for name in gone:
        body = RemovePicture("", name).edited_body(body)
    changes = {"New": [name for name in order if name not in old.pictures], "Gone": gone}
    return body, [f"{what}: {listed(changed)}." for what, changed in changes.items() if changed]
