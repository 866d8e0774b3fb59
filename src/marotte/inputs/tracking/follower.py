"""The processing that all trackers share: neutral, mirror, strength, smoothing, and a hold on a lost face."""

import math
from typing import Literal

import numpy as np

from marotte.formats.faces.arkit import FACE_VALUES, HEAD_ANGLES, Reading, mirrored
from marotte.inputs.tracking.neutral import Neutral
from marotte.inputs.tracking.settings import TrackerSettings, part_of
from marotte.inputs.tracking.smoother import Smoother
from marotte.inputs.tracking.source import FaceSource

Sight = Literal["seen", "calibrating", "lost", "none"]  # While it is lost, the pose holds and eases to rest.

FULL_TURN_DEGREES = 40.0  # Of the head, where its signals reach 1.
HOLD_S = 1.0
EASE_S = 0.75
_SETTLE_S = 0.5  # For the filter to follow the ease to its end.
_RETURN_S = 0.4
_SILENCE_S = 0.5  # Beyond the usual wait for a reading.
_SHORTEST_GLIDE_S, _LONGEST_GLIDE_S = 1 / 120, 0.3
_MAX_TURN_DEGREES = 90.0
_FULL_LAGS_S = {"head": 0.4, "gaze": 0.2, "lids": 0.12, "brows": 0.25, "mouth": 0.12}

_LAGS_S = np.array([_FULL_LAGS_S[part_of(name)] for name in FACE_VALUES])
_SCALES = np.where(np.isin(FACE_VALUES, HEAD_ANGLES), FULL_TURN_DEGREES, 1.0)
_LIMITS = np.where(np.isin(FACE_VALUES, HEAD_ANGLES), _MAX_TURN_DEGREES, 1.0)


class Follower:
    def __init__(self, source: FaceSource) -> None:
        self.settings, self.neutral = TrackerSettings(), Neutral(source)
        self._source, self._smoother = source, Smoother(len(FACE_VALUES))
        self._latest: Reading = {}
        self._seen_s = self._lost_s = self._returned_s = -math.inf  # The last two may lie ahead.
        self._interval_s = 1 / 30
        self._is_easing = False

    def add_reading(self, reading: Reading | None, now_s: float) -> None:
        """A value that is missing or not finite stays as it was."""
        finite = {name: value for name, value in (reading or {}).items() if math.isfinite(value)}
        if not finite:
            self._lost_s = min(self._lost_s, now_s)
            return
        if now_s >= self._lost_s:
            self._returned_s, self._is_easing = now_s + _RETURN_S, False
            self.neutral.interrupt()
        else:
            self._interval_s += (now_s - self._seen_s - self._interval_s) / 4
        self._seen_s, self._lost_s = now_s, now_s + 2 * self._interval_s + _SILENCE_S
        self._latest |= self._source.corrected(self.neutral.measure(finite, now_s))
        shown = self._shown()
        target = np.array([shown.get(name, 0.0) for name in FACE_VALUES]) * self.settings.strength
        glide_s = min(max(self._interval_s, _SHORTEST_GLIDE_S), _LONGEST_GLIDE_S)
        self._smoother.aim(
            target.clip(-_LIMITS, _LIMITS) / _SCALES, now_s, max(glide_s, self._returned_s - now_s)
        )

    def sight(self, now_s: float) -> Sight:
        if now_s < self._lost_s:
            return "calibrating" if self.neutral.is_wanted else "seen"
        return "lost" if now_s < self._lost_s + HOLD_S + EASE_S + _SETTLE_S else "none"

    def pose(self, now_s: float) -> Reading:
        """The values that this tracker gives, as they are now. Empty once a lost face has come to rest."""
        if now_s >= self._lost_s + HOLD_S and not self._is_easing:
            self._is_easing = True
            self._smoother.aim(np.zeros(len(FACE_VALUES)), now_s, EASE_S)
        values = self._smoother.advance(now_s, _LAGS_S * self.settings.smoothing) * _SCALES
        names = self._shown() if self.sight(now_s) != "none" else {}
        return {
            name: value for name, value in zip(FACE_VALUES, values.tolist(), strict=True) if name in names
        }

    def _shown(self) -> Reading:
        return mirrored(self._latest) if self.settings.mirror else self._latest
