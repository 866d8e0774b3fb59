"""Lip sync as a take. It keeps shapes and words, not channels, so it suits any puppet, and a better rig."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import msgspec
import numpy as np

from marotte.document.takes import TakeWriter
from marotte.files import replacing
from marotte.formats.audio.sound import SAMPLE_RATE_HZ, Mono
from marotte.formats.audio.speech import FRAMES_HZ, REST, MouthCue, Speech, Word

_LEAD_FRAMES = 12  # Of silence, so that the mouth is seen to open.


def write_speech(path: Path, speech: Speech, puppet: str, start_s: float, sound: Mono | None = None) -> None:
    ticks = max(1, int(np.ceil(speech.duration_s * FRAMES_HZ - 1e-6)))
    with replacing(path) as partial, closing(TakeWriter(partial, FRAMES_HZ, start_s)) as writer:
        writer.append(np.zeros((ticks, 0), np.float32), np.zeros((ticks, 0), bool))
        writer.note(speaker=puppet, cues=_json(speech.cues), words=_json(speech.words))
        if speech.loudness is not None:
            writer.note(loudness=np.rint(speech.loudness.clip(0, 1) * 255).astype(np.uint8).tobytes())
        if sound is not None:
            writer.add_sound(0, sound)
        writer.commit()


def joined(sentences: Iterable[tuple[Mono, Speech]]) -> tuple[Mono, Speech]:
    """The sentences' sounds and lip sync, one after another, with a short silence first."""
    sounds = [np.zeros(_LEAD_FRAMES * SAMPLE_RATE_HZ // FRAMES_HZ, np.int16)]
    words: list[Word] = []
    cues, loudness, start_s = [MouthCue(0, REST)], [np.zeros(_LEAD_FRAMES)], _LEAD_FRAMES / FRAMES_HZ
    for sound, speech in sentences:
        frames = -(-len(sound) * FRAMES_HZ // SAMPLE_RATE_HZ)
        sounds.append(np.pad(sound, (0, frames * SAMPLE_RATE_HZ // FRAMES_HZ - len(sound))))
        later = speech.delayed(start_s)
        cues += later.cues[1:]
        words += later.words
        loudness.append(speech.loudness_of(frames))
        start_s += frames / FRAMES_HZ
    return np.concatenate(sounds), Speech(start_s, tuple(cues), tuple(words), np.concatenate(loudness))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
