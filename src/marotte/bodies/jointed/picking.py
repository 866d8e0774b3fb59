"""Finds what a pointer is over, on a posed surface."""

from typing import NamedTuple

import numpy as np

from marotte.motion.channel import Floats
from marotte.motion.rotations import unit
from marotte.picture.scene import Camera, Scene

_AROUND = (0, *np.exp(2j * np.pi * np.arange(6) / 6))


class Hit(NamedTuple):
    joint: str
    at: Floats
    normal: Floats
    node: int


def unproject(camera: Camera, point: complex, anchor: Floats) -> Floats:
    """The 3D point at a point of the camera's x and y, as far from the eye as `anchor` is."""
    right, up, back = camera.axes()
    eye, on_plane = np.array(camera.eye), camera.target + right * point.real - up * point.imag
    if camera.is_orthographic:
        return np.asarray(on_plane + back * ((anchor - on_plane) @ back))
    return np.asarray(eye + (on_plane - eye) * ((anchor - eye) @ back) / ((on_plane - eye) @ back))


def hit_at(scene: Scene, camera: Camera, point: complex) -> Hit | None:
    """The nearest part of the closed surface at a point of the camera's x and y."""
    hits, nodes = list[tuple[float, Hit]](), scene.model.nodes
    for mesh in (mesh for mesh in scene.model.meshes if mesh.is_solid):
        is_at_rest = scene.transforms is scene.model.rest
        positions, normals = (mesh.positions, mesh.normals) if is_at_rest else scene.posed(mesh)
        x, y, depth = camera.projected(positions.astype(float)).T
        spokes = (x + 1j * y - point)[mesh.triangles]
        areas = (np.roll(spokes, -1, axis=1).conj() * np.roll(spokes, 1, axis=1)).imag
        is_inside = ((areas >= 0).all(axis=1) | (areas <= 0).all(axis=1)) & areas.any(axis=1)
        for triangle in np.flatnonzero(is_inside):
            corners, shares = mesh.triangles[triangle], areas[triangle] / areas[triangle].sum()
            pulls = np.bincount(
                mesh.nodes[corners].ravel(), (shares[:, None] * mesh.weights[corners]).ravel()
            )
            node = int(pulls.argmax())
            joint = nodes[node].name.partition(".")[0]  # A helper is named after its joint.
            hit = Hit(joint, shares @ positions[corners], unit(shares @ normals[corners]), node)
            hits.append((float(shares @ depth[corners]), hit))
    return min(hits, key=lambda each: each[0])[1] if hits else None


def hit_near(scene: Scene, camera: Camera, point: complex, near_m: float) -> Hit | None:
    hit = next(filter(None, (hit_at(scene, camera, point + way * near_m) for way in _AROUND)), None)
    return hit and hit._replace(at=unproject(camera, point, hit.at))
