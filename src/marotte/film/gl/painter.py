"""Paints a View into pixels. studio/src/picture/viewPainter.ts makes the same passes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from marotte.film.gl.device import Device, Uniforms, thread_device, with_uniforms
from marotte.film.gl.models import UNITS
from marotte.picture.drawing import Transform
from marotte.picture.layers import layers_of, mirrored_meshes
from marotte.picture.scene import View
from marotte.picture.shader_inputs import tinted_uniforms
from marotte.picture.view_geometry import ViewGeometry, skinning_rows, view_uniforms

_CAST_PX, _BLURRED_PX = 256, 128


def paint_view(
    view: View, geometry: ViewGeometry, transform: Transform, width_px: int, height_px: int
) -> NDArray[np.uint8]:
    """Rows of premultiplied RGBA. `transform` is from the camera's x and y to those pixels."""
    return thread_device().painter(_ViewPainter).paint(view, geometry, transform, width_px, height_px)


class _ViewPainter:
    def __init__(self, device: Device) -> None:
        self._device, gl = device, device.gl
        corners = gl.buffer(np.array([(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)], np.float32))
        self._squares = {
            name: gl.vertex_array(device.program(name), [(corners, "3f", "position")], mode=gl.TRIANGLE_STRIP)
            for name in ("blur", "shadow")
        }
        self._cast = gl.framebuffer(self._texture(_CAST_PX), gl.depth_renderbuffer((_CAST_PX, _CAST_PX)))
        self._blurred = [gl.framebuffer(self._texture(_BLURRED_PX)) for _ in range(2)]

    def paint(
        self, view: View, geometry: ViewGeometry, transform: Transform, width_px: int, height_px: int
    ) -> NDArray[np.uint8]:
        device, scene = self._device, view.scene
        model, tints, mirrored = device.model(scene.model), tinted_uniforms(scene), mirrored_meshes(scene)
        is_mirrored = device.begin(
            view_uniforms(view, geometry), skinning_rows(scene), transform, width_px, height_px
        )
        for mesh in model.meshes.values():
            mesh.morph(scene.weights)

        def draw(number: int, name: str, is_flipped: bool) -> None:
            words, own = ["TOON"] * (view.shading == "toon" and name == "surface"), tints.get(number, {})
            device.draw(model, model.meshes[number], name, words, own, is_flipped != (number in mirrored))

        if geometry.ground:
            self._cast.use()
            self._cast.clear()
            for number in (n for n, mesh in model.meshes.items() if "cast" in mesh.inputs.defined):
                draw(number, "cast", False)
            across, down = self._blurred
            for source, blurred, way in ((self._cast, across, (1, 0)), (across, down, (0, 1))):
                blurred.use()
                self._draw_square("blur", source, {"way": way})
        target = device.cleared_target()
        if geometry.ground:
            self._draw_square("shadow", self._blurred[1], {})
        for number, name in layers_of(view):
            target.depth_mask = model.meshes[number].inputs.writes_depth
            draw(number, name, is_mirrored)
        return device.pixels()

    def _draw_square(self, name: str, source: Any, uniforms: Uniforms) -> None:
        self._device.gl.enable_only(self._device.gl.NOTHING)
        source.color_attachments[0].use(UNITS["image"])
        with_uniforms(self._device.program(name), uniforms)
        self._squares[name].render()

    def _texture(self, side_px: int) -> Any:
        texture = self._device.gl.texture((side_px, side_px), 4)
        texture.repeat_x = texture.repeat_y = False
        return texture
