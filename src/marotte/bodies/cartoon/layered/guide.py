"""A cartoon at rest as layered art, named so that importing it rigs it again."""

from math import ceil, floor

import numpy as np

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.edits.common import role_of
from marotte.bodies.cartoon.layered.raster import rasterized
from marotte.bodies.cartoon.parts import Picture
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.formats.images.image import Rgba
from marotte.formats.layered.layers import ArtLayer, LayerBudget, LayeredArt, grown_box, overlap
from marotte.picture.art import Art
from marotte.picture.drawing import Group
from marotte.picture.geometry import bounds, combined, moved_point, placed, size_of

_DRAWN_SIDE_PX = 2048  # The longer side, for a cartoon that was not painted.
_DOT = np.full((6, 6, 4), (255, 0, 255, 255), np.uint8)


def guide_layers(body: CartoonBody, art: Art) -> tuple[LayeredArt, Rgba]:
    """Its layers, and its flattened picture. Raises ValueError if they are past the limits."""
    poser, size = CartoonPoser(body, art), size_of(body.sheet)
    scale = 1 if body.art else _DRAWN_SIDE_PX / max(size.real, size.imag)
    guide = LayeredArt(ceil(size.real * scale), ceil(size.imag * scale), ArtLayer(""))
    budget, pose = LayerBudget(guide.width, guide.height), poser.pose(poser.rest)
    to_canvas = combined(placed(0, 0, scale, scale), placed(-complex(*body.sheet[:2])))
    groups = {picture.group for picture in body.pictures.values()}
    layers = {"": guide.root} | {name: _layer(name, picture) for name, picture in body.pictures.items()}
    for name, picture in body.pictures.items():
        layer, placing = layers[name], combined(to_canvas, poser.transform(name, pose))
        layer.is_hidden = not poser.opacity(name, pose) and (name not in groups or picture.hidden)
        layer.is_hidden &= not picture.group or bool(poser.opacity(picture.group, pose)) or picture.hidden
        node = Group((poser.drawn(name, pose),), placing)
        if box := bounds(node):
            own = floor(box[0]), floor(box[1]), ceil(box[2]), ceil(box[3])
            # Bounds leave out the width of strokes.
            if area := overlap(own if picture.layer else guide.box, grown_box(guide.box, guide.width)):
                layer.paint(rasterized(node, area), area[:2])
                budget.keep(layer)
        if layer.pixels is None and name not in groups:
            continue
        layers[picture.group].children.append(layer)
        if picture.role in ("head", "arm") or picture.dangle:
            at = moved_point(placing, complex(*picture.pivot)) - (1 + 1j) * len(_DOT) / 2
            dot = ArtLayer(f"pivot_{layer.name}", _DOT, (round(at.real), round(at.imag)), is_hidden=True)
            layers[picture.group].children.insert(0, dot)
    return guide, rasterized(Group((poser.draw(poser.rest).root,), to_canvas), guide.box)


def _layer(name: str, picture: Picture) -> ArtLayer:
    is_named = picture.layer or picture.role in ("", "figure", role_of(name))
    return ArtLayer(
        picture.layer or name if is_named else f"{name} {picture.role}",
        opacity=picture.opacity,
        blend=picture.blend,
        is_isolated=picture.isolated,
        clip="all" if picture.clip and picture.role != "pupil" else "",
    )
