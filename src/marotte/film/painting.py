"""Paints a reel's frames in order, here or on any Executor, in bounded memory."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import Any, Generic, TypeVar

import numpy as np

from marotte.film.reel import Reel
from marotte.film.skia_painter import Pixels, paint
from marotte.motion.channel import Indices, Samples
from marotte.picture.drawing import Color, Drawing

Picture = TypeVar("Picture")


@dataclass(frozen=True)
class _Job(Generic[Picture]):
    """The work for one frame: everything between its channel values and its encoder."""

    compose: Callable[[Samples], Drawing]
    width_px: int
    height_px: int
    backdrop: Color | None
    convert: Callable[[Pixels], Picture]

    def __call__(self, frame: Samples) -> Picture:
        return self.convert(paint(self.compose(frame), self.width_px, self.height_px, self.backdrop))


def paint_frame(pickled_job: bytes, frame: Samples) -> Any:
    """What an Executor is given to run."""
    return _unpickled(pickled_job)(frame)


@lru_cache(maxsize=1)
def _unpickled(pickled_job: bytes) -> Any:
    """A worker keeps its job from frame to frame, since the painter knows unchanged geometry by identity."""
    return pickle.loads(pickled_job)


def changed_frames(frames: Samples) -> Indices:
    """The indices of the first frame, and of each that differs from the one before it."""
    return np.flatnonzero(
        [i == 0 or not np.array_equal(frames[i], frames[i - 1]) for i in range(len(frames))]
    )


def painted(
    reel: Reel, convert: Callable[[Pixels], Picture], executor: Executor | None, frames_ahead: int
) -> Iterator[Picture]:
    """One converted picture for each frame. A held frame is the same object again."""
    job = _Job(reel.compose, reel.width_px, reel.height_px, reel.backdrop, convert)
    starts = changed_frames(reel.frames)
    frames = (reel.frames[start] for start in starts)
    pictures = map(job, frames) if executor is None else _in_order(executor, job, frames, frames_ahead)
    for picture, count in zip(pictures, np.diff(starts, append=len(reel.frames)), strict=True):
        yield from repeat(picture, count)


def _in_order(
    executor: Executor, job: _Job[Picture], frames: Iterable[Samples], frames_ahead: int
) -> Iterator[Picture]:
    pickled_job = pickle.dumps(job)
    pending: deque[Future[Picture]] = deque()
    for frame in frames:
        pending.append(executor.submit(paint_frame, pickled_job, frame))
        if len(pending) > frames_ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
