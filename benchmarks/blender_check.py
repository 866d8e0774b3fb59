"""Exports a 3D puppet, imports it in Blender, and compares Blender's joints and skin with Marotte's.

uv venv --python 3.11 ../blender && uv pip install --python ../blender bpy
python benchmarks/blender_check.py ../blender/bin/python SHOW [PUPPET]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from marotte import Show
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.poser import SkeletonPoser
from marotte.edits.editor import open_show
from marotte.formats.words import distinct_words
from marotte.picture.art import BlankArt
from marotte.picture.scene import Scene

FPS = 30
SAMPLES = 12
TARGET_MM = 1.0

# Blender's own Python runs this. It gives each sampled frame's joints and vertices, with Y up again.
IN_BLENDER = """
import json, sys
import bpy

path, answer, fps, frames = sys.argv[1], sys.argv[2], int(sys.argv[3]), json.loads(sys.argv[4])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = fps
if path.endswith(".glb"):
    bpy.ops.import_scene.gltf(filepath=path)
else:
    bpy.ops.import_anim.bvh(filepath=path)
    frames = [frame + 1 for frame in frames]  # It starts a BVH at frame 1.
(rig,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
skins = [each for each in bpy.data.objects if each.type == "MESH" and each.find_armature()]

def upright(owner, point):
    x, y, z = owner.matrix_world @ point
    return x, z, -y

seen = []
for frame in frames:
    bpy.context.scene.frame_set(frame)
    posed = [skin.evaluated_get(bpy.context.evaluated_depsgraph_get()) for skin in skins]
    joints = {bone.name: upright(rig, bone.head) for bone in rig.pose.bones}
    seen.append((joints, [upright(skin, vertex.co) for skin in posed for vertex in skin.data.vertices]))
with open(answer, "w") as file:
    json.dump([bpy.app.version_string, seen], file)
"""


def compare(python: str, path: Path, scenes: dict[int, Scene]) -> float:
    """Prints and gives the worst distance, in millimetres."""
    answer = path.with_suffix(".json")
    arguments = map(str, (path, answer, FPS, [*scenes]))
    subprocess.run([python, "-c", IN_BLENDER, *arguments], check=True, stdout=subprocess.DEVNULL)
    version, seen = json.loads(answer.read_text("utf-8"))
    joints_m, skin_m = [], []
    for scene, (joints, vertices) in zip(scenes.values(), seen, strict=True):
        nodes, is_glb = scene.model.nodes, path.suffix == ".glb"
        names = [node.name for node in nodes]
        for node, name, ours in zip(
            nodes, names if is_glb else distinct_words(names), scene.transforms, strict=True
        ):
            if is_glb or not node.is_helper:
                joints_m.append(np.linalg.norm(ours[:3, 3] - joints[name]))
        if is_glb:
            skin = np.concatenate([scene.posed(mesh)[0] for mesh in scene.model.meshes])
            skin_m.append(KDTree(vertices).query(skin)[0].max())
    skin_text = f", skin within {1000 * max(skin_m):.4f} mm" if skin_m else ""
    print(
        f"{path.suffix} in Blender {version}: {len(joints_m) // len(scenes)} joints within "
        f"{1000 * max(joints_m):.4f} mm{skin_text}, at {len(scenes)} frames"
    )
    return float(1000 * max(joints_m + skin_m))


def main(python: str, folder: str, puppet: str = "") -> None:
    show, bodies = Show(folder), open_show(Path(folder)).show.seen_bodies()
    skeletons = {name: body for name, body in bodies.items() if isinstance(body, SkeletonBody)}
    puppet = puppet or next(iter(skeletons))
    poser, columns = SkeletonPoser(skeletons[puppet], BlankArt()), show.bake(fps=FPS)
    frames = np.column_stack([columns[f"{puppet}.{name}"] for name in poser.index])
    scenes = {n: poser.scene(frames[n]) for n in np.linspace(0, len(frames) - 1, SAMPLES, dtype=int).tolist()}
    with tempfile.TemporaryDirectory() as temporary:
        worst_mm = 0.0
        for path in (Path(temporary, "puppet.glb"), Path(temporary, "puppet.bvh")):
            show.export(path, puppet=puppet, fps=FPS)
            worst_mm = max(worst_mm, compare(python, path, scenes))
    if worst_mm > TARGET_MM:
        sys.exit(f"That is over {TARGET_MM:g} mm.")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else sys.exit(__doc__)
