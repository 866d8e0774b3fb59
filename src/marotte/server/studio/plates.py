"""Plates for browsers, which ask for one frame at a time and so set their own pace."""

import threading
from collections import OrderedDict
from functools import lru_cache
from math import inf
from pathlib import Path

from marotte.document.assets import asset_image
from marotte.document.folder import OpenShow
from marotte.errors import MarotteError
from marotte.files import stamp
from marotte.formats.images.image import jpeg_bytes, preview_bytes
from marotte.formats.video import VideoReader
from marotte.picture.drawing import Image
from marotte.server.protocol.stage import PlateFrame

_IMAGE_SIDE_PX = 4096
_VIDEO_SIDE_PX = 1280
_LATE_S = 0.25
_MOST_OPEN_VIDEOS = 3


class PlateFrames:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readers: OrderedDict[tuple[Path, object], VideoReader] = OrderedDict()
        self._latest: tuple[VideoReader, PlateFrame] | None = None  # Encoded once, however many watch.

    def frame(self, opened: OpenShow, file: str, time_s: float, is_playing: bool) -> PlateFrame:
        """`time_s` is the video's own. It may take a while, so call it in a thread."""
        if not (plate := next((p for p in opened.show.stage.plates() if p.file == file), None)):
            raise MarotteError(f"No shot has '{file:.80}' as its backdrop.")
        if plate.image:
            return PlateFrame(_encoded(asset_image(opened.library, file)), -inf, inf)
        path = opened.library.asset_path(file)
        with self._lock:
            key = path, stamp(path)
            if (
                is_playing
                and self._latest
                and self._latest[0] is self._readers.get(key)
                and 0 < self._latest[1].from_s - time_s < _LATE_S
            ):
                return self._latest[1]  # Seeking back for a slower browser would delay the others.
            reader = self._readers.pop(key, None) or VideoReader(path)
            from_s, until_s = reader.go_to(time_s)
            if not (self._latest and self._latest[0] is reader and self._latest[1].from_s == from_s):
                self._latest = reader, PlateFrame(jpeg_bytes(reader.pixels(_VIDEO_SIDE_PX)), from_s, until_s)
            self._readers[key] = reader
            if len(self._readers) > _MOST_OPEN_VIDEOS:
                self._readers.popitem(last=False)[1].close()
            return self._latest[1]


@lru_cache(maxsize=16)
def _encoded(image: Image) -> bytes:
    return preview_bytes(image.pixels, _IMAGE_SIDE_PX)
