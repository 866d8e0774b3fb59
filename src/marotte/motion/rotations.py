"""Rotations as matrices for column vectors, many at a time. Angles are radians."""

import numpy as np

from marotte.motion.channel import Floats

_CROSS = np.array(
    [[0, 0, 0, 0, 0, -1, 0, 1, 0], [0, 0, 1, 0, 0, 0, -1, 0, 0], [0, -1, 0, 1, 0, 0, 0, 0, 0]], float
)
_IDENTITY = np.eye(3)
_NEARLY_PARALLEL = 1e-4


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt((vectors * vectors).sum(axis=-1)))


def unit(vectors: Floats) -> Floats:
    """Zero stays zero."""
    return np.asarray(vectors / np.maximum(lengths(vectors), 1e-30)[..., None])


def applied(matrices: Floats, vectors: Floats) -> Floats:
    """Each matrix times its vector."""
    return np.asarray((matrices @ vectors[..., None])[..., 0])


def about(turns: Floats) -> Floats:
    """Matrices from rotation vectors, each of which is an axis times an angle."""
    angle = np.maximum(lengths(turns), 1e-30)[..., None, None]
    cross = _crossing(turns) / angle
    return np.asarray(_IDENTITY + np.sin(angle) * cross + (1 - np.cos(angle)) * (cross @ cross))


def turn_between(start: Floats, end: Floats) -> Floats:
    """The smallest rotation vector from one direction to another. Zero if they are opposite or zero."""
    axis = applied(_crossing(start), end)
    return np.asarray(unit(axis) * np.arctan2(lengths(axis), (start * end).sum(axis=-1))[..., None])


def swung(angles: Floats) -> Floats:
    """The last axis has a swing about X, one about Y, and a twist about Z, which is made first.

    The swings are one turn about an axis between X and Y, so no pose short of a half turn locks them.
    """
    # Written out, since this is most of the cost of a pose. The first two columns are one complex one.
    x, y = angles[..., 0], angles[..., 1]
    swing = np.hypot(x, y) + 1e-30
    way, cosine, sine = (x + 1j * y) / swing, np.cos(swing), np.sin(swing)
    twist = np.exp(-1j * angles[..., 2])
    leaning = 1j * way * twist
    sunk = leaning * (1 - cosine)
    columns = np.stack([twist + sunk * way.imag, 1j * twist - sunk * way.real, leaning * sine], axis=-1)
    matrices = np.empty((*angles.shape, 3))
    matrices[..., 0], matrices[..., 1] = columns.real, columns.imag
    matrices[..., 0, 2], matrices[..., 1, 2], matrices[..., 2, 2] = sine * way.imag, -sine * way.real, cosine
    return matrices


def spun(matrices: Floats, angles: Floats) -> Floats:
    """Each rotation followed by one about Z."""
    rows = (matrices[..., 0, :] + 1j * matrices[..., 1, :]) * np.exp(1j * angles)[..., None]
    turned = matrices.copy()
    turned[..., 0, :], turned[..., 1, :] = rows.real, rows.imag
    return turned


def angles_of(matrices: Floats) -> Floats:
    """The inverse of `swung`."""
    x, y, z = matrices[..., 0, 2], matrices[..., 1, 2], matrices[..., 2, 2]
    aside = np.maximum(np.hypot(x, y), 1e-30)
    per_length = np.arctan2(aside, z) / aside
    twist = np.arctan2(matrices[..., 1, 0] - matrices[..., 0, 1], matrices[..., 0, 0] + matrices[..., 1, 1])
    return np.stack([-y * per_length, x * per_length, twist], axis=-1)


def nearest_rotations(matrices: Floats) -> Floats:
    """The matrices with their scale and shear removed."""
    left, _, right = np.linalg.svd(matrices)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)


def parted(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """The offsets, rotations and scales of matrices of 4 by 4. A mirrored one has a negative scale in X."""
    axes = matrices[..., :3, :3]
    scales = lengths(axes.swapaxes(-1, -2))
    scales[..., 0] *= np.where(np.linalg.det(axes) < 0, -1, 1)
    return matrices[..., :3, 3], nearest_rotations(axes * np.sign(scales)[..., None, :]), scales


def of_quaternions(turns: Floats) -> Floats:
    """Matrices from quaternions (x, y, z, w) of any length. All zeros gives the identity."""
    turns = unit(turns)
    cross = _crossing(turns[..., :3])
    return np.asarray(_IDENTITY + 2 * (turns[..., 3:, None] * cross + cross @ cross))


def quaternions_of(matrices: Floats) -> Floats:
    """The inverse of `of_quaternions`. It is accurate at a half turn too."""
    trace = np.trace(matrices, axis1=-2, axis2=-1)[..., None, None]
    products = np.empty((*matrices.shape[:-2], 4, 4))  # Each part times each other, times four.
    products[..., :3, :3] = matrices + matrices.swapaxes(-1, -2) + (1 - trace) * _IDENTITY
    products[..., 3, :3] = products[..., :3, 3] = matrices.reshape(*matrices.shape[:-2], 9) @ _CROSS.T
    products[..., 3:, 3:] = 1 + trace
    largest = np.diagonal(products, axis1=-2, axis2=-1).argmax(axis=-1)
    return unit(np.take_along_axis(products, largest[..., None, None], axis=-2)[..., 0, :])


def squared(z: Floats, y_hints: Floats, fallbacks: Floats) -> Floats:
    """Rotations with these Z columns, and Y nearest the hint. If that is along Z, X nearest the fallback."""
    x = np.cross(unit(y_hints), z)
    for spare in (np.cross(z, fallbacks), np.cross(z, np.roll(z, 1, axis=-1) * (1, -2, 3) + (0.1, 0, 0))):
        if not (is_lost := lengths(x) < _NEARLY_PARALLEL).any():
            break
        x = np.where(is_lost[..., None], np.cross(spare, z), x)
    x = unit(x - z * (x * z).sum(axis=-1, keepdims=True))
    return np.stack([x, np.cross(z, x), z], axis=-1)


def rigid(rotations: Floats, offsets: Floats) -> Floats:
    """4 by 4 matrices that rotate and then move."""
    matrices = np.zeros((*rotations.shape[:-2], 4, 4))
    matrices[..., :3, :3], matrices[..., :3, 3], matrices[..., 3, 3] = rotations, offsets, 1
    return matrices


def _crossing(vectors: Floats) -> Floats:
    """For each vector v, the matrix M for which M @ w is v × w."""
    return np.asarray(vectors @ _CROSS).reshape(*vectors.shape[:-1], 3, 3)
