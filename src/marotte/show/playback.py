"""The timeline as motion to mix down. A clip that cannot be read is left out; problems.py reports it."""

from contextlib import suppress
from math import ceil
from zlib import crc32

from marotte.errors import MarotteError
from marotte.motion.mixdown import Placement
from marotte.show.folder import OpenShow
from marotte.show.library import Library
from marotte.show.timeline import Timeline


def duration_s(timeline: Timeline, library: Library) -> float:
    """To the end of the last clip, heard or not."""
    end_s = 0.0
    for _, clip in timeline.clips():
        with suppress(MarotteError):
            end_s = max(end_s, clip.start_s + clip.span_s(library.whole_s(clip)))
    return end_s


def ticks_covering(span_s: float, rate_hz: float) -> int:
    """Times are stored to a microsecond, so that much over does not begin another tick."""
    return max(0, ceil((span_s - 2e-6) * rate_hz))


def placements(opened: OpenShow) -> list[Placement]:
    rate_hz = opened.show.rate_hz
    placed = []
    for layer, clip in opened.show.timeline.heard_clips():
        if not clip.take:
            continue
        with suppress(MarotteError):
            take = opened.library.take(clip.take)
            start_tick = round(clip.start_s * rate_hz)
            # The halves of a split clip share an identity, so that nothing happens at the cut.
            origin_tick = round((clip.start_s - clip.offset_s / clip.speed) * rate_hz)
            placement = Placement(
                take,
                identity=crc32(f"{clip.take} {origin_tick} {clip.speed}".encode()),
                start_tick=start_tick,
                end_tick=start_tick + ticks_covering(clip.span_s(take.duration_s), rate_hz),
                timing=clip.timing,
                fade_in_ticks=round(clip.fade_in_s * rate_hz),
                fade_out_ticks=round(clip.fade_out_s * rate_hz),
                weight=layer.weight,
                adds=layer.mode == "add",
            )
            placed.append(placement)
    return placed
