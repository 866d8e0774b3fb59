"""Builds a model's armature and solvers."""

from collections.abc import Sequence

import numpy as np

from marotte.bodies.jointed.channels import WHOLE, Index, channels_named, freedoms_of
from marotte.bodies.model.channels import limbs_of
from marotte.bodies.model.layout import ModelLayout
from marotte.bodies.model.parts import Collider
from marotte.motion.armature import ANGLES, Armature
from marotte.motion.channel import Channel, index_of
from marotte.motion.rotations import applied
from marotte.motion.solving.inverse_kinematics import InverseKinematics
from marotte.motion.solving.solvers import Solvers
from marotte.motion.solving.spring_bones import Colliders, SpringBones

# A clip may turn a joint any way, but a limb that reaches keeps to what a body can do.
_REACHING_LIMITS = {
    "Arm": (((-170, 60), (-160, 160), (-100, 100)), ((-140, 8), (0, 0), (-100, 100))),
    "Leg": (((-120, 45), (-60, 60), (-45, 45)), ((-4, 145), (0, 0), (0, 0))),
}


def solvers_of(layout: ModelLayout, actuators: Sequence[Channel], colliders: Sequence[Collider]) -> Solvers:
    index = index_of(actuators)
    back = layout.axes[layout.parents].swapaxes(1, 2)
    origins_m = applied(back, layout.starts_m[:-1] - layout.starts_m[layout.parents])
    origins_m[:, 2] -= np.append(layout.lengths_m, 0)[layout.parents]
    freedoms, whole = freedoms_of(layout.prefixes, index), channels_named(index, WHOLE)
    armature = Armature(layout.parents, back @ layout.axes[:-1], origins_m, layout.lengths_m, freedoms, whole)
    in_order = {"reach": _inverse_kinematics(layout, index), "spring_bones": _spring_bones(layout, colliders)}
    solvers = Solvers.of(
        actuators, {n: each for n, each in in_order.items() if each}, armature, layout.prefixes
    )
    for prefix, chain in limbs_of(layout).items():
        channels = freedoms[chain, ANGLES]
        limits = np.moveaxis(np.array(_REACHING_LIMITS[prefix[-3:]]), -1, 0)
        solvers.lowest[channels], solvers.highest[channels] = limits
    return solvers


def _inverse_kinematics(layout: ModelLayout, index: Index) -> InverseKinematics | None:
    if not (limbs := limbs_of(layout)):
        return None
    chains, feet = np.array([*limbs.values()], np.intp), []
    for place, prefix in enumerate(limbs):
        if (foot := layout.bones.get(prefix.replace("LowerLeg", "Foot"))) not in (None, chains[place, 1]):
            feet.append((foot, place))
    bones, places = np.array(feet, np.intp).reshape(-1, 2).T
    tips = chains[:, 1]
    return InverseKinematics(
        bones=chains,
        offsets=np.array([channels_named(index, "xyz", f"{prefix}.reach") for prefix in limbs]),
        pins=channels_named(index, (f"{prefix}.pin" for prefix in limbs)),
        homes_m=layout.starts_m[tips] + layout.axes[tips, :, 2] * layout.lengths_m[tips, None],
        feet=bones,
        feet_chains=places,
        feet_rest=layout.axes[bones],
    )


def _spring_bones(layout: ModelLayout, colliders: Sequence[Collider]) -> SpringBones | None:
    nearest, ranks, springs = {-1: -1}, {-1: -1}, {}
    for number, (joint, parent) in enumerate(zip(layout.joints, layout.parents.tolist(), strict=True)):
        nearest[number] = nearest[parent]
        if joint.spring and layout.lengths_m[number] > 1e-6 * layout.size_m:
            nearest[number], ranks[number], springs[number] = number, ranks[nearest[parent]] + 1, joint.spring
    if not springs:
        return None
    bones = sorted(springs, key=ranks.__getitem__)
    places, ordered = {bone: place for place, bone in enumerate(bones)}, [springs[bone] for bone in bones]
    meets = np.zeros((len(bones), len(colliders)), bool)
    for place, spring in enumerate(ordered):
        meets[place, [*spring.avoids]] = True
    owners = np.array([layout.numbers[collider.joint] for collider in colliders], np.intp)
    starts_m, ends_m = (
        applied(
            layout.file_axes[owners].swapaxes(1, 2),
            layout.on_stage(np.array(points).reshape(-1, 3)) - layout.file_m[owners],
        )
        for points in ([each.at for each in colliders], [each.to or each.at for each in colliders])
    )
    return SpringBones(
        bones=np.array(bones, np.intp),
        ranks=np.searchsorted([ranks[bone] for bone in bones], np.arange(ranks[bones[-1]] + 2)),
        leaders=np.array([places.get(nearest[int(layout.parents[bone])], -1) for bone in bones], np.intp),
        centres=np.array([layout.numbers.get(spring.centre, -1) for spring in ordered], np.intp),
        stiffness=np.array([spring.stiffness for spring in ordered]),
        gravity=np.array([spring.gravity for spring in ordered]) @ layout.to_stage[:3, :3].T,
        drag=np.array([spring.drag for spring in ordered]),
        radii_m=np.array([spring.radius_m for spring in ordered]),
        colliders=Colliders(owners, starts_m, ends_m, np.array([each.radius_m for each in colliders])),
        meets=meets,
    )
