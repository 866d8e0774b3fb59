"""Gives a cartoon a changed SVG file, matched shape by shape and layer by layer, and keeps its rig."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body, next_id, with_cartoon_body
from marotte.bodies.cartoon.edits.pictures import RemovePicture
from marotte.bodies.cartoon.importers.svg_puppet import puppet_of
from marotte.bodies.cartoon.parts import Element
from marotte.document.folder import OpenShow
from marotte.document.names import unused_name
from marotte.document.show import Puppet
from marotte.errors import MarotteError
from marotte.formats.layered.layers import listed
from marotte.formats.svg.page import Page, read_page
from marotte.picture.drawing import Box
from marotte.picture.geometry import bounds


class _Place(NamedTuple):
    picture: str  # As an import names it.
    box: Box | None  # None if the file that had the piece is gone.


def updated_svg(
    opened: OpenShow, wanted: str | None, stem: str, asset: str, page: Page, fresh: CartoonBody
) -> tuple[str, Puppet, list[str]] | None:
    """The name of the puppet that was made from an earlier file of this name, it updated, and notes.

    None if no puppet shares half of its pictures with the file, or if `wanted` asks for a new puppet.
    """
    puppets = opened.show.puppets
    if wanted and wanted not in puppets:
        return None
    for name in sorted(puppets, key=lambda name: name != wanted):
        if not isinstance(old := puppets[name].body, CartoonBody) or len(old.piece_counts) != 1:
            continue
        [(former, pieces)] = old.piece_counts.items()
        is_changed = former != asset or pieces != len(page.pieces)
        if not (is_changed and re.fullmatch(rf"{re.escape(stem)}(-\d+)?\.svgz?", former)):
            continue
        before, after = _former_places(opened, old, former), _places(fresh, page)
        layers = [{place.picture for place in places.values()} for places in (before, after)]
        # A file with no layers has one picture, so its shapes must tell whether it is the same drawing.
        boxes = [{place.box for place in places.values()} for places in (before, after)]
        alike: list[set[Any]] = layers if len(layers[0]) > 1 or None in boxes[0] else boxes
        if 2 * len(alike[0] & alike[1]) >= min(map(len, alike)):
            body, notes = _updated(old, fresh, asset, _renumbering(before, after))
            return name, with_cartoon_body(puppets[name], body), notes
    return None


def _places(body: CartoonBody, page: Page | None) -> dict[int, _Place]:
    return {
        element.piece: _Place(name, bounds(page.pieces[element.piece]) if page else None)
        for name, elements in body.chains().items()
        for element in elements
        if element.kind == "piece"
    }


def _former_places(opened: OpenShow, old: CartoonBody, asset: str) -> dict[int, _Place]:
    with suppress(MarotteError, ValueError):
        page = read_page(opened.library.asset_path(asset))
        if len(page.pieces) == old.piece_counts[asset]:
            return _places(cartoon_of(puppet_of(page, asset, asset)[0]), page)
    return _places(old, None)


def _renumbering(before: dict[int, _Place], after: dict[int, _Place]) -> dict[int, int]:
    """Each old piece's new number: that of the same shape, or else of the next in the same picture."""
    found: dict[int, int] = {}
    keys: tuple[Callable[[_Place], Hashable], ...] = (
        tuple,
        lambda place: place.box,
        lambda place: place.picture,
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
