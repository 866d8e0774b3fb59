"""How each pane sees a skeleton. A point in a pane is x + yj, in pixels from its top left."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marotte.bodies.jointed.picking import unproject
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.modeller.protocol import Pane
from marotte.motion.channel import Floats
from marotte.picture.drawing import Transform
from marotte.picture.scene import Camera, Vector

PanePoints = NDArray[np.complex128]

_BACKS: dict[str, Vector] = {"front": (0, 0, 1), "side": (-1, 0, 0), "top": (0, 1, 0)}
_EMPTY = np.array([[-0.4, 0, -0.4], [0.4, 1.1, 0.4]])  # Room for a creature that is yet to be made.
_MARGIN = 1.3
_NEAR_PARTS_GROW = 1.1  # In perspective.
_DISTANCE = 2.5  # In spans.
_DEGREES_PER_PX = 0.5
_STEEPEST_DEG = 88


def _vector(numbers: Floats) -> Vector:
    x, y, z = numbers.tolist()
    return x, y, z


@dataclass(frozen=True)
class PaneProjection:
    pane: Pane
    camera: Camera
    px_per_m: float  # In the plane of the camera's target.

    @property
    def middle(self) -> complex:
        return complex(self.pane.width_px, self.pane.height_px) / 2

    @property
    def transform(self) -> Transform:
        return self.px_per_m, 0, 0, self.px_per_m, self.middle.real, self.middle.imag

    @cached_property
    def _matrix(self) -> Floats:
        return self.camera.matrix()

    def to_pixels(self, points: Floats) -> PanePoints:
        seen = points @ self._matrix[:, :3].T + self._matrix[:, 3]
        seen = (seen[..., :2] / seen[..., 3:].clip(1e-6)).clip(-1e4, 1e4)
        return np.asarray(self.middle + self.px_per_m * (seen[..., 0] + 1j * seen[..., 1]))

    def to_pixel(self, point: Floats) -> complex:
        return complex(self.to_pixels(point))

    def in_camera(self, spot: complex) -> complex:
        return (spot - self.middle) / self.px_per_m

    def point(self, spot: complex, anchor: Floats) -> Floats:
        """The 3D point at a pixel, as far from the eye as `anchor` is."""
        return unproject(self.camera, self.in_camera(spot), anchor)

    def shift_m(self, by: complex, anchor: Floats) -> Floats:
        return self.point(self.to_pixel(anchor) + by, anchor) - anchor

    def px_along(self, origin: Floats, axis: Floats) -> complex:
        """The shift in pixels for each metre along an axis."""
        little_m = 1 / self.px_per_m
        return (self.to_pixel(origin + axis * little_m) - self.to_pixel(origin)) / little_m


class DragSegment(NamedTuple):
    """The part of a drag that was made in one pane."""

    projection: PaneProjection
    by: complex


@dataclass(frozen=True)
class OrbitCamera:
    """A pane's camera. The three orthographic panes share one, so that they stay in line."""

    target: Vector
    span_m: float  # Across a pane's shorter side.
    distance_m: float
    yaw_deg: float = -35.0
    pitch_deg: float = 15.0

    def projection(self, pane: Pane) -> PaneProjection:
        yaw, pitch = np.radians((self.yaw_deg, self.pitch_deg))
        orbiting = np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)
        eye = _vector(self.target + self.distance_m * np.array(_BACKS.get(pane.name, orbiting), float))
        camera = Camera(
            eye, self.target, (0, 0, -1) if pane.name == "top" else (0, 1, 0), pane.name in _BACKS
        )
        span_m = self.span_m * (1 if camera.is_orthographic else _NEAR_PARTS_GROW)
        return PaneProjection(pane, camera, min(pane.width_px, pane.height_px) / span_m)

    def panned(self, pane: Pane, by: complex) -> "OrbitCamera":
        target = np.array(self.target)
        return replace(self, target=_vector(target - self.projection(pane).shift_m(by, target)))

    def zoomed(self, pane: Pane, at: complex, factor: float) -> "OrbitCamera":
        span_m = min(max(self.span_m / factor, self.distance_m / 500), self.distance_m * 10)
        aside = at - self.projection(pane).middle
        return replace(self.panned(pane, -aside), span_m=span_m).panned(pane, aside)

    def orbited(self, by: complex) -> "OrbitCamera":
        pitch_deg = min(max(self.pitch_deg + by.imag * _DEGREES_PER_PX, -_STEEPEST_DEG), _STEEPEST_DEG)
        return replace(self, yaw_deg=self.yaw_deg - by.real * _DEGREES_PER_PX, pitch_deg=pitch_deg)


def fitted(layout: SkeletonLayout) -> OrbitCamera:
    """A camera that shows the whole skeleton, and the ground under it."""
    points = _EMPTY
    if len(layout.names) > 1:
        girths = np.array([[max(joint.girths)] for joint in layout.joints])
        points = np.vstack([layout.ends + girths, layout.ends - girths, layout.ends * (1, 0, 1)])
    elif layout.names:
        points = np.vstack([points, layout.ends])
    low, high = points.min(axis=0), points.max(axis=0)
    span_m = _MARGIN * float((high - low).max())
    return OrbitCamera(_vector((low + high) / 2), span_m, _DISTANCE * span_m)
