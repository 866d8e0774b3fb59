"""Writes meshes and their materials into a GLB file."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from marotte.formats.gltf.container import INDICES, VERTICES, Container
from marotte.formats.gltf.materials import to_linear
from marotte.formats.images.image import png_bytes
from marotte.formats.images.textures import opaque_texture
from marotte.picture.scene import Material, Mesh, Texture

_WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
_ALPHA_MODES = {"cut": "MASK", "blend": "BLEND"}
_NEAREST = 9728


class MeshWriter:
    """A material or an image that several meshes share is written once."""

    def __init__(self, glb: Container) -> None:
        self._glb = glb
        self._materials: dict[tuple[Material, bool, bool], int] = {}
        self._images: dict[tuple[int, bool], int] = {}

    def primitives(
        self, meshes: Iterable[Mesh], is_skinned: bool = True, morphs: Sequence[int] = ()
    ) -> list[dict[str, object]]:
        """Each gets a target for each of `morphs`, which are places among a Scene's weights."""
        return [self._primitive(mesh, is_skinned, morphs) for mesh in meshes if len(mesh.triangles)]

    def _primitive(self, mesh: Mesh, is_skinned: bool, morphs: Sequence[int]) -> dict[str, object]:
        glb, lengths = self._glb, np.linalg.norm(mesh.normals, axis=1, keepdims=True)
        normals = np.where(lengths > 1e-9, mesh.normals / lengths.clip(1e-9), (0, 1, 0))
        attributes = {
            "POSITION": glb.accessor(mesh.positions, has_bounds=True, target=VERTICES),
            "NORMAL": glb.accessor(normals, target=VERTICES),
        }
        if is_skinned:
            shares = mesh.weights / mesh.weights.sum(axis=1, keepdims=True, dtype=float)
            attributes["JOINTS_0"] = glb.accessor(mesh.nodes * (mesh.weights > 0), "u2", target=VERTICES)
            attributes["WEIGHTS_0"] = glb.accessor(shares, target=VERTICES)
        material = mesh.material
        maps = material.texture, material.emissive_texture, material.metal_texture, material.normal_texture
        if is_mapped := mesh.uvs is not None and any(each is not None for each in maps):
            attributes["TEXCOORD_0"] = glb.accessor(material.tint().mapped(mesh.uvs), target=VERTICES)
        if mesh.colors is not None:
            colors = np.column_stack([to_linear(mesh.colors[:, :3]), mesh.colors[:, 3].clip(0, 1)])
            attributes["COLOR_0"] = glb.accessor(colors, target=VERTICES)
        key = material, is_mapped, material.is_two_sided or not mesh.is_solid
        if key not in self._materials:
            self._materials[key] = self._material(*key)
        indices = glb.accessor(mesh.triangles.ravel(), "u4", target=INDICES)
        targets = {"targets": [self._target(mesh, weight) for weight in morphs]} if morphs else {}
        return {"attributes": attributes, "indices": indices, "material": self._materials[key], **targets}

    def _target(self, mesh: Mesh, weight: int) -> dict[str, int]:
        offsets = np.zeros_like(mesh.positions)
        for morph in (each for each in mesh.morphs if each.weight == weight):
            offsets[morph.vertices] += morph.positions
        return {"POSITION": self._glb.accessor(offsets, has_bounds=True, target=VERTICES)}

    def _material(self, material: Material, is_mapped: bool, is_two_sided: bool) -> int:
        def maps(is_clear: bool = False, **textures: Texture | None) -> dict[str, Any]:
            shown = {name: each for name, each in textures.items() if each is not None and is_mapped}
            return {name: {"index": self._texture(each, material, is_clear)} for name, each in shown.items()}

        srgb, mode, roughness = (
            np.clip(material.color, 0, 1),
            _ALPHA_MODES.get(material.clearness),
            material.roughness,
        )
        surface = {
            "baseColorFactor": [*to_linear(srgb).tolist(), material.opacity],
            "metallicFactor": 0 if material.toon else material.metallic,
            "roughnessFactor": round(0.7 - 0.6 * material.gloss, 3) if roughness is None else roughness,
            **maps(bool(mode), baseColorTexture=material.texture),
            **maps(metallicRoughnessTexture=material.metal_texture),
        }
        more = maps(normalTexture=material.normal_texture, emissiveTexture=material.emissive_texture)
        more |= {"alphaMode": mode} if mode else {}
        more |= {"alphaCutoff": max(material.cutoff, 0)} if mode == "MASK" else {}
        more |= {"emissiveFactor": to_linear(material.emissive).tolist()} if any(material.emissive) else {}
        if material.is_unlit:
            more["extensions"] = {self._glb.used("KHR_materials_unlit"): {}}
        elif any(material.emissive) and material.emissive_strength != 1:
            strength = {"emissiveStrength": material.emissive_strength}
            more["extensions"] = {self._glb.used("KHR_materials_emissive_strength"): strength}
        name = bytes((255 * srgb).round().astype(np.uint8)).hex()
        return self._glb.add(
            "materials", name=name, pbrMetallicRoughness=surface, doubleSided=is_two_sided, **more
        )

    def _texture(self, pixels: Texture, material: Material, is_clear: bool) -> int:
        glb, key, more = self._glb, (id(pixels), is_clear), {}
        if key not in self._images:
            png = glb.view(png_bytes(pixels if is_clear else opaque_texture(pixels)))
            self._images[key] = glb.add("images", bufferView=png, mimeType="image/png")
        if material.wraps != ("repeat", "repeat") or material.is_pixelated:
            across, down = (_WRAPS[each] for each in material.wraps)
            squares = {"magFilter": _NEAREST} if material.is_pixelated else {}
            more["sampler"] = glb.add("samplers", wrapS=across, wrapT=down, **squares)
        return glb.add("textures", source=self._images[key], **more)
