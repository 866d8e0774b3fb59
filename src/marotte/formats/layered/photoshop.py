"""Photoshop's PSD and PSB files, through psd-tools."""

import logging
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast, get_args

import numpy as np
from psd_tools import ParseLimitError, PSDImage
from psd_tools.api.layers import AdjustmentLayer
from psd_tools.composite import composite, composite_pil
from psd_tools.composite.adjustments import ADJUSTMENT_FUNC
from psd_tools.composite.blend import BLEND_FUNC
from psd_tools.composite.composite import Compositor
from psd_tools.compression import PSDDecompressionWarning
from psd_tools.constants import BlendMode as PsdBlend
from psd_tools.constants import ColorMode, Tag

from marotte.errors import require
from marotte.formats.images.image import Rgba
from marotte.formats.layered.flattening import Blend, Levels, as_bytes, flatten, levels
from marotte.formats.layered.layers import (
    ArtLayer,
    LayerBudget,
    LayeredArt,
    PixelBox,
    grown_box,
    layer_name,
    listed,
    overlap,
)
from marotte.picture.drawing import BlendMode

PsdLayer = Any  # psd-tools has a class for each sort of layer.
_Reached = list[tuple[ArtLayer, tuple[PsdLayer, ...]]]  # Layers, each with the groups on the way to it.

_BLENDS = {mode.upper().replace("-", "_"): mode for mode in get_args(BlendMode)}
_BLENDS |= {"LINEAR_DODGE": "add", "PASS_THROUGH": "normal"}
_DRAWN_EFFECTS = {"ColorOverlay", "GradientOverlay", "PatternOverlay", "Stroke", "DropShadow"}
_FARTHEST_EFFECT_PX = 500
_SHAPE_MARGIN_PX = 32  # For its stroke.
_FARTHEST_PX = 500_000
_SAVE_AGAIN = "Save it again from the painting program"

logging.getLogger("psd_tools").addHandler(logging.NullHandler())


def read_photoshop(path: Path) -> LayeredArt:
    """Raises ValueError for a file that is damaged or past a limit."""
    with path.open("rb") as file:
        head = file.read(26)
    require(len(head) == 26 and head[:4] == b"8BPS", f"it is not a Photoshop file. {_SAVE_AGAIN}")
    budget = LayerBudget(int.from_bytes(head[18:22]), int.from_bytes(head[14:18]))
    with warnings.catch_warnings(action="ignore"):
        warnings.simplefilter("error", PSDDecompressionWarning)  # Or damaged pixels would be read as black.
        try:
            document = PSDImage.open(path)
        except ParseLimitError:
            raise ValueError(f"it is damaged, or has too many layers or groups. {_SAVE_AGAIN}") from None
        except Exception:  # psd-tools raises whatever its parsing runs into.
            raise ValueError(f"its list of layers is damaged or cut short. {_SAVE_AGAIN}") from None
        _declare(document, budget, 1)
        return _Reader(document, budget).art()


def _declare(group: PsdLayer, budget: LayerBudget, depth: int) -> None:
    for layer in group:
        try:
            left, top, right, bottom = (0, 0, 0, 0) if layer.is_group() else layer.bbox
            mask = layer.mask.size if layer.mask else (0, 0)
        except Exception:
            raise ValueError(_damaged(layer)) from None
        require(max(abs(left), abs(top)) <= _FARTHEST_PX, _damaged(layer))
        budget.declare(layer.name, max(right - left, mask[0], 0), max(bottom - top, mask[1], 0), depth)
        if layer.is_group():
            _declare(layer, budget, depth + 1)


def _damaged(layer: PsdLayer) -> str:
    return f"its layer '{layer_name(layer.name)}' is damaged. {_SAVE_AGAIN}"


class _Reader:
    def __init__(self, document: PSDImage, budget: LayerBudget) -> None:
        self._document, self._budget = document, budget
        self._canvas: PixelBox = (0, 0, document.width, document.height)
        self._blends: dict[ArtLayer, Blend] = {}
        self._reaches_px: dict[ArtLayer, int] = {}  # Of the layers that lack something.
        self._merged_clips: set[PsdLayer] = set()
        self._lacking: list[str] = []
        self._flattened: list[str] = []

    def art(self) -> LayeredArt:
        art = LayeredArt(*self._document.size, ArtLayer("", children=self._children(self._document, [])))
        merged = self._merged()
        if merged is not None and not len(self._document):
            art.root.children = [ArtLayer("Background")]
            art.root.children[0].paint(merged, (0, 0))
        if self._reaches_px or any(layer.blend == "normal" for layer in self._blends):
            flatten(art, self._blends, self._reaches_px, merged)
        if self._flattened:
            art.notes.append(f"Flattened into the layers: {listed(self._flattened)}.")
        if self._lacking:
            where = "Not kept" if merged is None else "Kept only where they show at rest"
            art.notes.append(f"{where}: {', '.join(self._lacking)}. Rasterize or merge them to keep them.")
        return art

    def _merged(self) -> Rgba | None:
        try:
            image = self._document.topil()
            return None if image is None else np.asarray(image.convert("RGBA"))
        except Exception:
            raise ValueError(f"its flattened picture is damaged or cut short. {_SAVE_AGAIN}") from None

    def _children(self, group: PsdLayer, outside: _Reached) -> list[ArtLayer]:
        """`outside` are the layers beneath the group that its adjustments reach."""
        layers: list[ArtLayer] = []
        for source, is_clipped in [(each, each.clipping) for each in group]:
            if source in self._merged_clips:
                continue
            beside: _Reached = [(each, ()) for each in layers]
            try:
                if not isinstance(source, AdjustmentLayer):
                    layers.append(layer := self._layer(source, is_clipped and bool(layers)))
                elif source.visible:
                    base = max((n for n, each in enumerate(layers) if not each.clip), default=0)
                    self._adjust(source, beside[base:] if is_clipped else outside + beside)
            except Exception:
                raise ValueError(_damaged(source)) from None
            if source.is_group():
                reached = [] if layer.is_isolated or layer.is_hidden else outside + beside
                reached = [(each, (*groups, source)) for each, groups in reached]
                layer.children = self._children(source, reached)
                self._finish_group(source, layer)
            elif not isinstance(source, AdjustmentLayer):
                self._budget.keep(layer)
        return layers

    def _layer(self, source: PsdLayer, is_clipped: bool) -> ArtLayer:
        mode, effects = source.blend_mode, _effects(source)
        layer = ArtLayer(
            layer_name(source.name),
            opacity=source.opacity / 255 * (1 if effects else source.fill_opacity / 255),
            blend=cast(BlendMode, _BLENDS.get(mode.name, "normal")),
            is_hidden=not source.visible,
            is_isolated=source.is_group() and mode != PsdBlend.PASS_THROUGH,
            clip="base" if is_clipped else "",
        )
        if options := _blending_options(source):
            self._lacking.append(f"the {options} of '{layer.name}'")
            self._reaches_px[layer] = 0
        if (
            layer.blend != "normal"
            and self._document.color_mode == ColorMode.CMYK
            and self._document.has_preview()
        ):
            self._lacking.append(f"the blending in CMYK of '{layer.name}'")
            self._reaches_px[layer], layer.blend = 0, "normal"
        if mode.name not in _BLENDS:
            is_baked = mode in BLEND_FUNC and mode != PsdBlend.DISSOLVE and not source.is_group()
            what = f"the blend mode {mode.name.lower().replace('_', ' ')} of '{layer.name}'"
            (self._flattened if is_baked else self._lacking).append(what)
            if not is_baked:
                self._reaches_px[layer] = 0
        if source.is_group():
            return layer
        if mode in BLEND_FUNC and mode not in (PsdBlend.NORMAL, PsdBlend.DISSOLVE):
            self._blends[layer] = BLEND_FUNC[mode]
        self._paint(source, layer, effects)
        if options and layer.pixels is not None:  # A faint layer could not take the colours that it lacks.
            layer.pixels[..., 3], layer.opacity = as_bytes(levels(layer.pixels[..., 3]) * layer.opacity), 1.0
        if undrawn := [effect for effect in effects if type(effect).__name__ not in _DRAWN_EFFECTS]:
            self._lacking.append(f"the {_named(undrawn)} of '{layer.name}'")
        elif effects or source.kind == "type":
            self._flattened.append(f"the {_named(effects) or 'text'} of '{layer.name}'")
        if effects:
            self._reaches_px[layer] = _reach_px(effects)
        return layer

    def _paint(self, source: PsdLayer, layer: ArtLayer, effects: list[Any]) -> None:
        """Gives the layer the source's pixels, with its mask and effects but not its opacity or blend."""
        is_plain = source.kind == "pixel" and not (effects or source.has_mask() or source.has_vector_mask())
        box = source.bbox
        if is_plain:
            if image := source.topil():
                layer.paint(np.asarray(image.convert("RGBA")), box[:2])
            return
        is_fill = not overlap(box, box) and source.kind != "pixel"
        margin_px = _reach_px(effects) + (_SHAPE_MARGIN_PX if source.kind == "shape" else 0)
        box = self._canvas if is_fill else grown_box(box, margin_px)
        # An overlay may be painted over the layers that are clipped to it, so those cannot stay apart.
        clips = {*source.clip_layers} if any("Overlay" in type(e).__name__ for e in effects) else set()
        self._merged_clips |= clips
        self._flattened += (
            f"the clipped layer '{layer_name(each.name)}'" for each in source.clip_layers if clips
        )
        source.opacity, source.blend_mode, source.clipping = 255, PsdBlend.NORMAL, False
        if not effects:
            source.fill_opacity = 255
        try:
            if overlap(box, box):
                layer.paint(_alone(source, clips, box), box[:2])
        except ImportError:  # Of aggdraw, which strokes a shape that has no pixels.
            self._lacking.append(f"the shape '{layer.name}'")

    def _finish_group(self, source: PsdLayer, group: ArtLayer) -> None:
        """Hands the group's mask, and what it lacks, to its layers."""
        inside = [each for each in group.family() if each.pixels is not None]
        if effects := _effects(source):
            self._lacking.append(f"the {_named(effects)} of '{group.name}'")
        if effects or group in self._reaches_px:
            self._reaches_px |= dict.fromkeys(inside, _reach_px(effects))
        for layer in inside if source.has_mask() or source.has_vector_mask() else ():
            assert layer.pixels is not None
            try:
                cover = _mask(source, layer.box)[..., 0]
            except Exception:
                raise ValueError(_damaged(source)) from None
            layer.pixels[..., 3] = as_bytes(levels(layer.pixels[..., 3]) * cover)
            layer.paint(layer.pixels, layer.at)

    def _adjust(self, source: PsdLayer, reached: _Reached) -> None:
        """Applies an adjustment layer to the colours of each layer that it reaches."""
        adjusted, mode = ADJUSTMENT_FUNC.get(source.kind), self._document.color_mode
        is_known = adjusted is not None and mode in (ColorMode.RGB, ColorMode.GRAYSCALE)
        (self._flattened if is_known else self._lacking).append(f"the adjustment '{layer_name(source.name)}'")
        is_exact = is_known and all(group.opacity == 255 for _, groups in reached for group in groups)
        for layer, groups in ((each, groups) for top, groups in reached for each in top.family()):
            if layer.pixels is None or layer.blend != "normal":
                continue
            if not is_exact:
                self._reaches_px.setdefault(layer, 0)
            if adjusted and is_known:
                before = levels(layer.pixels[..., : 3 if mode == ColorMode.RGB else 1])
                after = adjusted(before.copy(), mode, source)
                if source.blend_mode in BLEND_FUNC:
                    after = BLEND_FUNC[source.blend_mode](before.copy(), after)
                change = (after - before) * (source.fill_opacity / 255)
                for each in (source, *groups):
                    change *= _mask(each, layer.box) * (each.opacity / 255)
                layer.pixels[..., :3] = as_bytes(before + change)


def _blending_options(source: PsdLayer) -> str:
    """Those of Photoshop's advanced ones that are in use."""
    ranges = source.low_level.blending_ranges
    pairs = (
        pair for each in (ranges.composite_ranges, *(ranges.channel_ranges or ())) for pair in each or ()
    )
    used = {
        "Blend If": any(tuple(pair) != (0, 0xFFFF) for pair in pairs),
        "knockout": source.tagged_blocks.get_data(Tag.KNOCKOUT_SETTING, 0),
    }
    return " and ".join(name for name, is_used in used.items() if is_used)


def _effects(source: PsdLayer) -> list[Any]:
    return list(source.effects.active) if source.has_effects() else []


def _named(effects: Iterable[Any]) -> str:
    names = (re.sub("(?<=.)(?=[A-Z])", " ", type(effect).__name__).lower() for effect in effects)
    return " and ".join(dict.fromkeys(names))


def _reach_px(effects: list[Any]) -> int:
    """How far past a layer's pixels its effects may paint."""
    reaches = (2 + 1.5 * getattr(effect, "size", 0) + getattr(effect, "distance", 0) for effect in effects)
    return int(min(max(reaches, default=0), _FARTHEST_EFFECT_PX))


def _alone(source: PsdLayer, clips: set[PsdLayer], box: PixelBox) -> Rgba:
    """The layer over nothing, even if it is hidden, with those of `clips` that are shown."""

    def is_source(layer: PsdLayer) -> bool:
        return layer is source or any(
            each.visible and (layer is each or layer.parent is each) for each in clips
        )

    image = composite_pil(source, 1.0, 0.0, box, is_source, force=False, as_layer=True)
    assert image
    if image.mode in ("RGBA", "LA"):
        return np.asarray(image.convert("RGBA"))
    alpha = composite(source, 1.0, 0.0, box, is_source, as_layer=True)[2]
    return np.dstack([np.asarray(image.convert("RGB")), as_bytes(alpha)])


def _mask(source: PsdLayer, box: PixelBox) -> Levels:
    """What a layer's masks let through over this box, with their density and feathering."""
    clear = np.zeros((box[3] - box[1], box[2] - box[0], 1), np.float32)
    is_masked = source.has_mask() or source.has_vector_mask()
    return np.asarray(
        clear + (Compositor(box, clear, clear)._get_mask(source) if is_masked else 1), np.float32
    )
