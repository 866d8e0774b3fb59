"""Video files, as upright sRGB frames. Time 0 is the first frame, or the sound's start if that is earlier."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marotte.errors import MarotteError
from marotte.formats.containers import open_container, stream_starts

if TYPE_CHECKING:
    from av import VideoFrame

VIDEO_ENDINGS = frozenset(
    {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".mxf", ".ogv",
     ".wmv", ".flv", ".gif"}
)  # fmt: skip

_REMEDY = "Export it again as MP4, MOV or WebM."
_ROUNDING_S = 0.001  # Matroska keeps times to a millisecond.
_LONGEST_RUN_S = 2.0  # Further ahead than this, seeking is quicker than decoding.
_UNTAGGED = 2  # H.273's code for a colour matrix that is not stated.
_HD_PX = 720


class VideoFacts(NamedTuple):
    aspect: float  # Width over height, as it is seen.
    length_s: float
    has_sound: bool


class _Timed(NamedTuple):
    time_s: float
    frame: "VideoFrame"


def video_facts(path: Path) -> VideoFacts:
    with VideoReader(path) as reader:
        return reader.facts()


class VideoReader(ExitStack):
    """Holds two frames at a time. It is quickest when asked for times in order."""

    _now: _Timed
    _next: _Timed | None

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._origin: int | None = None  # The first frame's timestamp. Without one, frames are counted.
        with self._as_marotte_error():
            self._rewind()
            starts = stream_starts(path)
        # The first frame is held this long. The private methods count from that frame's own time.
        self._lead_s = starts.picture_s - starts.zero_s if starts else 0.0

    def facts(self) -> VideoFacts:
        frame = self._now.frame
        aspect = frame.width * float(self._stream.sample_aspect_ratio or 1) / frame.height
        has_sound = bool(self._container.streams.audio)
        stated_s = (self._stream.duration or 0) * self._unit_s if "mov" in self._container.format.name else 0
        with self._as_marotte_error():
            length_s = self._length_s()
            self._rewind()
        if length_s < 0.9 * stated_s - 1:
            raise MarotteError(
                f"{self._path}: the video breaks off after {length_s:.1f} of {stated_s:.1f} s. Copy it again."
            )
        return VideoFacts(
            1 / aspect if self._quarter_turns % 2 else aspect, self._lead_s + length_s, has_sound
        )

    def go_to(self, time_s: float) -> tuple[float, float]:
        """Moves to the frame that shows at this time. Returns the span of times that show that frame."""
        time_s = max(time_s - self._lead_s, 0) + _ROUNDING_S
        with self._as_marotte_error():
            if time_s < self._now.time_s or (self._next and time_s > self._next.time_s + _LONGEST_RUN_S):
                self._seek(time_s)
            while self._next and self._next.time_s <= time_s:
                self._now, self._next = self._next, next(self._frames, None)
        from_s = self._lead_s + self._now.time_s if self._now.time_s > 0 else 0.0
        return from_s - _ROUNDING_S, self._lead_s + self._next.time_s - _ROUNDING_S if self._next else inf

    def pixels(self, longest_side_px: float = inf) -> NDArray[np.uint8]:
        """The current frame, as rows of sRGB and straight alpha."""
        from av.video.reformatter import Colorspace

        frame = self._now.frame
        shrink = min(1, longest_side_px / max(frame.width, frame.height))
        is_untagged_hd = frame.colorspace == _UNTAGGED and min(frame.width, frame.height) >= _HD_PX
        with self._as_marotte_error():
            rgba = self._reformatter.reformat(
                frame,
                max(round(frame.width * shrink), 1),
                max(round(frame.height * shrink), 1),
                "rgba",
                src_colorspace=Colorspace.ITU709 if is_untagged_hd else None,
            )
        whole = rgba.to_ndarray().view(np.uint32)  # A pixel at a time turns far faster than a byte.
        return np.ascontiguousarray(np.rot90(whole, self._quarter_turns)).view(np.uint8)

    def _open(self) -> None:
        from av.video.reformatter import VideoReformatter

        self.close()
        self._container = self.enter_context(open_container(self._path))
        if not self._container.streams.video:
            raise MarotteError(f"{self._path}: the file holds no video. {_REMEDY}")
        self._stream, self._reformatter = self._container.streams.video[0], VideoReformatter()
        self._unit_s = float(self._stream.time_base or 1)
        self._frame_s = 1 / float(self._stream.guessed_rate or self._stream.average_rate or 25)

    def _rewind(self) -> None:
        self._open()
        if not self._start_decoding(inf, is_at_start=True):
            raise MarotteError(f"{self._path}: no frame of the video can be read. {_REMEDY}")
        self._quarter_turns = round(self._now.frame.rotation / 90)

    def _seek(self, time_s: float) -> None:
        """Seeks ever earlier until it lands on a key frame by this time, as some formats land late."""
        import av

        if self._origin is None and time_s >= self._now.time_s:
            return
        early_s = 0.0
        while self._origin is not None and early_s < time_s:
            with suppress(av.FFmpegError):
                self._container.seek(
                    self._origin + int((time_s - early_s) / self._unit_s), stream=self._stream
                )
                if self._start_decoding(time_s, is_at_start=False):
                    return
            early_s = max(2 * early_s, 0.5)
        self._rewind()

    def _start_decoding(self, latest_s: float, is_at_start: bool) -> bool:
        self._frames = self._decoded(is_at_start)
        starts = (t for t in self._frames if is_at_start or t.frame.key_frame or t.time_s > latest_s)
        first = next(starts, None)
        if first is None or first.time_s > latest_s:
            return False
        self._now, self._next = first, next(self._frames, None)
        return True

    def _decoded(self, is_at_start: bool) -> Iterator[_Timed]:
        import av

        time_s = -self._frame_s if is_at_start else inf
        # AVI stores only the order of decoding, and after a seek an MPEG program's timestamps may be wrong.
        stamped_by = {"avi": "dts", "mpeg": ""}.get(self._container.format.name, "pts")
        for packet in self._container.demux(self._stream):
            with suppress(av.InvalidDataError):  # As in a player, the frame before a damaged one stays.
                for frame in self._stream.decode(packet):
                    stamp = getattr(frame, stamped_by) if stamped_by else None
                    if time_s < 0 and is_at_start:
                        self._origin, is_at_start = stamp, False
                    if stamp is None or self._origin is None:
                        time_s += self._frame_s
                    else:
                        time_s = (stamp - self._origin) * self._unit_s
                    yield _Timed(time_s, frame)

    def _length_s(self) -> float:
        """Measured from the last packets, since the stated length may be the sound's, a guess or missing."""
        import av

        if self._origin is not None and self._container.format.name != "avi":
            with suppress(av.FFmpegError):
                near_end_s = (self._container.duration or 0) / av.time_base - _LONGEST_RUN_S
                self._container.seek(
                    self._origin + int(max(near_end_s, 0) / self._unit_s), stream=self._stream
                )
                if end_s := self._packets_end_s(self._origin):
                    return end_s
            self._open()
            return self._packets_end_s(self._origin) or self._frame_s
        self._open()
        return sum(1 for packet in self._container.demux(self._stream) if packet.size) * self._frame_s

    def _packets_end_s(self, origin: int) -> float:
        ends_s = (
            (packet.pts - origin) * self._unit_s + ((packet.duration or 0) * self._unit_s or self._frame_s)
            for packet in self._container.demux(self._stream)
            if packet.pts is not None and not packet.is_discard
        )
        return max(ends_s, default=0.0)

    @contextmanager
    def _as_marotte_error(self) -> Iterator[None]:
        import av

        try:
            yield
        except (av.FFmpegError, OSError, ValueError) as error:
            self.close()
            raise MarotteError(f"{self._path}: this is not video that Marotte can read. {_REMEDY}") from error
