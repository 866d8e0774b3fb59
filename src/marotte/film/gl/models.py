"""A Model in the graphics card's memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marotte.formats.images.textures import premultiplied_texture
from marotte.picture.outlines import outline_normals_of
from marotte.picture.scene import Mesh, Model, Vertices
from marotte.picture.shader_inputs import ShaderInputs, attributes_of, shader_inputs_of

# Unit 0 is for the shadow's textures as well.
_SAMPLERS = "image skinning shadeImage emissiveImage normalImage metalImage matcapImage shadowA shadowB"
UNITS = {name: unit for unit, name in enumerate(_SAMPLERS.split())}


class GlMesh:
    def __init__(self, context: Any, mesh: Mesh, inputs: ShaderInputs, outline_normals: Vertices) -> None:
        self._context, self._mesh, self.inputs = context, mesh, inputs
        arrays = attributes_of(mesh) | {
            "outlineNormal": outline_normals,
            "nodes": mesh.nodes.astype(np.float32),
        }
        self._attributes = {
            name: (context.buffer(np.ascontiguousarray(array, np.float32)), f"{array.shape[1]}f", name)
            for name, array in arrays.items()
        }
        self._triangles = context.buffer(np.ascontiguousarray(mesh.triangles, np.uint32))
        self._arrays: dict[int, Any] = {}
        self._morphed_by: list[tuple[int, float]] = []

    def morph(self, weights: NDArray[np.float64]) -> None:
        own = [morph.weight for morph in self._mesh.morphs if morph.weight < len(weights)]
        active = [pair for pair in zip(own, weights[own].tolist(), strict=True) if pair[1]]
        if active != self._morphed_by:
            self._morphed_by = active
            for name, array in zip(("position", "normal"), self._mesh.morphed(weights), strict=True):
                self._attributes[name][0].write(np.ascontiguousarray(array, np.float32))

    def draw(self, program: Any, textures: dict[int, Any], image: Any = None) -> None:
        """`image` is a texture to use in place of its own."""
        gl = self._context
        for name, pixels in self.inputs.textures.items():
            texture = textures[id(pixels)]
            texture.repeat_x, texture.repeat_y = self.inputs.repeats
            magnified = gl.NEAREST if self._mesh.material.is_pixelated else gl.LINEAR
            texture.filter = gl.LINEAR_MIPMAP_LINEAR, magnified
            texture.use(UNITS[name])
        if image:
            image.use(UNITS["image"])
        if program.glo not in self._arrays:
            used = [each for name, each in self._attributes.items() if program.get(name, None) is not None]
            self._arrays[program.glo] = gl.vertex_array(program, used, self._triangles)
        self._arrays[program.glo].render()

    def resources(self) -> Iterator[Any]:
        yield from self._arrays.values()
        yield from (buffer for buffer, _, _ in self._attributes.values())
        yield self._triangles


class GlModel:
    def __init__(self, context: Any, model: Model) -> None:
        self.meshes = {
            number: GlMesh(context, mesh, shader_inputs_of(mesh, model), outline_normals)
            for number, (mesh, outline_normals) in enumerate(
                zip(model.meshes, outline_normals_of(model), strict=True)
            )
            if len(mesh.triangles)
        }
        shared = {id(each): each for mesh in self.meshes.values() for each in mesh.inputs.textures.values()}
        self.textures = {}  # By the identity of their arrays.
        for key, straight in shared.items():
            pixels = premultiplied_texture(straight)
            self.textures[key] = context.texture(pixels.shape[1::-1], 4, pixels)
            self.textures[key].build_mipmaps()

    def release(self) -> None:
        of_meshes = (each for mesh in self.meshes.values() for each in mesh.resources())
        for resource in (*self.textures.values(), *of_meshes):
            resource.release()
