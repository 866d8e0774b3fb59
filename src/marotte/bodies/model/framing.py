"""How the stage sees a model: whole, or from the chest up."""

from itertools import product

import numpy as np

from marotte.bodies.model.layout import ModelLayout
from marotte.motion.channel import Floats
from marotte.picture.drawing import Box
from marotte.picture.scene import Camera, Vector

_DISTANCE = 3.2  # In sizes of what is seen, as are the next two.
_MARGIN = 0.05
_HEADROOM = 0.1
_ROAMING = (
    0.08,
    0.14,
)  # In heights of a bust's frame: where the camera begins to follow, and the most it lags.
_LOOKING_DOWN = np.radians(9)


def framing_of(layout: ModelLayout, bounds: tuple[Vector, Vector], is_bust: bool) -> tuple[Camera, Box]:
    corners = layout.on_stage(np.array([*product(*zip(*bounds, strict=True))]))
    top = float(corners[:, 1].max())
    if is_bust and layout.is_humanoid:
        shoulder, elbow = (layout.starts_m[layout.bones[bone]] for bone in ("leftUpperArm", "leftLowerArm"))
        low = float(0.1 * shoulder[1] + 0.9 * elbow[1])
        if (size := top - low) > 0:
            middle, ahead = (top + low) / 2, float(layout.starts_m[layout.bones["head"], 2])
            half = max(1.5 * abs(float(elbow[0])), 0.45 * size)
            camera = Camera((0.0, middle, ahead + 1.3 * _DISTANCE * size), (0.0, middle, ahead))
            return camera, (-half, -(0.5 + _HEADROOM) * size, half, 0.5 * size)
    size = layout.size_m
    if layout.is_humanoid:  # Its bounds may be a T-pose's, and it stands slimmer than that.
        corners *= (0.75, 1, 0.6)
    rise, back = (_DISTANCE * size * np.array([np.sin(_LOOKING_DOWN), np.cos(_LOOKING_DOWN)])).tolist()
    camera = Camera((0.0, top / 2 + rise, back), (0.0, top / 2, 0.0))
    seen, margin = camera.projected(corners), _MARGIN * size
    half = float(np.abs(seen[:, 0]).max()) + margin
    return camera, (-half, float(seen[:, 1].min()) - _HEADROOM * size, half, float(seen[:, 1].max()) + margin)


def following(camera: Camera, box: Box, moved_m: Floats) -> Camera:
    """A bust's camera, carried along by as much of its head's motion as would take that out of the frame."""
    (free_m, most_m), gone_m = np.multiply(_ROAMING, box[3] - box[1]), float(np.linalg.norm(moved_m))
    if gone_m <= free_m:
        return camera
    shift_m = moved_m * (
        1 - (free_m + (most_m - free_m) * np.tanh((gone_m - free_m) / (most_m - free_m))) / gone_m
    )
    (x, y, z), (a, b, c) = (np.add(each, shift_m).tolist() for each in (camera.eye, camera.target))
    return Camera((x, y, z), (a, b, c))
