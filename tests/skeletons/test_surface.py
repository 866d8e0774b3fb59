from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from figurines import figurine_show, poser_in
from hypothesis import given, settings
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull
from trees import SEEDS, chain, random_body, scene_of

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.cage import cage_of
from marotte.bodies.skeleton.covers import COVERS
from marotte.bodies.skeleton.parts import Cover, Joint, Ring
from marotte.bodies.skeleton.poser import SkeletonPoser
from marotte.bodies.skeleton.skinning import surface_of
from marotte.picture.art import BlankArt


def shells_of(body):
    """The volume and the number of holes of each closed piece. It fails if any edge is open or doubled."""
    cage = cage_of(body.layout, body.all_covers(), body.smoothing > 0)
    surface = surface_of(cage, np.zeros((len(body.joints), 3), int), body.smoothing)
    triangles, _ = surface.triangles()
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    sides = Counter(zip(starts.tolist(), ends.tolist(), strict=True))
    assert all(count == 1 == sides[end, start] for (start, end), count in sides.items())
    assert np.isfinite(surface.positions).all()
    _, shells = connected_components(coo_array((np.ones(len(starts)), (starts, ends))))
    of_triangles = shells[triangles[:, 0]]
    holes = 1 - (np.bincount(shells) - np.bincount(of_triangles) / 2) / 2
    return np.bincount(of_triangles, np.linalg.det(surface.positions[triangles]) / 6), holes


def vertices(scene):
    return np.concatenate([scene.posed(mesh)[0] for mesh in scene.model.meshes])


def area(points):
    return ConvexHull(points @ np.linalg.svd(points - points.mean(axis=0))[2][:2].T).volume


@pytest.mark.parametrize("awkward", [False, True])
@settings(max_examples=120)
@given(SEEDS)
def test_any_covers_give_a_watertight_surface_that_faces_outwards(awkward, seed):
    volumes, holes = shells_of(random_body(seed, awkward))
    assert (volumes > 0).all()
    assert not holes.any()


@settings(max_examples=20)
@given(SEEDS)
def test_the_skin_does_not_tear_between_colours_in_any_pose(seed):
    body, random = random_body(seed, awkward=False), np.random.default_rng(seed)
    posed = vertices(scene_of(body, {c.name: random.uniform(-90, 90) for c in body.actuators()}))
    _, first, same = np.unique(
        vertices(scene_of(body)).round(9), axis=0, return_index=True, return_inverse=True
    )
    assert np.abs(posed - posed[first[same]]).max() < 1e-3


def test_a_triangle_joins_a_square_without_a_twist_however_they_were_drawn():
    square, triangle = ((1, 1), (-1, 1), (-1, -1), (1, -1)), ((0, 1), (1, -1), (-1, -1))
    volumes = []
    for start in range(4):
        cover = Cover((Ring(0, square[start:] + square[:start]), Ring(1, triangle)), dome=0)
        joints = chain((0, 0, 0), (0, 1, 0), cover="odd", girths=(1, 1))
        volumes += [*shells_of(SkeletonBody(0, joints=joints, covers={"odd": cover}))[0]]
    hull = ConvexHull([(*point, 0) for point in square] + [(*point, 1) for point in triangle]).volume
    assert 0.8 * hull < min(volumes) <= max(volumes) <= hull + 1e-9


def test_covers_meet_at_the_average_of_their_ends():
    joints = chain((0, 0, 0), (0, 1, 0), (0, 2, 0), girths=(0.1, 0.1))
    joints["c"] = replace(joints["c"], girths=(0.3, 0.3))
    points = vertices(scene_of(body := SkeletonBody(0, joints=joints)))
    ring = points[np.abs(points[:, 1] - 1) < 1e-6]
    assert np.hypot(ring[:, 0], ring[:, 2]) == pytest.approx(0.2, abs=1e-3)
    assert len(shells_of(body)[0]) == 1


@pytest.mark.parametrize(("siblings", "pieces"), [("pipes", 5), ("row", 1), ("ring", 1)])
def test_siblings_are_pipes_or_one_piece(siblings, pieces):
    joints = chain((0, 0, 0), (0, 1, 0), siblings=siblings)
    joints |= {
        f"f{n}": Joint((x, 1.5, z), "b") for n, (x, z) in enumerate([(1, 0), (0, 1), (-1, 0), (0, -1)])
    }
    assert len(shells_of(SkeletonBody(joints=joints))[0]) == pieces


def test_one_cover_spans_a_spine():
    def outline(*heights):
        joints = chain(*((0, y, 0) for y in heights), spinal=True, cover="ball", girths=(0.4, 0.4))
        return shells_of(SkeletonBody(0, joints=joints))[0]

    assert outline(0, 0.2, 0.7, 1) == pytest.approx(outline(0, 1), rel=1e-3)


def test_smoothing_rounds_the_corners_and_keeps_the_girth():
    joints = chain((0, 0, 0), (0, 1, 0), (0, 2, 0), girths=(0.1, 0.1))
    points = vertices(scene_of(SkeletonBody(3, joints=joints)))
    middle = points[np.abs(points[:, 1] - 1) < 0.2]
    assert np.hypot(middle[:, 0], middle[:, 2]) == pytest.approx(0.1, rel=0.02)


@pytest.mark.parametrize("cover", COVERS)
@pytest.mark.parametrize("turn", [(135, 0), (0, -135), (95.46, 95.46)])
def test_an_elbow_keeps_its_cross_section(cover, turn):
    body = SkeletonBody(joints=chain((0, 0, 0), (0, 0.4, 0), (0, 0.8, 0), cover=cover))
    straight, bent = (
        vertices(scene_of(body)),
        vertices(scene_of(body, zip(("c.extend.x", "c.extend.y"), turn, strict=True))),
    )
    ring = np.argsort(np.abs(straight[:, 1] - 0.4))[:16]
    assert area(bent[ring]) >= 0.9 * area(straight[ring])


def test_an_elbow_that_is_modelled_bent_is_no_thinner():
    def ring_area(end):
        cage = cage_of(SkeletonBody(joints=chain((0, 0, 0), (0, 1, 0), end)).layout, COVERS, False)
        return area(cage.positions[cage.weights[:, 2] == 1])

    assert ring_area((0.707, 0.293, 0)) == pytest.approx(ring_area((0, 2, 0)), rel=0.01)


def test_posing_builds_nothing_again():
    poser = SkeletonPoser(random_body(1), BlankArt())
    assert poser.scene(poser.rest + 10).model is poser.scene(poser.rest).model


def test_a_texture_spans_a_cover_from_end_to_end_with_its_middle_in_front(tmp_path):
    [mesh] = (m for m in poser_in(figurine_show(tmp_path / "show")).mesh().model.meshes if m.uvs is not None)
    x, y, z = mesh.positions.T
    assert mesh.uvs[:, 1] == pytest.approx((y.max() - y) / np.ptp(y), abs=0.003)
    assert mesh.uvs[z.argmax(), 0] == pytest.approx(0.5, abs=0.01)
    assert mesh.uvs[x.argmax(), 0] == pytest.approx(0.75, abs=0.01)
