"""How strongly each pose of a mix applies, as curves of the mix's sources."""

from typing import NamedTuple

import numpy as np

from marotte.motion.channel import Channel, Floats
from marotte.motion.rigs.rigging import Curve, PlacedPose


class PoseWeight(NamedTuple):
    """One term of a pose's weight: a curve of x, times a curve of y if there are two axes."""

    pose: str
    along_x: Curve
    along_y: Curve | None


def pose_weights(poses: tuple[PlacedPose, ...], x: Channel, y: Channel | None) -> list[PoseWeight]:
    """Each pose has weight 1 at its own place and 0 at the others, and at rest unless it is placed there."""
    places = [(round(p.x, 6), round(p.y, 6) if y else 0.0) for p in poses]
    rest = (round(x.rest, 6), round(y.rest, 6) if y else 0.0)
    if rest not in places:
        places.append(rest)
    xs, ys = (sorted(set(axis)) for axis in zip(*places, strict=True))
    span = np.array([_span(x), _span(y) if y else 1])
    # Scattered places become a grid through all of them, between whose lines the weights are bilinear.
    grid = np.array([[_shares(np.array(places) / span, (gx, gy) / span) for gx in xs] for gy in ys])
    return [
        PoseWeight(placed.pose, tuple(zip(xs, row[:, n].tolist(), strict=True)), _peak(ys, gy) if y else None)
        for n, placed in enumerate(poses)
        for gy, row in zip(ys, grid, strict=True)
        if row[:, n].any()
    ]


def _span(axis: Channel) -> float:
    """The length that counts as 1 along this axis, so that distances do not depend on units."""
    return axis.reach(1) - axis.reach(-1)


def _peak(knots: list[float], at: float) -> Curve:
    return tuple((knot, float(knot == at)) for knot in knots)


def _shares(places: Floats, point: Floats) -> Floats:
    """Each place's weight at a point, by gradient band interpolation. They add up to 1."""
    towards = places[None, :] - places[:, None]
    length_squared = (towards**2).sum(axis=2) + np.eye(len(places))
    progress = np.einsum("id,ijd->ij", point - places, towards) / length_squared
    influence: Floats = np.clip(1 - progress, 0, 1).min(axis=1).round(12)
    return influence / float(influence.sum())
