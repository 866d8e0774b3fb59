"""pocketsphinx's acoustic model, evaluated here frame by frame.

Its own decoder gives one best guess, late. Lip sync needs the odds of every phone, without delay.
"""

from functools import cache
from pathlib import Path

import numpy as np

from marotte.motion.channel import Floats
from marotte.voice.cepstra import CEPSTRA
from marotte.voice.sphinx import model_folder

# In the model's order. The first two are noises.
PHONES = (  # noqa: SIM905
    "SIL SIL AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH SIL T TH UH "
    "UW V W Y Z ZH"
).split()
STATES = 3  # A phone's start, middle and end.
CONTEXT_FRAMES = 7

_STREAMS = 3  # Cepstra, their slopes and their curvature.
_GAUSSIANS = 128
_ALL_STATES = 5126
_BATCH_FRAMES = 32
_STAY = 0.6
_TRUST = 0.4  # Frames overlap, so each is less evidence than the model takes it for.


def _transitions() -> Floats:
    """Any phone may follow any other."""
    count = len(PHONES) * STATES
    steps = _STAY * np.eye(count) + (1 - _STAY) * np.eye(count, k=1)
    steps[STATES - 1 :: STATES, ::STATES] = (1 - _STAY) / len(PHONES)
    return steps


_TRANSITIONS = _transitions()
UNIFORM_ODDS = np.ones(len(_TRANSITIONS))


def evidence_of(log_likelihoods: Floats) -> Floats:
    evidence: Floats = np.exp(_TRUST * (log_likelihoods - log_likelihoods.max(axis=-1, keepdims=True))) + 1e-9
    return evidence


def forwards(state_odds: Floats, evidence: Floats) -> Floats:
    """The odds of each state one frame on, given that frame's evidence."""
    return _normalised((state_odds @ _TRANSITIONS) * evidence)


def backwards(backward_odds: Floats, evidence: Floats) -> Floats:
    """The backward pass: the odds for the frame before, given this frame's evidence and all after it."""
    return _normalised(_TRANSITIONS @ (backward_odds * evidence))


def phone_odds(state_odds: Floats, backward_odds: Floats) -> Floats:
    return _normalised((state_odds * backward_odds).reshape(-1, STATES).sum(axis=1))


def _normalised(odds: Floats) -> Floats:
    return odds / float(odds.sum())


class PhoneModel:
    def __init__(self, folder: Path) -> None:
        shape = (len(PHONES), _STREAMS, _GAUSSIANS, CEPSTRA)
        means, variances = (
            # After a header, and before a checksum.
            np.frombuffer((folder / name).read_bytes()[-4 * np.prod(shape) - 4 : -4], "<f4").reshape(shape)
            for name in ("means", "variances")
        )
        is_trained = variances.min(axis=-1, keepdims=True) > 1e-3
        precisions = 1 / np.where(is_trained, variances, 1)
        constants = np.sum(np.log(precisions) - means**2 * precisions, axis=-1, keepdims=True) / 2
        # Each Gaussian's logarithm is then one product with (x², x, 1).
        self._gaussians = (
            np.concatenate(
                [-precisions / 2, means * precisions, np.where(is_trained, constants, -1e9)], axis=-1
            )
            .swapaxes(2, 3)
            .copy()
        )
        packed = np.fromfile(folder / "sendump", np.uint8)[-_STREAMS * _GAUSSIANS * _ALL_STATES :]
        # The states that take no account of neighbouring phones come first.
        costs = packed.reshape(_STREAMS, _GAUSSIANS, -1)[..., : len(PHONES) * STATES]
        by_phone = costs.reshape(_STREAMS, _GAUSSIANS, len(PHONES), STATES).transpose(2, 0, 1, 3)
        self._weights = np.ascontiguousarray(1.0001 ** (-1024.0 * by_phone), np.float32)

    def log_likelihoods(self, contexts: Floats) -> Floats:
        """Shape (n, states), for the middle frames of mean-free (n, CEPSTRA, CONTEXT_FRAMES)."""
        batches = range(0, len(contexts), _BATCH_FRAMES)
        return np.concatenate(
            [self._of_batch(contexts[at : at + _BATCH_FRAMES].T) for at in batches], dtype=float
        )

    def _of_batch(self, frames: Floats) -> Floats:
        streams = np.array([frames[3], frames[5] - frames[1], frames[6] - frames[2] - frames[4] + frames[0]])
        terms = np.concatenate([streams**2, streams, np.ones_like(streams[:, :1])], axis=1, dtype=np.float32)
        logs = terms.transpose(0, 2, 1) @ self._gaussians
        peaks = logs.max(axis=-1, keepdims=True)
        logs -= peaks
        mixed = np.log(np.exp(np.maximum(logs, -50, out=logs), out=logs) @ self._weights) + peaks
        by_frame: Floats = mixed.sum(axis=1).transpose(1, 0, 2).reshape(frames.shape[-1], -1)
        return by_frame


@cache
def phone_model() -> PhoneModel:
    return PhoneModel(model_folder() / "en-us")
