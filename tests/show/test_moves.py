"""Moves and scripts on the timeline."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from show.building import PLAIN_PUPPET, layer, plain_show, write_take

from marotte import MarotteError, Show
from marotte.document.stock import stock_puppet
from marotte.edits.editor import open_show
from marotte.motion.drivers.arbiter import Arbiter
from marotte.playback.bake import bake
from marotte.playback.clips import mixdown

MOVES = """
[moves]
walk = { steps = [{ duration_s = 0.1, eased = false, nudge = { n = 1.0 } }, { duration_s = 0.1 }] }
glide = { steps = [{ duration_s = 0.21, nudge = { n = 10.0 }, set = { m = 3.0 } }] }
home = { steps = [{ duration_s = 0.1, eased = false, set = { n = 0.0 } }] }
rise = { steps = [{ duration_s = 1.0, set = { m = 8.0, hat = 2.0 } }] }
snap.steps = [{ eased = false, set = { m = 5.0 } }, { eased = false, set = { m = -5.0 }, fire = ["walk"] }]
"""


def scripted(folder, text, clip="", before="", after=""):
    plain_show(folder, before + layer("script", f'script = "act"{clip}') + after)
    (folder / "puppets/p.toml").write_text(PLAIN_PUPPET + MOVES)
    (folder / "scripts").mkdir(exist_ok=True)
    (folder / "scripts/act.txt").write_text(text)
    return Show(folder)


def test_an_eased_step_eases_a_choice_steps_and_both_stay(tmp_path):
    frames = scripted(tmp_path, "wait 0.5\nrise").bake(end_s=2)
    assert frames["p.m"][[30, 45, 60, 90, 119]] == pytest.approx([0, 1.25, 4, 8, 8])
    assert frames["p.hat"][[29, 30, 119]].tolist() == [0, 2, 2]


def test_a_held_step_snaps_and_may_fire_another_move(tmp_path):
    frames = scripted(tmp_path, "wait 0.5\nsnap").bake(end_s=2)
    assert frames["p.m"][[29, 30, 44, 45]].tolist() == [0, 5, 5, -5]
    assert frames["p.n"][[44, 45, 119]].tolist() == [0, 1, 1]


def test_nudges_add_up_in_order_and_a_set_takes_their_place(tmp_path):
    show = scripted(tmp_path, "walk 3\nhome\nwalk & walk 2")
    assert show.duration_s == pytest.approx(1.1)
    assert show.bake()["p.n"][[0, 11, 12, 24, 36, 42, 54]].tolist() == [1, 1, 2, 3, 0, 2, 3]


@pytest.mark.parametrize(
    ("clip", "total"),
    [
        (", loop_s = [0.0, 0.6], length_s = 1.5", 8),
        (", offset_s = 0.2", 2),
        (", length_s = 0.3", 2),
        (", speed = 2.0, loop_s = [0.2, 0.4], length_s = 0.5", 5),
    ],
)
def test_a_clips_repeats_add_up_and_trimmed_passes_do_not_count(tmp_path, clip, total):
    assert scripted(tmp_path, "walk 3", clip).bake(end_s=3)["p.n"][-1] == total


def test_a_split_or_a_mute_is_worked_out_afresh(tmp_path):
    show = scripted(tmp_path, "glide 2\nsnap 3\nrise")
    whole = show.bake()
    show.edit("split_clip", clip=1, at_s=1.0)
    np.testing.assert_allclose([*show.bake().values()], [*whole.values()], atol=1e-3)
    show.edit("change_layer", layer="script", mute=True)
    assert not show.bake()["p.n"].any()


def test_a_move_plays_over_lower_layers_and_under_higher_ones(tmp_path):
    write_take(tmp_path, "one", m=[1] * 180)
    take = layer("take", 'take = "one"')
    assert scripted(tmp_path, "rise", before=take).bake()["p.m"][[30, 179]] == pytest.approx([4.5, 1])
    assert scripted(tmp_path, "rise", after=take).bake()["p.m"][[30, 179]] == pytest.approx([1, 1])


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(["walk 2", "glide", "home", "rise & walk", "snap", "wait 0.13"]),
        min_size=1,
        max_size=8,
    ),
    st.lists(st.integers(0, 299), min_size=1, max_size=6),
)
def test_a_seek_finds_what_playing_through_finds(tmp_path_factory, lines, seeks):
    opened = open_show(scripted(tmp_path_factory.mktemp("show"), "\n".join(lines)).folder)
    played, mixer, arbiter = np.concatenate([*bake(opened, 300)]), mixdown(opened), Arbiter(opened.rig)
    for tick in seeks:
        arbiter.relocate()
        drives = arbiter.advance(mixer.stretch(tick - tick % 30, 30), tick)
        np.testing.assert_allclose(drives.values, played[tick], atol=1e-4)


def test_baking_an_unreleased_line_is_refused(tmp_path):
    show = scripted(tmp_path, "walk\n\nwalk until released")
    with pytest.raises(MarotteError, match=r"scripts/act.txt, line 3: 'until released' has no length"):
        show.bake()
    assert "line 3" in show.check()[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wlak", "no move 'wlak'. Did you mean 'walk'?"),
        ("walk 0", "from 1 to 1,000,000"),
        ("walk twice", "is not understood"),
        ("walk &", "is not understood"),
        ("wait long", "how many seconds"),
        ("rise 1000000", "passes 24 hours"),
        ("x" * 3000, "longer than 2,000"),
    ],
)
def test_a_fault_names_its_line(tmp_path, text, cause):
    [problem] = scripted(tmp_path, f"# A comment\n{text}").check()
    assert problem.startswith("scripts/act.txt, line 2: ")
    assert cause in problem


def test_a_script_reads_as_people_write_it(tmp_path):
    clean = scripted(tmp_path, "walk 2\nwait 0.5\nglide 3").bake()
    typed = scripted(tmp_path, "\ufeff  P.Walk x2 # twice\r\n\r\nWAIT 0,5 s\r\nglide\t3 times\r\n").bake()
    np.testing.assert_array_equal([*typed.values()], [*clean.values()])


def test_moves_that_fire_each_other_are_refused_by_name(tmp_path):
    with pytest.raises(MarotteError, match=r"walk → snap → walk|snap → walk → snap"):
        scripted(tmp_path, "").edit("insert_step", puppet="p", move="walk", step={"fire": ["snap"]})


def test_a_second_puppet_leaves_scripts_meaning_what_they_did(face_show):
    show = Show(face_show)
    show.add_move("face.bow", [(0.2, {"head.y": -1})])
    show.add_script("act", "Nod 2 & wink  # nod & wink\r\n  bow\r\nwait 1\r\nface.laugh")
    show.edit("add_puppet", name="dog")
    text = (face_show / "scripts/act.txt").read_bytes()
    assert text == b"face.nod 2 & face.wink  # nod & wink\r\n  bow\r\nwait 1\r\nface.laugh"
    assert not show.check()
    (face_show.parent / "more.txt").write_text("nod")
    show.add(face_show.parent / "more.txt", puppet="dog")
    assert (face_show / "scripts/more.txt").read_text() == "dog.nod"


@pytest.mark.parametrize("name", ["face", "little-man", "person", "octopus", "skull"])
def test_a_stock_puppets_keys_for_moves_work_after_its_other_keys_have_been_touched(name):
    puppet = stock_puppet(name)
    steps = [step for bound in puppet.bindings if bound.move for step in puppet.moves[bound.move].steps]
    assert steps
    assert not {name for step in steps for name in step.set} & {bound.channel for bound in puppet.bindings}
