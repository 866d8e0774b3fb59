"""A glTF file's meshes, each vertex bound to nodes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from marotte.formats.gltf.accessors import as_stored, count_of, floats
from marotte.formats.gltf.materials import Materials, to_srgb
from marotte.formats.gltf.morphs import Morphs
from marotte.formats.gltf.schema import Primitive
from marotte.formats.gltf.source import Source
from marotte.formats.gltf.tree import Tree
from marotte.motion.channel import Floats
from marotte.motion.rotations import unit
from marotte.picture.scene import Material, Mesh, Morph, Vertices

MAX_PRIMITIVES = 5000
MAX_TRIANGLES = 1_000_000
MAX_MORPHED_VERTICES = 30_000_000  # Each mesh's vertices, times its morph targets.
MAX_BINDS = 40_000

_LIST, _STRIP, _FAN = 4, 5, 6
_UNPAINTED = Material((1, 1, 1))

Rows = NDArray[np.uint32]


class Meshes:
    """Each of a skin's joints becomes an entry of `binds`, and those are numbered after the tree's nodes."""

    def __init__(self, source: Source, tree: Tree, morphs: Morphs) -> None:
        self._source, self._tree, self._morphs = source, tree, morphs
        self.binds: list[tuple[int, Floats]] = []  # A node, and its inverse bind matrix.
        self._bind_numbers: dict[tuple[int, bytes], int] = {}
        self._skins: dict[int, NDArray[np.uint16]] = {}
        self._drawn = [*self._primitives()]

    def made(self, materials: Materials) -> list[Mesh]:
        """The meshes. Textures are slow to decode, so they are read only after all the geometry is valid."""
        bare = [(self._mesh(n, each, materials.uv_set(each.material)), each) for n, each in self._drawn]
        return [replace(mesh, material=materials.get(p.material)) for mesh, p in bare if len(mesh.triangles)]

    def _primitives(self) -> Iterator[tuple[int, Primitive]]:
        source, primitives, triangles, morphed = self._source, 0, 0, 0
        for number in self._tree.shown:
            index = source.document.nodes[self._tree.originals[number]].mesh
            for each in source.document.meshes[index].primitives if index >= 0 else ():
                if (primitives := primitives + 1) > MAX_PRIMITIVES:
                    raise source.too_many(f"{MAX_PRIMITIVES:,} meshes", "Join some")
                if each.mode in (_LIST, _STRIP, _FAN) and "POSITION" in each.attributes:
                    vertices = count_of(source, each.attributes["POSITION"])
                    corners = count_of(source, each.indices) if each.indices >= 0 else vertices
                    if (triangles := triangles + corners // (3 if each.mode == _LIST else 1)) > MAX_TRIANGLES:
                        raise source.too_many(f"{MAX_TRIANGLES:,} triangles")
                    if (morphed := morphed + vertices * len(each.targets)) > MAX_MORPHED_VERTICES:
                        raise source.too_many(f"{MAX_MORPHED_VERTICES:,} vertices in its morph targets")
                    yield number, each

    def _mesh(self, number: int, primitive: Primitive, uv_set: int) -> Mesh:
        source, attributes = self._source, primitive.attributes
        node = source.document.nodes[self._tree.originals[number]]
        is_skinned = node.skin >= 0 and {"JOINTS_0", "WEIGHTS_0"} <= attributes.keys()
        corners = self._triangles(primitive)  # Painters allow for a mirroring scale, frame by frame.
        if "NORMAL" in attributes:  # Primitives may share one list of vertices, and each use a few.
            rows, places = np.unique(corners, return_inverse=True)
        else:
            rows, places = corners.ravel(), np.arange(corners.size)

        def read(name: str, *widths: int) -> Vertices | None:
            return floats(source, attributes[name], *widths, rows=rows) if name in attributes else None

        positions, triangles = floats(source, attributes["POSITION"], 3, rows=rows), places.reshape(-1, 3)
        if (normals := read("NORMAL", 3)) is None:
            a, b, c = positions[triangles].astype(float).swapaxes(0, 1)
            normals = unit(np.cross(b - a, c - a)).repeat(3, axis=0).astype(np.float32)
        if (colors := read("COLOR_0", 3, 4)) is not None:
            alpha = colors[:, 3:] if colors.shape[1] == 4 else np.ones((len(rows), 1))
            colors = np.hstack([to_srgb(colors[:, :3]), alpha], dtype=np.float32)
        if is_skinned:
            nodes, weights = self._influences(primitive, node.skin, rows)
        else:
            nodes = np.tile(np.array([number, 0, 0, 0], np.uint16), (len(rows), 1))
            weights = np.tile(np.array([1, 0, 0, 0], np.float32), (len(rows), 1))
        uvs, morphs = read(f"TEXCOORD_{uv_set}", 2), tuple(self._targets(number, primitive, rows))
        faces = triangles.astype(np.uint32)
        return Mesh(positions, normals, faces, nodes, weights, _UNPAINTED, uvs, colors=colors, morphs=morphs)

    def _triangles(self, primitive: Primitive) -> Rows:
        if primitive.indices < 0:
            run = np.arange(count_of(self._source, primitive.attributes["POSITION"]), dtype=np.uint32)
        else:
            run = self._whole_numbers(primitive.indices, 1)[:, 0].astype(np.uint32)
        if primitive.mode == _LIST:
            return run[: len(run) // 3 * 3].reshape(-1, 3)
        first = np.arange(max(len(run) - 2, 0))
        if primitive.mode == _FAN:
            return run[np.column_stack([first + 1, first + 2, 0 * first])]
        return run[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]

    def _whole_numbers(self, index: int, width: int, rows: Rows | None = None) -> NDArray[np.int64]:
        values = as_stored(self._source, index, width, rows=rows)
        if not ((values >= 0) & (values < 2**32)).all():
            raise self._source.error(f"accessor {index} holds an index that is negative, or undefined")
        return values.astype(np.int64)

    def _influences(self, primitive: Primitive, skin: int, rows: Rows) -> tuple[NDArray[np.uint16], Vertices]:
        """Each vertex's four strongest binds, and their weights."""
        attributes, binds = primitive.attributes, self._skin(skin)
        sets = [n for n in range(3) if {f"JOINTS_{n}", f"WEIGHTS_{n}"} <= attributes.keys()]
        joints = np.hstack([self._whole_numbers(attributes[f"JOINTS_{n}"], 4, rows) for n in sets])
        weights = np.hstack(
            [floats(self._source, attributes[f"WEIGHTS_{n}"], 4, rows=rows) for n in sets]
        ).clip(0)
        if len(sets) > 1:
            strongest = np.argsort(-weights, axis=1)[:, :4]
            joints, weights = (np.take_along_axis(each, strongest, axis=1) for each in (joints, weights))
        weights[~weights.any(axis=1), 0] = 1
        joints *= weights > 0
        if joints.max(initial=0) >= len(binds):
            raise self._source.error(
                f"a vertex follows joint {joints.max()} of skin {skin}, which has {len(binds)}"
            )
        return binds[joints] * (weights > 0), weights / weights.sum(axis=1, keepdims=True)

    def _skin(self, index: int) -> NDArray[np.uint16]:
        if index not in self._skins:
            source, numbers = self._source, list[int]()
            skin = source.item(source.document.skins, index, "skin")
            if len(skin.joints) + sum(map(len, self._skins.values())) > MAX_BINDS:
                raise source.too_many(f"{MAX_BINDS:,} joints over all its skins")
            inverses = np.tile(np.eye(4), (len(skin.joints), 1, 1))
            if skin.inverse_bind_matrices >= 0:
                stored = floats(source, skin.inverse_bind_matrices, 16, rows=np.arange(len(inverses)))
                inverses[:, :3] = stored.reshape(-1, 4, 4).swapaxes(1, 2)[:, :3]
            for joint, inverse in zip(skin.joints, inverses, strict=True):
                node = source.item(self._tree.numbers, joint, "node")
                numbers.append(self._bind_numbers.setdefault((node, inverse.tobytes()), len(self.binds)))
                if numbers[-1] == len(self.binds):
                    self.binds.append((node, inverse))
            self._skins[index] = np.array(numbers, np.uint16) + np.uint16(len(self._tree.names))
        return self._skins[index]

    def _targets(self, number: int, primitive: Primitive, rows: Rows) -> Iterator[Morph]:
        for morph, target in zip(self._morphs.of_nodes.get(number, ()), primitive.targets, strict=False):
            if target.get("POSITION", -1) >= 0:
                offsets = floats(self._source, target["POSITION"], 3, rows=rows)
                moved = np.flatnonzero(offsets.any(axis=1)).astype(np.uint32)
                has_normals = target.get("NORMAL", -1) >= 0
                normals = floats(self._source, target["NORMAL"], 3, rows=rows[moved]) if has_normals else None
                if len(moved):
                    yield Morph(morph, moved, offsets[moved], normals)
