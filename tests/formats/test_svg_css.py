"""CSS in an SVG file. Each drawing is a red bar, 20 by 80, at (50, 10)."""

import numpy as np
import pytest
from samples import sample
from svgs import svg

from marotte.errors import MarotteError
from marotte.film.skia_painter import paint
from marotte.formats.svg.page import read_page
from marotte.picture.drawing import Drawing, Group

BAR = 'x="50" y="10" width="20" height="80"'
LYING = 'x="20" y="40" width="80" height="20"'  # The bar, turned about its middle.
WIDE = 'x="30" y="10" width="60" height="80"'
CENTRED = "transform-box:fill-box;transform-origin:center"
AT_LEFT = 'y="10" width="20" height="80"'  # The bar, 50 to the left.


def rect(place, style="", more='fill="#e22"'):
    return f'<rect {place} {more} style="{style}"/>'


def sheet(css):
    return f"<style><![CDATA[{css}]]></style><rect {BAR}/>"


def page_of(tmp_path, inside):
    (tmp_path / "a.svg").write_text(svg(inside, 'width="200" height="200"'))
    return read_page(tmp_path / "a.svg")


def red_in(page):
    """Its box and its area, as the pieces are painted one by one."""

    def pieces(part):
        return [node for child in part.children for node in pieces(child)] or [part.node]

    pixels = paint(Drawing(Group(tuple(pieces(page.root))), page.box), 200, 200).astype(int)
    rows, columns = np.nonzero(pixels[..., 2] - pixels[..., 1] > 100)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), len(rows)


@pytest.mark.parametrize(
    "name",
    [
        *("clip-inset", "css-translate", "css-turn", "css-variable", "light-dark", "mask-region"),
        *("media-screen", "transform-box"),
    ],
)
def test_the_samples_are_drawn_as_a_browser_draws_them(name):
    page = read_page(sample(f"faults/{name}.svg"))
    assert (*red_in(page), page.lost) == ((50, 10, 70, 90), 1600, {})


BARS = {
    "percent": rect('width="20" height="80"', "transform:translateX(25%) translateY(5%)"),
    "own percent": rect('width="20" height="80"', "transform-box:fill-box;transform:translate(250%, 10px)"),
    "3d": rect('width="10" height="40"', "transform:translate3d(50px,10px,0) scaleX(2) scaleY(200%)"),
    "flipped": rect('x="-70" y="10" width="20" height="80"', "transform:rotateY(180deg)"),
    "radians": rect(LYING, f"{CENTRED};transform:rotate(1.570796rad)"),
    "properties": rect(
        'x="-20" y="45" width="40" height="10"', f"{CENTRED};translate:60px;rotate:100grad;scale:2"
    ),
    "a group's box": f'<g style="{CENTRED};transform:rotate(90deg)">{rect(LYING)}</g>',
    "none": rect(BAR, "transform:none", 'fill="#e22" transform="scale(2)"'),
    "inherited variable": f'<g style="--Ink:#e22;--ink:blue">{rect(BAR, "fill:var(--Ink, blue)", "")}</g>',
    "root variable": sheet(":root{--r:238;--c:rgb(var(--r),34,34)} rect{fill:var(--no, var(--c))}"),
    "variable in light-dark": rect(BAR, "fill:light-dark(var(--a, rgb(238, 34, 34)), rgb(0, 0, 255))", ""),
    "dark scheme": rect(BAR, "color-scheme:dark;fill:light-dark(blue, #e22)", ""),
    "variable in a stop": '<linearGradient id="g"><stop stop-color="var(--a, #e22)"/></linearGradient>'
    + rect(BAR, "", 'fill="url(#g)"'),
    "wide colour": rect(BAR, "fill:blue;fill:color(display-p3 0.9 0.1 0.1)", ""),
    "media": sheet(
        "@media only screen and (min-width: 100px) {@supports (fill: red) {rect{fill:#e22}}}"
        "@media print, (max-width: 100px), (prefers-color-scheme: dark) {rect{fill:blue}}"
    )
    + '<style media="print">rect{fill:blue}</style>',
    "unlayered wins": sheet("rect{fill:red} @layer a{svg rect{fill:blue}}"),
    "later layer wins": sheet("@layer{svg rect{fill:blue}} @layer{rect{fill:red}}"),
    "layers in order": "<style>@layer a, b;</style>"
    + sheet("@layer b{rect{fill:red}} @layer a{rect{fill:blue}}"),
    "inner layers": sheet("@layer a{rect{fill:red} @layer b{rect{fill:blue}}} @layer a.c{rect{fill:blue}}"),
    "important layers": sheet(
        "@layer a{rect{fill:red!important}} @layer b{rect{fill:blue!important}} rect{fill:blue!important}"
    ),
    "important attribute": "<style>@layer a{rect{fill:blue!important}}</style>"
    + rect(BAR, "fill:red!important"),
    "reverted layer": sheet("@layer a{rect{fill:red}} rect{fill:blue} rect{fill:revert-layer}"),
    "nested": sheet("svg{ a, rect{fill:red} } g{ rect{fill:blue} } rect{fill:blue}"),
    "nested combinators": sheet("svg{ > style{ + rect:last-child{fill:red} } }"),
    "ampersand": sheet("rect{fill:blue; svg > &{fill:red} &.no{fill:blue} :not(&){fill:blue}}"),
    "ampersand's weight": sheet("#no, svg{ rect{fill:red} } :root rect{fill:blue}"),
    "nested media": sheet("rect{fill:blue; @media screen{fill:red} @media print{fill:blue}}"),
    "after a nested rule": sheet("rect{ &{fill:blue} fill:red }"),
    "em": rect(AT_LEFT, "transform:translateX(2em);font-size:25px"),
    "rem": "<style>:root{font-size:10px}</style>" + rect(AT_LEFT, "font-size:3px;translate:5rem"),
    "vw": rect(AT_LEFT, "translate:25vw"),
    "named size": rect(AT_LEFT, "font-size:x-small;translate:5em"),
    "font's sum": rect(AT_LEFT, "font:bold calc(50% + 1em + 1px) serif;translate:2em"),
    "em in an origin": rect(LYING, "font-size:10px;transform-origin:6em 5em;rotate:90deg"),
    "em in a clip": rect(WIDE, "font-size:10px;clip-path:inset(0 2em)"),
    "inherited em": '<g font-size="10" stroke-width="2em">'
    '<path d="M60 10v80" stroke="red" font-size="40"/></g>',
    "calc": rect(AT_LEFT, "transform:translateX(calc(20px + 30px))"),
    "precedence": rect(AT_LEFT, "--n:4;translate:CALC(100px - 10px - (1in - 76px) * var(--n) / 2)"),
    "percent in a sum": rect(AT_LEFT, "transform:translate(calc(50% - (25px * 2)), min(0px, 5%)) scale(1)"),
    "clamp": rect(
        "", "x:clamp(50px, 1%, 9px);y:max(1px, 5%);width:clamp(none, 50%, 20px);height:min(80px, 90%)"
    ),
    "angle in a sum": rect(LYING, f"{CENTRED};rotate:calc(0.5turn - pi * 1rad / 2);scale:calc(3 / 3)"),
    "sum in an attribute": rect('x="calc(20% + 10px)" y="10" width="20" height="80"'),
    "sum in an origin": rect(LYING, "transform-origin:calc(50% - 40px) max(25%, 1px);rotate:90deg"),
    "sum in an inset": rect(WIDE, "clip-path:inset(0 calc(50% - 10px) round min(0px, 10% / 2))"),
    "sum in a polygon": rect(WIDE, "clip-path:polygon(min(20px, 50%) 0, 40px 0, 40px 100%, 20px 100%)"),
    "sum in a colour": rect(BAR, "fill:rgb(calc(200 + 38) 34 34 / calc(50% * 2))", ""),
    "path data": """<path fill="#e22" style="d:path('M50 10h20v80h-20z')"/>""",
    "mask in shares": '<mask id="m" x="25%" y="0" width="0.125" height="1"><rect width="200" height="200" '
    f"""fill="#fff"/></mask><g mask="url(#m)">{rect('x="10" y="10" width="160" height="80"')}</g>""",
    "inset of a group": f'<g style="clip-path:inset(0 33.333% 0)">{rect(WIDE)}</g>',
    "inset of a stroke": rect(WIDE, "stroke:#e22;stroke-width:10;clip-path:inset(5px 25px)"),
    "polygon": rect(WIDE, "clip-path:polygon(20px 0, 40px 0, 40px 100%, 20px 100%)"),
    "xywh": rect(WIDE, "clip-path:xywh(50px 0 10% 100%) view-box"),
    "clip's path": rect(WIDE, "clip-path:path('M20 0h20v80h-20z')"),
}


@pytest.mark.parametrize("name", BARS)
def test_css_is_followed(tmp_path, name):
    page = page_of(tmp_path, BARS[name])
    assert (*red_in(page), page.lost) == ((50, 10, 70, 90), 1600, {})


@pytest.mark.parametrize(
    ("shape", "box", "area"),
    [
        ("circle()", (30, 20, 90, 80), np.pi * 900),
        ("ellipse(10px 50% at 30px center)", (50, 10, 70, 90), np.pi * 400),
        ("circle(calc(10px + 0%) at calc(50% + 0px) 50%)", (50, 40, 70, 60), np.pi * 100),
        ("inset(0 20px round 10px)", (50, 10, 70, 90), 1200 + np.pi * 100),
    ],
)
def test_a_clip_may_be_round(tmp_path, shape, box, area):
    found = red_in(page_of(tmp_path, rect(WIDE, f"clip-path:{shape}")))
    assert found == (pytest.approx(box, abs=1), pytest.approx(area, rel=0.03))


@pytest.mark.parametrize(
    ("style", "named"),
    [
        ("transform:perspective(9px)", "transforms"),
        ("clip-path:shape(from 0 0, line to 9px 9px)", "clips"),
        ("mask-image:linear-gradient(#000, #0000)", "masks"),
        ("fill:color-mix(in srgb, red, blue)", "colours"),
        ("fill:color()", "colours"),
        ("fill:oklch(1e999 1e999 1e999)", "colours"),
        ("--a:var(--a) var(--a);stroke:var(--a)", "variables"),
        ("x:calc(1px + 1deg)", "calc"),
        ("x:calc(1px * 1px)", "calc"),
        ("x:calc(1px+1px)", "calc"),
        ("x:clamp(1px)", "calc"),
        ("x:round(7px, 2px)", "calc"),
        ("x:2cqw", "units"),
        pytest.param("x:" + "calc(" * 100 + "1px" + ")" * 100, "calc", id="deep sum"),
        pytest.param("x:calc(" + "1px + " * 500_000 + "1px)", "calc", id="long sum"),
        ("animation:spin 1s", "animation"),
    ],
)
def test_what_is_not_followed_is_named_and_the_shape_stays(tmp_path, style, named):
    page = page_of(tmp_path, rect(BAR, style))
    assert red_in(page)[1] == 1600
    assert [named in what for what in page.lost] == [True]


@pytest.mark.parametrize(
    ("color", "expected"),
    [
        ("oklch(0.62796 0.25768 29.234)", (255, 0, 0)),
        ("OKLCH(51.975% 0.17686 142.495DEG)", (0, 128, 0)),
        ("oklch(0.6 -1 none)", (128, 128, 128)),
        ("oklab(0.45201 -0.03246 -0.31153)", (0, 0, 255)),
        ("lab(46.278 -47.552 48.586)", (0, 128, 0)),
        ("lch(29.692 66.83 327.11)", (128, 0, 128)),
        ("hwb(120 20% 20%)", (51, 204, 51)),
        ("color(srgb-linear 0.21586 0 2)", (128, 0, 255)),
        ("color(display-p3 0.21604 0.49418 0.13151)", (0, 128, 0)),
        ("color(a98-rgb 0.28136 0.49801 0.11675)", (0, 128, 0)),
        ("color(prophoto-rgb 0.23048 0.39579 0.12997)", (0, 128, 0)),
        ("color(rec2020 0.2352 0.4317 0.08543)", (0, 128, 0)),
        ("color(xyz 0.07719 0.15438 0.02573)", (0, 128, 0)),
        ("color(xyz-d50 0.08312 0.15475 0.02096)", (0, 128, 0)),
    ],
)
def test_a_colour_is_drawn_in_srgb(tmp_path, color, expected):
    page = page_of(tmp_path, rect(BAR, f"fill:{color}"))
    pixels = paint(Drawing(page.root.node, page.box), 200, 200)
    assert (pixels[50, 60, 2::-1].tolist(), page.lost) == (pytest.approx(expected, abs=1), {})


@pytest.mark.parametrize(
    ("css", "reason"),
    [
        ("g{" * 5000, "nested"),
        ("g{x:" + "calc(" * 5000, "style rules are nested"),
        ("@layer a{" * 5000, "nested"),
        ("@layer " + "a." * 5000 + "a;", "nested"),
        ("g{" + "& & & & & & & &{" * 12, "written out"),
        ("a{" + "g{" * 12 + "fill:red", "too long to match"),
    ],
    ids=["rules", "values", "layers", "layer names", "ampersands", "matching"],
)
def test_a_sheet_that_would_take_too_long_is_refused(tmp_path, css, reason):
    with pytest.raises(MarotteError, match=reason):
        page_of(tmp_path, "<g>" * 60 + sheet(css) + "</g>" * 60)


@pytest.mark.parametrize(
    ("css", "named"),
    [("svg{@container (width > 0){rect{fill:blue}}}", "@container"), ("%{rect{fill:blue}}", "selectors")],
)
def test_a_rule_that_is_not_followed_is_named(tmp_path, css, named):
    page = page_of(tmp_path, sheet("rect{fill:red}" + css))
    assert red_in(page)[1] == 1600
    assert [named in what for what in page.lost] == [True]


def test_a_page_whose_width_is_a_sum_of_percentages_takes_its_view_box(tmp_path):
    (tmp_path / "a.svg").write_text(svg(rect(BAR), 'width="calc(100% - 9px)" viewBox="0 0 200 100"'))
    assert read_page(tmp_path / "a.svg").box == (0, 0, 200, 100)
