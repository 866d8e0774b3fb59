"""What is picked, and how that changes with travel and with edits."""

from dataclasses import dataclass, replace

import numpy as np

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.modeller.panes import PaneProjection
from marotte.bodies.skeleton.modeller.protocol import Way

NEAR_PX = 10
_TIE_PX = 3


@dataclass(frozen=True)
class Pick:
    joint: str = ""
    branch: str = ""  # The child to which travel goes next.
    feature: int | None = None
    ring: int = 0  # Of its cover.
    point: int = 0  # Of that ring.


def branch_of(layout: SkeletonLayout, pick: Pick) -> str:
    children = layout.children[pick.joint]
    return pick.branch if pick.branch in children else next(iter(children), "")


def pick_after_travel(layout: SkeletonLayout, pick: Pick, way: Way) -> Pick:
    """Up goes to the chosen child, down to the parent or the next root, and sideways chooses a child."""
    if not pick.joint:
        return pick
    children, branch = layout.children[pick.joint], branch_of(layout, pick)
    if way == "down":
        if parent := layout.joints[layout.numbers[pick.joint]].parent:
            return Pick(parent, pick.joint)
        roots = layout.children[""]
        return Pick(roots[roots.index(pick.joint) - 1]) if len(roots) > 1 else pick
    if not branch:
        return pick
    if way == "up":
        return Pick(branch)
    return replace(pick, branch=children[(children.index(branch) + (way == "right") * 2 - 1) % len(children)])


def pick_after_edit(pick: Pick, old: SkeletonBody, new: SkeletonBody) -> Pick:
    """The pick after an edit: what was added or renamed, or else the nearest ancestor that is left."""
    if added := [name for name in new.layout.names if name not in old.joints]:
        was_at = old.joints[pick.joint].at if pick.joint in old.joints.keys() - new.joints.keys() else None
        renamed = (name for name in added if new.joints[name].at == was_at)
        grown = (name for name in new.joints if name in added and new.joints[name].parent == pick.joint)
        return Pick(next(renamed, next(grown, added[0])))
    name = pick.joint
    while name and name not in new.joints:
        name = old.joints[name].parent if name in old.joints else ""
    if not name or name != pick.joint:
        return Pick(name or next(iter(new.layout.names), ""))
    return pick if (pick.feature or 0) < len(new.joints[name].features) else replace(pick, feature=None)


def joint_near(layout: SkeletonLayout, projection: PaneProjection, spot: complex, preferred: str) -> str:
    """The joint at a pixel, or "". Of several there, `preferred`, or else the nearest to the eye."""
    apart_px = np.abs(projection.to_pixels(layout.ends) - spot)
    if apart_px.min(initial=np.inf) > NEAR_PX:
        return ""
    tied = np.flatnonzero(apart_px <= apart_px.min() + _TIE_PX)
    if layout.numbers.get(preferred) in tied.tolist():
        return preferred
    return layout.names[int(tied[projection.camera.projected(layout.ends[tied])[:, 2].argmin()])]


def connection_near(layout: SkeletonLayout, projection: PaneProjection, spot: complex) -> str:
    starts = projection.to_pixels(layout.starts)
    along = projection.to_pixels(layout.ends) - starts
    shares = (((spot - starts) * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-9)).clip(0, 1)
    apart_px = np.abs(starts + shares * along - spot)
    return layout.names[apart_px.argmin()] if apart_px.min(initial=np.inf) <= NEAR_PX / 2 else ""
