"""Tracks for a 3D puppet, from its own clips, from another model's, or from motion capture."""

from pathlib import Path

import numpy as np

from marotte.bodies.humanoid.bones import UP, lacking
from marotte.bodies.humanoid.capture import MotionCapture, captured, retargeted
from marotte.bodies.humanoid.naming import find_captured_bones
from marotte.bodies.humanoid.stance import body_axes, uprightness
from marotte.bodies.model.describing import bones_of, head_turn
from marotte.bodies.model.poser import ModelPoser
from marotte.document.show import Show
from marotte.errors import MarotteError, suggest
from marotte.formats.bvh.reading import MAX_FRAMES, read_bvh
from marotte.formats.gltf.animations import AnimationClip
from marotte.formats.gltf.reading import Gltf
from marotte.formats.tracks import Tracks
from marotte.motion.channel import Floats
from marotte.motion.rotations import about, rigid
from marotte.playback.clips import ticks_covering

_MOST_JOINT_TICKS = 10_000_000
_USUAL_NAMES = "Name its bones as Mixamo, Rigify or VRM does."


def clip_named(gltf: Gltf, wanted: str | None, place: object) -> str:
    """In any letter case, or by its number from 1."""
    names = [*gltf.clips]
    if not names:
        raise MarotteError(f"{place}: the model has no animations. Export it with them.")
    if wanted is None:
        raise MarotteError(f"{place}: say with --clip which animation to use. {suggest('', names)}")
    known = {str(number): name for number, name in enumerate(names, 1)} | {n.casefold(): n for n in names}
    if name := wanted if wanted in names else known.get(wanted.casefold()):
        return name
    raise MarotteError(f"{place}: there is no clip '{wanted}'. {suggest(wanted, names)}")


def own_tracks(show: Show, puppet: str, poser: ModelPoser, name: str) -> Tracks:
    """Raises ValueError."""
    clip = poser.gltf.clips[name]
    times_s = _times_s(clip, show.rate_hz, len(clip.tracks) + len(poser.index) // 3)
    if not (drives := poser.drives(clip, times_s)):
        raise ValueError(f"the clip '{name}' moves nothing that is seen")
    return _tracks(puppet, times_s, drives, [])


def borrowed_tracks(show: Show, puppet: str, gltf: Gltf, name: str) -> Tracks:
    """Raises ValueError."""
    bones, clip = bones_of(gltf), gltf.clips[name]
    _require_humanoid(bones)
    stance = {bone: gltf.model.rest[node] for bone, node in bones.items()}
    if (turn := head_turn(gltf, bones)) is not None:
        stance["head"] = rigid(about(np.radians(turn)) @ stance["head"][:3, :3], stance["head"][:3, 3])
    places = {bone: matrix[:3, 3] for bone, matrix in stance.items()}
    if uprightness(places) < 0.5:
        raise ValueError("it does not stand on two legs, so its clips suit only itself")
    times_s = _times_s(clip, show.rate_hz, len(bones))
    frames = {bone: clip.placed(gltf.tree, node, times_s) for bone, node in bones.items()}
    capture = captured(frames, [stance], UP if body_axes(places)[1] @ UP > 0.7 else None)
    return _retargeted(show, puppet, capture, times_s, [])


def captured_tracks(show: Show, puppet: str, path: Path) -> Tracks:
    """Raises ValueError."""
    bvh = read_bvh(path)
    _require_humanoid(bones := find_captured_bones(bvh.names, bvh.parents))
    stances = [dict(zip(bones, stance, strict=True)) for stance in bvh.stances(bones.values())]
    capture = captured(dict(zip(bones, bvh.moving(bones.values()), strict=True)), stances)
    return _retargeted(show, puppet, capture, np.arange(bvh.frames, dtype=float) * bvh.frame_s, bvh.notes)


def chosen_humanoid(show: Show, wanted: str | None, place: object) -> str:
    humanoids = [name for name, puppet in show.puppets.items() if puppet.humanoid()]
    if wanted is not None and wanted not in humanoids:
        remedy = "For a model, map its bones in the studio's Build workspace."
        raise MarotteError(f"{place}: '{wanted}' is not a humanoid, so this motion cannot move it. {remedy}")
    if not humanoids:
        remedy = "Add a humanoid model, or start from 'marotte new --from person'."
        raise MarotteError(f"{place}: the show has no humanoid to move. {remedy}")
    if wanted is None and len(humanoids) > 1:
        raise MarotteError(f"{place}: say with --puppet whom it moves: {', '.join(humanoids)}.")
    return wanted or humanoids[0]


def _require_humanoid(bones: dict[str, int]) -> None:
    if lost := lacking(bones):
        raise ValueError(f"no joint in it is named like a humanoid's {', '.join(lost)}. {_USUAL_NAMES}")


def _times_s(clip: AnimationClip, rate_hz: int, joints: int) -> Floats:
    ticks = ticks_covering(max(clip.duration_s - 1e-6, 0), rate_hz) + 1
    if ticks > (most := min(MAX_FRAMES, _MOST_JOINT_TICKS // joints)):
        raise ValueError(
            f"the clip is longer than {most // rate_hz:,} s, which is the limit for it. Split it."
        )
    return np.arange(ticks) / rate_hz


def _retargeted(show: Show, puppet: str, capture: MotionCapture, times_s: Floats, notes: list[str]) -> Tracks:
    humanoid = show.puppets[puppet].humanoid()
    assert humanoid
    drives = retargeted(capture, humanoid, float(times_s[1]) if len(times_s) > 1 else 1)
    if len(times_s) == 1:  # A pose is held for long enough to be seen.
        times_s, drives = np.array([0.0, 1.0]), {name: values.repeat(2) for name, values in drives.items()}
    return _tracks(puppet, times_s, drives, notes)


def _tracks(puppet: str, times_s: Floats, drives: dict[str, Floats], notes: list[str]) -> Tracks:
    if not np.isfinite(values := np.array([*drives.values()]).T).all():
        raise ValueError("its motion is beyond all measure. Export it again.")
    return Tracks(tuple(f"{puppet}.{name}" for name in drives), times_s, values, tuple(notes))
