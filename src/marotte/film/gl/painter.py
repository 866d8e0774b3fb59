"""Paints a View into pixels. studio/src/picture/viewPainter.ts makes the same passes."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from marotte.film.gl.context import new_context, new_program
from marotte.film.gl.models import UNITS, GlModel
from marotte.picture.drawing import Transform
from marotte.picture.layers import layers_of, mirrored_meshes
from marotte.picture.scene import Model, View
from marotte.picture.shader_inputs import tinted_uniforms
from marotte.picture.view_geometry import ViewGeometry, skinning_rows, view_uniforms

LONGEST_SIDE_PX = 2048  # Of one call's picture, which bounds the memory that it takes.
_CAST_PX, _BLURRED_PX = 256, 128
_SAMPLES = 4
_SIZE_STEP_PX = 128

Uniforms = Mapping[str, Sequence[float]]

_own = threading.local()  # A context belongs to its thread.


def paint_view(
    view: View, geometry: ViewGeometry, transform: Transform, width_px: int, height_px: int
) -> NDArray[np.uint8]:
    """Rows of premultiplied RGBA. `transform` is from the camera's x and y to those pixels."""
    if not hasattr(_own, "painter"):
        _own.painter = _Painter()
    painter: _Painter = _own.painter
    return painter.paint(view, geometry, transform, width_px, height_px)


class _Painter:
    def __init__(self) -> None:
        self._gl = gl = new_context()
        self._programs: dict[tuple[str, ...], Any] = {}
        self._models: dict[ref[Model], GlModel] = {}
        self._uniforms: Uniforms = {}
        self._ready_keys: set[tuple[str, ...]] = set()  # Of the programs that have those set.
        self._tints: Mapping[int, Uniforms] = {}
        self._mirrored: set[int] = set()
        gl.blend_func, gl.depth_func = (gl.ONE, gl.ONE_MINUS_SRC_ALPHA), "<="
        self._framebuffers: list[Any] = []  # A multisampled one, and the one that it is resolved into.
        corners = gl.buffer(np.array([(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)], np.float32))
        self._squares = {
            name: gl.vertex_array(self._program(name), [(corners, "3f", "position")], mode=gl.TRIANGLE_STRIP)
            for name in ("blur", "shadow")
        }
        self._cast = gl.framebuffer(self._texture(_CAST_PX), gl.depth_renderbuffer((_CAST_PX, _CAST_PX)))
        self._blurred = [gl.framebuffer(self._texture(_BLURRED_PX)) for _ in range(2)]

    def paint(
        self, view: View, geometry: ViewGeometry, transform: Transform, width_px: int, height_px: int
    ) -> NDArray[np.uint8]:
        gl, model = self._gl, self._model(view.scene.model)
        a, b, c, d, e, f = np.multiply(transform, (2 / width_px, 2 / height_px) * 3).tolist()
        placing = [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e - 1, f - 1, 0, 1]
        self._uniforms = view_uniforms(view, geometry) | {"placing": placing}
        self._ready_keys.clear()
        self._tints, self._mirrored = tinted_uniforms(view.scene), {*mirrored_meshes(view.scene)}
        model.pose(skinning_rows(view), view.scene.weights)
        if geometry.ground:
            self._cast_shadow(model)

        sampled, merged = self._framebuffers_for(width_px, height_px)
        sampled.viewport = area = 0, 0, width_px, height_px
        sampled.use()
        sampled.clear()
        if geometry.ground:
            self._draw_square("shadow", self._blurred[1], {})
        is_mirrored = a * d > b * c  # The top row comes first, which is OpenGL's bottom.
        for number, name in layers_of(view):
            sampled.depth_mask = model.meshes[number].inputs.writes_depth
            self._draw_mesh(model, number, name, is_mirrored, view.shading == "toon")
        sampled.depth_mask = True
        gl.copy_framebuffer(merged, sampled)
        pixels = np.empty((height_px, width_px, 4), np.uint8)
        merged.read_into(pixels, area, components=4)
        return pixels

    def _cast_shadow(self, model: GlModel) -> None:
        self._cast.use()
        self._cast.clear()
        for number, mesh in model.meshes.items():
            if "cast" in mesh.inputs.defined:
                self._draw_mesh(model, number, "cast", is_mirrored=False, is_toon=False)
        across, down = self._blurred
        for source, target, way in ((self._cast, across, (1, 0)), (across, down, (0, 1))):
            target.use()
            self._draw_square("blur", source, {"way": way})

    def _draw_mesh(self, model: GlModel, number: int, name: str, is_mirrored: bool, is_toon: bool) -> None:
        gl, mesh = self._gl, model.meshes[number]
        inputs, is_ink = mesh.inputs, name == "ink"
        gl.enable_only(
            gl.DEPTH_TEST | gl.CULL_FACE * (inputs.is_culled or is_ink) | gl.BLEND * inputs.is_blended
        )
        gl.front_face = "cw" if is_mirrored != (number in self._mirrored) else "ccw"
        gl.cull_face = "front" if is_ink else "back"
        program = self._ready(name, *inputs.defined[name], *["TOON"] * (is_toon and name == "surface"))
        mesh.draw(_with_uniforms(program, {**inputs.uniforms, **self._tints.get(number, {})}), model.textures)

    def _draw_square(self, name: str, source: Any, uniforms: Uniforms) -> None:
        self._gl.enable_only(self._gl.NOTHING)
        source.color_attachments[0].use(UNITS["image"])
        _with_uniforms(self._ready(name), uniforms)
        self._squares[name].render()

    def _ready(self, *key: str) -> Any:
        if key not in self._ready_keys:
            self._ready_keys.add(key)
            _with_uniforms(self._program(*key), self._uniforms)
        return self._programs[key]

    def _program(self, *key: str) -> Any:
        if key not in self._programs:
            units = {name: [unit] for name, unit in UNITS.items()}
            self._programs[key] = _with_uniforms(new_program(self._gl, *key), units)
        return self._programs[key]

    def _model(self, model: Model) -> GlModel:
        if ref(model) not in self._models:
            for gone in [each for each in self._models if each() is None]:
                self._models.pop(gone).release()
            self._models[ref(model)] = GlModel(self._gl, model)
        return self._models[ref(model)]

    def _texture(self, side_px: int) -> Any:
        texture = self._gl.texture((side_px, side_px), 4)
        texture.repeat_x = texture.repeat_y = False
        return texture

    def _framebuffers_for(self, width_px: int, height_px: int) -> list[Any]:
        """Framebuffers just large enough, since the whole of each is cleared and resolved each time."""
        gl = self._gl
        size = tuple(-(-side // _SIZE_STEP_PX) * _SIZE_STEP_PX for side in (width_px, height_px))
        if not self._framebuffers or self._framebuffers[0].size != size:
            for framebuffer in self._framebuffers:
                for resource in filter(
                    None, (framebuffer, *framebuffer.color_attachments, framebuffer.depth_attachment)
                ):
                    resource.release()
            samples = min(_SAMPLES, gl.max_samples)
            colors, depths = gl.renderbuffer(size, 4, samples), gl.depth_renderbuffer(size, samples)
            self._framebuffers = [gl.framebuffer(colors, depths), gl.framebuffer(gl.renderbuffer(size))]
        return self._framebuffers


def _with_uniforms(program: Any, uniforms: Uniforms) -> Any:
    for name, value in uniforms.items():
        if (uniform := program.get(name, None)) is not None:
            uniform.value = tuple(value) if len(value) > 1 else value[0]
    return program
