"""A drawn figure gets bones from its shape, and follows motion capture."""

from pathlib import Path

import numpy as np
import pytest
from cartoons.figures import ARMS, STYLES, THINGS, figure, thing
from cartoons.photograph import photograph
from PIL import Image, ImageDraw
from running import contents, new_show
from samples import sample

from marotte import MarotteError, Show
from marotte.bodies.cartoon.soft.figures.proposal import proposed_bones
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.formats.images.cutouts import cropped
from marotte.formats.images.paper import without_paper
from marotte.picture.geometry import bounds

JACKS, WALK = "bvh/cmu_jumping_jacks.bvh", "bvh/bvhtoolbox_walk01.bvh"
HEIGHT_PX = 590


@pytest.fixture
def show(tmp_path):
    return Show(new_show(tmp_path / "show", "empty"))


@pytest.fixture
def kid(show, tmp_path):
    figure("plain", "out")[0].save(tmp_path / "kid.png")
    show.add(tmp_path / "kid.png")
    return show


def body_of(show):
    [puppet] = open_show(show.folder).show.puppets.values()
    return puppet.body


def baked(show):
    """The poser, and a row of its values for each tick."""
    [name], body, columns = open_show(show.folder).show.puppets, body_of(show), show.bake()
    return body.poser(ShowArt(show.folder)), np.array(
        [columns[f"{name}.{c.name}"] for c in body.actuators()]
    ).T


def joints(show):
    """By bone, where it starts at each tick."""
    poser, frames = baked(show)
    starts = np.array([poser.soft.bones(poser.pose(values)).starts for values in frames])
    return dict(zip(poser.body.bones, starts.T, strict=True))


@pytest.mark.parametrize("arms", ARMS)
@pytest.mark.parametrize("style", STYLES)
def test_joints_are_proposed_from_the_shape(style, arms):
    image, wrist, ankle = figure(style, arms)
    bones = proposed_bones(np.asarray(image))
    for name, left in (("Hand", wrist), ("Foot", ankle)):
        for side, true in (("left", left), ("right", 600 - left.conjugate())):
            assert abs(complex(*bones[side + name].start) - true) < 0.06 * HEIGHT_PX
    assert bones["head"].end[1] < bones["head"].start[1] < bones["hips"].start[1]


@pytest.mark.parametrize("name", THINGS)
def test_what_is_no_figure_gets_no_bones(show, tmp_path, name):
    thing(name).save(tmp_path / "it.png")
    show.add(tmp_path / "it.png")
    assert body_of(show).bones == {}


def test_any_silhouette_gives_sound_bones_or_none():
    from scipy.ndimage import gaussian_filter

    random = np.random.default_rng(0)
    for _ in range(4):
        noise = gaussian_filter(random.normal(size=random.integers(48, 120, 2)), random.uniform(1, 9))
        bones = proposed_bones(
            np.dstack([noise > np.quantile(noise, random.uniform(0, 0.7))] * 4) * np.uint8(255)
        )
        assert not bones or {"hips", "leftFoot", "rightFoot"} <= bones.keys()


@pytest.mark.parametrize("name", ["char1", "char3", "garlic"])
def test_a_childs_drawing_does_jumping_jacks(show, name):
    show.add(sample(f"drawings/{name}.png"))
    show.add(sample(JACKS))
    at, bones = joints(show), body_of(show).bones
    for side in ("left", "right"):
        hand = (at[f"{side}Hand"] - at[f"{side}UpperArm"]).imag
        arm = sum(
            abs(complex(*b.end) - complex(*b.start))
            for b in map(bones.get, (f"{side}UpperArm", f"{side}LowerArm"))
        )
        assert hand.min() < -0.85 * arm and hand.max() > 0.3 * arm
        assert (at[f"{side}Foot"].imag - bones[f"{side}Foot"].start[1]).max() == pytest.approx(0, abs=1)
    assert np.ptp((at["leftFoot"] - at["rightFoot"]).real) > 0.4 * abs(at["leftFoot"] - at["leftUpperLeg"])[0]
    assert show.check() == []


def test_a_captured_walk_is_seen_from_the_side_and_a_planted_foot_stays(kid):
    kid.add(sample(WALK))
    at = joints(kid)
    assert np.ptp((at["leftFoot"] - at["rightFoot"]).real) > 150
    for foot in (at["leftFoot"], at["rightFoot"]):
        assert (np.abs(np.diff(foot)) < 0.2).mean() > 0.3


def test_a_models_clip_moves_it(kid):
    kid.add(sample("gltf/RobotExpressive.glb"), puppet="kid", clip="Wave")
    at = joints(kid)
    assert min((at[f"{side}Hand"] - at[f"{side}UpperArm"]).imag.min() for side in ("left", "right")) < -40


def test_its_own_walk_travels_on_planted_feet_and_its_wave_ends_at_rest(kid):
    kid.add_script("go", "walk-right 2\nstand\nwave\nwait 0.2")
    at = joints(kid)
    travel = at["hips"][-1] - at["hips"][0]
    assert travel.real > 300
    assert all(each[-1] - each[0] == pytest.approx(travel, abs=1) for each in at.values())
    assert np.minimum(*(np.abs(np.diff(at[foot])) for foot in ("leftFoot", "rightFoot"))).max() < 1
    assert (at["rightHand"] - at["rightUpperArm"]).imag.min() < -70


def test_a_dragged_hand_brings_its_arm(kid):
    poser = body_of(kid).poser(ShowArt(kid.folder))
    assert poser.grip(poser.rest, (), 500 + 500j, 3) is None
    values, hand = poser.rest.copy(), 520 + 265j
    for target in (450 + 150j, 400 + 380j):
        reached = poser.grip(values, (), hand, 3)(values, (), target)
        assert reached.keys() == {"leftUpperArm.bend", "leftLowerArm.bend"}
        values[[poser.index[name] for name in reached]] = [*reached.values()]
        tree = poser.soft.tree
        hand = complex(
            tree.carried(poser.soft.bones(poser.pose(values)), tree.numbers["leftHand"], 520 + 265j)
        )
        assert abs(hand - target) < 4


def test_a_joint_is_moved_and_a_limb_is_added_and_removed(kid):
    kid.edit("move_cartoon_joint", puppet="kid", bone="leftLowerArm", to=(440, 268))
    bones = body_of(kid).bones
    assert bones["leftUpperArm"].end == bones["leftLowerArm"].start == (440, 268)
    kid.edit("remove_cartoon_bone", puppet="kid", bone="rightUpperArm")
    assert "rightHand" not in body_of(kid).bones
    files = contents(kid.folder)
    with pytest.raises(MarotteError, match="start and end must differ"):
        kid.edit("add_cartoon_limb", puppet="kid", name="wing", joints=[(240, 255), (240, 255)])
    assert contents(kid.folder) == files
    kid.edit(
        "add_cartoon_limb",
        puppet="kid",
        name="wing",
        joints=[(240, 255), (160, 268), (80, 265)],
        like="right arm",
    )
    kid.add(sample(JACKS))
    assert body_of(kid).bones["wing1"].parent == "chest"
    assert np.ptp(joints(kid)["wing2"].imag - joints(kid)["wing1"].imag) > 60


def test_parts_that_are_cut_out_stay_on_the_figure(show, tmp_path):
    show.add(photograph(tmp_path / "it.jpg"))
    lassos = {
        "left arm": [(565, 480), (800, 370), (800, 560), (565, 580)],
        "mouth": [(380, 320), (520, 320), (490, 400), (410, 400)],
    }
    for name, lasso in lassos.items():
        show.edit("cut_part", puppet="it", name=name, element=1, lasso=lasso)
    poser = body_of(show).poser(ShowArt(show.folder))
    values = poser.rest.copy()
    values[[poser.index["head.bend"], poser.index["leftUpperArm.bend"]]] = -90, 120
    boxes = dict(zip(poser.body.pictures, map(bounds, poser.draw(values).root.children), strict=True))
    assert boxes["mouth"][2] < 420 and boxes["mouth"][3] - boxes["mouth"][1] > 90
    assert boxes["left arm"][3] > 740


def test_an_svg_gets_bones_when_it_is_given_motion_but_not_for_a_bad_file(show, tmp_path):
    lines = "M300 220V430M300 430L250 550L230 660M300 430L350 550L370 660M70 265L300 250L530 265"
    (tmp_path / "kid.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 720">'
        f'<path id="body" d="{lines}" stroke="red" stroke-width="20" fill="none"/>'
        '<g id="head"><circle cx="300" cy="160" r="65"/>'
        '<circle id="eye" cx="280" cy="150" r="9" fill="red"/></g></svg>'
    )
    show.add(tmp_path / "kid.svg")
    (tmp_path / "bad.bvh").write_text("HIERARCHY")
    files = contents(show.folder)
    with pytest.raises(MarotteError):
        show.add(tmp_path / "bad.bvh")
    assert contents(show.folder) == files
    assert "Gave 'kid' bones" in show.add(sample(JACKS))[0]
    poser, frames = baked(show)
    assert np.ptp([bounds(poser.draw(values).root)[2] for values in frames[::10]]) > 80
    assert poser.body.pictures["head"].bones == ("head",)


def test_limbs_in_layers_of_their_own_dance_though_they_touch_and_new_art_keeps_their_bones(show, tmp_path):
    boxes = {
        "1 left leg": (298, 430, 345, 690),
        "2 right leg": (255, 430, 302, 690),
        "3 body": (245, 205, 355, 455),
        "4 left arm": (345, 220, 375, 460),
        "5 right arm": (225, 220, 255, 460),
        "6 head": (238, 90, 362, 222),
    }
    (folder := tmp_path / "girl").mkdir()

    def save(color):
        for name, box in boxes.items():
            ImageDraw.Draw(layer := Image.new("RGBA", (600, 720))).rounded_rectangle(box, 14, color)
            layer.save(folder / f"{name}.png")
        show.add(folder)

    save("tan")
    show.add(sample(JACKS))
    before = body_of(show)
    assert before.bones["leftUpperArm"].start == pytest.approx((358, 235), abs=15)
    assert before.pictures["body"].bones == ("hips", "chest")
    assert joints(show)["rightHand"].imag.min() < 150
    save("red")
    after = body_of(show)
    assert after.bones == before.bones
    assert [p.bones for p in after.pictures.values()] == [p.bones for p in before.pictures.values()]


def test_a_heic_photograph_is_turned_upright_and_a_damaged_one_is_refused(show, tmp_path):
    path = Path(__file__).with_name("sideways.heic")
    (tmp_path / "cut.heic").write_bytes(path.read_bytes()[:900])
    with pytest.raises(MarotteError, match="cannot be read"):
        show.add(tmp_path / "cut.heic")
    show.add(path)
    assert body_of(show).bones["leftFoot"].start == pytest.approx((209, 330), abs=12)


def test_a_slanting_photograph_is_squared():
    paper = Image.new("RGBA", (700, 1000), "white")
    paper.alpha_composite(drawn := figure("plain", "out")[0], (50, 120))
    # A camera 1,300 pixels deep looks at the sheet, which leans back by 40 degrees.
    camera, lean = np.array([[1300, 0, 600], [0, 1300, 800], [0, 0, 1]]), np.radians(40)
    placing = np.array([[1, 0, 0], [0, np.cos(lean), 0], [0, -np.sin(lean), 1300]])
    back = np.linalg.inv(camera @ placing @ np.array([[1, 0, -350], [0, 1, -500], [0, 0, 1]]))
    numbers = (back / back[2, 2]).ravel()[:8].tolist()
    seen = paper.transform((1200, 1600), Image.Transform.PERSPECTIVE, numbers, fillcolor="#5a3820")
    (height, width, _), true = (
        cropped(without_paper(np.asarray(seen)))[0].shape,
        cropped(np.asarray(drawn))[0].shape,
    )
    assert width / height == pytest.approx(true[1] / true[0], rel=0.03)
