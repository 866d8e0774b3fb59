"""Paints and encodes a FilmJob in batches of frames, here or on any WorkerGroup, in bounded memory.

The batches depend only on the film, so it comes out the same whoever paints them.
"""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, Generic, TypeVar

import numpy as np

from marotte.film.batch_cache import BatchCache
from marotte.film.canvas import Canvas
from marotte.film.film_job import FilmJob, Row, Rows
from marotte.film.skia_painter import Pixels
from marotte.film.workers import WorkerGroup, report_step
from marotte.picture.drawing import Color, Drawing

Picture = TypeVar("Picture")

_BATCHES_AHEAD_PER_WORKER = 2
_MOST_BATCHES_AHEAD = 256
_REPORT_S = 0.1

_jobs: dict[int, tuple[bytes, Any]] = {}  # By thread, since posers and video readers cannot be shared.


@dataclass(frozen=True)
class BatchEncoding(Generic[Picture]):
    """How painted frames become a batch's bytes. Both functions are picklable."""

    convert: Callable[[Pixels], Picture]  # It may change the pixels, but not keep them.
    pack: Callable[[Iterator[Picture]], bytes]  # A held frame is the same object again.
    batch_count: int


@dataclass(frozen=True)
class _Job(Generic[Picture]):
    """The work for one batch: everything between its rows and its bytes."""

    compose: Callable[[Row], Drawing]
    width_px: int
    height_px: int
    backdrop: Color | None
    encoding: BatchEncoding[Picture]

    def __call__(self, rows: Rows, after_frame: Callable[[], None]) -> bytes:
        return self.encoding.pack(self._pictures(rows, after_frame))

    def _pictures(self, rows: Rows, after_frame: Callable[[], None]) -> Iterator[Picture]:
        canvas, before = Canvas(self.width_px, self.height_px, self.backdrop), None
        for row in rows:
            if before is None or not np.array_equal(row, before):
                picture, before = self.encoding.convert(canvas.paint(self.compose(row))), row
            yield picture
            after_frame()


def paint_batch(pickled_job: bytes, rows: Rows) -> bytes:
    """Runs in a worker. The unpickled job is kept, since painters cache geometry by identity."""
    thread = threading.get_ident()
    if (kept := _jobs.get(thread)) is None or kept[0] != pickled_job:
        kept = _jobs[thread] = pickled_job, pickle.loads(pickled_job)
    batch: bytes = kept[1](rows, report_step)
    return batch


def forget_jobs() -> None:
    _jobs.clear()


def painted(
    film_job: FilmJob,
    encoding: BatchEncoding[Picture],
    worker_group: WorkerGroup | None,
    batch_cache: BatchCache,
    report: Callable[[int], None],
) -> Iterator[bytes]:
    """Yields the batches in order, painting those that are not cached. `report` gets the frames done."""
    job = _Job(film_job.compose, film_job.width_px, film_job.height_px, film_job.backdrop, encoding)
    pickled_job, earlier_steps = (pickle.dumps(job), worker_group.steps) if worker_group else (b"", 0)
    pending: deque[tuple[int, Row, Future[bytes] | None]] = deque()
    done = 0

    def fresh(rows: Row, future: Future[bytes] | None) -> bytes:
        if not worker_group:
            numbers = count(done + 1)
            return job(rows, lambda: report(next(numbers)))
        future = future or worker_group.submit(paint_batch, pickled_job, rows)  # The cached one was damaged.
        while not wait([future], _REPORT_S).done:
            report(batch_cache.resumed_frames + worker_group.steps - earlier_steps)
        return future.result()

    def finished() -> bytes:
        nonlocal done
        number, rows, future = pending.popleft()
        if future or not (batch := batch_cache.take(number, rows)):
            batch_cache.put(number, rows, batch := fresh(rows, future))
        report(done := done + len(rows))
        return batch

    for number, rows in enumerate(_batches(film_job.frames, encoding.batch_count)):
        future = (
            worker_group.submit(paint_batch, pickled_job, rows)
            if worker_group and not batch_cache.has(number, rows)
            else None
        )
        pending.append((number, rows, future))
        while len(pending) > (
            min(_BATCHES_AHEAD_PER_WORKER * worker_group.size, _MOST_BATCHES_AHEAD) if worker_group else 0
        ):
            yield finished()
    while pending:
        yield finished()


def _batches(frames: Rows, parts: int) -> Iterator[Row]:
    """As nearly of one length as they can be."""
    rows, total = iter(frames), len(frames)
    for number in range(parts):
        yield np.array([*islice(rows, (number + 1) * total // parts - number * total // parts)])
