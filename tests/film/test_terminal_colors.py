"""A face in 256 colours."""

import pytest

from marotte.film.terminal.painter import nearest_of_256


@pytest.mark.parametrize(("color", "number"), [((0, 0, 0), 16), ((215, 95, 0), 166), ((128, 128, 128), 244)])
def test_a_colour_of_the_palette_is_kept(color, number):
    assert nearest_of_256(*color) == number


@pytest.mark.parametrize("auburn", [(168, 69, 39), (190, 90, 45)])
def test_red_hair_takes_no_blue_and_so_is_not_pink(auburn):
    red, rest = divmod(nearest_of_256(*auburn) - 16, 36)
    green, blue = divmod(rest, 6)
    assert red > green
    assert blue == 0
