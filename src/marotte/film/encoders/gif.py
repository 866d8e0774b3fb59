"""Looping GIFs, with one palette made from the whole film so that colours hold still."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import cast

import av
import av.filter
import numpy as np

from marotte.film.encoders.common import output_container, straight_frame
from marotte.film.film_job import FilmJob
from marotte.film.skia_painter import Pixels

_PALETTE_BYTES = 256 * 4
_MAX_PALETTE_FRAMES = 300
_MAX_PALETTE_SIDE_PX = 320
_CENTISECOND = Fraction(1, 100)
_DITHER = "dither=bayer:bayer_scale=4"  # Ordered, because error diffusion crawls from frame to frame.


def palette_film_job(film_job: FilmJob) -> FilmJob:
    """A small film of frames from all through this one, to make the palette from."""
    chosen, stride = [], 1
    for number, (_, alike) in enumerate(groupby(film_job.frames, lambda row: row.tobytes())):
        if number % stride == 0:
            chosen.append(next(alike))
        if len(chosen) > _MAX_PALETTE_FRAMES:
            chosen, stride = chosen[::2], 2 * stride
    scale = min(1, _MAX_PALETTE_SIDE_PX / max(film_job.width_px, film_job.height_px))
    return replace(
        film_job,
        frames=np.array(chosen),
        width_px=max(1, round(film_job.width_px * scale)),
        height_px=max(1, round(film_job.height_px * scale)),
    )


def make_palette(film_job: FilmJob, pictures: Iterable[bytes]) -> Pixels:
    """The best colours for the film's pictures, as FFmpeg's 16 × 16 BGRA picture."""
    graph = av.filter.Graph()
    source = _source(graph, film_job.width_px, film_job.height_px)
    graph.link_nodes(source, graph.add("palettegen"), graph.add("buffersink")).configure()
    for index, pixels in enumerate(pictures):
        frame = straight_frame(np.frombuffer(pixels, np.uint8).reshape(film_job.height_px, -1, 4).copy())
        frame.pts = index
        source.push(frame)
    source.push(None)
    return cast(Pixels, cast(av.VideoFrame, graph.pull()).to_ndarray(format="bgra"))


def to_indexed(palette: Pixels, pixels: Pixels) -> bytes:
    """256 ARGB colours, and then each pixel's index."""
    graph = av.filter.Graph()
    frames = straight_frame(pixels), av.VideoFrame.from_ndarray(palette, "bgra")
    sources = [_source(graph, frame.width, frame.height) for frame in frames]
    quantiser = graph.add("paletteuse", _DITHER)
    for pad, source in enumerate(sources):
        source.link_to(quantiser, 0, pad)
    graph.link_nodes(quantiser, graph.add("buffersink")).configure()
    for source, frame in zip(sources, frames, strict=True):
        frame.pts = 0
        source.push(frame)
        source.push(None)
    indices, colors = cast(av.VideoFrame, graph.pull()).to_ndarray()
    return bytes(colors.tobytes() + indices.tobytes())


def write_gif(path: Path, film_job: FilmJob, pictures: Iterable[bytes]) -> None:
    def start_cs(index: int) -> int:
        """Starts are rounded, not delays, so that the error never adds up."""
        return int(index / film_job.fps / _CENTISECOND + Fraction(1, 2))

    last_delay_cs = start_cs(len(film_job.frames)) - start_cs(len(film_job.frames) - 1)
    with output_container(path, "gif", {"loop": "0", "final_delay": str(last_delay_cs)}) as container:
        video = container.add_stream("gif", 1 / _CENTISECOND)
        video.width, video.height, video.pix_fmt = film_job.width_px, film_job.height_px, "pal8"
        for index, picture in enumerate(pictures):
            colors, indices = np.split(np.frombuffer(picture, np.uint8), [_PALETTE_BYTES])
            planes = indices.reshape(film_job.height_px, -1), colors.reshape(-1, 4)
            frame = av.VideoFrame.from_ndarray(planes, "pal8")  # type: ignore[arg-type]
            frame.pts, frame.time_base = start_cs(index), _CENTISECOND
            for packet in video.encode(frame):
                packet.duration = start_cs(index + 1) - start_cs(index)
                container.mux(packet)
        container.mux(video.encode(None))


def _source(graph: av.filter.Graph, width_px: int, height_px: int) -> "av.filter.context.FilterContext":
    return graph.add("buffer", f"video_size={width_px}x{height_px}:pix_fmt=bgra:time_base=1/100")
