"""Piper's timed IPA symbols as the nearest English phones, which is near enough for lips in any language."""

# ruff: noqa: RUF001
from collections.abc import Sequence

from marotte.formats.audio.speech import FRAMES_HZ
from marotte.voice.shapes import SILENCE, Phone

_NEAREST = {
    symbol: phone
    for phone, symbols in {
        "P": "pʘ", "B": "bɓʙβ", "M": "m", "F": "fɸ", "V": "vʋɱ", "W": "wʍɥ", "UW": "uyʉ", "UH": "ʊʏ",
        "OW": "oøɵ", "AO": "ɔœɶ", "AA": "ɑɒ", "AE": "æa", "EH": "ɛ", "EY": "e", "AH": "əʌɐɘɤ", "IH": "ɪᵻɨɯ",
        "IY": "i", "ER": "ɚɝɜɞ", "R": "ɹrɻʀʁɽ", "L": "lɫɬɭʎ", "S": "s", "Z": "z", "SH": "ʃʂɕ", "ZH": "ʒʐʑ",
        "T": "tʈɾʔ", "D": "dɖɗ", "TH": "θ", "DH": "ð", "N": "nɲɳ", "NG": "ŋɴ", "Y": "jʝ", "K": "kcqxχ",
        "G": "ɡgɟɢɣ", "HH": "hɦħʕ", SILENCE: "^$.,;:!?",
    }.items()
    for symbol in symbols
}  # fmt: skip
_PAIRS = {
    ("AE", "IH"): "AY",
    ("AE", "UH"): "AW",
    ("EY", "IH"): "EY",
    ("OW", "UH"): "OW",
    ("AH", "UH"): "OW",
    ("AO", "IH"): "OY",
}
_LEAD_INS = "ˈˌ "


def phones_of(symbols: Sequence[str], ends_s: Sequence[float]) -> list[Phone]:
    """`ends_s` has the end of the opening silence, and then of each symbol.

    The time of a stress mark or a space goes to the phone after it, and other marks' to the one before.
    """
    phones: list[Phone] = []
    start, is_same_word = 0, False
    for symbol, end_s in zip(["^", *symbols], ends_s, strict=True):
        end = round(end_s * FRAMES_HZ)
        if symbol in _LEAD_INS:
            is_same_word = False
            continue
        name = _NEAREST.get(symbol[0])
        if name is None and phones:
            phones[-1] = phones[-1]._replace(end_frame=end)
        elif name and is_same_word and (pair := _PAIRS.get((phones[-1].name, name))):
            phones[-1] = Phone(phones[-1].start_frame, end, pair)
        else:
            phones.append(Phone(start, end, name or SILENCE))
        start, is_same_word = end, name is not None
    return phones
