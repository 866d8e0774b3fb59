"""A painted head turns and nods in depth."""

import numpy as np
import pytest
from layered_art import FACE, HAIR, INK, PUPIL, SKIN, Seen, eye, group, oval, painted, save_ora

from marotte import Show

SCAR, WIDTH_PX = "#00c040", 220


@pytest.fixture(scope="module")
def head(tmp_path_factory):
    folder = tmp_path_factory.mktemp("head")
    layers = group(
        "Head",
        painted("Back Hair", oval(200, 320, 30, 40, HAIR)),
        painted("Face", FACE, oval(200, 210, 4, 4, SCAR)),
        eye("Right", 155),
        eye("Left", 245),
    )
    (show := Show.new(folder / "show")).add(save_ora(folder / "art.ora", [layers]))
    return Seen(show)


def places(pixels, *colors):
    near = [np.abs(pixels[..., :3].astype(int) - [*bytes.fromhex(c[1:])]).max(axis=2) < 12 for c in colors]
    rows, columns = np.nonzero(np.any(near, axis=0) & (pixels[..., 3] > 200))
    return columns + 1j * rows


def on_face(pixels, color):
    """The middle of this colour, from the middle of the face's outline."""
    face = places(pixels, SKIN, INK)
    return places(pixels, color).mean() - complex(
        *((axis.min() + axis.max()) / 2 for axis in (face.real, face.imag))
    )


@pytest.mark.parametrize("way", [-1, 1])
def test_the_middle_of_the_face_slides_within_its_outline(head, way):
    rest, turned, nodded = (head.pixels(c) for c in ({}, {"headYaw": 40 * way}, {"headPitch": -25 * way}))
    assert (on_face(turned, SCAR) - on_face(rest, SCAR)) / WIDTH_PX == pytest.approx(0.1 * way, abs=0.015)
    assert (on_face(nodded, SCAR) - on_face(rest, SCAR)) / WIDTH_PX == pytest.approx(0.06j * way, abs=0.015)
    assert np.ptp(places(turned, SKIN).real) == pytest.approx(np.ptp(places(rest, SKIN).real), abs=2)
    assert way * (on_face(turned, HAIR) - on_face(rest, HAIR)).real < -4


def test_the_eye_that_turns_away_narrows(head):
    def widths(channels):
        pupils = places(head.pixels(channels), PUPIL).real
        return np.array([np.ptp(pupils[side]) for side in (pupils < pupils.mean(), pupils > pupils.mean())])

    near, far = widths({"headYaw": 40}) / widths({})
    assert far < 0.85 and near > 1.15


def test_a_head_that_holds_its_turn_is_not_drawn_again(head):
    first, second = (head.poser.draw(head.values({"headYaw": yaw})).root for yaw in (20, 20))
    assert first is second
