"""A glTF file's animations."""

from dataclasses import dataclass

import numpy as np

from marotte.formats.gltf.accessors import count_of, floats
from marotte.formats.gltf.schema import AnimationSampler, GltfAnimation
from marotte.formats.gltf.source import Source
from marotte.formats.gltf.tree import Tree
from marotte.formats.tracks import MAX_DURATION_S
from marotte.motion.channel import Floats, Samples
from marotte.motion.rotations import of_quaternions, rigid, unit

MAX_ANIMATIONS = 1000
MAX_TRACKS = 100_000
MAX_KEYS = 10_000_000

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "weights": 1}


@dataclass(frozen=True)
class AnimationTrack:
    times_s: Samples
    keys: Samples  # A row for each time. A spline's holds the slope in, the value and the slope out.
    interpolation: str

    def at(self, times_s: Floats, is_rotation: bool = False) -> Floats:
        # A key's time has only single precision, and a step that falls on a tick must not be a tick late.
        before = (np.searchsorted(self.times_s, times_s.astype(np.float32), "right") - 1).clip(0)
        after = np.minimum(before + 1, len(self.times_s) - 1)
        span_s = (self.times_s[after] - self.times_s[before]).astype(float)[:, None]
        part = ((times_s - self.times_s[before])[:, None] / np.maximum(span_s, 1e-30)).clip(0, 1) * (
            span_s > 0
        )
        first, last = self.keys[before].astype(float), self.keys[after].astype(float)
        if self.interpolation == "STEP":
            return np.asarray(first)
        if self.interpolation == "CUBICSPLINE":
            (_, first, leaving), (arriving, last, _) = np.split(first, 3, axis=1), np.split(last, 3, axis=1)
            bulge = span_s * part * (1 - part) * ((1 - part) * leaving - part * arriving)
            return np.asarray(first + (last - first) * part**2 * (3 - 2 * part) + bulge)
        if not is_rotation:
            return np.asarray(first + (last - first) * part)
        cosine = (unit(first) * unit(last)).sum(axis=1, keepdims=True)
        angle = np.maximum(np.arccos(np.abs(cosine).clip(0, 1)), 1e-9)
        last = np.where(cosine < 0, -last, last)
        return unit(unit(first) * np.sin((1 - part) * angle) + unit(last) * np.sin(part * angle))

    def visited(self) -> Floats:
        """The values that it passes through: its keys', and for a spline, some between them."""
        if self.interpolation != "CUBICSPLINE":
            return self.keys.astype(float)
        keys = np.arange(len(self.times_s))
        return self.at(np.interp(np.arange(4 * keys[-1] + 1) / 4, keys, self.times_s))

    @property
    def values(self) -> Samples:
        return np.split(self.keys, 3, axis=1)[1] if self.interpolation == "CUBICSPLINE" else self.keys


@dataclass(frozen=True)
class AnimationClip:
    tracks: dict[tuple[int, str], AnimationTrack]  # By node and what of it moves.

    @property
    def duration_s(self) -> float:
        return max(float(track.times_s[-1]) for track in self.tracks.values())

    def parts(self, tree: Tree, node: int, times_s: Floats) -> tuple[Floats, Floats, Floats]:
        """Its translation, rotation and scale at each time."""

        def sampled(path: str, rest: Floats) -> Floats:
            if track := self.tracks.get((node, path)):
                values = track.at(times_s, path == "rotation")
                return of_quaternions(values) if path == "rotation" else values
            return np.broadcast_to(rest[node], (len(times_s), *rest.shape[1:]))

        return (
            sampled("translation", tree.translations),
            sampled("rotation", tree.rotations),
            sampled("scale", tree.scales),
        )

    def placed(self, tree: Tree, node: int, times_s: Floats) -> Floats:
        """The node's matrix into the file's coordinates, at each time."""
        placed = np.tile(np.eye(4), (len(times_s), 1, 1))
        while node >= 0:
            translation, rotation, scale = self.parts(tree, node, times_s)
            placed, node = rigid(rotation * scale[:, None], translation) @ placed, int(tree.parents[node])
        return placed


def read_clips(source: Source, tree: Tree) -> dict[str, AnimationClip]:
    animations = source.document.animations
    if len(animations) > MAX_ANIMATIONS or sum(len(each.channels) for each in animations) > MAX_TRACKS:
        raise source.too_many(f"{MAX_ANIMATIONS:,} animations or {MAX_TRACKS:,} tracks")
    samplers = [source.item(a.samplers, c.sampler, "sampler") for a in animations for c in a.channels]
    if sum(max(count_of(source, s.input), count_of(source, s.output)) for s in samplers) > MAX_KEYS:
        raise source.too_many(f"{MAX_KEYS:,} keys in its animations")
    clips: dict[str, AnimationClip] = {}
    for number, animation in enumerate(animations, 1):
        name = "".join(filter(str.isprintable, (animation.name or "")[:100])).strip() or "animation"
        if tracks := _tracks(source, tree, animation):
            clips[f"{name}-{number}" if name in clips else name] = AnimationClip(tracks)
    return clips


def _tracks(source: Source, tree: Tree, animation: GltfAnimation) -> dict[tuple[int, str], AnimationTrack]:
    tracks = {}
    for channel in animation.channels:
        target, sampler = channel.target, animation.samplers[channel.sampler]
        if target.path in _WIDTHS and target.node >= 0 and count_of(source, sampler.input):
            tracks[source.item(tree.numbers, target.node, "node"), target.path] = _track(
                source, sampler, target.path
            )
    return tracks


def _track(source: Source, sampler: AnimationSampler, path: str) -> AnimationTrack:
    times_s, keys = floats(source, sampler.input, 1)[:, 0], floats(source, sampler.output, _WIDTHS[path])
    if (times_s[1:] < times_s[:-1]).any() or times_s[-1] > MAX_DURATION_S:
        raise source.error(f"the times in accessor {sampler.input} do not rise, or pass 24 hours")
    needed = len(times_s) * (3 if sampler.interpolation == "CUBICSPLINE" else 1)
    if not len(keys) or (len(keys) % needed if path == "weights" else len(keys) != needed):
        raise source.error(f"accessor {sampler.output} has {len(keys):,} keys for {len(times_s):,} times")
    return AnimationTrack(times_s, keys.reshape(len(times_s), -1), sampler.interpolation)
