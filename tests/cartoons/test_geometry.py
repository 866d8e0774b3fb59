"""Properties of chains, limbs and blends."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cartoons.easel import CodedArt, lines_of, segments
from hypothesis import given
from hypothesis import strategies as st
from motion.bench import seeded

from marotte import MarotteError
from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain import ChainPoints
from marotte.bodies.cartoon.drag_solver import CartoonGrip
from marotte.bodies.cartoon.edits.drawing import ChangeElements, EraseElements, ReorderElements
from marotte.bodies.cartoon.edits.pictures import MakePart, MakeSymbol
from marotte.bodies.cartoon.parts import Element, Insertion, Picture
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.document.show import Puppet
from marotte.document.toml.reading import read_document
from marotte.picture.geometry import bounds, outlines

steps = st.tuples(st.integers(-99, 99).map(float), st.integers(-99, 99).map(float))


@st.composite
def chains(draw):
    kinds = draw(st.lists(st.sampled_from(["line", "line", "gap", "path"]), min_size=1, max_size=12))
    return tuple(
        Element(
            n,
            kind,
            draw(steps),
            draw(st.none() | st.integers(0, n - 1)),
            path="M 0 0 L 1 2" * (kind == "path"),
        )
        for n, kind in enumerate(kinds, 1)
    )


def body_of(*elements):
    return CartoonBody(pictures={"p": Picture(origin=(5.0, 7.0), elements=elements)})


@seeded(60)
@given(chains(), st.data())
def test_points_are_those_of_walking_the_chain(elements, data):
    elements = [replace(e, offers=("angle", "length")) if e.is_vector else e for e in elements]
    poser = CartoonPoser(body_of(*elements), CodedArt())
    values = np.array(
        data.draw(st.lists(st.floats(0, 4), min_size=len(poser.rest), max_size=len(poser.rest)))
    )
    pose, points, spot = poser.pose(values), {0: 0j}, 0j
    for each in elements:
        turn = np.exp(1j * np.radians(pose.get(f"{each.label}.angle", 0))) * pose.get(
            f"{each.label}.length", 1
        )
        points[each.id] = (spot if each.pin is None else points[each.pin]) + complex(*each.by) * turn
        spot = points[each.id] if each.is_vector else spot
    assert ChainPoints(elements, poser.index).points(values) == pytest.approx([*points.values()])


@seeded(150)
@given(chains(), st.data())
def test_regrouping_reordering_pinning_and_erasing_move_nothing(elements, data):
    body = body_of(*elements)
    chosen = tuple(data.draw(st.sets(st.sampled_from([element.id for element in elements]), min_size=1)))
    before = sorted(map(str, lines_of(body)))
    for edit in (
        ReorderElements("", chosen, "front"),
        ReorderElements("", chosen, "back"),
        ChangeElements("", chosen, pinned=data.draw(st.booleans())),
        MakeSymbol("", "s", chosen),
        MakePart("", "part", chosen, (0, 0)),
    ):
        assert sorted(map(str, lines_of(edit.edited_body(body)))) == before, edit
    if any(elements[number - 1].kind != "gap" for number in chosen):
        shown = [element.id for element in elements if element.kind != "gap"]
        left = [line for number, line in zip(shown, lines_of(body), strict=True) if number not in chosen]
        assert lines_of(EraseElements("", chosen).edited_body(body)) == left


@seeded(40)
@given(st.floats(0.25, 1.5), st.floats(-3, 3))
def test_a_limb_reaches_its_target_or_points_at_it(share, direction):
    bones = [Element(n, by=(0.0, 100.0), offers=("angle",)) for n in (1, 2)]
    poser, along = CartoonPoser(body_of(*bones), CodedArt()), np.exp(1j * direction)
    found = CartoonGrip("p", 2, 0j, [*poser.index]).reach(poser, poser.rest, (), 5 + 7j + 200 * share * along)
    foot = segments(poser.draw(np.array([*found.values()])).root)[-1][1]
    assert abs(foot - (5 + 7j + 200 * share * along)) < 200 * max(share - 1, 0) + 1


def test_two_versions_of_a_shape_blend_whichever_way_they_were_drawn(canvas):
    shape = canvas.draw("ellipse", -50 - 50j, 50 + 50j)
    canvas.draw("freehand", *(100 * np.exp(-1j * np.linspace(2, 2 + 2 * np.pi, 60))), second_of=shape)
    poser = CartoonPoser(canvas.puppet.body, CodedArt())
    for blend, radius in ((0, 50), (0.5, 75), (1, 100)):
        assert bounds(poser.draw(np.array([blend])).root) == pytest.approx(
            np.array([-1, -1, 1, 1]) * radius, abs=2
        )


def test_what_does_not_move_is_the_same_object_again():
    still, moving = Element(1, by=(9.0, 0.0)), Element(2, by=(9.0, 0.0), color="#ff0000", offers=("angle",))
    poser = CartoonPoser(body_of(still, moving), CodedArt())
    first, same, turned = (poser.draw(np.array([angle])).root.children[0] for angle in (0.0, 0.0, 9.0))
    assert first is same
    [(first_still, first_moving)], [(turned_still, turned_moving)] = (
        [c.children for c in g.children] for g in (first, turned)
    )
    assert first_still is turned_still
    assert first_moving is not turned_moving


def test_a_part_named_as_a_feature_gets_the_faces_rig_and_renaming_keeps_moves(canvas):
    leg, eye = canvas.draw("line", 0, 100j), canvas.draw("ellipse", 200, 240 + 40j)
    canvas.act("reshape", leg, 100 + 0j)
    canvas.edit("make_part", name="Left eye", elements=[eye], pivot=(220, 20))
    canvas.edit("change_elements", elements=[leg], name="leg")
    canvas.show.key(0, {"cartoon.blink": 1})
    canvas.script("go")
    assert canvas.puppet.aliases["line1.angle"] == "leg.angle"
    assert canvas.lines_at()[0] == (0, 100)
    poser = CartoonPoser(canvas.puppet.body, CodedArt())
    shut = np.array(
        [float(channel.name.startswith("eyeBlink")) or channel.rest for channel in poser.channels]
    )
    _, top, _, bottom = bounds(poser.draw(shut).root.children[1])
    assert 15 < top < bottom < 30
    canvas.edit("erase_elements", elements=[leg])
    assert (canvas.puppet.moves["go"].steps[0].set, canvas.show.check()) == ({}, [])


@pytest.mark.parametrize("kind", ["eye", "mouth"])
def test_an_inserted_eye_or_mouth_is_drawn_as_one_that_was_always_there(kind):
    element = Element(1, kind, size=40.0)
    late = CartoonBody(pictures=body_of().pictures, alterations={"add": Insertion("p", 0, element)})
    posers = [CartoonPoser(body, CodedArt()) for body in (late, body_of(element))]
    inserted, always = (bounds(poser.draw(poser.rest, ["add"]).root) for poser in posers)
    assert inserted == pytest.approx(always)


BLENDING = 'kind = "path", offers = ["blend"]'
BOMB = "\n".join(
    f"s{n} = ["
    + ", ".join(f'{{ id = {10 * n + k + 1}, kind = "symbol", shows = "s{n + 1}" }}' for k in range(9))
    + "]"
    for n in range(9)
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pictures.p.elements = [{ id = 1, pin = 2 }]", "pinned to no earlier"),
        ("pictures.p.elements = [{ id = 1 }, { id = 1 }]", "two parts have the id 1"),
        ('pictures.p.elements = [{ id = 1, kind = "path", path = "m 0 0 l 1 1" }]', "capital letter"),
        ('pictures.p.elements = [{ id = 1, kind = "image", shows = "../x.png" }]', "no folder"),
        ('pictures.p.elements = [{ id = 1, kind = "symbol", shows = "nose" }]', "no symbol 'nose'"),
        ("pictures.p.elements = [{ id = 1, by = [nan, 0] }]", "within"),
        (f'pictures.p.elements = [{{ id = 1, {BLENDING}, path = "M 0 0", second = " " }}]', "a second path"),
        (f'pictures.p.elements = [{{ id = 1, {BLENDING}, path = " ", second = "M 0 0" }}]', "a second path"),
        ('pictures = { a = { parent = "b" }, b = { parent = "a" } }', "hang from each other"),
        (f"[body.symbols]\ns9 = []\n{BOMB}", "200,000 elements"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_cartoon_is_refused_with_its_cause(text, words):
    text = f'[body]\nkind = "cartoon"\n{text}'
    with pytest.raises(MarotteError, match=words):
        read_document(Path("p.toml"), text, Puppet)


@pytest.mark.parametrize("drawn", ["M-40 0 Q0 27 40 0", "M-40 0 L40 0", "M-40 0 Q0 -27 40 0 Q0 -10 -40 0 Z"])
def test_a_mouth_smiles_and_frowns_however_it_was_drawn(drawn):
    mouth = Picture(role="mouth", elements=(Element(1, "path", path=drawn),))
    poser = CartoonPoser(CartoonBody(pictures={"mouth": mouth}), CodedArt())

    def corners_rise(**shapes):
        values = poser.rest.copy()
        values[[poser.index[name] for name in shapes]] = [*shapes.values()]
        points = np.concatenate([line for line, _ in outlines(poser.draw(values).root)])
        level = points.imag[abs(points.real) < 6].mean()
        return level - points.imag[[points.real.argmin(), points.real.argmax()]]

    assert corners_rise(mouthSmileLeft=1, mouthSmileRight=1).min() > 10
    assert corners_rise(mouthFrownLeft=1, mouthFrownRight=1).max() < -10
    right, left = corners_rise(mouthSmileLeft=1)
    assert left > right + 10
