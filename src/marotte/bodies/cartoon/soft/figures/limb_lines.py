"""Places a limb's joints along the line that runs down its middle, from its base to its tip."""

import numpy as np

from marotte.picture.curves import Curve

_WRIST, _ANKLES = 0.78, (0.6, 0.9)  # As shares of the line.
_MARKED_BEND = 0.15  # How far aside an elbow is, in lengths from the shoulder to the wrist.


def length_of(line: Curve) -> float:
    return float(np.abs(np.diff(line)).sum())


def shortened(line: Curve, length: float) -> Curve:
    return line[_shares(line).real * length_of(line) <= length]


def arm_joints(line: Curve, wrist: float = _WRIST) -> list[complex]:
    """The elbow is at a marked bend, or else half way to the wrist, which is so far along the line."""
    base, end, tip = _along(line, 0, wrist, 1)
    middles = np.array(_along(line, *np.linspace(0.35, 0.7, 15) * wrist))
    asides = np.abs(((middles - base) / ((end - base) or 1)).imag)
    elbow = middles[asides.argmax()] if asides.max() > _MARKED_BEND else _along(line, wrist / 2)[0]
    return [base, elbow, end, tip]


def leg_joints(line: Curve) -> list[complex]:
    """The ankle is where the leg has nearly stopped going down."""
    drops = line.imag - line[0].imag
    return arm_joints(
        line, float(np.clip(_shares(line).real[(drops >= 0.85 * drops.max()).argmax()], *_ANKLES))
    )


def _shares(line: Curve) -> Curve:
    lengths = np.append(0, np.abs(np.diff(line)).cumsum())
    return np.asarray(lengths / max(lengths[-1], 1e-9))


def _along(line: Curve, *shares: float) -> list[complex]:
    return [*np.interp(shares, _shares(line).real, line).tolist()]
