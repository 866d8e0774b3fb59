"""A model's poses, through the whole of Marotte's path and through three.js."""

import base64
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

import marotte
from marotte.bodies.model.body_from_gltf import body_from_gltf
from marotte.bodies.model.poser import ModelPoser
from marotte.document.assets import LibraryArt
from marotte.edits.editor import open_show
from marotte.formats.gltf.reading import read_gltf
from marotte.playback.bake import bake


def show_of(folder, file, **options):
    show = marotte.Show.new(folder)
    show.add(file, puppet="it", **options)
    return show


def performed(show, ticks, puppet="it"):
    """Its poser, and its actuators at each tick."""
    opened = open_show(show.folder)
    poser = opened.show.puppets[puppet].body.poser(LibraryArt(opened.library))
    columns = [opened.rig.index[f"{puppet}.{name}"] for name in poser.index]
    return poser, np.concatenate([*bake(opened, ticks)])[:, columns].astype(float)


def corners(poser, values):
    """Of every triangle, in the file's coordinates."""
    scene, back = poser.scene(values), np.linalg.inv(poser.to_stage)
    points = np.concatenate([scene.posed(mesh)[0][mesh.triangles] for mesh in scene.model.meshes])
    return points @ back[:3, :3].T + back[:3, 3]


def three_corners(jobs):
    """Each job is a file, a clip's index or None, and times."""
    command = [shutil.which("node"), Path(__file__).with_name("three_poses.mjs")]
    wanted = json.dumps([(str(file), clip, [*times]) for file, clip, times in jobs])
    done = subprocess.run(command, input=wanted, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [
        [np.frombuffer(base64.b64decode(pose), "<f4").reshape(-1, 3, 3) for pose in poses]
        for poses in json.loads(done.stdout)
    ]


def error_share(ours, theirs):
    """The worst vertex's, of the model's size."""
    return np.linalg.norm(ours - theirs, axis=2).max() / np.ptp(theirs, axis=(0, 1)).max()


def poser_for(file):
    gltf = read_gltf(file)
    return ModelPoser(body_from_gltf(gltf, file.name), gltf)
