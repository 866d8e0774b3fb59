"""How the stage sees a model: whole, or from the chest up."""

from itertools import product

import numpy as np

from marotte.bodies.model.layout import ModelLayout
from marotte.picture.drawing import Box
from marotte.picture.scene import Camera, Vector

_DISTANCE = 3.2  # In sizes of what is seen, as are the next two.
_MARGIN = 0.05
_HEADROOM = 0.1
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
