"""A mesh's unlit colours at points on it, as in film/gl/shaders/base_color.glsl.

A spot is a row of values that are interpolated over a triangle, and ends with `UnlitColors.columns`.
"""

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.picture.scene import Mesh, Texture, Tint, Toon, Wrap

# A spot's last columns.
_UV, _VERTEX_COLOR = slice(-6, -4), slice(-4, None)


class UnlitColors:
    def __init__(self, mesh: Mesh, tint: Tint) -> None:
        self._mesh, self.tint, self.material = mesh, tint, mesh.material
        self.is_textured = mesh.uvs is not None and mesh.material.texture is not None
        self.is_varied = self.is_textured or mesh.colors is not None

    def columns(self) -> Floats:
        """Each vertex's texture coordinates and colour."""
        mesh, count = self._mesh, len(self._mesh.positions)
        uvs = np.zeros((count, 2)) if mesh.uvs is None else self.tint.mapped(mesh.uvs)
        return np.column_stack([uvs, np.ones((count, 4)) if mesh.colors is None else mesh.colors])

    def base(self, spots: Floats) -> Floats:
        """RGBA: the material's colour times its texture and the vertices' colour."""
        color = *self.tint.color, self.tint.opacity
        base = color * self._straight(self.material.texture, spots) * spots[..., _VERTEX_COLOR]
        if self.material.clearness == "none":
            base[..., 3] = 1
        return np.asarray(base)

    def shade(self, toon: Toon, spots: Floats) -> Floats:
        return np.asarray(
            toon.shade * (self._straight(toon.shade_texture, spots) * spots[..., _VERTEX_COLOR])[..., :3]
        )

    def emissive(self, spots: Floats) -> Floats:
        texture = self.material.emissive_texture if any(self.tint.emissive) else None
        return np.asarray(self.tint.emissive * self._sampled(texture, spots)[..., :3])

    def _straight(self, texture: Texture | None, spots: Floats) -> Floats:
        found = self._sampled(texture, spots)
        alpha = found[..., 3:]
        if self.material.clearness == "none":
            return found + 1 - alpha
        return np.concatenate([found[..., :3] / alpha.clip(1e-4), alpha], axis=-1)

    def _sampled(self, texture: Texture | None, spots: Floats) -> Floats:
        """The texture's premultiplied RGBA at each spot, or white if there is none."""
        if texture is None or self._mesh.uvs is None:
            return np.ones((*spots.shape[:-1], 4))
        (height, width, _), (across, down) = texture.shape, self.material.wraps
        at = spots[..., _UV] * (width, height) - 0.5
        firsts, found = np.floor(at).astype(np.intp), np.zeros((*spots.shape[:-1], 4))
        shares = (at - firsts).round() if self.material.is_pixelated else at - firsts
        for step in (0, 0), (0, 1), (1, 0), (1, 1):
            x, y = np.moveaxis(firsts + step, -1, 0)
            texels = texture[_wrapped(y, height, down), _wrapped(x, width, across)] / 255
            texels[..., :3] *= texels[..., 3:]
            found += texels * np.where(step, shares, 1 - shares).prod(axis=-1, keepdims=True)
        return found


def _wrapped(indices: Indices, count: int, wrap: Wrap) -> Indices:
    if wrap == "mirror":
        return np.asarray(np.minimum(indices % (2 * count), (-1 - indices) % (2 * count)))
    return indices % count if wrap == "repeat" else indices.clip(0, count - 1)
