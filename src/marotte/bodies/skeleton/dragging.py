"""Picks a skeleton's limb for a drag on the stage."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from marotte.bodies.jointed.limb_dragging import Limb, LimbGrip
from marotte.bodies.jointed.picking import hit_near
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.motion.channel import Floats

if TYPE_CHECKING:  # The poser imports this.
    from marotte.bodies.skeleton.poser import SkeletonPoser

_LONGEST_LIMB = 4  # Connections.


def limb_at(
    poser: "SkeletonPoser", values: Floats, altered: Sequence[str], point: complex, near_m: float
) -> LimbGrip | None:
    camera, mesh = poser.camera, poser.mesh(altered)
    if not (hit := hit_near(poser.scene(values, altered), camera, point, near_m)):
        return None
    layout = mesh.layout
    bones = _limb(layout, number := layout.numbers[hit.joint])
    # A foot or a hand lies just beyond the one that reaches.
    reachers = hit.joint, layout.joints[number].parent
    limb = Limb(mesh.armature, np.array([bones]), [layout.names[bone] for bone in bones], reachers)
    return LimbGrip(limb, poser.body.solvers, poser.index, values, camera, hit.at)


def _limb(layout: SkeletonLayout, number: int) -> list[int]:
    """The connections that lead to a joint, from the last fork of the tree."""
    limb = [number]
    while len(limb) < _LONGEST_LIMB and (parent := int(layout.parents[limb[0]])) >= 0:
        if layout.kind(layout.names[parent]) == "central":
            break
        limb.insert(0, parent)
    return limb
