"""The words of a lip sync, from what a recogniser heard in a synthetic voice."""

from itertools import pairwise

import pytest

from marotte.formats.audio.speech import Word
from marotte.voice.transcript import Transcript


def respelled(written, heard):
    """Each heard word takes 0.3 s, and so does each "_" of silence."""
    words = [Word(0.3 * n, 0.3 * (n + 1), text) for n, text in enumerate(heard.split()) if text != "_"]
    return Transcript(written).respell(words)


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("Put it somewhere safe.", "put it somewhere"),
        ("I will keep it somewhere safe, dear.", "will keep it somewhere _ dear"),
        ("Yes, I have. It is somewhere safe.", "yes on tom it is somewhere safe"),
        ("No, no, no. That is not it.", "no no that is not it big"),
        ("It costs $20, or so — a bargain!", "it costs twenty feet dollars or so _ bargain"),
        ("It is safe. You will never find it.", "it is safe you you will never find it"),
    ],
)
def test_a_transcript_that_fits_comes_back_whole_and_in_order(written, heard):
    words, notes = respelled(written, heard)
    assert " ".join(word.text for word in words) == written and not notes
    assert all(word.start_s < word.end_s for word in words)
    assert all(one.end_s <= other.start_s + 1e-6 for one, other in pairwise(words))


def test_a_missed_word_takes_the_pause_beside_its_own_phrase():
    words, _ = respelled("Keep it safe. I will go.", "keep it _ _ _ _ will go")
    words += respelled("Keep it. I will go.", "keep it _ _ _ _ will go")[0]
    assert [word.start_s for word in words if word.text in ("safe.", "I")][::2] == pytest.approx([0.6, 1.5])


def test_what_was_not_said_is_not_added_and_an_ad_lib_is_kept():
    words, _ = respelled("Wait. Ann: (softly) Come in now. Sit down.", "come in now")
    assert [word.text for word in words] == ["Come", "in", "now."]
    words, _ = respelled("Come in and sit down.", "come in my dear old friend and sit down")
    assert " ".join(word.text for word in words) == "Come in my dear old friend and sit down."
