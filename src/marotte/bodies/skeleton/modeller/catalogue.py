"""The modeller's lists: a skeleton's joints, and the covers that they could have."""

import numpy as np

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.cover_rings import silhouette
from marotte.bodies.skeleton.modeller.protocol import Catalogue, JointRow, Swatch
from marotte.bodies.skeleton.parts import Cover
from marotte.document.show import Show

_ROUND = ("ball", "egg")
_ARC = np.exp(1j * np.linspace(np.pi / 2, -np.pi / 2, 9))


def catalogue(show: Show, body: SkeletonBody) -> Catalogue:
    layout, rows = body.layout, dict[str, JointRow]()
    for name, joint in zip(layout.names, layout.joints, strict=True):
        above = rows.get(joint.parent)
        # Only a fork indents, so that a long tail stays within the list.
        indent = above.indent + (len(layout.children[above.name]) > 1 or not above.indent) if above else 0
        rows[name] = JointRow(
            name, indent, layout.kind(name), joint.absent or bool(above and above.is_absent)
        )
    own = body.all_covers()
    skeletons = (puppet.body for puppet in show.puppets.values() if isinstance(puppet.body, SkeletonBody))
    lent = {name: cover for other in skeletons for name, cover in other.covers.items() if name not in own}
    spare = (
        body.covers.keys() - {j.cover for j in layout.joints} - {a.cover for a in body.alterations.values()}
    )
    swatches = [
        Swatch(name, _icon(cover, name in _ROUND), name in _ROUND, name in spare, lent.get(name))
        for name, cover in (own | lent).items()
    ]
    return Catalogue([*rows.values()], swatches)


def _icon(cover: Cover, is_round: bool) -> list[tuple[float, float]]:
    side = silhouette(cover)
    side, count = side.real * (2.1 if is_round else 3.4) + 1j * side.imag, len(cover.rings)

    def dome(first: complex, last: complex) -> list[complex]:
        return [*((first + last) / 2 + (first - last).imag / 2 * (_ARC.real * cover.dome + 1j * _ARC.imag))]

    points = np.array(
        [*side[:count], *dome(*side[count - 1 : count + 1]), *side[count:], *dome(side[-1], side[0])]
    )
    x, y = (part - (part.min() + part.max()) / 2 for part in (points.real, -points.imag))
    size = max(np.ptp(x), 1.6 * np.ptp(y))
    return [*zip((0.5 + x / size).round(3).tolist(), (0.5 + y / size).round(3).tolist(), strict=True)]
