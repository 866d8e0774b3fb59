"""Mel cepstra (MFCCs) of each frame, in the form that pocketsphinx's model was trained on."""

import numpy as np

from marotte.motion.channel import Floats
from marotte.voice.mono import FULL_SCALE, LISTENING_HZ, Samples

CEPSTRA = 13
SPECTRUM_SAMPLES = 410
# How much higher than an adult's a voice may resonate, as a child's or a puppet's does.
WARPS = (1.0, 1.1, 1.2, 1.32)

_BANDS = 25
_FFT_SAMPLES = 512
_WINDOW = np.hamming(SPECTRUM_SAMPLES) * FULL_SCALE


def _mel_filters(warp: float) -> Floats:
    low_mel, high_mel = np.log1p(np.array([130, 6800]) / 700)
    edges_hz = 700 * np.expm1(np.linspace(low_mel, high_mel, _BANDS + 2))
    # The top of the spectrum stays where it is, since there is nothing above it.
    edges_hz = np.interp(edges_hz, [0, 4500, LISTENING_HZ / 2], [0, 4500 * warp, LISTENING_HZ / 2])
    bin_hz = LISTENING_HZ / _FFT_SAMPLES
    corners = [np.rint(edges_hz[band : band + 3] / bin_hz) for band in range(_BANDS)]
    bins = np.arange(_FFT_SAMPLES // 2 + 1)
    return np.array([np.interp(bins, at, [0, 2 / (at[2] - at[0]) / bin_hz, 0]) for at in corners])


def _cosines() -> Floats:
    order = np.arange(CEPSTRA)
    scale = (1 + 11 * np.sin(np.pi * order / 22)) * np.sqrt(np.where(order, 2, 1) / _BANDS)
    cosines: Floats = scale * np.cos(np.pi * np.outer(np.arange(_BANDS) + 0.5, order) / _BANDS)
    return cosines


_MEL_FILTERS = np.array([_mel_filters(warp) for warp in WARPS])
_COSINES = _cosines()


def cepstra_of(window: Samples) -> Floats:
    """(WARPS, CEPSTRA), from the window's last SPECTRUM_SAMPLES and one before."""
    recent = window[-SPECTRUM_SAMPLES - 1 :] - window.mean()
    spectrum = np.fft.rfft((recent[1:] - 0.97 * recent[:-1]) * _WINDOW, _FFT_SAMPLES)
    cepstra: Floats = np.log(_MEL_FILTERS @ np.abs(spectrum) ** 2 + 1) @ _COSINES
    return cepstra
