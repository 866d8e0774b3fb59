"""Measures a humanoid's pose from the positions of its bones."""

from collections.abc import Mapping

import numpy as np

from marotte.bodies.humanoid.bones import parents_among, straight_among
from marotte.motion.channel import Floats
from marotte.motion.rotations import about, lengths, turn_between, unit

Places = Mapping[str, Floats]

_SQUARE = np.cos(np.radians(20))  # A direction this near to an axis is snapped to it.


def pelvis_of(places: Places) -> Floats:
    """The point between the hip joints. Skeletons agree on that better than on where the hips bone is."""
    return (places["leftUpperLeg"] + places["rightUpperLeg"]) / 2


def leg_length(places: Places) -> float:
    thigh = float(lengths(places["leftLowerLeg"] - places["leftUpperLeg"]))
    shin = float(lengths(places["leftFoot"] - places["leftLowerLeg"])) if "leftFoot" in places else thigh
    return thigh + shin


def uprightness(places: Places) -> float:
    """1 if the back is in line with the thighs, and 0 on all fours."""
    pelvis, knees = pelvis_of(places), (places["leftLowerLeg"] + places["rightLowerLeg"]) / 2
    return float(unit(places["head"] - pelvis) @ unit(pelvis - knees))


def body_axes(places: Places) -> Floats:
    """The figure's left, up and front, as rows."""
    low = "Foot" if {"leftFoot", "rightFoot"} <= places.keys() else "LowerLeg"
    up = _snapped_to_axis(unit(places["head"] - (places[f"left{low}"] + places[f"right{low}"]) / 2))
    left = sum((places[f"left{b}"] - places[f"right{b}"] for b in ("UpperLeg", "UpperArm")), np.zeros(3))
    front = unit(np.cross(left, up))
    return np.array([np.cross(up, front), up, front])


def asymmetry(places: Places) -> float:
    """How far it is from its mirror image, in lengths of a leg."""
    own = {bone: body_axes(places) @ (at - pelvis_of(places)) for bone, at in places.items()}
    twins = ((bone, bone.replace("left", "right")) for bone in own if not bone.startswith("right"))
    gaps = [lengths(own[bone] - own[twin] * (-1, 1, 1)) for bone, twin in twins if twin in own]
    return float(np.max(gaps)) / max(leg_length(places), 1e-30)


def straightening(places: Places, keeps_feet: bool) -> dict[str, Floats]:
    """Each bone's turn from this stance, which faces +Z, into the T-pose."""
    turns, straight = {"": np.eye(3)}, straight_among(places)
    for bone, parent in parents_among(places).items():
        turns[bone] = turns["" if keeps_feet and bone.endswith("Foot") else parent]
        if bone in straight:
            end, way = straight[bone]
            along = turns[bone] @ (places[end] - places[bone])
            turns[bone] = about(turn_between(along, way)) @ turns[bone]
    del turns[""]
    return turns


def _snapped_to_axis(way: Floats) -> Floats:
    nearest = np.abs(way).argmax()
    return np.asarray(np.eye(3)[nearest] * np.sign(way[nearest])) if abs(way[nearest]) > _SQUARE else way
