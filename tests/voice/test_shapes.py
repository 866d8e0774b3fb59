import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from marotte.voice.shapes import FITS, Phone, cues_of, shapes_for_phones


def cues(*phones, start=30):
    ends = (start + np.cumsum([frames for _, frames in phones])).tolist()
    timed = [Phone(end - frames, end, name) for (name, frames), end in zip(phones, ends, strict=True)]
    return cues_of(shapes_for_phones(timed, ends[-1] + 30))


def test_shapes_lead_their_sounds():
    assert cues(("M", 10), ("AA", 10), ("V", 10), ("UW", 10)) == (
        (0, "X"), (0.26, "A"), (0.36, "D"), (0.46, "G"), (0.56, "F"), (0.66, "X"),
    )  # fmt: skip


def test_the_briefest_closure_is_still_seen():
    assert [cue.shape for cue in cues(("AA", 12), ("B", 2), ("AA", 12))] == list("XDADX")


def test_the_mouth_rests_only_in_a_real_pause():
    assert [cue.shape for cue in cues(("S", 10), ("SIL", 10), ("S", 10), ("SIL", 30), ("S", 10))] == list(
        "XBXBX"
    )


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(sorted(FITS)), st.integers(1, 12)), min_size=1, max_size=60))
def test_no_gabble_flickers(phones):
    starts_s = [cue.start_s for cue in cues(*phones)]
    assert (np.diff(starts_s) > 0.049).all()
    assert len(starts_s) - 1 <= max(7 * (sum(frames for _, frames in phones) / 100 + 0.4), 5)
