"""Writes a posed Scene as Wavefront OBJ, in metres with Y up. Its materials and textures go beside it."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from marotte.files import replacing
from marotte.formats.images.image import png_bytes
from marotte.formats.images.textures import opaque_texture
from marotte.formats.outputs import require_replaceable
from marotte.formats.words import one_word
from marotte.picture.layers import outward_triangles
from marotte.picture.scene import Material, Scene, Texture, Tint


def write_obj(path: Path, name: str, scene: Scene) -> None:
    stem, files = one_word(path.stem), {}
    lines, materials = [f"mtllib {stem}.mtl", f"o {one_word(name)}"], []
    first, first_uv = 1, 1
    images: dict[tuple[int, bool], str] = {}

    def image(texture: Texture, is_clear: bool, number: int) -> str:
        """The name of the texture's file, which is written once however many meshes use it."""
        if (key := (id(texture), is_clear)) not in images:
            images[key] = f"{stem}.texture-{number}.png"
            files[images[key]] = png_bytes(texture if is_clear else opaque_texture(texture))
        return images[key]

    for number, (mesh, triangles) in enumerate(
        zip(scene.model.meshes, outward_triangles(scene), strict=True), 1
    ):
        material, tint = mesh.material, scene.tint(mesh.material)
        (positions, normals), corners = scene.posed(mesh), triangles.astype(np.intp)
        materials += [f"newmtl part-{number}", *_material(material, tint)]
        colors = (
            [""] * len(positions) if mesh.colors is None else [f" {_rgb(c)}" for c in mesh.colors.tolist()]
        )
        vertices = zip(positions.tolist(), colors, strict=True)
        lines += [f"v {x:z.6f} {y:z.6f} {z:z.6f}{color}" for (x, y, z), color in vertices]
        lines += [f"vn {x:z.4f} {y:z.4f} {z:z.4f}" for x, y, z in normals.tolist()]
        references = [f"{first + n}//{first + n}" for n in range(len(positions))]
        if material.texture is not None and mesh.uvs is not None:
            file = image(material.texture, is_clear := material.clearness != "none", number)
            clamp = "-clamp on " * (material.wraps == ("clamp", "clamp"))
            materials += [f"map_Kd {clamp}{file}", *[f"map_d {clamp}{file}"] * is_clear]
            lines += [f"vt {u:z.5f} {1 - v:z.5f}" for u, v in tint.mapped(mesh.uvs).tolist()]
            references = [f"{first + n}/{first_uv + n}/{first + n}" for n in range(len(positions))]
            first_uv += len(positions)
        lines.append(f"usemtl part-{number}")
        lines += [f"f {references[a]} {references[b]} {references[c]}" for a, b, c in corners.tolist()]
        first += len(positions)
    files = {
        path.name: "\n".join([*lines, ""]).encode(),
        f"{stem}.mtl": "\n".join([*materials, ""]).encode(),
    } | files
    require_replaceable(map(path.with_name, files))
    with ExitStack() as stack:  # None takes its name until all are written.
        for file, data in files.items():
            stack.enter_context(replacing(path.with_name(file))).write_bytes(data)


def _material(material: Material, tint: Tint) -> list[str]:
    gloss, is_flat = material.gloss, material.is_unlit or material.toon
    lines = [f"Kd {_rgb(tint.color)}", f"Ks {gloss:g} {gloss:g} {gloss:g}", f"Ns {20 + 260 * gloss**2:g}"]
    if material.clearness == "blend":
        lines.append(f"d {tint.opacity:.4f}")
    if (
        any(tint.emissive) and material.emissive_texture is None
    ):  # Without its texture it would glow all over.
        lines.append(f"Ke {_rgb(tint.emissive)}")
    return [*lines, f"illum {0 if is_flat else 2}"]


def _rgb(color: Sequence[float]) -> str:
    return " ".join(f"{part:.4f}" for part in color[:3])
