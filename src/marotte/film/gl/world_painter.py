"""Carries out a WorldView's passes. studio/src/picture/worldPainter.ts does the same."""

from collections.abc import Callable
from itertools import accumulate
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marotte.film.gl.device import Device, Uniforms, thread_device
from marotte.film.gl.models import UNITS
from marotte.picture.drawing import Box, Group, Transform
from marotte.picture.shader_inputs import tinted_uniforms
from marotte.picture.world import Card, WorldView
from marotte.picture.world_members import posed_member
from marotte.picture.world_passes import SHADOW_PX, WorldPasses, passes_of

# Paints a card's picture, stretched to a width and a height, as premultiplied BGRA.
CardPainter = Callable[[Card, int, int], NDArray[np.uint8]]

_LEAST_CARD_PX, _LONGEST_CARD_PX = 16, 2048


def paint_world(
    view: WorldView, transform: Transform, width_px: int, height_px: int, paint_card: CardPainter
) -> NDArray[np.uint8]:
    """Rows of premultiplied RGBA. `transform` is from the camera's x and y to those pixels."""
    painter = thread_device().painter(_WorldPainter)
    return painter.paint(passes_of(view), transform, width_px, height_px, paint_card)


class _WorldPainter:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._shadow_maps: list[Any] = []
        self._textures: dict[tuple[Group, Box, int, int], Any] = {}  # Of the last picture's cards.

    def paint(
        self,
        passes: WorldPasses,
        transform: Transform,
        width_px: int,
        height_px: int,
        paint_card: CardPainter,
    ) -> NDArray[np.uint8]:
        device, posed = self._device, [*map(posed_member, passes.members)]
        cards = self._cards(passes, max(hypot(*transform[:2]), hypot(*transform[2:4])), paint_card)
        firsts = [*accumulate((len(each.rows) for each in posed), initial=0)]
        is_mirrored = device.begin(
            passes.uniforms, np.concatenate([each.rows for each in posed]), transform, width_px, height_px
        )
        models, tints = (
            [device.model(p.scene.model) for p in posed],
            [tinted_uniforms(p.scene) for p in posed],
        )

        def draw(member: int, number: int, name: str, own: Uniforms, words: list[str]) -> None:
            mesh = models[member].meshes[number]
            mesh.morph(posed[member].scene.weights)
            own = {**tints[member].get(number, {}), "standing": [firsts[member], posed[member].scale], **own}
            is_clockwise = is_mirrored != (number in posed[member].mirrored)
            device.draw(models[member], mesh, name, words, own, is_clockwise, cards.get(member))

        for number, matrix in enumerate(passes.shadows):
            (shadow_map := self._shadow_map(number)).use()
            shadow_map.clear()
            for member in passes.casters:
                for mesh in (
                    n for n, each in models[member].meshes.items() if "depth" in each.inputs.defined
                ):
                    draw(member, mesh, "depth", {"shadowing": matrix}, [])
        target = device.cleared_target()
        for name, shadow_map in zip(("shadowA", "shadowB"), self._shadow_maps, strict=False):
            shadow_map.depth_attachment.use(UNITS[name])
        for member, mesh, name, faded in passes.draws:
            target.depth_mask = models[member].meshes[mesh].inputs.writes_depth
            draw(
                member,
                mesh,
                name,
                {"faded": [faded]},
                [*passes.words, *posed[member].words] * (name == "lit"),
            )
        return device.pixels()

    def _shadow_map(self, number: int) -> Any:
        gl = self._device.gl
        if number == len(self._shadow_maps):
            depths = gl.depth_texture((SHADOW_PX, SHADOW_PX))
            depths.compare_func, depths.filter = "<=", (gl.LINEAR, gl.LINEAR)
            depths.repeat_x = depths.repeat_y = False
            self._shadow_maps.append(gl.framebuffer(depth_attachment=depths))
        return self._shadow_maps[number]

    def _cards(self, passes: WorldPasses, px_per_m: float, paint_card: CardPainter) -> dict[int, Any]:
        """Each card's texture, by member."""
        had, self._textures, cards = self._textures, {}, {}
        for member, *size_m in passes.cards:
            card = passes.members[member].content
            assert isinstance(card, Card)
            width, height = (
                int(min(max(px_per_m * side, _LEAST_CARD_PX), _LONGEST_CARD_PX)) for side in size_m
            )
            key = card.root, card.box, width, height
            if not (texture := self._textures.get(key) or had.pop(key, None)):
                texture = self._device.gl.texture((width, height), 4, paint_card(card, width, height))
                texture.swizzle, texture.repeat_x, texture.repeat_y = "BGRA", False, False
            cards[member] = self._textures[key] = texture
        for texture in had.values():
            texture.release()
        return cards
