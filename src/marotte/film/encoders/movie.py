"""MP4, WebM and MOV: BT.709 video, encoded in batches that are joined as they are, and its sound."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from marotte.film.encoders.common import output_container, straight_frame
from marotte.film.film_job import FilmJob
from marotte.film.kinds import FilmKind
from marotte.film.skia_painter import Pixels
from marotte.formats.audio.sound import SAMPLE_RATE_HZ

# x264's bytes depend on its threads, so every machine uses as many. With two, it encodes while we paint.
_ENCODER_THREADS = 2
_BT709 = 1  # H.273's code for the primaries, the transfer and the matrix alike.
_PRORES_QUALITY = 4 * 118  # A fixed quantiser of 4 in FFmpeg's units, which spares the search for one.

_own = threading.local()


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
        # Without cpu-independent, x264's AVX-512 code reads unset memory, and its bytes vary from run to run.
        "libx264", {"preset": "veryfast", "crf": "18", "x264-params": "cpu-independent=1"}, "yuv420p",
        "aac", {"b": "192k"},
    ),
    ".webm": MovieFormat(
        "webm", {"fflags": "+bitexact"},  # Or it would hold random numbers.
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


def movie_format(kind: FilmKind, film_job: FilmJob) -> MovieFormat:
    movie = _FORMATS[kind.ending]
    if movie.pixel_format == "yuva420p" and film_job.backdrop is not None and film_job.backdrop[3] >= 1:
        return replace(movie, pixel_format="yuv420p")  # VP9 encodes alpha as a whole second film.
    return movie


def to_frame(pixel_format: str, pixels: Pixels) -> av.VideoFrame:
    """Where alpha is dropped, premultiplied colours are already the picture over black."""
    has_alpha = pixel_format.startswith("yuva")
    source = straight_frame(pixels) if has_alpha else av.VideoFrame.from_numpy_buffer(pixels, "bgra")
    if not hasattr(_own, "reformatter"):
        _own.reformatter = VideoReformatter()  # Setting one up takes a third as long as a frame.
    frame: av.VideoFrame = _own.reformatter.reformat(
        source,
        format=pixel_format,
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation=Interpolation.BILINEAR,
        threads=1,
    )
    # ProRes copies its tags from each frame, not from the stream.
    frame.colorspace = frame.color_primaries = frame.color_trc = _BT709
    frame.color_range = ColorRange.MPEG
    return frame


def encoded(movie: MovieFormat, fps: Fraction, frames: Iterator[av.VideoFrame]) -> bytes:
    """One batch of frames, as a short film with no sound."""
    first, batch = next(frames), BytesIO()
    with av.open(batch, "w", format=movie.muxer) as container:
        video = cast(av.VideoStream, container.add_stream(movie.video_codec, fps, {**movie.video_options}))
        video.width, video.height, video.pix_fmt = first.width, first.height, movie.pixel_format
        codec = video.codec_context
        codec.thread_type, codec.thread_count = "AUTO", _ENCODER_THREADS
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        for index, frame in enumerate(chain([first], frames)):
            frame.pts, frame.time_base = index, 1 / fps
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
    return batch.getvalue()


def packets_of(movie: MovieFormat, fps: Fraction, batches: Iterable[bytes]) -> Iterator["av.Packet[Any]"]:
    """The batches' packets, one a frame, retimed to count frames of the whole film."""
    done, delay = 0, None
    for batch in batches:
        with av.open(BytesIO(batch), "r", format=movie.muxer) as container:
            stream, first = container.streams.video[0], done
            frames_a_unit = (stream.time_base or 1) * fps
            for packet in container.demux(stream):
                if packet.pts is not None:
                    if delay is None:  # By which decoding runs ahead of showing.
                        delay = -round((packet.dts or 0) * frames_a_unit)
                    packet.pts, packet.dts = first + round(packet.pts * frames_a_unit), done - delay
                    packet.duration, packet.time_base = 1, 1 / fps
                    yield packet
                    done += 1


def write_movie(
    path: Path, movie: MovieFormat, film_job: FilmJob, packets: Iterator["av.Packet[Any]"]
) -> None:
    with output_container(path, movie.muxer, movie.muxer_options) as container:
        first_packet = next(packets)
        video = container.add_stream_from_template(first_packet.stream, opaque=True)
        video.time_base = 1 / film_job.fps
        # A template leaves out both of these, by which players know of the alpha.
        if movie.pixel_format == "yuva420p":
            video.metadata["alpha_mode"] = "1"
        if movie.muxer == "mov":
            video.codec_context.codec_tag = first_packet.stream.codec_context.codec_tag
        if film_job.sound is not None:
            stream = container.add_stream(movie.sound_codec, SAMPLE_RATE_HZ, {**movie.sound_options})
            audio = cast(av.AudioStream, stream)
            audio.layout = "stereo"
        for index, packet in enumerate(chain([first_packet], packets)):
            packet.stream = video
            container.mux(packet)
            if film_job.sound is not None:
                first, end = (round(i * SAMPLE_RATE_HZ / film_job.fps) for i in (index, index + 1))
                samples = np.ascontiguousarray(film_job.sound(first, end - first)).reshape(1, -1)
                sound = av.AudioFrame.from_ndarray(samples, "s16", "stereo")
                sound.sample_rate, sound.time_base = SAMPLE_RATE_HZ, Fraction(1, SAMPLE_RATE_HZ)
                sound.pts = first
                container.mux(audio.encode(sound))
        if film_job.sound is not None:
            container.mux(audio.encode(None))
