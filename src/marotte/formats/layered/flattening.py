"""Flattens into layers what a Drawing cannot keep live: rare blend modes, and effects that nothing draws."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from marotte.formats.images.image import Rgba
from marotte.formats.layered.layers import ArtLayer, LayeredArt, PixelBox, grown_box, overlap, slices

Levels = NDArray[np.float32]  # Rows of pixels, with channels from 0 to 1.
Blend = Callable[[Levels, Levels], Levels]  # From the colours beneath and a layer's own.

_NOTICED = 3 / 255
_TINY = np.float32(1e-4)


def levels(pixels: NDArray[np.uint8]) -> Levels:
    return np.asarray(pixels / np.float32(255), np.float32)


def as_bytes(values: Levels) -> NDArray[np.uint8]:
    return np.asarray(np.rint(np.nan_to_num(values).clip(0, 1) * 255), np.uint8)


def flatten(
    art: LayeredArt,
    blends: Mapping[ArtLayer, Blend],
    reaches_px: Mapping[ArtLayer, int],
    merged: Rgba | None,
) -> None:
    """Changes layers' pixels, so that at rest they add up to what the painting program showed.

    `blends` has the function of each layer that is not blended normally. One whose `blend` says "normal"
    takes the colours that it makes with those beneath. A layer in `reaches_px` takes what it lacks from
    `merged`, the file's own flattened picture, that far round it and wherever no other layer covers it.
    """
    shown = [*_shown(art.root, 1.0, art.box)]
    fronts = np.zeros((art.height, art.width), np.int16)  # The number of the front layer at each pixel.
    for number, (layer, _, box, base) in enumerate(shown):
        fronts[slices(box, art.box)][_cover(layer, base, box)[..., 0] > _NOTICED] = number
    canvas = np.zeros((art.height, art.width, 4), np.uint8)
    for number, (layer, opacity, box, base) in enumerate(shown):
        if layer in blends and layer.blend == "normal" and layer.pixels is not None:
            own = layer.pixels[slices(box, layer.box)]
            own[..., :3] = as_bytes(_blended(levels(canvas[slices(box, art.box)]), own, blends[layer]))
        blend = None if layer.blend == "normal" else blends.get(layer)
        if layer in reaches_px and merged is not None and not blend:
            box = overlap(grown_box(box, 0 if base else reaches_px[layer]), art.box) or box
            area = slices(box, art.box)
            _complete(layer, opacity, box, canvas[area], merged[area], fronts[area] <= number)
        beneath, pixels = canvas[slices(box, art.box)], layer.within(box)
        if blend:
            pixels[..., :3] = as_bytes(_blended(levels(beneath), pixels, blend))
        pixels[..., 3:] = as_bytes(_cover(layer, base, box) * opacity)
        beneath[:] = np.asarray(Image.alpha_composite(Image.fromarray(beneath), Image.fromarray(pixels)))


def _shown(
    group: ArtLayer, opacity: float, canvas: PixelBox
) -> Iterator[tuple[ArtLayer, float, PixelBox, ArtLayer | None]]:
    """Each layer that is seen, with its whole opacity, its box on the canvas and the layer that clips it."""
    base = None
    for layer in group.children:
        base = base if layer.clip else layer
        if layer.is_hidden or (base and base.is_hidden):
            continue
        yield from _shown(layer, opacity * layer.opacity, canvas)
        if box := overlap(layer.box, canvas):
            yield layer, opacity * layer.opacity, box, base if layer.clip else None


def _cover(layer: ArtLayer, base: ArtLayer | None, box: PixelBox) -> Levels:
    cover = levels(layer.within(box)[..., 3:])
    if base:
        cover *= levels(np.maximum.reduce([each.within(box)[..., 3:] for each in base.family()]))
    return cover


def _blended(beneath: Levels, pixels: Rgba, blend: Blend) -> Levels:
    color = levels(pixels[..., :3])
    return color + beneath[..., 3:] * (blend(beneath[..., :3].copy(), color.copy()) - color)


def _complete(
    layer: ArtLayer, opacity: float, box: PixelBox, under: Rgba, merged: Rgba, is_bare: NDArray[np.bool_]
) -> None:
    """Repaints the layer, as thinly as it can be, so that over `under` it gives `merged`."""
    own = levels(layer.within(box))
    beneath, wanted = (1 + (levels(each[..., :3]) - 1) * levels(each[..., 3:]) for each in (under, merged))
    alpha = own[..., 3:] * opacity
    is_wrong = is_bare & (np.abs(beneath + alpha * (own[..., :3] - beneath) - wanted).max(axis=2) > _NOTICED)
    room = np.where(wanted > beneath, 1 - beneath, beneath)
    alpha = np.maximum(alpha, (np.abs(wanted - beneath) / (room + _TINY)).max(axis=2, keepdims=True))
    if merged[..., 3].min() < 255:  # An opaque one may have been laid on white.
        lacking = (levels(merged[..., 3:]) - levels(under[..., 3:])) / (1 + _TINY - levels(under[..., 3:]))
        is_wrong |= is_bare & (lacking > alpha + _NOTICED)[..., 0]
        alpha = np.maximum(alpha, lacking)
    right = np.dstack([beneath + (wanted - beneath) / (alpha + _TINY), alpha / max(opacity, 0.01)])
    whole = (*map(min, box[:2], layer.box[:2]), *map(max, box[2:], layer.box[2:]))
    left, top, far, low = whole
    pixels = layer.within((left, top, far, low))
    pixels[slices(box, (left, top, far, low))][is_wrong] = as_bytes(right[is_wrong])
    layer.paint(pixels, (left, top))
