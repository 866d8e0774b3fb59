"""What the encoders share: straight alpha, and an output file that is whole or untouched."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from marotte.files import replacing
from marotte.film.skia_painter import Pixels


def straight_frame(pixels: Pixels) -> av.VideoFrame:
    """Premultiplied BGRA as a frame with straight alpha. `pixels` is changed in place."""
    flat = pixels.reshape(-1, 4)
    alpha = flat[:, 3]
    soft = np.flatnonzero((alpha != 0) & (alpha != 255))
    soft_alpha = alpha[soft, None].astype(np.uint16)
    flat[soft, :3] = np.minimum((flat[soft, :3].astype(np.uint16) * 255 + soft_alpha // 2) // soft_alpha, 255)
    return av.VideoFrame.from_ndarray(pixels, "bgra")


@contextmanager
def output_container(path: Path, muxer: str, options: dict[str, str]) -> Iterator[OutputContainer]:
    with replacing(path) as partial:
        partial.touch()  # FFmpeg would find a read-only folder only at its first packet.
        container = av.open(f"file:{partial}", "w", format=muxer, container_options=options)
        try:
            yield container
        except BaseException:
            with suppress(av.FFmpegError):  # It would hide the first cause.
                container.close()
            raise
        container.close()
