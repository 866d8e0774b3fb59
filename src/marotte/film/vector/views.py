"""Turns each View of a Drawing into Shapes: its shadow, and its surface as small flat facets."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, hypot
from typing import NamedTuple

import numpy as np

from marotte.film.vector.coloring import OutlineColoring, SurfaceColoring, cut_out
from marotte.film.vector.facets import DEPTH, STEPS_A_SAMPLE, Facets, halved, joined, together
from marotte.film.vector.ordering import are_in_front, layered
from marotte.film.vector.shadows import shadow_shapes
from marotte.film.vector.unlit_colors import UnlitColors
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import unit
from marotte.picture.drawing import Box, Color, Drawing, Group, Node, Shape, Stroke, Transform, fit
from marotte.picture.extent import moved_box, overlap
from marotte.picture.geometry import combined, inverted
from marotte.picture.layers import layers_of, outward_triangles
from marotte.picture.outlines import ink_of, outline_normals_of
from marotte.picture.scene import Mesh, View
from marotte.picture.view_geometry import ViewGeometry, geometry_of

_SAMPLES_A_PX, _MOST_SAMPLES = 4, 1600  # The second is along a side.
# Each shape's own line closes the hairlines that antialiasing leaves, and the gaps of facets with no sample.
_SEAM_PX, _SEAM_SAMPLES = 0.5, 1.6
_LONGEST_SIDE = 64  # Of a facet, in samples.
_COLOR_STEP = 3 / 255
_ALPHA_STEP = 1 / 16  # A blended facet that rounds to 1 is ordered with the opaque ones.
_LIFT = 1e-7  # In depth, for each layer, so that the later of two in one plane is seen.


class _MeshPass(NamedTuple):
    """The facets of a mesh's surface, or of its outline."""

    whole: Facets
    divided: Facets
    colors: Floats  # Of the divided, with alpha.
    is_solid: bool  # It is closed, and wholly opaque.


def without_views(drawing: Drawing, width_px: int, height_px: int) -> Drawing:
    def traced(node: Node, transform: Transform) -> Node:
        if isinstance(node, Group):
            inner = combined(transform, node.transform)
            return replace(node, children=tuple(traced(child, inner) for child in node.children))
        if not isinstance(node, View):
            return node
        geometry, px_per_m = geometry_of(node), max(hypot(*transform[:2]), hypot(*transform[2:4]))
        box = geometry and overlap(geometry.box, moved_box(inverted(transform), (0, 0, width_px, height_px)))
        if not (geometry and box and px_per_m and box[0] < box[2] and box[1] < box[3]):
            return Group(())
        return _ViewConverter(node, geometry, box, px_per_m).group()

    root = traced(drawing.root, fit(drawing.box, width_px, height_px))
    assert isinstance(root, Group)
    return Drawing(root, drawing.box)


class _ViewConverter:
    """Converts the part of a View that is in `box`."""

    def __init__(self, view: View, geometry: ViewGeometry, box: Box, px_per_m: float) -> None:
        self._view, self._geometry, (left, top, right, bottom) = view, geometry, box
        self._per_m = min(_SAMPLES_A_PX * px_per_m, _MOST_SAMPLES / max(right - left, bottom - top))
        self._origin, self._size = (left, top), [ceil(self._per_m * m) for m in (right - left, bottom - top)]
        self._seam = round(STEPS_A_SAMPLE * max(_SEAM_PX * self._per_m / px_per_m, _SEAM_SAMPLES), 1)

    def group(self) -> Group:
        scene, geometry = self._view.scene, self._geometry
        triangles, outline_normals = outward_triangles(scene), outline_normals_of(scene.model)
        solids, passes = [], []
        kinds: dict[str, list[_MeshPass]] = {"ink": [], "surface": []}
        for number, kind in layers_of(self._view):
            mesh = replace(scene.model.meshes[number], triangles=triangles[number])
            unlit = UnlitColors(mesh, scene.tint(mesh.material))
            if kind == "ink":
                passes.append(
                    self._ink(mesh, *scene.posed(replace(mesh, normals=outline_normals[number])), unlit)
                )
            else:
                points, normals = scene.posed(mesh)
                passes.append(self._surface(mesh, points, normals, unlit))
                if mesh.is_solid and mesh.material.clearness != "blend":
                    corners = np.column_stack([points, unlit.columns()])[mesh.triangles]
                    casting = cut_out(unlit, Facets(corners, np.zeros(len(corners), np.intp)))
                    solids.append(casting.corners[..., :3])
            kinds[kind].append(passes[-1])
        if not passes:
            return Group(())
        shapes = [*_underlays(kinds["ink"]), *_underlays(kinds["surface"]), *self._shapes(passes)]
        if geometry.ground and solids:
            shapes[:0] = shadow_shapes(solids, geometry.ground, geometry.size_m, self._on_grid)
        per_step = 1 / (STEPS_A_SAMPLE * self._per_m)
        return Group(tuple(shapes), (per_step, 0, 0, per_step, *self._origin))

    def _surface(self, mesh: Mesh, points: Floats, normals: Floats, unlit: UnlitColors) -> _MeshPass:
        axes, geometry = self._view.camera.axes(), self._geometry
        heights = points[:, 1] / (0.12 * geometry.size_m) if geometry.ground else np.ones(len(points))
        columns = self._on_grid(points), normals @ axes.T, self._to_eye(points) @ axes.T, heights
        whole = self._facets(mesh, np.column_stack([*columns, unlit.columns()]))
        whole = whole.where((whole.areas() < 0) | (mesh.material.is_two_sided or not mesh.is_solid))
        return self._mesh_pass(mesh, whole, SurfaceColoring(unlit, self._view.shading == "toon"))

    def _ink(self, mesh: Mesh, points: Floats, outwards: Floats, unlit: UnlitColors) -> _MeshPass:
        """As in film/gl/shaders/ink.vert."""
        width_m, setback_m = ink_of(mesh, self._geometry.size_m)
        swollen = points + width_m * outwards - setback_m * self._to_eye(points)
        whole = self._facets(mesh, np.column_stack([self._on_grid(swollen), unlit.columns()]))
        return self._mesh_pass(mesh, whole.where(whole.areas() > 0), OutlineColoring(unlit))

    def _mesh_pass(self, mesh: Mesh, whole: Facets, coloring: SurfaceColoring | OutlineColoring) -> _MeshPass:
        divided, colors = coloring.colored(self._divided(whole, coloring))
        is_blended = mesh.material.clearness == "blend"
        colors[:, 3] = (colors[:, 3].clip(0, 1) / _ALPHA_STEP).round() * _ALPHA_STEP if is_blended else 1
        return _MeshPass(whole, divided, colors, mesh.is_solid and mesh.material.clearness == "none")

    def _to_eye(self, points: Floats) -> Floats:
        camera = self._view.camera
        return (
            np.broadcast_to(camera.axes()[2], points.shape)
            if camera.is_orthographic
            else unit(camera.eye - points)
        )

    def _on_grid(self, points: Floats) -> Floats:
        return (self._view.camera.projected(points) - (*self._origin, 0)) * (self._per_m, self._per_m, 1)

    def _facets(self, mesh: Mesh, vertices: Floats) -> Facets:
        facets = Facets(vertices[mesh.triangles], np.zeros(len(mesh.triangles), np.intp))
        return self._within(facets.where((np.abs(facets.corners[..., DEPTH]) < 1).all(axis=1)))

    def _within(self, facets: Facets) -> Facets:
        flat = facets.corners[..., :2]
        return facets.where(((flat.max(axis=1) > 0) & (flat.min(axis=1) < self._size)).all(axis=1))

    def _divided(self, facets: Facets, coloring: SurfaceColoring | OutlineColoring) -> Facets:
        done = [facets.where(np.zeros(0, np.intp))]
        while len(facets.tags):
            is_coarse = (facets.sides().max(axis=1) > _LONGEST_SIDE) | coloring.is_coarse(facets)
            done.append(facets.where(~is_coarse))
            facets = self._within(together(*halved(facets.where(is_coarse))))
        return together(*done)

    def _shapes(self, passes: list[_MeshPass]) -> Iterator[Shape]:
        """What is opaque, and over that whatever is translucent and in front of it."""
        corners = np.concatenate([each.divided.corners[..., :3] for each in passes])
        colors = np.concatenate([each.colors for each in passes])
        origins = np.repeat(np.arange(len(passes)), [len(each.colors) for each in passes])
        corners[..., DEPTH] -= _LIFT * origins[:, None]
        every, alphas, (width, height) = Facets(corners, np.arange(len(corners))), colors[:, 3], self._size
        opaque, layers, nearest = layered(every.where(alphas == 1), width, height)
        yield from self._joined(opaque, layers, origins, colors)
        translucent = every.where((alphas > 0) & (alphas < 1))
        translucent = translucent.where(are_in_front(translucent, nearest, width, height))
        # The far side of a shell lies under the near one, and must not be joined to it.
        yield from self._joined(
            translucent, 2 * origins[translucent.tags] + (translucent.areas() < 0), origins, colors
        )

    def _joined(self, facets: Facets, layers: Indices, origins: Indices, colors: Floats) -> Iterator[Shape]:
        """One Shape for each colour of each layer."""
        rgb, alphas = (colors[facets.tags, :3] / _COLOR_STEP).round(), colors[facets.tags, 3]
        looks = np.column_stack([layers, origins[facets.tags], rgb, alphas])
        order = np.lexsort(looks.T[::-1])
        changes = np.flatnonzero(np.diff(looks[order], axis=0).any(axis=1)) + 1
        for alike in np.split(order, changes) if len(order) else ():
            color = _color(rgb[alike[0]] * _COLOR_STEP, float(alphas[alike[0]]))
            if (path := joined(facets.where(alike))).verbs:
                yield Shape(path, color, Stroke(color, self._seam) if color[3] == 1 else None)


def _underlays(passes: list[_MeshPass]) -> Iterator[Shape]:
    """Each solid in its mean colour, to go under the facets so that no backdrop shows between them."""
    solids = [each for each in passes if each.is_solid and len(each.colors)]
    for each in sorted(solids, key=lambda each: -each.whole.corners[..., DEPTH].mean()):
        yield Shape(joined(each.whole), _color(each.colors[:, :3].mean(axis=0)))


def _color(rgb: Floats, alpha: float = 1.0) -> Color:
    red, green, blue = rgb.clip(0, 1).round(3).tolist()
    return red, green, blue, alpha
