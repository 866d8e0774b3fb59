"""Hand-built Scenes, with what imported models have and skeletons lack."""

from dataclasses import replace

import numpy as np

from marotte.picture.drawing import Drawing, Group
from marotte.picture.scene import Camera, Material, Mesh, Model, Morph, Scene, SceneNode, Toon, View

FRONT = Camera((0, 0, 5), (0, 0, 0), is_orthographic=True)
RED, GREEN, BLUE, WHITE = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)


def flat(color=WHITE, texture=None, **more):
    return Material(color, texture, is_unlit=True, **more)


def texels(*row):
    return np.uint8([row])


def rigid(positions, normals, triangles, material, uvs, node=0, **more):
    first = np.tile(np.float32([1, 0, 0, 0]), (len(positions), 1))
    arrays = np.float32(positions), np.float32(normals), np.uint32(triangles)
    return Mesh(*arrays, (node * first).astype(np.uint16), first, material, np.float32(uvs), **more)


def square(material, z=0, normal=(0, 0, 1), **more):
    """From -1 to 1, facing +Z. Its corners run anticlockwise from the bottom left."""
    corners = np.array([(-1, -1, z), (1, -1, z), (1, 1, z), (-1, 1, z)])
    uvs = corners[:, :2] * (0.5, -0.5) + 0.5
    return rigid(corners, [normal] * 4, [(0, 1, 2), (0, 2, 3)], material, uvs, **more)


def ball(material, radius=0.8, **more):
    """U runs across it as it is seen from the front, and V down."""
    around, up = np.meshgrid(np.linspace(0, 2 * np.pi, 49), np.linspace(-np.pi / 2, np.pi / 2, 25))
    normals = np.dstack([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)]).reshape(-1, 3)
    firsts = (49 * np.arange(24)[:, None] + np.arange(48)).reshape(-1, 1)
    triangles = (firsts + np.array([0, 1, 50, 0, 50, 49])).reshape(-1, 3)
    return rigid(radius * normals, normals, triangles, material, normals[:, :2] * (0.5, -0.5) + 0.5, **more)


def scene_of(*meshes, scale=(1, 1, 1), **more):
    identity = np.tile(np.eye(4), (1 + max(int(mesh.nodes.max()) for mesh in meshes), 1, 1))
    rest = identity @ np.diag([*scale, 1.0])
    return Scene(Model(meshes, (SceneNode("node"),) * len(rest), rest, identity), rest.copy(), **more)


def drawing_of(scene, half=1, camera=FRONT, has_shadow=False, **more):
    return Drawing(Group((View(scene, camera, has_shadow=has_shadow, **more),)), (-half, -half, half, half))


def sampler(is_large=False):
    """One of each feature, in a grid from -4 to 4. It has two weights."""
    holed = texels((255, 200, 0, 255), (0, 0, 0, 0), (0, 200, 255, 255), (255, 255, 255, 0))
    holed = holed.repeat(1024, 0).repeat(256, 1) if is_large else holed
    stripes = texels((255, 0, 0, 255), (255, 255, 255, 255), (0, 0, 255, 255))
    toon, thrice = Toon((0.5, 0.3, 0.6), shift=-0.5, ink=(0.2, 0, 0), ink_width_m=0.12), (3, 0, 0, 1, -1, 0)
    lifts = (
        Morph(0, np.uint32([2]), np.float32([(-1, 0, 0)])),
        Morph(1, np.uint32([0]), np.float32([(0, 1, 0)])),
    )
    cells = [
        [square(flat(WHITE, stripes))],
        [square(flat(WHITE, stripes, wraps=("mirror", "clamp"), uv_transform=thrice))],
        [square(flat(WHITE, stripes, wraps=("clamp", "clamp"), uv_transform=thrice, is_pixelated=True))],
        [square(flat(), colors=np.float32([(*RED, 1), (*GREEN, 1), (*BLUE, 1), (*WHITE, 1)]))],
        [square(flat(WHITE, holed, clearness="cut"))],
        [square(flat(WHITE, holed, clearness="blend"))],
        [square(flat(c, clearness="blend", opacity=0.5), z) for c, z in ((RED, 0.5), (BLUE, 0))],
        [square(Material((0.1, 0.1, 0.1), emissive=(0, 1, 1), emissive_texture=stripes))],
        [ball(Material((1, 0.9, 0.8), toon=toon))],
        [ball(Material(WHITE, holed, clearness="cut", is_two_sided=True, toon=toon))],
        [
            ball(
                Material(
                    WHITE, stripes, toon=replace(toon, shade_texture=stripes, ink=WHITE, is_ink_lit=True)
                )
            )
        ],
        [ball(Material(GREEN, toon=replace(toon, shade_texture=stripes, toony=0.3)))],
        [square(flat(GREEN), morphs=lifts)],
        [square(flat(WHITE, stripes))],  # Mirrored.
        [ball(Material((0.9, 0.5, 0.2), gloss=0.6))],  # Squashed.
        [ball(flat(RED), 0.5), ball(Material(BLUE, clearness="blend", opacity=0.4, is_two_sided=True))],
    ]
    meshes = [
        replace(mesh, nodes=(node * mesh.weights).astype(np.uint16))
        for node, cell in enumerate(cells)
        for mesh in cell
    ]
    scene = scene_of(*meshes, scale=(0.9, 0.9, 0.9), weights=np.zeros(2))
    for each in scene.model.rest, scene.transforms:
        each[:, :2, 3] = [(x, y) for y in (3, 1, -1, -3) for x in (-3, -1, 1, 3)]
        each[13, 0, 0], each[14, 1, 1] = -0.9, 0.4
    return scene
