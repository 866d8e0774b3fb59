"""Each mesh's defines, uniforms and textures for film/gl/shaders, on film and in the browser alike."""

from collections.abc import Sequence
from typing import NamedTuple

from marotte.picture.outlines import ink_of
from marotte.picture.scene import Mesh, Model, Scene, Texture, Tint, Vertices
from marotte.picture.view_geometry import model_size_m

Uniforms = dict[str, list[float]]


class ShaderInputs(NamedTuple):
    defined: dict[
        str, list[str]
    ]  # The words defined for each pass that it is in: surface, lit, ink, cast and depth.
    uniforms: Uniforms
    textures: dict[str, Texture]  # By the names of their samplers.
    repeats: tuple[bool, bool]  # Otherwise a sampler clamps, and the shader does any mirroring.
    is_culled: bool
    is_blended: bool
    writes_depth: bool


def shader_inputs_of(mesh: Mesh, model: Model) -> ShaderInputs:
    material, toon, ink = mesh.material, mesh.material.toon, ink_of(mesh, model_size_m(model))
    is_blended, textures = material.clearness == "blend", _textures(mesh)
    own = _defines(CUT=material.clearness == "cut", BLENDED=is_blended)
    color_words = _defines(
        MAPPED=bool(textures), TEXTURED="image" in textures, TINGED=mesh.colors is not None
    )
    shading = _defines(
        OWN_TOON=bool(toon),
        SHADE_TEXTURED="shadeImage" in textures,
        SHADE_ALIKE=bool(toon and toon.shade_texture is material.texture),
        EMISSIVE_TEXTURED="emissiveImage" in textures,
    )
    maps = _defines(
        NORMAL_MAPPED="normalImage" in textures,
        METAL_MAPPED="metalImage" in textures,
        MATCAPPED="matcapImage" in textures,
    )
    defined = {"surface": own + color_words + shading, "lit": own + color_words + shading + maps}
    if ink.width_m:
        is_coated = bool(own or (toon and toon.is_ink_lit))
        defined["ink"] = own + color_words * is_coated + _defines(OWN_TOON=bool(toon))
    if mesh.is_solid and not is_blended:
        defined["cast"] = own + color_words * bool(own)
    if mesh.is_solid and (material.writes_depth or not is_blended):
        defined["depth"] = ["CUT", *color_words] * bool(own)
    roughness = 0.85 - 0.8 * material.gloss if material.roughness is None else material.roughness
    uniforms: dict[str, Sequence[float]] = {
        **_tint_uniforms(material.tint()),
        "finish": [material.gloss, material.is_unlit and not toon, material.cutoff],
        "substance": [material.metallic, roughness, material.normal_scale, material.emissive_strength],
        "mirrors": [wrap == "mirror" for wrap in material.wraps],
        "outline": [*ink],
    }
    if toon:
        uniforms["shade"], uniforms["ramp"] = [*toon.shade], [toon.shift, toon.toony]
        uniforms["ink"] = [*toon.ink, toon.is_ink_lit]
        uniforms["rimColor"], uniforms["rim"] = toon.rim, [toon.rim_power, toon.rim_lift, toon.rim_lit]
        uniforms["matcap"] = toon.matcap
    return ShaderInputs(
        defined,
        {name: [*map(float, numbers)] for name, numbers in uniforms.items()},
        textures,
        (material.wraps[0] == "repeat", material.wraps[1] == "repeat"),
        mesh.is_solid and not material.is_two_sided,
        is_blended,
        material.writes_depth or not is_blended,
    )


def attributes_of(mesh: Mesh) -> dict[str, Vertices]:
    """Its vertex attributes, except for its nodes and its outline normals."""
    arrays = {"position": mesh.positions, "normal": mesh.normals, "weights": mesh.weights}
    optional = {"uv": mesh.uvs if _textures(mesh) else None, "tinge": mesh.colors}
    return arrays | {name: array for name, array in optional.items() if array is not None}


def tinted_uniforms(scene: Scene) -> dict[int, Uniforms]:
    """By the index of each mesh that is tinted in this frame, the uniforms that replace its usual ones."""
    meshes = enumerate(scene.model.meshes if scene.tints else ())
    return {n: _tint_uniforms(scene.tints[m.material]) for n, m in meshes if m.material in scene.tints}


def _tint_uniforms(tint: Tint) -> Uniforms:
    a, b, c, d, e, f = map(float, tint.uv_transform)
    return {
        "color": [*map(float, tint.color), float(tint.opacity)],
        "emissive": [*map(float, tint.emissive)],
        "mapping": [a, b, 0.0, c, d, 0.0, e, f, 1.0],
    }


def _textures(mesh: Mesh) -> dict[str, Texture]:
    material = mesh.material
    shade = material.toon.shade_texture if material.toon else None
    textures = {
        "image": material.texture,
        "shadeImage": None if shade is material.texture else shade,
        "emissiveImage": material.emissive_texture,
        "normalImage": None if material.toon else material.normal_texture,
        "metalImage": None if material.toon else material.metal_texture,
        "matcapImage": material.toon.matcap_texture if material.toon else None,
    }
    return {name: each for name, each in textures.items() if each is not None and mesh.uvs is not None}


def _defines(**are_defined: bool) -> list[str]:
    return [word for word, is_defined in are_defined.items() if is_defined]
