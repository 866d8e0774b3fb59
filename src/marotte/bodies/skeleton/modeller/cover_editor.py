"""The cover editor's two panes: one ring seen along the connection, and all of them from the side."""

from dataclasses import replace

import numpy as np

from marotte.bodies.skeleton import cover_rings
from marotte.bodies.skeleton.cover_rings import outline_of, with_outline
from marotte.bodies.skeleton.covers import Outline
from marotte.bodies.skeleton.edits.covers import SetCover
from marotte.bodies.skeleton.modeller import overlay
from marotte.bodies.skeleton.modeller.gizmos import X_COLOR, Y_COLOR
from marotte.bodies.skeleton.modeller.panes import PanePoints
from marotte.bodies.skeleton.modeller.pick import NEAR_PX, Pick
from marotte.bodies.skeleton.modeller.protocol import Knob, Pane
from marotte.bodies.skeleton.modeller.tool_context import DragHandler, DragPath, Outcome, ToolContext
from marotte.bodies.skeleton.parts import Cover
from marotte.document.names import unused_name
from marotte.picture.drawing import Group, Node

_SIDE_MARGIN_PX = 34
_SMALLEST = 0.03  # Of its size: how far one drag shrinks a ring.


class CoverEditor:
    """Edits the picked joint's cover. `scaled_for`, the saved cover, sets the zoom, so a drag keeps it."""

    def __init__(self, context: ToolContext, scaled_for: Cover | None = None) -> None:
        self._context = context
        self.cover = context.body.all_covers()[context.joint.cover or "tube"]
        self.ring = min(context.pick.ring, len(self.cover.rings) - 1)
        self._outline = outline_of(self.cover.rings[self.ring])
        self._point = min(context.pick.point, len(self._outline) - 1)
        widest = max(float(np.abs(outline_of(ring)).max()) for ring in (scaled_for or self.cover).rings)
        self._reach = max(2.0, float(np.ceil(widest * 1.4)))

    def drawn(self, pane: Pane, sketch: list[complex]) -> tuple[Group, list[Knob]]:
        """`sketch` is the points of a ring that is being drawn, in the pane."""
        return self._ring_drawn(pane, sketch) if pane.name == "ring" else self._profile_drawn(pane)

    def pressed(self, pane: Pane, spot: complex, knob: str) -> tuple[Pick, DragHandler]:
        pick, labels = self._pick(), [each.label for each in self.drawn(pane, [])[1]]
        if pane.name == "ring" and knob in labels:
            return replace(pick, point=(index := labels.index(knob))), self._moving_point(pane, index)
        if pane.name == "ring":
            return pick, lambda drag: self._drawing(pane, drag)
        rings = np.abs(
            self._in_profile(pane, np.array([r.at + 0j for r in self.cover.rings])).real - spot.real
        )
        if knob in labels or rings.min() < NEAR_PX:
            index = labels.index(knob) if knob in labels else int(rings.argmin())
            return replace(pick, ring=index), self._moving_ring(pane, index, knob in labels)
        at = (spot.real - _SIDE_MARGIN_PX) / self._length_px(pane)
        return pick, lambda drag: Outcome() if drag.segments or not 0 < at < 1 else self._ring_added(at)

    def ring_from_clicks(self, pane: Pane, spots: list[complex]) -> Outcome:
        return self._reshaped(self._from_ring(pane, np.array(spots)), len(spots) - 1)

    def domed(self, amount: float) -> Outcome:
        return self._saved(replace(self.cover, dome=amount), self.ring, self._point)

    def acted(self, action: str) -> Outcome:
        rings, outline, point = self.cover.rings, self._outline, self._point
        if action == "add ring":
            before = min(self.ring, len(rings) - 2)
            return self._ring_added((rings[before].at + rings[before + 1].at) / 2)
        if action == "remove ring":
            return self._saved(cover_rings.without_ring(self.cover, self.ring), self.ring - 1, 0)
        if action == "add point":
            between = (outline[point] + outline[(point + 1) % len(outline)]) / 2
            return self._reshaped(np.insert(outline, point + 1, between), point + 1)
        return self._reshaped(np.delete(outline, point), max(point - 1, 0))

    def _pick(self) -> Pick:
        return replace(self._context.pick, ring=self.ring, point=self._point)

    def _saved(self, cover: Cover, ring: int, point: int) -> Outcome:
        """The edit that saves the cover. A built-in one is copied first, so that other joints keep it."""
        context, name = self._context, self._context.joint.cover
        if name not in context.body.covers:
            name = unused_name(f"{context.pick.joint[:48]} cover", context.body.all_covers(), " ")
        edit = SetCover(context.puppet, name, cover, joint=context.pick.joint, mirror=context.mirror)
        return Outcome(edit, "", replace(context.pick, ring=ring, point=point))

    def _reshaped(self, outline: Outline, point: int) -> Outcome:
        return self._saved(with_outline(self.cover, self.ring, outline), self.ring, point)

    def _ring_added(self, at: float) -> Outcome:
        return self._saved(*cover_rings.with_ring_at(self.cover, at), 0)

    def _moving_point(self, pane: Pane, index: int) -> DragHandler:
        def on_drag(drag: DragPath) -> Outcome:
            outline = self._outline.copy()
            outline[index] += (drag.trail[-1] - drag.trail[0]).conjugate() / self._px_per_girth(pane)
            return self._reshaped(outline, index) if drag.segments else Outcome()

        return on_drag

    def _drawing(self, pane: Pane, drag: DragPath) -> Outcome:
        trail = self._from_ring(pane, np.array(drag.trail))
        if not drag.segments:
            return self._reshaped(*cover_rings.with_point(self._outline, trail[0]))
        return self._reshaped(cover_rings.simplified(trail), 0)

    def _moving_ring(self, pane: Pane, index: int, scales: bool) -> DragHandler:
        ring, outline = self.cover.rings[index], outline_of(self.cover.rings[index])
        middle, half = outline.mean(), outline.imag.max() - outline.imag.mean()

        def on_drag(drag: DragPath) -> Outcome:
            by = drag.trail[-1] - drag.trail[0]
            factor = max(1 - scales * by.imag / self._px_per_girth(pane) / half, _SMALLEST)
            scaled, at = middle + (outline - middle) * factor, ring.at + by.real / self._length_px(pane)
            return (
                self._saved(with_outline(self.cover, index, scaled, at), index, 0)
                if drag.segments
                else Outcome()
            )

        return on_drag

    def _px_per_girth(self, pane: Pane) -> float:
        return (
            (min(pane.width_px, pane.height_px) if pane.name == "ring" else pane.height_px) / 2 / self._reach
        )

    def _length_px(self, pane: Pane) -> float:
        return max(pane.width_px - 2 * _SIDE_MARGIN_PX, 1)

    def _in_ring(self, pane: Pane, outline: Outline) -> PanePoints:
        return complex(pane.width_px, pane.height_px) / 2 + outline.conj() * self._px_per_girth(pane)

    def _from_ring(self, pane: Pane, spots: PanePoints) -> Outline:
        return np.asarray(
            (spots - complex(pane.width_px, pane.height_px) / 2).conj() / self._px_per_girth(pane)
        )

    def _in_profile(self, pane: Pane, points: Outline) -> PanePoints:
        down = pane.height_px / 2 - points.imag * self._px_per_girth(pane)
        return np.asarray(_SIDE_MARGIN_PX + points.real * self._length_px(pane) + 1j * down)

    def _ring_drawn(self, pane: Pane, sketch: list[complex]) -> tuple[Group, list[Knob]]:
        spots, far = self._in_ring(pane, self._outline), 0.9 * self._reach
        nodes: list[Node] = [
            overlay.lines(self._in_ring(pane, np.array([0j, far])), X_COLOR, 1, 0.7),
            overlay.lines(self._in_ring(pane, np.array([0, 1j * far])), Y_COLOR, 1, 0.7),
            *(
                overlay.outline(self._in_ring(pane, outline_of(r)), overlay.QUIET, 0.5, 0)
                for r in self.cover.rings
            ),
            overlay.outline(spots, overlay.ACCENT, 2, 0.15),
        ]
        if sketch:
            nodes += (
                overlay.lines(np.array(sketch), overlay.BRANCH, 1.5),
                overlay.dots(np.array(sketch[-1]), overlay.BRANCH, 7),
            )
        return Group(tuple(nodes)), _knobs("Point", spots, self._point)

    def _profile_drawn(self, pane: Pane) -> tuple[Group, list[Knob]]:
        spots = self._in_profile(pane, cover_rings.silhouette(self.cover))
        rings = np.column_stack([spots, spots[::-1]])[: len(self.cover.rings)]
        nodes = (
            overlay.outline(spots, overlay.QUIET, 1.5, 0.15),
            overlay.lines(self._in_profile(pane, np.array([0j, 1])), overlay.QUIET, 1, 0.6, overlay.DASHED),
            overlay.lines(rings, overlay.LIGHT, 1, 0.7),
            overlay.lines(rings[self.ring], overlay.ACCENT, 3),
        )
        return Group(nodes), _knobs("Ring", rings[:, 0], self.ring)


def _knobs(noun: str, spots: PanePoints, picked: int) -> list[Knob]:
    return [
        Knob(
            f"{noun} {n + 1}",
            (spot.real, spot.imag),
            overlay.ACCENT if n == picked else overlay.LIGHT,
            "",
            n == picked,
        )
        for n, spot in enumerate(spots.tolist())
    ]
