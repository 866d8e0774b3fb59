"""A humanoid's bones, under VRM 1.0's names. In its T-pose it faces +Z, and its left hand is towards +X."""

from collections.abc import Collection

import numpy as np

from marotte.motion.channel import Floats

SIDES = {"left": 1.0, "right": -1.0}
TRUNK = ("hips", "spine", "chest", "upperChest", "neck", "head")
ARM = ("Shoulder", "UpperArm", "LowerArm", "Hand")
LEG = ("UpperLeg", "LowerLeg", "Foot", "Toes")
DIGITS = {
    "Thumb": ("Metacarpal", "Proximal", "Distal"),
    **dict.fromkeys(("Index", "Middle", "Ring", "Little"), ("Proximal", "Intermediate", "Distal")),
}
ACROSS, UP, AHEAD = np.eye(3)


def _parents() -> dict[str, str]:
    chains = [("", *TRUNK), ("head", "jaw")]
    for side in SIDES:
        chains += [("head", f"{side}Eye")]
        chains += [
            (base, *(side + part for part in limb)) for base, limb in (("upperChest", ARM), ("hips", LEG))
        ]
        chains += [(f"{side}Hand", *(side + d + part for part in parts)) for d, parts in DIGITS.items()]
    return {bone: chain[number] for chain in chains for number, bone in enumerate(chain[1:])}


PARENTS = _parents()  # Each comes after its parent.
NEEDED = ("hips", "head", *(side + part for side in SIDES for part in (*ARM[1:3], *LEG[:2])))
# The bones that are straight in the T-pose: the bone at each one's far end, and the way that it points.
STRAIGHT = {
    side + chain[number]: (side + end, way)
    for side, sign in SIDES.items()
    for chain, way in (
        (ARM[1:], sign * ACROSS),
        (LEG[:3], -UP),
        *((tuple(d + part for part in parts), sign * ACROSS) for d, parts in [*DIGITS.items()][1:]),
    )
    for number, end in enumerate(chain[1:])
}
# Each upper limb's lower one, and whether that folds to the front or the back.
HINGES = {side + limb[0]: (side + limb[1], way) for side in SIDES for limb, way in ((ARM[1:], 1), (LEG, -1))}


def parents_among(bones: Collection[str]) -> dict[str, str]:
    """Each one's nearest ancestor that is there too, or "". Parents come first."""
    nearest = {"": ""}
    for bone, parent in PARENTS.items():
        nearest[bone] = bone if bone in bones else nearest[parent]
    return {bone: nearest[parent] for bone, parent in PARENTS.items() if bone in bones}


def straight_among(bones: Collection[str]) -> dict[str, tuple[str, Floats]]:
    """Those of STRAIGHT that are in `bones` with their ends. A middle finger may replace a missing hand."""
    found = {}
    for bone, (end, way) in STRAIGHT.items():
        ends = [each for each in (end, end.replace("Hand", "MiddleProximal")) if each in bones]
        if bone in bones and ends:
            found[bone] = ends[0], way
    return found


def lacking(bones: Collection[str]) -> list[str]:
    return [bone for bone in NEEDED if bone not in bones]
