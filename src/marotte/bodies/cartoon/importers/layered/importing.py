"""Brings layered art into a show, as a new cartoon or as new art for one that is there."""

from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body, with_cartoon_body
from marotte.bodies.cartoon.importers.layered.rigging import RiggedLayers, rigged
from marotte.bodies.cartoon.importers.layered.tree import LayerPart
from marotte.bodies.cartoon.importers.layered.updating import cartoon_to_update, updated
from marotte.bodies.cartoon.importers.props import as_prop
from marotte.bodies.cartoon.layered.cues import VIEW_YAWS
from marotte.bodies.cartoon.parts import Element, Picture
from marotte.bodies.cartoon.soft.figures.fitting import with_found_bones
from marotte.document.names import plain_name, unused_name
from marotte.document.new_files import new_asset, puppet_name_for
from marotte.document.show import Puppet
from marotte.edits.cast import AddDrawing, UpdateArt
from marotte.errors import require
from marotte.film.art import ShowArt
from marotte.formats.images.image import png_bytes
from marotte.formats.layered.layers import listed
from marotte.formats.layered.reading import read_layers
from marotte.importers.base import ImportJob
from marotte.motion.rigs.rigging import Behaviour
from marotte.picture.geometry import middle
from marotte.picture.scene import Vector

_BREEZE, _BREEZE_S = 0.14, 3.0  # Of its whole swing, for the loosest part, and how long one sway takes.
_THREADS = 4  # Pillow compresses without Python's lock.


def import_layers(job: ImportJob, is_prop: bool = False, at: Vector | None = None) -> list[str]:
    art, path = read_layers(job.path), Path(job.path.name.replace(".layers.zip", ".zip"))
    layers = rigged(art)
    painted = {part: part.layer.pixels for part in layers.parts if part.layer.pixels is not None}
    require(bool(painted), "nothing is painted in it. Choose another file")
    names, stem = _picture_names(layers.parts), plain_name(path.stem, "art")
    with ExitStack() as files, ThreadPoolExecutor(_THREADS) as pool:
        assets = {
            part: files.enter_context(
                new_asset(job.editor.library, Path(f"{stem[:20]}-{names[part]}.png"), png)
            )
            for part, png in zip(painted, pool.map(png_bytes, painted.values()), strict=True)
        }
        blank = CartoonBody((0.0, 0.0, float(art.width), float(art.height)))
        choices = {name: tuple(options) for name, options in layers.choices.items()}
        body = changed_body(blank, art=stem, choices=choices, pictures=_pictures(layers, names, assets))
        if name := cartoon_to_update(job, body):
            marked = {names[part] for part in layers.parts if part.is_pivot_marked}
            puppet, changes = updated(job.show.puppets[name], body, marked)
            puppet = _idling(puppet, cartoon_of(job.show.puppets[name]).pictures)
            notes = [f"Updated the art of '{name}', and kept its rig and its takes."]
            notes += (f"{what}: {listed(changed)}." for what, changed in changes.items() if changed)
        else:
            job.require_no_update()
            name = puppet_name_for(path, job.puppet, job.show.puppets, "art")
            puppet = _idling(with_cartoon_body(Puppet(body=blank), body), ())
            notes = [f"Added the puppet '{name}', of {len(painted)} layer{'s' * (len(painted) > 1)}."]
            notes += _recognised(body)
            has_arms = any(picture.role == "arm" for picture in body.pictures.values())
            if is_prop:
                puppet, notes = as_prop(body), [f"Added the prop '{name}'."]
            elif has_arms and (jointed := with_found_bones(puppet, ShowArt(job.editor.library))):
                puppet = jointed
                notes.append("It has bones. Drag its hands, or add motion capture, and it dances.")
        job.editor.apply((UpdateArt if name in job.show.puppets else AddDrawing)(name, puppet, at))
    job.note_art_of(name)
    return notes + art.notes


def _picture_names(parts: list[LayerPart]) -> dict[LayerPart, str]:
    """The art's own layers get their names before the empty parts that were added to them."""
    names: dict[LayerPart, str] = {}
    for part in sorted(parts, key=lambda part: part.layer.pixels is None and not part.children):
        is_half = part.layer.name in ("left", "right") and part.group
        wanted = f"{part.group.layer.name} {part.layer.name}" if is_half and part.group else part.layer.name
        names[part] = unused_name(plain_name(wanted, "layer"), names.values())
    return names


def _pictures(
    layers: RiggedLayers, names: dict[LayerPart, str], assets: dict[LayerPart, str]
) -> dict[str, Picture]:
    pictures = {}
    for number, part in enumerate(layers.parts, 1):
        layer, at = part.layer, as_point(middle(part.layer.box))
        pictures[names[part]] = Picture(
            pivot=as_point(part.pivot),
            parent=names.get(part.parent, "") if part.parent else "",
            role=part.role,
            hidden=layer.is_hidden,
            offers=part.offers,
            elements=(Element(number, "image", at, shows=assets[part]),) if part in assets else (),
            dangle=part.dangle,
            layer=layer.name,
            group=names[part.group] if part.group else "",
            opacity=round(layer.opacity, 3),
            blend=layer.blend,
            isolated=layer.is_isolated and bool(part.children),
            clip=tuple(names[base] for base in part.clip if base in names),
            cue=part.cue,
            choice=part.choice[0],
            option=part.choice[1],
            parallax=part.parallax,
        )
    return pictures


def _idling(puppet: Puppet, old: Collection[str]) -> Puppet:
    """Each picture that is not in `old` breathes if it can, and sways in a breeze if it dangles."""
    behaviours = [*puppet.behaviours]
    for name, picture in cartoon_of(puppet).pictures.items():
        if "breath" in picture.offers and name not in old:
            behaviours.append(Behaviour("breathe", (f"{name}.breath",)))
        if picture.dangle and name not in old:
            amount = round(_BREEZE * picture.dangle, 3)
            behaviours.append(Behaviour("sway", (f"{name}.swing",), amount, _BREEZE_S, len(behaviours)))
    return replace(puppet, behaviours=tuple(behaviours))


def _recognised(body: CartoonBody) -> list[str]:
    found = defaultdict[str, list[str]](list)
    for name, picture in body.pictures.items():
        if picture.cue:
            found["Views" if picture.cue in VIEW_YAWS else "Mouths"].append(picture.cue)
        elif picture.role and not picture.choice:
            found["Rigged"].append(name if picture.role in name.lower() else f"{name} ({picture.role})")
        if picture.dangle:
            found["Dangling"].append(name)
    found["Choices"] = [f"{name} ({', '.join(options)})" for name, options in body.choices.items()]
    notes = [f"{what}: {listed([*dict.fromkeys(names)])}." for what, names in found.items() if names]
    return notes if body.has_face else [*notes, "No face was found. In Build, say what each layer acts as."]
