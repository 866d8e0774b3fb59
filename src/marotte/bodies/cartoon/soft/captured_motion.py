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
from marotte.bodies.cartoon.soft.flat_capture import STEADYING_S, FlatCapture
from marotte.bodies.cartoon.soft.posture import FlatLimb, Postures, flat_limbs
from marotte.bodies.humanoid.capture import CaptureFollower, MotionCapture
from marotte.motion.channel import Floats, Mask
from marotte.picture.curves import Curve

_SIDE_ON, _FRONT_ON = np.radians([50, 20])
_SHORTEST = 0.85  # Of a bone that points at the viewer.
_KEPT_SPLAY = {False: 0.15, True: 0.3}  # Of an arm's and a leg's drawn lift, while the performer's hangs.
_MOST_SPLAY_DEGREES = 50
_INWARD_FOLD_DEGREES = 110  # A limb that folds in further is taken to have folded the other way.
_STUBBY_FOLDS = 45, 110  # Degrees: the fold of the stubbiest limb, and of one that is not stubby.
_OPEN_ELBOW_DEGREES = 50  # Past this the upper arm rises, so that a raised hand does not cover it.
_RAISED_DEGREES = 125  # A performer's upper arm is seldom higher, even with its hands over its head.
_STRADDLE = 1.5  # Legs open this much wider than the performer's, since a drawing's are short.
_TRUNK_SHARES = {"hips": 0.7, "spine": 0.8, "chest": 0.8, "upperChest": 0.8, "neck": 0.7, "head": 0.7}
_FLIPPING_S, _WAVING_S, _TURNING_S, _DRIFT_S = 0.1, 0.13, 0.2, 1.0
_DEPTH = 0.15  # In lengths of a leg. A hand so far behind or before its shoulder passes the body that side.
_WIDEST_PATH, _USUAL_LEG = 1.2, 0.4  # In heights of the figure.


def follower_of(bones: Mapping[str, CartoonBone]) -> CaptureFollower | None:
    """None unless it has an arm, a leg or a chest."""
    return partial(flattened, bones) if "chest" in bones or flat_limbs(bones, BoneTree(bones)) else None


def flattened(bones: Mapping[str, CartoonBone], capture: MotionCapture, frame_s: float) -> dict[str, Floats]:
    """Drives by channel. Its path is centred on where it was drawn."""
    performer = FlatCapture(capture, frame_s)
    postures = Postures(bones, performer.frames)
    trunk = [name for name, bone in bones.items() if (bone.follows or name) in _TRUNK_SHARES]
    for name in sorted(trunk, key=lambda name: [*_TRUNK_SHARES].index(bones[name].follows or name)):
        follows = bones[name].follows or name
        share = _TRUNK_SHARES[follows] if postures.limbs else 1.5  # With no limbs, it must say more.
        postures.turn(postures.tree.numbers[name], share * performer.lean(follows))
    height = float(np.ptp(np.append(postures.tree.starts, postures.tree.starts + postures.tree.spans).imag))
    size = float(np.mean([leg.length for leg in postures.legs] or [_USUAL_LEG * height]))
    leg_view, steps = performer.view("leftUpperLeg", "rightUpperLeg"), performer.steps() * size
    is_side_on, orders = bool(leg_view > _SIDE_ON), {}
    facing = _pacing(performer, steps[:, 2].cumsum(), _WIDEST_PATH * max(height, size)) * is_side_on
    for limb in postures.limbs:
        view = leg_view if limb.is_leg else performer.view(limb.follows)
        _aim(
            postures, limb, performer, view * (facing if is_side_on else np.full_like(facing, limb.outwards))
        )
        if bones[name := postures.tree.names[limb.upper]].limb:
            orders[f"{name}.order"] = _order(postures, limb, performer)
    path = (steps[:, 0] * np.cos(leg_view * facing) + steps[:, 2] * np.sin(leg_view * facing)).cumsum()
    if postures.legs:
        _stand(postures, performer, path, size)
    else:
        _bounce(postures, performer, trunk, path - (path.min() + path.max()) / 2 - 1j * performer.rise * size)
    return postures.drives() | orders


def _pacing(performer: FlatCapture, travel: Floats, widest: float) -> Floats:
    """1 while it strides to the viewer's right, and -1 to the left. It turns back rather than go far."""
    laps = max(int(np.ceil(np.ptp(travel) / widest)), 1)
    lap = np.minimum((travel - travel.min()) / max(np.ptp(travel), 1e-9) * laps // 1, laps - 1)
    return performer.smoothed(performer.forwards() * (1 - 2 * (lap % 2)), _TURNING_S)


def _order(postures: Postures, limb: FlatLimb, performer: FlatCapture) -> Floats:
    """Indices into ORDERS. An arm is as drawn unless its hand comes in over the body."""
    if limb.is_leg:
        return np.ones(performer.frames)
    depth = 0.4 * (performer.way(limb.follows) + performer.way(limb.follows.replace("Upper", "Lower")))[:, 2]
    outside = (
        limb.outwards * (postures.tips(limb) - postures.posed().starts[:, limb.upper]).real / limb.length
    )
    return np.digitize(performer.smoothed(depth * (outside < 0.15), 0.08), (-_DEPTH, _DEPTH)).astype(float)


def _aim(postures: Postures, limb: FlatLimb, performer: FlatCapture, views: Floats) -> None:
    """Points a limb as the performer's does. It keeps some of its drawn splay, to clear a wide body."""
    kept = _KEPT_SPLAY[limb.is_leg] * float(limb.lifts(np.array(limb.span)))
    splay, seen = max(min(kept, _MOST_SPLAY_DEGREES), limb.splay), []
    stubbiness = np.interp(limb.fold, _STUBBY_FOLDS, (1, 0))
    ways = performer.way(limb.follows), performer.way(limb.follows.replace("Upper", "Lower"))
    if not limb.is_leg:  # A raised hand, which may be waving, is seen from the front.
        raised = performer.smoothed(np.interp(ways[1][:, 1], (0.1, 0.35), (0, 1)), _FLIPPING_S)
        views = views + raised * (np.sign(views) * _FRONT_ON - views) * (views * limb.outwards > 0).all()
    for bone, (across, up, ahead) in zip((limb.upper, limb.lower), (way.T for way in ways), strict=True):
        across = np.where(limb.is_leg & (across * limb.outwards > 0), _STRADDLE * across, across)
        way = across * np.cos(views) + ahead * np.sin(views) - 1j * up
        # A bone that points at the viewer has no sure direction, so it leans outwards.
        seen.append(way + 0.6 * limb.outwards * (0.5 - np.abs(way)).clip(0))
        shortest = _SHORTEST + (1 - _SHORTEST) * (
            stubbiness if limb.is_leg else np.maximum(stubbiness, raised)
        )
        postures.stretches[:, bone] = np.abs(seen[-1]).clip(shortest, 1)
    lifts = limb.lifts(np.array(seen))
    lifts[1] = lifts[0] + (lifts[1] - lifts[0] + _INWARD_FOLD_DEGREES) % 360 - _INWARD_FOLD_DEGREES
    flips = lifts - np.unwrap(lifts, period=360)  # It goes round the other way, which is given some time.
    lifts += performer.smoothed(flips.T, _FLIPPING_S).T - flips
    lifts += splay * np.interp(lifts, (-90, 0, 130), (0, 1, 0))
    if limb.is_leg:
        postures.lift(limb, lifts[0], lifts[1])
        return
    upper, lower = lifts
    upper = np.maximum(
        upper, np.interp(upper, (splay, 80, _RAISED_DEGREES), (-180, 80, limb.overhead)) * (upper > 80)
    )
    # Only the slow part of a forearm's motion is held back from the head, so a wave keeps its swing.
    lower -= performer.smoothed((lower - limb.overhead - 5).clip(0), _WAVING_S)
    upper = np.maximum(upper, performer.smoothed(lower, _WAVING_S / 2) - _OPEN_ELBOW_DEGREES * (2 - raised))
    postures.raise_arm(limb, np.minimum(upper, limb.overhead), lower)


def _bounce(postures: Postures, performer: FlatCapture, trunk: list[str], path: Curve) -> None:
    """With no legs, it squashes as the performer crouches. A bust, whose hips follow nothing, stays put."""
    is_free = any(postures.tree.parents[postures.tree.numbers[name]] < 0 for name in trunk)
    stretches = (1 - 0.9 * performer.crouch() + (0.3 if is_free else 0.6) * performer.rise).clip(0.7, 1.2)
    for name in trunk:
        if name != "head":
            postures.stretches[:, postures.tree.numbers[name]] = stretches
    postures.shift = path * is_free


def _stand(postures: Postures, performer: FlatCapture, path: Floats, size: float) -> None:
    """Moves the whole figure so that it stands on its feet, and holds each still while it is planted."""
    legs = postures.legs
    offsets = np.array([postures.tips(leg) - leg.tip for leg in legs])
    is_planted = np.array([performer.planted(leg.side) for leg in legs])
    # It is carried along by its planted feet, and drawn slowly towards the performer's own path.
    holds = is_planted & np.roll(is_planted, 1, axis=1)
    pushes = -(np.diff(offsets.real, prepend=offsets.real[:, :1]) * holds).sum(axis=0)
    x = np.where(holds.any(axis=0), pushes / holds.sum(axis=0).clip(1), np.diff(path, prepend=0)).cumsum()
    x += performer.smoothed(path - x, _DRIFT_S)
    y = performer.smoothed(-offsets.imag.max(axis=0), STEADYING_S) - performer.rise * size
    postures.shift = x - (x.min() + x.max()) / 2 + 1j * y
    for leg, own, planted in zip(legs, offsets + postures.shift, is_planted, strict=True):
        held = own + _holding(own, planted)
        held = held.real + 1j * np.minimum(held.imag, 0)
        postures.reach(leg, leg.tip + held)
        postures.level_feet(leg, np.interp(-held.imag / size, (0, 0.3), (1, 0.4)))


def _holding(offsets: Curve, is_planted: Mask) -> Curve:
    """What to add to a foot's offsets to hold it on the floor through each stand, and blend between them."""
    if not is_planted.any():
        return np.zeros(len(offsets), complex)
    stands = ndimage.label(is_planted)[0][is_planted] - 1
    own = offsets[is_planted]
    slips = (np.bincount(stands, own.real) / np.bincount(stands))[stands] - own
    return np.asarray(np.interp(np.arange(len(offsets)), np.flatnonzero(is_planted), slips))
