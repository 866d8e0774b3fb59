"""The passes that paint a WorldView. The film's painter and the studio's only carry them out."""

from dataclasses import dataclass
from math import cos, radians, tan
from typing import Literal, NamedTuple

import numpy as np

from marotte.picture.layers import layers_of
from marotte.picture.scene import Camera, View
from marotte.picture.shader_inputs import Uniforms
from marotte.picture.view_geometry import Floats, camera_uniforms
from marotte.picture.world import Card, Light, Member, WorldView
from marotte.picture.world_members import FLOOR_REACH_M, members_of, posed_member

SHADOW_PX = 2048
MOST_LIGHTS = 8  # Besides ambient ones. lit.frag has as many.

_SHADOW_WORDS = "SHADOW_A", "SHADOW_B"
_LEAST_SHADOW_M, _SHADOW_SPREAD = 3.0, 1.1  # A sun's reach round the target, and that for each metre to it.
_BOUNCE = np.array([0.55, 0.48, 0.44])  # Of the ambient light, that comes from below.
_CARD_FINENESS = 1.25  # Texels for each pixel.


class MeshPass(NamedTuple):
    member: int
    mesh: int
    pass_name: Literal["lit", "ink"]
    faded: float  # Above 0 it is blended, and at 1 it writes only its depth.


@dataclass(frozen=True, slots=True)
class WorldPasses:
    members: tuple[Member, ...]
    uniforms: Uniforms
    words: list[str]  # What every `lit` shader defines.
    shadows: list[list[float]]  # For each shadow map, the matrix from the world to it, column by column.
    casters: list[int]  # The members that are painted into those.
    cards: list[tuple[int, float, float]]  # A member, and its texture's size in the camera's x and y.
    draws: list[MeshPass]


def passes_of(view: WorldView) -> WorldPasses:
    members, matrix = members_of(view), view.camera.matrix()
    shown = [n for n, each in enumerate(members) if each.opacity > 0 and len(posed_member(each).corners)]
    seen = {n: posed_member(members[n]).corners @ matrix.T for n in shown}
    lights = _strongest(view)
    shadows = [_shadow(light, view.camera) for light in lights if _has_shadows(light)][: len(_SHADOW_WORDS)]
    ambient = sum((np.array(each.color) for each in view.lights if each.kind == "ambient"), np.zeros(3))
    unused = len(_SHADOW_WORDS) - len(shadows)
    uniforms = camera_uniforms(view.camera) | {
        "lights": [
            *(x for each in lights for x in _light_columns(each)),
            *[0.0] * 16 * (MOST_LIGHTS - len(lights)),
        ],
        "lightCount": [float(len(lights))],
        "sky": ambient.tolist(),
        "bounce": (ambient * _BOUNCE).tolist(),
        "haze": [*map(float, view.haze), 1 / view.haze_m if view.haze_m else 0.0],
        "distances": [view.camera.distance_m, FLOOR_REACH_M],
        "shadowings": [*(x for each, _ in shadows for x in each), *[0.0] * 16 * unused],
        "shadowTexels": [*(texel for _, texel in shadows), *[0.0] * unused, 1 / SHADOW_PX],
    }
    return WorldPasses(
        members,
        uniforms,
        [*_SHADOW_WORDS[: len(shadows)]],
        [each for each, _ in shadows],
        [n for n in shown if members[n].casts_shadows and members[n].opacity > 0.5],
        [(n, *_card_size(members[n], matrix)) for n in shown if isinstance(members[n].content, Card)],
        _draws(view, members, {n: corners for n, corners in seen.items() if _is_in_sight(corners, view)}),
    )


def _draws(view: WorldView, members: tuple[Member, ...], seen: dict[int, Floats]) -> list[MeshPass]:
    """What is opaque from near to far, then the floor, and then the rest from far to near."""
    floor, opaque, blended = len(members) - 1, list[MeshPass](), list[MeshPass]()
    for number in sorted(seen, key=lambda n: (n == floor, seen[n][:, 3].mean())):
        member, scene = members[number], posed_member(members[number]).scene
        own, faded = list[MeshPass](), 1 - member.opacity
        for mesh, name in layers_of(View(scene, view.camera, member.shading)):
            draw = MeshPass(number, mesh, "ink" if name == "ink" else "lit", faded)
            (own if faded or scene.model.meshes[mesh].material.clearness == "blend" else opaque).append(draw)
        if faded and not isinstance(member.content, Card):  # Its depth goes first, to hide its far side.
            own[:0] = [draw._replace(faded=1.0) for draw in own if draw.pass_name == "lit"]
        blended[:0] = own
    return opaque + blended


def _is_in_sight(corners: Floats, view: WorldView) -> bool:
    (x, y, _, w), (left, top, right, bottom) = corners.T, view.box
    return not np.array([x < left * w, x > right * w, y < top * w, y > bottom * w, w <= 0]).all(axis=1).any()


def _card_size(card: Member, camera: Floats) -> tuple[float, float]:
    """In steps, so that a still card is not painted again for each small move of the camera."""
    away = max(float(camera[3] @ card.matrix @ (0.5, 0.5, 0, 1)), 0.05)
    scale = _CARD_FINENESS * 2 ** (np.ceil(-4 * np.log2(away)) / 4)
    wide, high = (scale * np.linalg.norm(card.matrix[:3, :2], axis=0)).tolist()
    return float(f"{wide:.2g}"), float(f"{high:.2g}")


def _strongest(view: WorldView) -> list[Light]:
    """The lights that shine most on the target, with those that cast shadows first."""

    def strength(light: Light) -> float:
        away = (
            0.0 if light.kind == "sun" else float(np.linalg.norm(np.subtract(light.at, view.camera.target)))
        )
        return max(light.color) / (1 + (away / light.reach_m) ** 2)

    lit = [light for light in view.lights if light.kind != "ambient" and max(light.color) > 0]
    kept = lit if len(lit) <= MOST_LIGHTS else sorted(lit, key=strength)[-MOST_LIGHTS:]
    # Not by strength, or shadows would come and go as the levels change.
    return sorted(kept, key=lambda light: (not _has_shadows(light), light.kind != "sun"))


def _has_shadows(light: Light) -> bool:
    return light.casts_shadows and light.kind in ("sun", "spot")


def _light_columns(light: Light) -> list[float]:
    """As lit.frag reads them."""
    half = radians(light.cone_degrees) / 2
    outer, inner = (cos(half), cos(0.7 * half)) if light.kind == "spot" else (-3.0, -2.0)
    source = (*np.negative(light.way), 0) if light.kind == "sun" else (*light.at, 1)
    return [*map(float, (*source, *light.color, 1 / light.reach_m**2, *light.way, 0, outer, inner, 0, 0))]


def _shadow(light: Light, camera: Camera) -> tuple[list[float], float]:
    """The matrix to its shadow map, and a texel's width in metres. A spot's is that at one metre."""
    at = np.array(light.at)
    axes = Camera((0, 0, 0), light.way, (0, 1, 0) if abs(light.way[1]) < 0.99 else (0, 0, -1)).axes()
    if light.kind == "spot":
        half, near, far = (
            tan(radians(min(light.cone_degrees * 1.1, 150)) / 2),
            light.reach_m / 100,
            light.reach_m,
        )
        x, y, away = (np.append(axis, -axis @ at) for axis in (axes[0], axes[1], -axes[2]))
        depth = ((far + near) * away - (0, 0, 0, 2 * far * near)) / (far - near)
        return np.array([x / half, y / half, depth, away]).T.ravel().tolist(), 2 * half / SHADOW_PX
    # Its size and its middle go in steps, or the shadows' edges would crawl as the camera moves.
    half = 2 ** (np.ceil(2 * np.log2(max(_SHADOW_SPREAD * camera.distance_m, _LEAST_SHADOW_M))) / 2)
    texel = float(2 * half / SHADOW_PX)
    middle = np.round(axes @ camera.target / texel) * texel
    rows = np.column_stack([axes, -middle]) / (half * np.array([[1], [1], [-6]]))
    return np.vstack([rows, (0, 0, 0, 1)]).T.ravel().tolist(), texel
