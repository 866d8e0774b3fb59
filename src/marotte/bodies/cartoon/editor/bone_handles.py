"""A cartoon's joints, bones and pins as the editor shows them, named in everyday words."""

import re

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.editor.protocol import BoneHandle, BoneSet, JointHandle, PinHandle, SoftHandles
from marotte.bodies.cartoon.soft.bones import limb_of, nearest_on_bone
from marotte.bodies.cartoon.soft.edits import kind_of_limb
from marotte.bodies.cartoon.soft.pins import hung_pins, pin_point, rests_on_pivot

_JOINT_WORDS = {
    "UpperArm": "shoulder", "LowerArm": "elbow", "Hand": "wrist", "UpperLeg": "hip", "LowerLeg": "knee",
    "Foot": "ankle", "head": "neck",
}  # fmt: skip
_OPPOSITE = {"left": "right", "right": "left"}


def soft_handles(body: CartoonBody, within: str) -> SoftHandles:
    handles, sets = SoftHandles([], [], [], [], []), dict[str, list[str]]()
    for name, bone in body.bones.items():
        base = (limb_of(body.bones, name) or [""])[-1]
        like = kind_of_limb(body.bones, base) if base else None
        handles.bones.append(BoneHandle(name, _in_words(name), bone.start, bone.end, like))
        if bone.parent:
            foot = nearest_on_bone(complex(*bone.start), body.bones[bone.parent])
            handles.links += [(bone.start, as_point(foot))] * (as_point(foot) != bone.start)
        sets.setdefault(base or name, []).append(name)
        word = _JOINT_WORDS.get(re.sub("^(left|right)", "", bone.follows or name), "")
        handles.joints.append(JointHandle(name, False, bone.start, word))
        if not any((child.parent, child.start) == (name, bone.end) for child in body.bones.values()):
            handles.joints.append(JointHandle(name, True, bone.end, ""))
    for base, names in sorted(sets.items(), key=lambda each: not body.bones[each[0]].limb):
        whole = re.sub(r"Upper|-?1$", "", base) if body.bones[base].limb else base
        handles.sets.append(BoneSet(_in_words(whole or base), names))
    for name, picture in body.pictures.items():
        hung = (each for each in hung_pins(picture, body.bones) if each.pin.kind == "dangling")
        handles.links += ((as_point(each.at), as_point(each.anchor)) for each in hung)
        for pin in picture.pins:
            point = as_point(pin_point(picture, pin))
            handles.pins.append(PinHandle(pin.name, name, pin.kind, pin.dangle, point))
    if chosen := body.pictures.get(within):
        handles.shows_pivot = bool(chosen.dangle or (chosen.pins and rests_on_pivot(chosen)))
    return handles


def _in_words(name: str) -> str:
    """A figure faces the viewer, so its left arm is the one on the right."""
    words = re.sub("(?<=[a-z])(?=[A-Z0-9])", " ", name).lower()
    side, _, part = words.partition(" ")
    return f"{part} on the {_OPPOSITE[side]}" if part and side in _OPPOSITE else words
