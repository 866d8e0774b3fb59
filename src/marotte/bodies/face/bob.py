"""A side-parted bob."""

from marotte.bodies.face.hair_shapes import Hairdo, Lock, crown_paint
from marotte.bodies.face.head_projection import mirrored
from marotte.bodies.face.palette import Palette
from marotte.picture.curves import curve, joined, loop
from marotte.picture.drawing import Shape
from marotte.picture.paints import linear

_CROWN_RIGHT = Lock(
    curve((52, -288), (-14, -322), (-122, -302), (-214, -226), (-260, -118), (-256, -20), (-214, 34)),
    curve((57, -245), (-10, -262), (-90, -240), (-160, -180), (-200, -95), (-210, -25), (-214, 34)),
    shine_at=0.36,
)
_SWEEP_RIGHT = Lock(
    curve((55, -262), (-14, -284), (-104, -258), (-180, -192), (-222, -104), (-220, -24), (-190, 44)),
    curve((62, -205), (10, -205), (-60, -175), (-122, -135), (-166, -84), (-184, -24), (-190, 44)),
    shine_at=0.37,
)
_FRINGE = Lock(
    curve((59, -232), (2, -250), (-66, -226), (-120, -180), (-164, -130), (-204, -94), (-246, -82)),
    curve((66, -200), (38, -176), (-8, -146), (-66, -118), (-130, -97), (-194, -82), (-246, -82)),
    shine_at=0.36,
)
_CROWN_LEFT = Lock(
    curve((40, -286), (104, -300), (176, -264), (230, -192), (255, -104), (249, -18), (214, 34)),
    curve((46, -240), (96, -245), (145, -215), (183, -160), (204, -92), (212, -25), (214, 34)),
    shine_at=0.36,
)
_SWEEP_LEFT = Lock(
    curve((55, -252), (102, -262), (160, -226), (200, -164), (220, -92), (215, -22), (190, 44)),
    curve((60, -202), (88, -190), (124, -160), (157, -118), (178, -68), (187, -14), (190, 44)),
    shine_at=0.38,
)
_WISP = Lock(
    curve((60, -215), (44, -186), (22, -156), (-4, -132), (-34, -116)),
    curve((68, -204), (58, -176), (38, -148), (6, -126), (-34, -116)),
)
_FRONT_LOCKS = (_CROWN_LEFT, _SWEEP_LEFT, _CROWN_RIGHT, _SWEEP_RIGHT, _WISP, _FRINGE)

# Drawn for the viewer's right, and mirrored.
_BACK_EDGES = (
    (
        curve((215, -170), (262, -60), (280, 40), (302, 130), (292, 215), (240, 278), (170, 292)),
        curve((160, -150), (190, -50), (205, 40), (228, 125), (232, 200), (212, 256), (170, 292)),
    ),
    (
        curve((200, -20), (232, 60), (252, 140), (244, 215), (200, 280), (122, 304)),
        curve((150, -20), (160, 60), (172, 140), (176, 205), (160, 262), (122, 304)),
    ),
)
_FLICK = (
    curve((236, -90), (266, 0), (282, 70), (304, 116), (336, 134)),
    curve((210, -80), (228, 10), (250, 86), (288, 128), (336, 134)),
)
_NAPE = curve(
    (0, -280), (150, -250), (240, -110), (268, 60), (270, 200), (200, 284), (0, 300),
    (-200, 284), (-270, 200), (-268, 60), (-244, -110), (-150, -260),
)  # fmt: skip


def bob(colors: Palette) -> Hairdo:
    front = [shape for lock in _FRONT_LOCKS for shape in lock.shapes(crown_paint(colors), colors)]
    hairline = joined(lock.outline() for lock in (_SWEEP_RIGHT, _WISP, _FRINGE, _SWEEP_LEFT))
    return Hairdo(front, hairline, _hanging(colors), back_hangs=True)


def _hanging(colors: Palette) -> list[Shape]:
    outer = linear(-20j, 300j, (0, colors.hair_shade), (0.5, colors.hair), (1, colors.hair_shade))
    inner = linear(40j, 300j, (0, colors.hair_deep), (0.6, colors.hair_shade))
    shapes = [Shape(loop(_NAPE), colors.hair_deep)]
    for side in (1, -1):
        for edges, fill, shine_at in (
            (_FLICK, outer, None),
            (_BACK_EDGES[1], inner, None),
            (_BACK_EDGES[0], outer, 0.55),
        ):
            shapes += Lock(mirrored(edges[0], side), mirrored(edges[1], side), shine_at).shapes(fill, colors)
    return shapes
