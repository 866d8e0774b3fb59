"""How the stage sees a skeleton: from a little above, and whole at rest on any heading."""

from collections.abc import Mapping
from math import hypot

import numpy as np

from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Cover
from marotte.motion.channel import Floats
from marotte.picture.drawing import Box
from marotte.picture.scene import Camera

_DISTANCE = 3.2  # In sizes of the skeleton, as are the next two.
_MARGIN = 0.05
_HEADROOM = 0.14
_LOOKING_DOWN = np.radians(11)


def framing_of(layout: SkeletonLayout, covers: Mapping[str, Cover]) -> tuple[Camera, Box]:
    x, y, z, radii = _balls(layout, covers).T
    spokes, tops, bottoms = np.hypot(x, z) + radii, y + radii, np.maximum(y - radii, np.minimum(y, 0))
    size, middle = max(tops.max() - bottoms.min(), 1.6 * spokes.max()), float(tops.max() + bottoms.min()) / 2
    rise, back = (_DISTANCE * size * np.array([np.sin(_LOOKING_DOWN), np.cos(_LOOKING_DOWN)])).tolist()
    camera = Camera((0.0, middle + rise, back), (0.0, middle, 0.0))
    swept = [np.column_stack([0 * x, ends, way * spokes]) for ends in (tops, bottoms) for way in (1, -1)]
    seen, margin = camera.projected(np.concatenate(swept))[:, 1], _MARGIN * float(size)
    half = float(spokes.max()) + margin
    return camera, (-half, float(seen.min()) - _HEADROOM * float(size), half, float(seen.max()) + margin)


def bounds_of(layout: SkeletonLayout, covers: Mapping[str, Cover]) -> Floats:
    middles, radii = np.split(_balls(layout, covers), [3], axis=1)
    low, high = (middles - radii).min(axis=0), (middles + radii).max(axis=0)
    low[1] = max(low[1], min(middles[:, 1].min(), 0))
    return np.array([low, high])


def _balls(layout: SkeletonLayout, covers: Mapping[str, Cover]) -> Floats:
    balls = [(0.0, 0.0, 0.0, 0.05)]  # Each a middle and a radius.
    sizes = {name: [(r.at, max(hypot(*p) for p in r.points)) for r in c.rings] for name, c in covers.items()}
    for joint, start, end in zip(layout.joints, layout.starts.tolist(), layout.ends.tolist(), strict=True):
        low, high = joint.girths
        for at, size in sizes.get(joint.cover if joint.parent else "", [(1, 0)]):
            x, y, z = (a + (b - a) * at for a, b in zip(start, end, strict=True))
            balls.append((x, y, z, size * (low + (high - low) * at)))
    return np.array(balls)
