"""Edits to how a clip plays what it has."""

from dataclasses import replace

from marotte.document.library import Library
from marotte.document.show import Show
from marotte.document.timeline import Clip
from marotte.edits.base import Edit, changed
from marotte.edits.timeline.clips import find_clip, with_clip_as
from marotte.errors import MarotteError, suggest
from marotte.playback.clips import whole_s


class SplitClip(Edit, frozen=True):
    """Cuts a clip in two at the nearest tick. The halves play just as the whole did."""

    clip: int  # The clip's `id`.
    at_s: float  # Where to cut, on the timeline.

    def apply(self, show: Show, library: Library) -> Show:
        clip = find_clip(show, self.clip)
        span_s, head_s = clip.span_s(whole_s(show, library, clip)), self.at_s - clip.start_s
        head_s = round(min(max(head_s, 0), span_s) * show.rate_hz) / show.rate_hz
        if not 0 < head_s < span_s - 0.001:
            raise ValueError("that time is not inside the clip, so move the playhead onto it")
        head = replace(clip, length_s=head_s, fade_out_s=0)
        offset_s = clip.offset_s + head_s * clip.speed
        tail = replace(
            clip,
            id=0,
            start_s=clip.start_s + head_s,
            offset_s=offset_s,
            length_s=span_s - head_s,
            fade_in_s=0,
        )
        return with_clip_as(show, clip.id, head, tail)


class ChangeClip(Edit, frozen=True):
    """What is left out stays as it is. At another speed it plays the same part, in more or less time."""

    clip: int  # The clip's `id`.
    speed: float | None = None  # From 0.05 to 20. At 2 it plays twice as fast.
    fade_in_s: float | None = None  # How long it takes to fade in.
    fade_out_s: float | None = None  # How long it takes to fade out.
    smooth_s: float | None = None  # For a take: how wide a span each value is averaged over, up to 2.

    def apply(self, show: Show, library: Library) -> Show:
        clip = find_clip(show, self.clip)
        clip = changed(clip, fade_in_s=self.fade_in_s, fade_out_s=self.fade_out_s, smooth_s=self.smooth_s)
        return with_clip_as(show, clip.id, clip if self.speed is None else _at_speed(clip, self.speed))


class RetimeClip(Edit, frozen=True):
    """Changes a clip's speed, so that it ends at another time."""

    clip: int  # The clip's `id`.
    end_s: float  # When it is to end, on the timeline.

    def apply(self, show: Show, library: Library) -> Show:
        clip = find_clip(show, self.clip)
        span_s = clip.span_s(whole_s(show, library, clip))
        speed = clip.speed * span_s / max(self.end_s - clip.start_s, 1e-3)
        return with_clip_as(show, clip.id, _at_speed(clip, speed))


def _at_speed(clip: Clip, speed: float) -> Clip:
    faster = replace(clip, speed=speed)
    return replace(faster, length_s=clip.length_s * clip.speed / speed)


class LoopClip(Edit, frozen=True):
    """Repeats the part that a clip plays. Trimming its end then repeats it more or less."""

    clip: int  # The clip's `id`.
    times: float = 2  # How often it plays in all. 1 ends the loop.

    def apply(self, show: Show, library: Library) -> Show:
        clip = find_clip(show, self.clip)
        if not self.times >= 1:
            raise ValueError("a clip plays once or more")
        start_s, end_s = (round(time_s, 6) for time_s in clip.played_s(whole_s(show, library, clip)))
        loop_s = () if self.times == 1 else (start_s, end_s)
        length_s = (end_s - start_s) * self.times / clip.speed
        return with_clip_as(show, clip.id, replace(clip, offset_s=start_s, loop_s=loop_s, length_s=length_s))


class ChoosePass(Edit, frozen=True):
    clip: int  # The `id` of a loop recording's clip.
    take: str  # Which of its `passes` it is to play.

    def apply(self, show: Show, library: Library) -> Show:
        clip = find_clip(show, self.clip)
        if self.take not in clip.passes:
            raise MarotteError(f"'{self.take}' is not a pass of this clip. {suggest(self.take, clip.passes)}")
        return with_clip_as(show, clip.id, replace(clip, take=self.take))
