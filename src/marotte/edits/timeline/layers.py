"""Edits to the timeline's layers, which go by name."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from marotte.document.library import Library
from marotte.document.show import Show
from marotte.document.timeline import Layer
from marotte.edits.base import Edit, changed
from marotte.errors import require_known


def find_layer(show: Show, name: str) -> Layer:
    return require_known("layer", name, {layer.name: layer for layer in show.timeline.layers})


def with_layers(show: Show, layers: Iterable[Layer]) -> Show:
    """A take that loses its last clip stays known, or it would be placed again."""
    timeline = replace(show.timeline, layers=tuple(layers)).numbered()
    shelved = sorted(show.timeline.placed_takes() - timeline.placed_takes())
    return replace(show, timeline=timeline).having_met(*shelved)


class ChangeLayer(Edit, frozen=True):
    layer: str
    name: str | None = None
    mode: Literal["replace", "add"] | None = None
    weight: float | None = None
    mute: bool | None = None
    solo: bool | None = None

    def apply(self, show: Show, library: Library) -> Show:
        old = find_layer(show, self.layer)
        new = changed(old, name=self.name, mode=self.mode, weight=self.weight, mute=self.mute, solo=self.solo)
        return with_layers(show, (new if layer is old else layer for layer in show.timeline.layers))


class MoveLayer(Edit, frozen=True):
    layer: str
    index: int  # From the bottom, which is 0.

    def apply(self, show: Show, library: Library) -> Show:
        moved = find_layer(show, self.layer)
        layers = [layer for layer in show.timeline.layers if layer is not moved]
        layers.insert(max(self.index, 0), moved)
        return with_layers(show, layers)


class RemoveLayer(Edit, frozen=True):
    layer: str

    def apply(self, show: Show, library: Library) -> Show:
        gone = find_layer(show, self.layer)
        return with_layers(show, (layer for layer in show.timeline.layers if layer is not gone))
