"""Picks a model's joint for a drag on the stage."""

from typing import TYPE_CHECKING

import numpy as np

from marotte.bodies.jointed.limb_dragging import Limb, LimbGrip
from marotte.bodies.jointed.picking import hit_near
from marotte.motion.channel import Floats

if TYPE_CHECKING:  # The poser imports this.
    from marotte.bodies.model.poser import ModelPoser


def joint_at(poser: "ModelPoser", values: Floats, point: complex, near_m: float) -> LimbGrip | None:
    """A grip on the joint at `point`. A hand or a foot reaches, and any other joint bends by itself."""
    layout, tree, camera = poser.body.layout, poser.gltf.tree, poser.camera
    if not (hit := hit_near(poser.scene(values), camera, point, near_m)):
        return None
    node = int(poser.gltf.leaders[hit.node])
    while node >= 0 and tree.names[node] not in layout.numbers:
        node = int(tree.parents[node])
    if node < 0:
        return None
    line = [layout.numbers[tree.names[node]]]
    while layout.parents[line[-1]] >= 0:
        line.append(int(layout.parents[line[-1]]))
    prefixes = [layout.prefixes[number] for number in line]
    # Spring bones and joints of no length are skipped.
    held = next((n for n in line if layout.lengths_m[n] and not layout.joints[n].spring), line[0])
    limb = Limb(poser.body.solvers.armature, np.array([[held]]), [layout.prefixes[held]], prefixes)
    return LimbGrip(limb, poser.body.solvers, poser.index, values, camera, hit.at)
