"""What the readers of sound and video share: opening a file, and the time 0 of both its streams."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from av import AudioStream, VideoStream
    from av.container import InputContainer

# Sound that leads the picture by less is an encoder's padding. It is cut, so that frames keep their times.
_LONGEST_PADDING_S = 0.1


class Starts(NamedTuple):
    """Times in a video file's own timestamps."""

    zero_s: float  # Marotte's time 0 in the file: the start of whichever stream is first.
    picture_s: float


@contextmanager
def open_container(path: Path, formats: str = "") -> Iterator["InputContainer"]:
    """`formats` are the only ones allowed, by FFmpeg's names, with commas between them."""
    import av

    # FFmpeg goes by content, not by name, and a playlist would have it open other files and addresses.
    options = {"protocol_whitelist": "none"} | ({"format_whitelist": formats} if formats else {})
    with (
        path.open("rb") as file,
        av.open(file, "r", container_options=options, metadata_errors="replace") as container,
    ):
        yield container


def stream_starts(path: Path) -> Starts | None:
    """When the file's streams begin. None unless it has both a moving picture and sound."""
    from av.stream import Disposition

    with open_container(path) as container:
        pictures, sounds = container.streams.video, container.streams.audio
        if not (pictures and sounds) or pictures[0].disposition & Disposition.attached_pic:
            return None
        # AVI stores only the order of decoding, so its first frame may have a later frame's time.
        is_avi = container.format.name == "avi"
        picture_s = _stated_start_s(pictures[0]) if is_avi else _start_s(container, pictures[0])
    with open_container(path) as container:
        sound_s = _start_s(container, container.streams.audio[0])
    return Starts(sound_s if picture_s - sound_s > _LONGEST_PADDING_S else picture_s, picture_s)


def _start_s(container: "InputContainer", stream: "AudioStream | VideoStream") -> float:
    """The time of the first frame that can be decoded, which after a cut is not the file's first."""
    import av

    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):
                for frame in stream.decode(packet):
                    return _stated_start_s(stream) if frame.time is None else frame.time
    return _stated_start_s(stream)


def _stated_start_s(stream: "AudioStream | VideoStream") -> float:
    return float((stream.start_time or 0) * (stream.time_base or 0))
