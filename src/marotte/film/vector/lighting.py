"""The lights of film/gl/shaders/surface.frag, for vector stills. Vectors are in the camera's axes."""

import numpy as np

from marotte.motion.channel import Floats
from marotte.motion.rotations import unit
from marotte.picture.scene import Toon

KEY, RIM, GLINT = range(3)  # Columns of `light_terms`.
TOON_EDGES = (KEY, -0.08), (KEY, 0.24), (RIM, 0.25), (GLINT, 0.992)

_TO_KEY, _TO_RIM = np.array([-0.48, 0.60, 0.64]), np.array([0.80, 0.48, -0.36])
_TO_FRONT = np.array([-0.24, 0.28, 0.93])
_KEY, _RIM = np.array([0.76, 0.70, 0.60]), np.array([0.72, 0.84, 1.0])
_SKY, _BOUNCE = np.array([0.37, 0.42, 0.52]), np.array([0.36, 0.29, 0.30])
_BANDS = np.array([[0.58, 0.55, 0.70], [0.84, 0.81, 0.88], [1.04, 1.0, 0.95]])
_RICHNESS = np.array([[0.4], [0.2], [0.0]])


def seen_normals(normals: Floats, to_eye: Floats) -> Floats:
    """Unit normals, reflected to face the eye, so that the back of a thin surface is lit as its front."""
    n, v = unit(normals), unit(to_eye)
    return np.asarray(n - 2 * np.minimum((n * v).sum(axis=-1, keepdims=True), 0) * v)


def light_terms(n: Floats, to_eye: Floats) -> Floats:
    """For unit normals `n`, the strength of the key light, the rim light and the highlight."""
    v = unit(to_eye)
    rim = (1 - (n * v).sum(axis=-1)) ** 2 * (n @ _TO_RIM + 0.35).clip(0, 1)
    return np.stack([n @ _TO_KEY, rim, (n * unit(_TO_KEY + v)).sum(axis=-1).clip(1e-4, 1)], axis=-1)


def smoothly_lit(color: Floats, gloss: Floats, n: Floats, terms: Floats, height: Floats) -> Floats:
    """Smooth shading. Every argument has a last axis. `height` darkens from 1 to 0, towards the ground."""
    albedo, (key, rim, glint), up = color**2, np.split(terms, 3, axis=-1), n[..., 1:2]
    wrapped = ((key + 0.3) / 1.3).clip(0, 1)
    light = _KEY * wrapped * (0.45 + 0.55 * wrapped) + _BOUNCE + (_SKY - _BOUNCE) * (0.5 + 0.5 * up)
    light = light + 0.08 * n[..., 2:] + 0.5 * wrapped * (1 - wrapped) ** 2 * albedo
    light *= 1 - (1 - height.clip(0, 1)) ** 2 * (0.3 - 0.25 * up)
    highlight = gloss * (0.6 + gloss) * glint ** (20 + 260 * gloss**2)
    total = albedo * light + 1.1 * rim * _RIM * (0.7 * albedo + 0.3) + highlight * (1.0, 0.96, 0.9)
    over = np.maximum(total - 0.8, 0)
    return np.asarray(np.sqrt((np.minimum(total, 0.8) + 0.25 * over / (0.25 + over)).clip(0, 1)))


def toon_lit(color: Floats, gloss: Floats, terms: Floats) -> Floats:
    half, full, rim, glint = (terms[..., column] > edge for column, edge in TOON_EDGES)
    albedo, band = color**2, 1 * half + full
    hue = albedo / albedo.max(axis=-1, keepdims=True).clip(1e-4)
    light = _BANDS[band] * (1 + _RICHNESS[band] * (hue - 1))
    shine = 0.3 * rim[..., None] * _RIM * (albedo + 0.25) + 0.8 * (gloss >= 0.3) * glint[..., None]
    return np.asarray(np.sqrt((albedo * light + shine).clip(0, 1)))


def mtoon_lit(color: Floats, shade: Floats, n: Floats, toon: Toon) -> Floats:
    """MToon's shading, from `shade` to `color`."""
    share = ((n @ _TO_FRONT + toon.shift) / max(2 - 2 * toon.toony, 1e-5) + 0.5).clip(0, 1)[..., None]
    return np.asarray(np.sqrt(shade**2 + share * (color**2 - shade**2)))


def outline_color(color: Floats) -> Floats:
    """The colour of the outline of a surface of this colour."""
    return 0.16 * color + (0.05, 0.03, 0.07)
