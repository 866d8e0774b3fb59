"""MP4, WebM and MOV: BT.709 video, with the sound interleaved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation

from marotte.film.encoding import output_container, straight_frame
from marotte.film.kinds import FilmKind
from marotte.film.reel import Reel
from marotte.film.skia_painter import Pixels
from marotte.formats.sound import SAMPLE_RATE_HZ

Planes = list[Pixels]  # Rows of bytes with no padding. Unlike a VideoFrame, they can be pickled.

_BT709 = 1  # H.273's code for the primaries, the transfer and the matrix alike.
_PRORES_QUALITY = 4 * 118  # A fixed quantiser of 4 in FFmpeg's units, which spares the search for one.


@dataclass(frozen=True)
class MovieFormat:
    muxer: str
    muxer_options: dict[str, str]
    video_codec: str
    video_options: dict[str, str]
    pixel_format: str
    sound_codec: str
    sound_options: dict[str, str]


_FORMATS = {
    ".mp4": MovieFormat(
        "mp4", {"movflags": "+faststart"},
        "libx264", {"preset": "veryfast", "crf": "18"}, "yuv420p",
        "aac", {"b": "192k"},
    ),
    ".webm": MovieFormat(
        "webm", {},
        "libvpx-vp9", {"crf": "24", "b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1"},
        "yuva420p",
        "libopus", {"b": "128k"},
    ),
    ".mov": MovieFormat(
        "mov", {},
        "prores_ks", {"profile": "4444", "global_quality": str(_PRORES_QUALITY)}, "yuva444p10le",
        "pcm_s16le", {},
    ),
}  # fmt: skip


def movie_format(kind: FilmKind, reel: Reel) -> MovieFormat:
    movie = _FORMATS[kind.ending]
    if movie.pixel_format == "yuva420p" and reel.backdrop is not None and reel.backdrop[3] >= 1:
        return replace(movie, pixel_format="yuv420p")  # VP9 encodes alpha as a whole second film.
    return movie


def to_planes(pixel_format: str, pixels: Pixels) -> Planes:
    """Where alpha is dropped, premultiplied colours are already the picture over black."""
    has_alpha = pixel_format.startswith("yuva")
    source = straight_frame(pixels) if has_alpha else av.VideoFrame.from_ndarray(pixels, "bgra")
    frame = source.reformat(
        format=pixel_format,
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation=Interpolation.BILINEAR,
    )
    return [rows.copy() for rows in _plane_views(frame)]


def write_movie(path: Path, movie: MovieFormat, reel: Reel, pictures: Iterable[Planes]) -> None:
    with output_container(path, movie.muxer, movie.muxer_options) as container:
        video = cast(
            av.VideoStream, container.add_stream(movie.video_codec, reel.fps, {**movie.video_options})
        )
        video.width, video.height, video.pix_fmt = reel.width_px, reel.height_px, movie.pixel_format
        codec = video.codec_context
        codec.thread_type = "AUTO"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        if reel.sound is not None:
            stream = container.add_stream(movie.sound_codec, SAMPLE_RATE_HZ, {**movie.sound_options})
            audio = cast(av.AudioStream, stream)
            audio.layout = "stereo"
        for index, planes in enumerate(pictures):
            container.mux(video.encode(_video_frame(movie, reel, index, planes)))
            if reel.sound is not None:
                first, end = (round(i * SAMPLE_RATE_HZ / reel.fps) for i in (index, index + 1))
                samples = np.ascontiguousarray(reel.sound(first, end - first)).reshape(1, -1)
                sound = av.AudioFrame.from_ndarray(samples, "s16", "stereo")
                sound.sample_rate, sound.time_base = SAMPLE_RATE_HZ, Fraction(1, SAMPLE_RATE_HZ)
                sound.pts = first
                container.mux(audio.encode(sound))
        if reel.sound is not None:
            container.mux(audio.encode(None))
        container.mux(video.encode(None))


def _video_frame(movie: MovieFormat, reel: Reel, index: int, planes: Planes) -> av.VideoFrame:
    frame = av.VideoFrame(reel.width_px, reel.height_px, movie.pixel_format)
    for view, rows in zip(_plane_views(frame), planes, strict=True):
        view[:] = rows
    frame.pts, frame.time_base = index, 1 / reel.fps
    # ProRes copies its tags from each frame, not from the stream.
    frame.colorspace = frame.color_primaries = frame.color_trc = _BT709
    frame.color_range = ColorRange.MPEG
    return frame


def _plane_views(frame: av.VideoFrame) -> Planes:
    sample_bytes = 1 if frame.format.components[0].bits <= 8 else 2
    return [
        np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width * sample_bytes]
        for plane in frame.planes
    ]
