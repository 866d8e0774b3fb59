"""Gives a cartoon new art, matched by layer, and keeps all that was made of the old."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from itertools import count

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body, next_id, with_cartoon_body
from marotte.bodies.cartoon.layered.stacking import group_line
from marotte.bodies.cartoon.parts import Element, Picture
from marotte.bodies.cartoon.soft.bones import limb_of, nearest_bone
from marotte.bodies.cartoon.soft.edits import limb_from
from marotte.document.names import unused_name
from marotte.document.show import Puppet
from marotte.importers.base import ImportJob
from marotte.picture.drawing import Point
from marotte.picture.geometry import size_of


def cartoon_to_update(job: ImportJob, fresh: CartoonBody) -> str:
    """The cartoon that came from a file of this name, or else the job's, if half of their layers match.

    A puppet that is not in the show asks for a new one.
    """
    show, wanted = job.show, job.puppet
    if wanted and wanted not in show.puppets:
        return ""
    bodies = {
        name: p.body for name, p in show.puppets.items() if isinstance(p.body, CartoonBody) and p.body.art
    }
    for name in sorted(bodies, key=lambda name: (bodies[name].art != fresh.art, name != wanted)):
        old = bodies[name]
        if name == wanted or (old.art == fresh.art and not job.is_update):
            shared = sum(bool(_image(fresh.pictures[each])) for each in _matches(old, fresh))
            counts = [
                sum(bool(_image(picture)) for picture in body.pictures.values()) for body in (old, fresh)
            ]
            # The studio names whichever puppet is selected, so another file must be much more alike.
            if shared >= (0.5 * min(counts) if old.art == fresh.art or job.is_update else 0.8 * max(counts)):
                return name
    return ""


def updated(
    puppet: Puppet, fresh: CartoonBody, marked: Collection[str]
) -> tuple[Puppet, dict[str, list[str]]]:
    """The puppet, and by what happened to them, the names of its layers. `marked` have pivot dots."""
    old = _resized(cartoon_of(puppet), fresh)
    names, ids = _matches(old, fresh), count(next_id(old))
    matched = set(names.values())
    kept = matched | {name for name, picture in old.pictures.items() if not picture.layer}
    for name in fresh.pictures:
        names.setdefault(name, unused_name(name, [*old.chains(), *names.values()]))
    # Takes hold options by their numbers, so those that were there stay in their places.
    choices = old.choices | {
        n: tuple(dict.fromkeys(old.choices.get(n, ()) + o)) for n, o in fresh.choices.items()
    }
    pictures: dict[str, Picture] = {}
    for name, new in fresh.pictures.items():
        new = replace(
            new,
            parent=names.get(new.parent, ""),
            group=names.get(new.group, ""),
            clip=tuple(names[base] for base in new.clip),
            elements=tuple(replace(element, id=next(ids)) for element in new.elements),
        )
        is_old = names[name] in matched
        pictures[names[name]] = (
            _repainted(old.pictures[names[name]], new, name in marked, kept) if is_old else new
        )
    pictures |= _given_bones(pictures, old)
    order = [*pictures]
    for behind, (name, picture) in zip(["", *old.pictures], old.pictures.items(), strict=False):
        if not picture.layer:  # It was drawn in Marotte.
            pictures[name] = replace(picture, parent=_nearest_kept(old, picture.parent, kept))
            order.insert(order.index(behind) + 1 if behind in order else len(order) * bool(behind), name)
    used = {picture.choice for picture in pictures.values()}
    body = changed_body(
        old,
        sheet=fresh.sheet if _is_whole_canvas(old) else old.sheet,
        pictures={name: pictures[name] for name in order},
        choices={name: options for name, options in choices.items() if name in used},
        alterations={name: each for name, each in old.alterations.items() if each.picture in kept},
    )
    before, after = ({n: _image(p) for n, p in each.pictures.items() if _image(p)} for each in (old, body))
    return with_cartoon_body(puppet, body), {
        "Changed": [name for name, image in after.items() if before.get(name, image) != image],
        "New": [name for name in after if name not in old.pictures],
        "Gone": [name for name in before if name not in pictures],
    }


def _given_bones(pictures: dict[str, Picture], old: CartoonBody) -> dict[str, Picture]:
    """The new layers of a figure that hang from nothing with bones, each given the nearest bone or limb."""

    def is_carried(name: str) -> bool:
        picture = pictures.get(name) or old.pictures[name]
        return bool(picture.bones or (picture.parent and is_carried(picture.parent)))

    given = {}
    for name, picture in pictures.items() if old.bones else ():
        if (
            name not in old.pictures
            and picture.parent
            and not is_carried(name)
            and (image := _image(picture))
        ):
            bone = nearest_bone(
                complex(*(picture.pivot if picture.dangle else image.by)), [*old.bones], old.bones
            )
            limb = limb_of(old.bones, bone)
            given[name] = replace(picture, bones=(*limb_from(old.bones, limb[-1]),) if limb else (bone,))
    return given


def _resized(old: CartoonBody, fresh: CartoonBody) -> CartoonBody:
    """With its pivots, pins and bones moved to suit art that was scaled as a whole."""
    was, now = size_of(old.sheet), size_of(fresh.sheet)
    across, down = now.real / was.real, now.imag / was.imag
    if not _is_whole_canvas(old) or across == 1 or abs(across / down - 1) > 0.01:
        return old

    def scaled(point: Point) -> Point:
        return as_point(complex(*point) * across)

    pictures = {
        name: replace(
            p,
            origin=scaled(p.origin),
            pivot=scaled(p.pivot),
            parallax=p.parallax * across,
            pins=tuple(replace(pin, at=scaled(pin.at)) for pin in p.pins),
        )
        for name, p in old.pictures.items()
    }
    bones = {name: replace(b, start=scaled(b.start), end=scaled(b.end)) for name, b in old.bones.items()}
    return changed_body(old, pictures=pictures, bones=bones)


def _repainted(old: Picture, new: Picture, is_marked: bool, kept: Collection[str]) -> Picture:
    """The old picture with what the file decides: its image, its blending, and a pivot that has a dot."""
    image, fresh = _image(old), _image(new)
    own = tuple(element for element in old.elements if element is not image)
    if image and fresh:
        fresh = replace(image, by=fresh.by, shows=fresh.shows)
    is_switched = old.cue or old.choice or old.role == "blink"
    return replace(
        old,
        elements=(fresh, *own) if fresh else own,
        pivot=new.pivot if is_marked else old.pivot,
        parent=old.parent if old.parent in kept and (old.parent or not new.parent) else new.parent,
        hidden=old.hidden if is_switched else new.hidden and not (new.cue or new.choice),
        cue=old.cue or (new.cue if new.role == old.role else ""),
        choice=new.choice or old.choice,
        option=new.option or old.option,
        layer=new.layer,
        group=new.group,
        opacity=new.opacity,
        blend=new.blend,
        isolated=new.isolated,
        clip=new.clip,
    )


def _matches(old: CartoonBody, fresh: CartoonBody) -> dict[str, str]:
    """By a fresh picture's name, the old one's: in the same groups, or else moved, or else renamed."""

    def place(body: CartoonBody, name: str) -> Hashable:
        return tuple(body.pictures[each].layer for each in group_line(body.pictures, name))

    def label(body: CartoonBody, name: str) -> Hashable:
        return body.pictures[name].layer, bool(_image(body.pictures[name]))

    def paint(body: CartoonBody, name: str) -> Hashable:
        image = _image(body.pictures[name])
        return image and (image.shows, image.by)

    def unchanged(body: CartoonBody, name: str) -> Hashable:
        return paint(body, name) and (place(body, name), paint(body, name))

    found: dict[str, str] = {}
    keys: tuple[Callable[[CartoonBody, str], Hashable], ...] = unchanged, place, label, paint
    for key in keys:
        waiting, taken = defaultdict(list), Counter(found.values())
        for name, picture in old.pictures.items():
            if picture.layer and not taken[name]:
                waiting[key(old, name)].append(name)
        for name in fresh.pictures:
            if name not in found and (wanted := key(fresh, name)) and waiting[wanted]:
                found[name] = waiting[wanted].pop(0)
    return found


def _image(picture: Picture) -> Element | None:
    """The element that shows a picture's layer."""
    return next((each for each in picture.elements if each.kind == "image"), None) if picture.layer else None


def _nearest_kept(body: CartoonBody, name: str, kept: Collection[str]) -> str:
    return name if not name or name in kept else _nearest_kept(body, body.pictures[name].parent, kept)


def _is_whole_canvas(body: CartoonBody) -> bool:
    """Whether its sheet is still as a file gave it, and was not framed anew."""
    return body.sheet[:2] == (0, 0)
