"""Installs the add-on in Blender, has it follow `marotte play`, and compares what it shows and keys.

uv venv --python 3.11 ../blender && uv pip install --python ../blender bpy
python benchmarks/blender_live.py ../blender/bin/python [MODEL] [--aimed-bones]

With no model it is the person, as `marotte export` writes it. `--aimed-bones` has the importer turn the
bones away from the file's axes.
"""

import argparse
import os
import pickle
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from marotte import Show
from marotte.bodies.model.poser import ModelPoser
from marotte.document.assets import LibraryArt
from marotte.edits.editor import open_show
from marotte.ipc.bus import Bus
from marotte.ipc.connection import wait_for
from marotte.ipc.datagrams import FrameAssembler, udp_socket, waiting_datagrams
from marotte.ipc.messages import FrameListener
from marotte.ipc.run_state import RunState
from marotte.motion.channel import Samples

MAROTTE = [sys.executable, "-m", "marotte"]
DURATION_S = 120
TARGET_MM, TARGET_WEIGHT = 1.0, 0.001


def make_show(folder: Path, model: Path | None) -> Path:
    """Every bounded channel waves at a pace of its own. Returns the file that Blender is to import."""
    subprocess.run([*MAROTTE, "new", folder, "--from", "empty" if model else "person"], check=True)
    glb = folder.with_name("puppet.glb")
    if model:
        subprocess.run([*MAROTTE, "add", folder, model], check=True)
        shutil.copy(model, glb)
    times_s, columns = np.arange(0, DURATION_S, 0.1), {}
    for number, (name, channel) in enumerate(open_show(folder).show.channels().items()):
        wave = 0.3 * np.sin(times_s * (1 + number % 17 / 9) + number)
        columns[name] = [channel.rest + channel.reach(part) for part in wave.tolist()]
    table, csv = np.column_stack([times_s, *columns.values()]), folder.with_name("waves.csv")
    np.savetxt(csv, table, "%.5f", ",", header=",".join(["time", *columns]), comments="", encoding="utf-8")
    Show(folder).add(csv)
    if not model:
        subprocess.run([*MAROTTE, "export", folder, "-o", glb, "--end", "1"], check=True)
    return glb


def engine_frames(folder: Path, port: int, blender: "subprocess.Popen[str]") -> dict[int, Samples]:
    """Plays the show until Blender is done. The frames come straight from the engine, and not by the link."""
    frames: dict[int, Samples] = {}
    with subprocess.Popen([*MAROTTE, "play", folder, "--link", f"frames:{port}"]) as play:
        try:
            while not (run := RunState(folder).running()):
                assert play.poll() is None
                time.sleep(0.02)
            with closing(Bus(run.ticket)) as bus, udp_socket() as udp:
                assembler = FrameAssembler(run.ticket.secret)
                bus.publish(FrameListener(udp.getsockname()[1]))
                while blender.poll() is None:
                    wait_for([], 0.1, udp)
                    heard = filter(None, map(assembler.add, waiting_datagrams(udp)))
                    frames |= {frame.position: frame.values for frame in heard if frame.rolling}
        finally:
            play.terminate()
    return frames


def compare(folder: Path, frames: dict[int, Samples], seen: dict[str, dict[float, Any]]) -> bool:
    opened = open_show(folder)
    ((name, body),) = opened.show.seen_bodies().items()
    poser: Any = body.poser(LibraryArt(opened.library))
    columns = [opened.rig.index[f"{name}.{actuator.name}"] for actuator in body.actuators()]
    to_file: Any = np.eye(4)
    morphs: dict[str, list[int]] = {}
    if isinstance(poser, ModelPoser):
        to_file = np.linalg.inv(poser.to_stage)
        morphs = {poser.gltf.tree.labels[node]: of for node, of in poser.gltf.morphs.of_nodes.items()}

    def misses(frame: Samples, look: dict[str, Any]) -> list[float]:
        scene = poser.scene(frame[columns].astype(float))
        heads = {
            node.name: (to_file @ at)[:3, 3]
            for node, at in zip(scene.model.nodes, scene.transforms, strict=True)
        }
        skin = np.concatenate([scene.posed(mesh)[0] for mesh in scene.model.meshes])
        theirs = np.frombuffer(look["skin"], "f4").reshape(-1, 3)
        return [
            1000 * max(float(np.linalg.norm(heads[bone] - head)) for bone, head in look["bones"].items()),
            1000 * KDTree(theirs).query(skin @ to_file[:3, :3].T + to_file[:3, 3])[0].max(),
            max(
                (abs(scene.weights[of] - look["shapes"][mesh]).max() for mesh, of in morphs.items()),
                default=0,
            ),
            abs(look["property"] - frame[opened.rig.index[f"{name}.jawOpen"]]),
        ]

    is_good = True
    for kind, looks in seen.items():
        ticks = {round(time_s * opened.show.rate_hz): look for time_s, look in looks.items()}
        worst = np.max([misses(frames[tick], look) for tick, look in ticks.items() if tick in frames], axis=0)
        count = len(ticks.keys() & frames.keys())
        print(
            f"  {kind}, {count} frames: bones within {worst[0]:.4f} mm, skin within "
            f"{worst[1]:.4f} mm, shape keys within {worst[2]:.1e}, a custom property within {worst[3]:.1e}"
        )
        is_good &= bool(max(worst[:2]) <= TARGET_MM and max(worst[2:]) <= TARGET_WEIGHT)
    return is_good


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("python")
    parser.add_argument("model", nargs="?", type=Path)
    parser.add_argument("--aimed-bones", action="store_true")
    given = parser.parse_args()
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as temporary:
        folder, add_on, answer = (Path(temporary, name) for name in ("show", "marotte.zip", "answer"))
        os.environ |= {"BLENDER_USER_RESOURCES": temporary, "MAROTTE_HOME": temporary, "MAROTTE_SOUND": "off"}
        subprocess.run([*MAROTTE, "blender", "-o", add_on], check=True)
        glb, heuristic = make_show(folder, given.model), "TEMPERANCE" if given.aimed_bones else "BLENDER"
        script = Path(__file__).with_name("blender_following.py")
        command = [given.python, script, add_on, glb, heuristic, str(port), answer]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as blender:
            if "Listening\n" not in (blender.stdout or ()):
                sys.exit("Blender could not install the add-on, or import the puppet.")
            frames = engine_frames(folder, port, blender)
        version, facts, seen = pickle.loads(answer.read_bytes())
        print(f"Blender {version}: {facts}")
        if not compare(folder, frames, seen):
            sys.exit(f"That is over {TARGET_MM:g} mm, or a weight is out by over {TARGET_WEIGHT:g}.")


if __name__ == "__main__":
    main()
