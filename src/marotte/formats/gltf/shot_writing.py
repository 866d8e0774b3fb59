"""Writes a world as one GLB file, with its camera and its lights, and all their motion as one animation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import atan, pi, radians
from pathlib import Path

import numpy as np

from marotte.formats.gltf.container import Container
from marotte.formats.gltf.mesh_writing import MeshWriter
from marotte.formats.gltf.writing import NodeKeys, animate, local_places, node_keys, packed, place_of, save
from marotte.motion.channel import Floats, Indices, Samples
from marotte.motion.rotations import parted, rigid, squared
from marotte.picture.layers import outward_triangles
from marotte.picture.scene import Camera, Matrices, Model, Scene
from marotte.picture.world import Light

_LIGHTS = "KHR_lights_punctual"
_LUX = 683 * pi  # At which Blender shows a white surface as white.
_MATCHED_AT, _FALL_THERE = 1 / 3, 0.42  # A lamp is as bright as Marotte's at this share of its reach.
_KINDS = {"sun": "directional", "spot": "spot", "point": "point"}


@dataclass
class MemberMotion:
    """Each list has an entry for each frame."""

    first: Scene
    matrices: list[Matrices] = field(default_factory=list)  # From its scene to the world.
    places: list[Samples] = field(default_factory=list)  # Of its nodes, as `local_places` gives them.
    weights: list[Floats] = field(default_factory=list)
    _last: Scene | None = None

    def add(self, scene: Scene, matrix: Matrices) -> None:
        """A scene of another model, as after an alteration, leaves it as it was."""
        is_new = scene is not self._last and scene.model is self.first.model
        self.matrices.append(matrix)
        self.places.append(
            local_places(scene.transforms, _parents(scene.model)) if is_new else self.places[-1]
        )
        self.weights.append(scene.weights if is_new else self.weights[-1])
        self._last = scene


@dataclass
class ShotMotion:
    """Each list has an entry for each frame."""

    aspect: float
    cameras: list[Camera] = field(default_factory=list)
    heights_m: list[float] = field(default_factory=list)  # Of the frame, at the camera's target.
    members: dict[str, MemberMotion] = field(default_factory=dict)
    lights: dict[str, list[Light]] = field(default_factory=dict)


def write_shot(path: Path, name: str, shot: ShotMotion, fps: float) -> None:
    writer = _ShotWriter()
    for member_name, member in shot.members.items():
        writer.add_member(member_name, member)
    writer.add_camera(name, shot)
    writer.add_lights({n: frames for n, frames in shot.lights.items() if frames[0].kind in _KINDS})
    writer.glb.document["scene"] = writer.glb.add("scenes", name=name, nodes=writer.tops)
    animate(writer.glb, writer.tracks, fps)
    save(writer.glb, path)


class _ShotWriter:
    def __init__(self) -> None:
        self.glb = Container()
        self.tops: list[int] = []
        self.tracks: list[NodeKeys] = []
        self._meshes = MeshWriter(self.glb)
        self._shared: dict[tuple[Model, bytes], int] = {}

    def add_member(self, name: str, member: MemberMotion) -> None:
        glb, scene, model = self.glb, member.first, member.first.model
        weights = np.array(member.weights, np.float32)
        if not any(len(mesh.triangles) for mesh in model.meshes):
            return
        if all(each is member.places[0] for each in member.places) and not np.ptp(weights, axis=0).any():
            self._add_top(name, np.array(member.matrices), mesh=self._rigid_mesh(name, scene))
            return
        root, first = self._add_top(name, np.array(member.matrices)), len(glb.document["nodes"])
        places = np.array(member.places)
        for number, node in enumerate(model.nodes):
            glb.add("nodes", name=node.name, **place_of(places[0, number]))
            parent = glb.document["nodes"][root if node.parent < 0 else first + node.parent]
            parent.setdefault("children", []).append(first + number)
            self.tracks += node_keys(first + number, places[0, number], places[:, number])
        binds = glb.accessor(model.inverse_rest.swapaxes(1, 2).round(12))
        skin = glb.add(
            "skins", name=name, joints=[*range(first, first + len(model.nodes))], inverseBindMatrices=binds
        )
        used = {*np.flatnonzero(weights.any(axis=0)).tolist()}
        # All the parts of one glTF mesh have the same targets, so those with none are another mesh.
        shaped = [mesh for mesh in model.meshes if any(morph.weight in used for morph in mesh.morphs)]
        for meshes, morphs in ((shaped, sorted(used)), ([m for m in model.meshes if m not in shaped], [])):
            if primitives := self._meshes.primitives(meshes, morphs=morphs):
                at_first = {"weights": weights[0, morphs].tolist()} if morphs else {}
                mesh = glb.add("meshes", name=name, primitives=primitives, **at_first)
                self.tops.append(
                    glb.add("nodes", name=f"{name}.{'face' if morphs else 'skin'}", mesh=mesh, skin=skin)
                )
                self.tracks += [
                    NodeKeys(self.tops[-1], "weights", weights[0, morphs], weights[:, morphs])
                ] * bool(morphs)

    def add_camera(self, name: str, shot: ShotMotion) -> None:
        cameras = shot.cameras
        angles = np.array(
            [[2 * atan(h / 2 / c.distance_m)] for c, h in zip(cameras, shot.heights_m, strict=True)],
            np.float32,
        )
        lens = {"yfov": float(angles[0, 0]), "aspectRatio": shot.aspect, "znear": 0.05, "zfar": 1000}
        number = self.glb.add("cameras", name=name, type="perspective", perspective=lens)
        self._add_top(name, np.array([rigid(c.axes().T, np.array(c.eye)) for c in cameras]), camera=number)
        self.tracks.append(NodeKeys(-1, f"/cameras/{number}/perspective/yfov", angles[0], angles))

    def add_lights(self, lights: Mapping[str, Sequence[Light]]) -> None:
        listed: list[dict[str, object]] = []
        for name, frames in lights.items():
            light, colors = frames[0], np.array([each.color for each in frames], np.float32)
            levels = colors.max(axis=1, keepdims=True)
            hues = np.divide(colors, levels, out=np.ones_like(colors), where=levels > 0)
            levels *= _LUX * (1 if light.kind == "sun" else _FALL_THERE * (_MATCHED_AT * light.reach_m) ** 2)
            own = {
                "name": name,
                "type": _KINDS[light.kind],
                "color": hues[0].tolist(),
                "intensity": float(levels[0, 0]),
            }
            if light.kind == "spot":
                half = radians(light.cone_degrees) / 2
                own["spot"] = {"innerConeAngle": 0.7 * half, "outerConeAngle": half}
            backs = -np.array([each.way for each in frames])
            turns = squared(backs, np.array([0.0, 1, 0]), np.array([1.0, 0, 0]))
            placed = rigid(turns, np.array([each.at for each in frames]))
            self._add_top(name, placed, extensions={self.glb.used(_LIGHTS): {"light": len(listed)}})
            for key, values in (("color", hues), ("intensity", levels)):
                self.tracks.append(
                    NodeKeys(-1, f"/extensions/{_LIGHTS}/lights/{len(listed)}/{key}", values[0], values)
                )
            listed.append(own)
        if listed:
            self.glb.document["extensions"] = {_LIGHTS: {"lights": listed}}

    def _add_top(self, name: str, matrices: Matrices, **more: object) -> int:
        places = packed(parted(matrices))
        self.tops.append(node := self.glb.add("nodes", name=name, **place_of(places[0]), **more))
        self.tracks += node_keys(node, places[0], places)
        return node

    def _rigid_mesh(self, name: str, scene: Scene) -> int:
        """Posed once, and shared by every copy."""
        key = scene.model, scene.transforms.tobytes() + scene.weights.tobytes()
        if key not in self._shared:
            posed = []
            for mesh, triangles in zip(scene.model.meshes, outward_triangles(scene), strict=True):
                positions, normals = (each.astype(np.float32) for each in scene.posed(mesh))
                posed.append(replace(mesh, positions=positions, normals=normals, triangles=triangles))
            self._shared[key] = self.glb.add(
                "meshes", name=name, primitives=self._meshes.primitives(posed, False)
            )
        return self._shared[key]


def _parents(model: Model) -> Indices:
    return np.array([node.parent for node in model.nodes], np.intp)
