"""Flattens captured motion onto a cartoon's bones.

The figure always faces the viewer, however the performer turns. Each limb is seen from the angle at which
it moves most, so a stride shows from the side and a jumping jack from the front.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np
from scipy import ndimage

from marotte.bodies.cartoon.soft.bone_tree import BoneTree
from marotte.bodies.cartoon.soft.bones import CartoonBone
from marotte.bodies.cartoon.soft.posture import FlatLimb, Postures, flat_limbs
from marotte.bodies.humanoid.bones import AHEAD, SIDES, STRAIGHT, UP
from marotte.bodies.humanoid.capture import CaptureFollower, MotionCapture, foot_height
from marotte.bodies.humanoid.stance import pelvis_of
from marotte.motion.channel import Floats, Mask
from marotte.motion.rotations import about, applied, lengths, unit
from marotte.picture.curves import Curve

_VIEWS = np.radians([20, 80])  # From the front. Even the first shows a little of a forward reach.
_SIDE_ON = np.radians(50)
_SHORTEST = 0.8  # Of a bone that points at the viewer.
_KEPT_SPLAY = {False: 0.15, True: 0.55}  # Of an arm's and a leg's drawn lift, while the performer's hangs.
_MOST_SPLAY_DEGREES = 50
_INWARD_FOLD_DEGREES = 135  # A limb that folds in further is taken to have folded the other way.
_STUBBY_FOLDS = 45, 110  # Degrees: the fold of the stubbiest limb, and of one that is not stubby.
_OPEN_ELBOW_DEGREES = 85  # Past this the upper arm rises, so that a raised hand does not cover it.
_TRUNK_SHARES = {"hips": 0.7, "spine": 0.8, "chest": 0.8, "upperChest": 0.8, "neck": 0.7, "head": 0.7}
_STEADYING_S, _FLIPPING_S, _TURNING_S, _DRIFT_S = 0.025, 0.1, 0.25, 1.0
# In lengths of a leg.
_DEPTH = 0.15  # A hand that is this far behind or before its shoulder passes behind or before the body.
_PLANTED_HEIGHT, _PLANTED_SPEED = 0.07, 0.7
_MOST_SLIP = 0.3
_WIDEST_PATH = 4.0


def follower_of(bones: Mapping[str, CartoonBone]) -> CaptureFollower | None:
    """None unless it has an arm or a leg."""
    return partial(flattened, bones) if flat_limbs(bones, BoneTree(bones)) else None


def flattened(bones: Mapping[str, CartoonBone], capture: MotionCapture, frame_s: float) -> dict[str, Floats]:
    """Drives by channel. Its path is centred on where it was drawn."""
    performer = _Performer(capture, frame_s)
    postures = Postures(bones, len(performer.unturning))
    for name in sorted(bones, key=lambda name: _trunk_rank(bones[name].follows or name)):
        if (follows := bones[name].follows or name) in _TRUNK_SHARES:
            postures.turn(postures.tree.numbers[name], _TRUNK_SHARES[follows] * performer.lean(follows))
    leg_view, forwards = performer.view("leftUpperLeg", "rightUpperLeg"), performer.forwards()
    orders = {}
    for limb in postures.limbs:
        view = leg_view if limb.is_leg else performer.view(limb.follows)
        _aim(postures, limb, performer, view * (forwards if leg_view > _SIDE_ON else limb.outwards))
        if bones[name := postures.tree.names[limb.upper]].limb:
            orders[f"{name}.order"] = performer.order(limb)
    if postures.legs:
        _stand(postures, performer, leg_view * forwards * (leg_view > _SIDE_ON))
    return postures.drives() | orders


def _trunk_rank(name: str) -> int:
    return [*_TRUNK_SHARES, name].index(name)


class _Performer:
    """The capture with its heading taken away. Its x is to its own left, y up and z ahead."""

    def __init__(self, capture: MotionCapture, frame_s: float) -> None:
        self.capture, self.frame_s, places = capture, frame_s, capture.places
        across = np.add(*(unit(places[f"left{b}"] - places[f"right{b}"]) for b in ("UpperLeg", "UpperArm")))
        heading = self.smoothed(np.unwrap(np.arctan2(-across[:, 2], across[:, 0])), _TURNING_S)
        self.unturning = about(-heading[:, None] * UP)

    def smoothed(self, values: Floats, over_s: float) -> Floats:
        spread = min(over_s / self.frame_s, len(values))
        return np.asarray(ndimage.gaussian_filter1d(values, spread, axis=0, mode="nearest"))

    def way(self, bone: str) -> Floats:
        """Where a limb's bone points."""
        return self.smoothed(self.unturning @ self.capture.turns[bone] @ STRAIGHT[bone][1], _STEADYING_S)

    def lean(self, bone: str) -> Floats:
        """Of a part of the trunk, in degrees clockwise."""
        turns = self.capture.turns
        up = self.smoothed(self.unturning @ turns.get(bone, turns["hips"]) @ UP, _STEADYING_S)
        return np.asarray(np.degrees(np.arcsin(up[:, 0].clip(-1, 1))))

    def view(self, *uppers: str) -> float:
        """In radians from the front: nearer the side, the more these limbs move back and forth."""
        ways = [self.way(bone) for upper in uppers for bone in (upper, upper.replace("Upper", "Lower"))]
        if len(uppers) > 1:  # Legs that bend together, as in a squat, read well from the front.
            ways = [ways[0] - ways[2], ways[1] - ways[3]]
        across, _, ahead = np.mean([way.var(axis=0) + 0.15 * way.mean(axis=0) ** 2 for way in ways], axis=0)
        return float(np.interp(ahead / (ahead + across + 0.02), (0.4, 0.75), _VIEWS))

    def forwards(self) -> int:
        """1 if it is to stride to the viewer's right, and -1 if to the left."""
        return -1 if (self.unturning.swapaxes(1, 2) @ AHEAD)[:, 0].mean() < -0.3 else 1

    def order(self, limb: FlatLimb) -> Floats:
        """Indices into ORDERS."""
        if limb.is_leg:
            return np.ones(len(self.unturning))
        depth = 0.4 * (self.way(limb.follows) + self.way(limb.follows.replace("Upper", "Lower")))[:, 2]
        return np.digitize(self.smoothed(depth, 0.08), (-_DEPTH, _DEPTH)).astype(float)

    def path(self, view: float) -> Floats:
        """How far it has gone across the picture, in lengths of a leg."""
        pelvis = pelvis_of(self.capture.places)
        steps = applied(self.unturning, np.diff(pelvis, axis=0, prepend=pelvis[:1]))
        return np.asarray((steps[:, 0] * np.cos(view) + steps[:, 2] * np.sin(view)).cumsum())

    def planted(self, side: str, rise: Floats) -> Mask:
        """When a foot is on the ground and still. `rise` is the lower foot's height."""
        places = self.capture.places
        feet = {each: places.get(f"{each}Foot", places[f"{each}LowerLeg"]) for each in SIDES}
        height = feet[side][:, 1] - np.minimum(feet["left"], feet["right"])[:, 1] + rise
        steady = self.smoothed(feet[side], 0.04)
        speed = lengths(np.diff(steady, axis=0, prepend=steady[:1])[:, ::2]) / self.frame_s
        return np.asarray((height < _PLANTED_HEIGHT) & (speed < _PLANTED_SPEED))


def _aim(postures: Postures, limb: FlatLimb, performer: _Performer, view: float) -> None:
    """Points a limb as the performer's does. It keeps some of its drawn splay, to clear a wide body."""
    kept = _KEPT_SPLAY[limb.is_leg] * float(limb.lifts(np.array(limb.span)))
    splay, seen = max(min(kept, _MOST_SPLAY_DEGREES), limb.splay), []
    stubbiness = np.interp(limb.fold, _STUBBY_FOLDS, (1, 0))
    for bone, follows in ((limb.upper, limb.follows), (limb.lower, limb.follows.replace("Upper", "Lower"))):
        across, up, ahead = performer.way(follows).T
        way = across * np.cos(view) + ahead * np.sin(view) - 1j * up
        # A bone that points at the viewer has no sure direction, so it leans outwards.
        seen.append(way + 0.6 * limb.outwards * (0.5 - np.abs(way)).clip(0))
        postures.stretches[:, bone] = np.abs(seen[-1]).clip(_SHORTEST + (1 - _SHORTEST) * stubbiness, 1)
    lifts = limb.lifts(np.array(seen))
    lifts[1] = lifts[0] + (lifts[1] - lifts[0] + _INWARD_FOLD_DEGREES) % 360 - _INWARD_FOLD_DEGREES
    flips = lifts - np.unwrap(lifts, period=360)  # It goes round the other way, which is given some time.
    lifts += performer.smoothed(flips.T, _FLIPPING_S).T - flips
    lifts += splay * np.interp(lifts, (-90, 0, 130, 180, 225), (0, 1, 0, -0.4, 0))
    # A stubby limb is raised less, since it would only cover the head.
    lifts -= (lifts - 90).clip(0) * 0.25 * stubbiness
    if not limb.is_leg:
        lifts[0] += 0.7 * (lifts[1] - lifts[0] - _OPEN_ELBOW_DEGREES).clip(0)
    postures.lift(limb, lifts[0], lifts[1])


def _stand(postures: Postures, performer: _Performer, view: float) -> None:
    """Moves the whole figure so that it stands on its feet, and holds each still while it is planted."""
    legs, size = postures.legs, float(np.mean([leg.length for leg in postures.legs]))
    rise = foot_height(performer.capture, performer.frame_s)
    offsets = np.array([postures.tips(leg) - leg.tip for leg in legs])
    is_planted = np.array([performer.planted(leg.side, rise) for leg in legs])
    # It is carried along by its planted feet, and drawn slowly towards the performer's own path.
    path = performer.path(view) * size
    path *= min(_WIDEST_PATH * size / max(np.ptp(path), 1e-9), 1)
    holds = is_planted & np.roll(is_planted, 1, axis=1)
    pushes = -(np.diff(offsets.real, prepend=offsets.real[:, :1]) * holds).sum(axis=0)
    x = np.where(holds.any(axis=0), pushes / holds.sum(axis=0).clip(1), np.diff(path, prepend=0)).cumsum()
    x += performer.smoothed(path - x, _DRIFT_S)
    y = performer.smoothed(-offsets.imag.max(axis=0), _STEADYING_S) - rise * size
    postures.shift = x - (x.min() + x.max()) / 2 + 1j * y
    for leg, own, planted in zip(legs, offsets + postures.shift, is_planted, strict=True):
        held = own + _holding(own, planted, _MOST_SLIP * size)
        held = held.real + 1j * np.minimum(held.imag, 0)
        postures.reach(leg, leg.tip + held)
        postures.level_feet(leg, np.interp(-held.imag / size, (0, 0.3), (1, 0.4)))


def _holding(offsets: Curve, is_planted: Mask, most: float) -> Curve:
    """What to add to a foot's offsets to hold it on the floor through each stand, and blend between them."""
    if not is_planted.any():
        return np.zeros(len(offsets), complex)
    stands = ndimage.label(is_planted)[0][is_planted] - 1
    own = offsets[is_planted]
    slips = (np.bincount(stands, own.real) / np.bincount(stands))[stands] - own
    slips /= np.maximum(np.abs(slips) / most, 1)
    return np.asarray(np.interp(np.arange(len(offsets)), np.flatnonzero(is_planted), slips))
