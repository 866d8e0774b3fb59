"""Gives each facet of a mesh one colour, and says which are too large for one."""

import numpy as np

from marotte.film.vector import lighting
from marotte.film.vector.facets import Facets, cut
from marotte.film.vector.unlit_colors import UnlitColors
from marotte.motion.channel import Floats, Mask

# Columns of a facet's corners, after x, y and depth. Those of `UnlitColors` come last.
_NORMAL, _TO_EYE, _HEIGHT = slice(3, 6), slice(6, 9), slice(9, 10)

_SHADED_SIDE, _TEXTURED_SIDE, _PATTERN_SIDE = 9, 12, 3  # In samples.
_COLOR_RANGE, _PATTERN_RANGE = 0.035, 0.2  # Over one facet.
_MOST_PATTERN_FACETS = 15_000  # A busier texture is left coarser.
_TOON_BEND = 0.15  # How far normals may differ over a facet that a band's edge is drawn straight across.


class SurfaceColoring:
    """Gives RGBA to the facets of a mesh's surface."""

    def __init__(self, unlit: UnlitColors, is_toon: bool) -> None:
        self._unlit, self._material = unlit, unlit.material
        self._is_banded = is_toon and not unlit.material.toon

    def is_coarse(self, facets: Facets) -> Mask:
        corners, sides = facets.corners, facets.sides().max(axis=1)
        is_coarse: Mask = (sides > _TEXTURED_SIDE) & self._unlit.is_textured
        unsure = corners[is_unsure := (sides > _SHADED_SIDE) & ~is_coarse]
        if self._is_banded:
            is_coarse[is_unsure] = _ranges(unsure[..., _NORMAL]) > _TOON_BEND
        else:
            is_coarse[is_unsure] = _ranges(self._lit(unsure)) > _COLOR_RANGE
        return is_coarse | _is_patterned(self._unlit, facets, ~is_coarse & (sides > _PATTERN_SIDE), slice(4))

    def colored(self, facets: Facets) -> tuple[Facets, Floats]:
        """The facets and a colour for each. Toon shading first cuts them along the edges of its bands."""
        facets = cut_out(self._unlit, facets)
        if not self._is_banded or self._material.is_unlit:
            return facets, self._lit(facets.corners.mean(axis=1))
        corners, first = facets.corners, _HEIGHT.stop
        terms = _light_terms(corners)[1]
        facets = facets._replace(corners=np.dstack([corners[..., :first], terms, corners[..., first:]]))
        for column, edge in lighting.TOON_EDGES:
            facets = cut(facets, first + column, edge)
        middles = facets.corners.mean(axis=1)
        base, gloss = self._unlit.base(middles), np.array(self._material.gloss)
        lit = lighting.toon_lit(base[:, :3], gloss, middles[:, first : first + 3])
        return facets, self._with_emission(lit, base, middles)

    def _lit(self, spots: Floats) -> Floats:
        base, material = self._unlit.base(spots), self._material
        if toon := material.toon:
            normals = lighting.seen_normals(spots[..., _NORMAL], spots[..., _TO_EYE])
            lit = lighting.mtoon_lit(base[..., :3], self._unlit.shade(toon, spots), normals, toon)
        elif material.is_unlit:
            return base
        else:
            gloss = np.array(material.gloss)
            lit = lighting.smoothly_lit(base[..., :3], gloss, *_light_terms(spots), spots[..., _HEIGHT])
        return self._with_emission(lit, base, spots)

    def _with_emission(self, lit: Floats, base: Floats, spots: Floats) -> Floats:
        return np.concatenate([np.hypot(lit, self._unlit.emissive(spots)).clip(0, 1), base[..., 3:]], axis=-1)


class OutlineColoring:
    """As `SurfaceColoring`, for a mesh's outline."""

    def __init__(self, unlit: UnlitColors) -> None:
        self._unlit = unlit

    def is_coarse(self, facets: Facets) -> Mask:
        sides, unlit = facets.sides().max(axis=1), self._unlit
        if unlit.material.clearness == "none":
            return np.zeros(len(sides), bool)
        is_coarse: Mask = (sides > _TEXTURED_SIDE) & unlit.is_textured
        return is_coarse | _is_patterned(unlit, facets, ~is_coarse & (sides > _PATTERN_SIDE), slice(3, 4))

    def colored(self, facets: Facets) -> tuple[Facets, Floats]:
        facets, toon = cut_out(self._unlit, facets), self._unlit.material.toon
        colors = self._unlit.base(facets.corners.mean(axis=1))
        if toon:
            colors[:, :3] = toon.ink * (colors[:, :3] if toon.is_ink_lit else np.ones(3))
        else:
            colors[:, :3] = lighting.outline_color(np.array(self._unlit.tint.color))
        return facets, colors


def cut_out(unlit: UnlitColors, facets: Facets) -> Facets:
    """The facets without those whose middles are below the material's alpha cutoff."""
    if unlit.material.clearness != "cut":
        return facets
    return facets.where(unlit.base(facets.corners.mean(axis=1))[:, 3] >= unlit.material.cutoff)


def _is_patterned(unlit: UnlitColors, facets: Facets, is_asked: Mask, parts: slice) -> Mask:
    is_patterned = np.zeros(len(is_asked), bool)
    if unlit.is_varied:
        base = unlit.base(facets.corners[is_asked])
        base[..., :3] *= base[..., 3:]
        is_patterned[is_asked] = _ranges(base[..., parts]) > _PATTERN_RANGE
    return is_patterned & (np.count_nonzero(is_patterned) < _MOST_PATTERN_FACETS)


def _light_terms(spots: Floats) -> tuple[Floats, Floats]:
    normals = lighting.seen_normals(spots[..., _NORMAL], spots[..., _TO_EYE])
    return normals, lighting.light_terms(normals, spots[..., _TO_EYE])


def _ranges(corners: Floats) -> Floats:
    return np.asarray(np.ptp(corners, axis=1).max(axis=1))
