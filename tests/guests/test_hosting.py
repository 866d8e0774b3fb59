"""What a guest's puppet becomes in the host's show, and what it is kept from."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from figurines import figurine_show
from PIL import Image
from running import contents, new_show
from samples import sample
from svgs import show_of, still, svg

from marotte import Show
from marotte.document.invitations import parse_invitation, parse_listening
from marotte.document.library import Library
from marotte.document.links.link import make_link
from marotte.document.stock import stock_puppet, stock_text
from marotte.edits.cast import AddPuppet, ChangeStage, RemovePuppet
from marotte.edits.editor import Editor
from marotte.edits.links import AddLink
from marotte.edits.rig import SetControl
from marotte.errors import MarotteError
from marotte.ipc.datagrams import Frame
from marotte.ipc.guest_slices import GuestSlice
from marotte.motion.drives import Drives
from marotte.motion.mixdown import Stretch
from marotte.playback.lip_sync_motion import chosen_speaker
from marotte.playback.vmc_avatars import chosen_avatar
from marotte.runtime.engine.messages import Altered
from marotte.runtime.engine.performance import Performance
from marotte.runtime.guests.frame_sender import GuestFrameSender
from marotte.runtime.guests.guest_assets import bodies_to_send, pack_assets
from marotte.runtime.guests.guest_puppets import clear_guests, parse_guest_puppets, set_guest_puppets
from marotte.runtime.guests.messages import GuestLayout
from marotte.runtime.guests.protocol import Offer, SessionKeys
from marotte.runtime.recorder.engine_messages import Cue, Feed, RecordingSpan

FACE = '[body]\nkind = "face"\n'


@pytest.fixture
def host(face_show):
    return Editor(face_show)


@pytest.fixture
def spool(tmp_path):
    (tmp_path / "spool" / "assets").mkdir(parents=True)
    return Library(tmp_path / "spool")


def arrive(host, spool, guest, texts):
    set_guest_puppets(host, guest, parse_guest_puppets(guest, texts, spool), spool)


def visit(host, spool, folder, guest="ann"):
    own = Editor(folder)
    guest_assets = pack_assets(bodies_to_send(own.opened.show, ()), own.library)
    for name, path in guest_assets.files.items():
        shutil.copy(path, spool.asset_path(name))
    arrive(host, spool, guest, guest_assets.texts)
    return guest_assets


def test_only_the_body_comes_and_under_a_name_of_its_own(host, spool):
    own = host.opened.show.puppets["face"]
    for guest in ("ann", "bob", "ann"):
        arrive(host, spool, guest, {"face": stock_text("face")})
    show = host.opened.show
    assert show.puppets["face"] == own and show.guests() == {"face-2": "ann/face", "face-3": "bob/face"}
    rig, alone = host.opened.rig, replace(show, puppets={"face": own}).compile()
    assert (rig.moves.keys(), rig.move_bindings) == (alone.moves.keys(), alone.move_bindings)
    assert len(rig.behaviours.channels) == len(alone.behaviours.channels)
    assert len(rig.bindings.full_offsets) == len(alone.bindings.full_offsets)
    assert chosen_speaker(show, None) == "face"
    with pytest.raises(MarotteError, match="performed elsewhere"):
        host.apply(SetControl("face-2", "mood", next(iter(own.controls.values()))))


def test_a_guest_reaches_only_a_link_that_names_it(host, spool):
    host.apply(AddPuppet(name="dog"))
    host.apply(AddLink("osc:127.0.0.1:9/dog"))
    host.apply(RemovePuppet("dog"))
    arrive(host, spool, "ann", {"dog": FACE, "ape": FACE})
    show, rig = host.opened.show, host.opened.rig

    def carried(link):
        return {name.partition(".")[0] for _, name in link.patterned(rig)}

    assert carried(show.links[0]) == set() and carried(make_link("osc:9")) == {"face"}
    assert carried(make_link("osc:9", puppets=("dog-2",))) == {"dog-2"}
    assert chosen_avatar(show, ())[0] == "face"


def test_undo_leaves_comings_and_goings_alone(host, spool):
    host.apply(ChangeStage(backdrop="#ffffff"))
    arrive(host, spool, "ann", {"face": FACE})
    host.undo()
    assert host.opened.show.stage.backdrop != "#ffffff" and host.opened.show.guests() and not host.undo_label
    arrive(host, spool, "ann", {})
    host.redo()
    assert host.opened.show.stage.backdrop == "#ffffff" and not host.opened.show.guests()


def drawing(folder):
    folder.mkdir()
    return show_of(folder, svg('<circle cx="160" cy="160" r="90" fill="#d03030"/>'))[0].library.folder


def model(folder):
    (show := Show.new(folder)).add(sample("gltf/Fox.glb"))
    return show.folder


@pytest.mark.parametrize("make", [drawing, model, lambda folder: figurine_show(folder).folder])
def test_a_puppet_looks_as_it_does_at_home_and_leaves_no_file_behind(tmp_path, spool, make):
    host, home = Editor(new_show(tmp_path / "host", "empty")), make(tmp_path / "guest")
    assert visit(host, spool, home).files
    there, at_home = (
        np.asarray(Image.open(still(editor, tmp_path / f"{number}.png", (96, 96))), float)
        for number, editor in enumerate((host, Editor(home)))
    )
    assert there.std(axis=(0, 1)).max() > 10 and np.abs(there - at_home).mean() < 0.3
    clear_guests(host)
    assert [path.name for path in contents(host.library.folder)] == ["show.toml"]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("../face", FACE, "only letters"),
        ("it", "[body", "not valid TOML"),
        ("it", '[body]\nkind = "camera"', "no camera"),
        ("it", '[body]\nkind = "cartoon"\ntrace = "own.png"', "no image to trace"),
        ("it", '[body]\nkind = "model"\nfile = "../show.toml"', "no folder"),
        ("it", '[body]\nkind = "skeleton"\njoints.a = {at = [0, 0, 0], texture = "checks.png"}', "missing"),
    ],
)
def test_a_bad_puppet_is_refused_and_changes_nothing(tmp_path, spool, name, text, words):
    host = Editor(figurine_show(tmp_path / "host").folder)
    before = contents(host.library.folder)
    with pytest.raises(MarotteError, match=words):
        arrive(host, spool, "ann", {name: text})
    assert contents(host.library.folder) == before


def perform(performance, rig, offer, ticks, values=None, altered=None, loss=0.0):
    """Ann's frames, through all but the sockets. Gives the host's last one by name."""
    posting, keys, random = GuestFrameSender(), SessionKeys("token", b"1", b"2"), np.random.default_rng(0)
    performance.guests.lay_out({"ann": GuestLayout(offer.layout, offer.channels, offer.alterations)})
    posting.lay_out(offer, rig)
    posting.alter(altered or Altered())
    frame = rig.rest.astype(np.float32)
    for name, value in (values or {}).items():
        frame[rig.index[name]] = value
    for tick in ticks:
        for posted in posting.of(Frame(rig.version, tick, 0, False, frame)):
            datagram = keys.signed(1, posted)
            assert len(datagram) < 1300
            if random.random() >= loss:
                performance.receive(GuestSlice("ann", offer.layout, 1, keys.verified(datagram).slice))
        shown, _ = performance.tick()
    return dict(zip(performance.rig.index, shown.tolist(), strict=True))


def test_a_guest_drives_only_its_own_and_its_values_come_finished(host, spool):
    arrive(host, spool, "bob", {"pal": FACE})
    arrive(host, spool, "ann", {"face": FACE})
    names = "face", "face-2", "pal"
    own = replace(host.opened.show, puppets=dict.fromkeys(names, stock_puppet("face"))).compile()
    offer = Offer({}, {}, 1, tuple(f"{name}.jawOpen" for name in names), ())
    values = dict(zip(offer.channels, (0.25, 0.5, 0.75), strict=True))
    performance = Performance(host.opened.rig)
    performance.arbiter.touch({"pal.jawOpen": 1})
    shown = perform(performance, own, offer, range(40), values)
    assert [shown[name] for name in offer.channels] == [0, 0.25, 0]


@pytest.mark.parametrize(
    ("capture", "unrecorded", "shown", "kept"),
    [
        (None, (), 0.75, None),
        (RecordingSpan("take", 0), (), 0.25, ["pal.jawOpen"]),
        (RecordingSpan("take", 0), ["ann"], 0.75, []),
    ],
)
def test_a_guest_gives_way_to_the_timeline_unless_it_is_being_recorded(
    host, spool, capture, unrecorded, shown, kept
):
    arrive(host, spool, "ann", {"pal": FACE})
    rig, offer = host.opened.rig, Offer({}, {}, 1, ("pal.jawOpen",), ())
    performance, drives = Performance(rig), Drives(np.full((30, 1), 0.75, "f4"), np.full((30, 1), 99, "i4"))
    performance.feed(Feed(60, [Stretch(0, 0, offer.channels, drives)], [0]))
    assert perform(performance, rig, offer, range(40), {"pal.jawOpen": 0.25})["pal.jawOpen"] == 0.25
    performance.cue(Cue(1, 0, rolling=True, capture=capture))
    performance.guests.lay_out({"ann": GuestLayout(1, offer.channels, ())}, unrecorded)
    frame, row = [performance.tick() for _ in range(20)][-1]
    assert (frame[rig.index["pal.jawOpen"]], row and row.names) == (shown, kept)


def test_a_long_log_of_alterations_arrives_whole_through_loss_and_can_be_taken_back(tmp_path, host, spool):
    bob = figurine_show(tmp_path / "bob")
    for action in ("prune", "grow"):
        bob.edit("alter_skeleton", puppet="it", move=action, alteration={"action": action, "joint": "top"})
    guest_assets, rig = visit(host, spool, bob.folder), Editor(bob.folder).opened.rig
    offer = Offer({}, {}, 1, tuple(guest_assets.channels), tuple(guest_assets.alterations))
    performance, log = Performance(host.opened.rig), np.random.default_rng(1).integers(0, 2, 2000)
    for first, made in ((0, log), (60, log[:3])):
        altered = Altered(rig.alterations, made.astype("<u4").tobytes())
        perform(performance, rig, offer, range(first, first + 60), altered=altered, loss=0.2)
        shown = np.frombuffer(performance.guests.altered(), "<u4")
        assert [performance.rig.alterations[n] for n in shown] == [rig.alterations[n] for n in made]


def test_an_alteration_that_a_guest_adds_during_its_visit_is_made(tmp_path, host, spool):
    bob = figurine_show(tmp_path / "bob")
    visit(host, spool, bob.folder)
    bob.edit("alter_skeleton", puppet="it", move="prune", alteration={"action": "prune", "joint": "top"})
    guest_assets = visit(host, spool, bob.folder)
    assert host.opened.rig.alterations == tuple(guest_assets.alterations) != ()


def test_invitations_and_addresses():
    assert str(parse_invitation(" ab12@localhost:9970/face,dog ")) == "ab12@127.0.0.1:9970/face,dog"
    assert [*map(parse_listening, ("", "9000", "0.0.0.0"))] == [
        ("127.0.0.1", 0),
        ("127.0.0.1", 9000),
        ("0.0.0.0", 0),
    ]
    for text in ("127.0.0.1:9970", "ab@127.0.0.1", "ab@127.0.0.1:99999", "ab@a b:1"):
        with pytest.raises(ValueError, match="TOKEN@HOST:PORT"):
            parse_invitation(text)
