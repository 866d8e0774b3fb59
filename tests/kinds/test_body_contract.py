"""What every registered body must do, tried on each of its stock puppets."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from samples import sample

from marotte import Show
from marotte.bodies.base import BODIES, Body
from marotte.bodies.facial.actuators import FACE_ACTUATORS
from marotte.bodies.posers import Poser, ScenePoser
from marotte.document.assets import body_problems
from marotte.document.show import Puppet
from marotte.document.stock import stock_of_every_kind, stock_puppet, stock_text
from marotte.document.toml.reading import read_document
from marotte.document.toml.writing import rewritten
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.ipc.message import decoder, encode
from marotte.kinds.forms import NumberField
from marotte.kinds.settings import described_fields
from marotte.motion.channel import ranges_of, rests_of
from marotte.picture.extent import extent

FROM_FILES = {"model": "gltf/RobotExpressive.glb"}  # For kinds that have no stock puppet.


@pytest.fixture(scope="module", params=[*stock_of_every_kind(), *FROM_FILES])
def opened(request, tmp_path_factory):
    show = Show.new(tmp_path_factory.mktemp("body") / "show")
    if request.param in FROM_FILES:
        show.add(sample(FROM_FILES[request.param]))
    else:
        show.edit("add_puppet", stock=request.param)
    return open_show(show.folder)


@pytest.fixture
def body(opened):
    [puppet] = opened.show.puppets.values()
    return puppet.body


def test_every_kind_is_tried_and_describes_all_its_settings():
    assert {stock_puppet(name).body.kind for name in stock_of_every_kind()} | {*FROM_FILES} == {*BODIES}
    for kind in BODIES.available().values():
        assert [*described_fields(kind)] == [*kind.__struct_fields__]
        assert all(field.setting.text.endswith(".") for field in described_fields(kind).values())


@pytest.mark.parametrize("name", stock_of_every_kind())
def test_a_stock_puppets_text_reads_as_it(name):
    assert read_document(Path(name), stock_text(name), Puppet) == stock_puppet(name)


def test_it_survives_a_file_a_message_and_a_pickle(body):
    assert read_document(Path("a.toml"), rewritten("", None, Puppet(body=body)), Puppet).body == body
    assert decoder(Body).decode(encode(body)) == body
    assert pickle.loads(pickle.dumps(body)) == body


def test_its_actuators_are_sound_and_all_that_it_names_is_among_them(body):
    names = [channel.name for channel in body.actuators()]
    assert len({*names}) == len(names)
    assert all(c.minimum <= c.rest <= c.maximum for c in body.actuators())
    assert body.has_face == ({*FACE_ACTUATORS} <= {*body.actuators()})
    layout = body.channel_layout()
    named = {*layout.hidden, *layout.labels, *body.shapes.values(), *body.own_expressions().values()}
    assert named.union(*layout.pads.values(), ["x", "y", "zoom"] * body.is_camera) <= {*names}


def test_its_picture_depends_on_the_frame_alone_and_keeps_its_box(body, opened):
    if not body.is_seen:
        assert not opened.show.seen_bodies()
        return
    art, rest = ShowArt(opened.library), rests_of(body.actuators())
    poser = body.poser(art)
    assert isinstance(poser, ScenePoser) == body.is_3d
    assert (type(poser).grip is not Poser.grip) == body.is_draggable
    low, high = ranges_of(body.actuators()).clip(rest - 30, rest + 30)
    first, second = np.random.default_rng(5).uniform(low, high, (2, len(rest)))
    poser.draw(first)
    drawing, fresh = poser.draw(second), body.poser(art).draw(second)
    assert extent(drawing.root) == extent(fresh.root)
    assert np.isfinite(extent(drawing.root) or ()).all()
    assert drawing.box == poser.draw(rest).box == body.box()


def test_its_files_are_checked_and_can_be_renamed(body, opened):
    assert not [*body_problems(opened.library, body)]
    renamed = body.with_assets({name: f"new-{name}" for name in body.assets()})
    assert renamed.assets() == {f"new-{name}" for name in body.assets()}
    assert len([*body_problems(opened.library, renamed)]) == len(body.assets())


def test_its_form_changes_it_within_the_ranges_that_it_shows(body):
    for field in (field for section in body.form() for field in section.fields):
        assert body.with_settings({field.name: field.value}).form() == body.form()
        if isinstance(field, NumberField) and field.maximum is not None:
            changed = body.with_settings({field.name: field.minimum})
            assert {f.name: f.value for s in changed.form() for f in s.fields}[field.name] == field.minimum
            with pytest.raises(ValueError, match=f"^{field.name} must be"):
                body.with_settings({field.name: field.maximum + 1})
