"""Small drawings in the styles of four programs, and how far two pictures differ."""

import io
from base64 import b64encode

import numpy as np
import resvg_py
from PIL import Image
from running import new_show

from marotte.edits.editor import Editor
from marotte.film.render import FilmOptions, render
from marotte.importers.import_file import import_file

SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def svg(inside, size='width="320" height="320"'):
    return f"<svg {SPACES} {size}>{inside}</svg>"


def _bitmap(kind, mode):
    y, x = np.mgrid[:32, :48]
    pixels = np.dstack([5 * x, 8 * y, 255 * (x > y), 255 - 4 * x]).astype(np.uint8)
    Image.fromarray(pixels).convert(mode).save(file := io.BytesIO(), kind)
    return f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"


INKSCAPE = f"""<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg {SPACES} xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
  width="84.6667mm" height="84.6667mm" viewBox="-10 -10 100 100">
<defs><linearGradient id="s"><stop style="stop-color:#f80;stop-opacity:1" offset="0"/>
  <stop style="stop-color:#08f;stop-opacity:.4" offset="1"/></linearGradient>
 <linearGradient xlink:href="#s" id="a" x1="0" y1="0" x2="9" y2="4" gradientUnits="userSpaceOnUse"
  gradientTransform="matrix(1,.3,.6,1,2,0)" spreadMethod="reflect"/>
 <radialGradient xlink:href="#s" id="b" fx=".3" fy=".4" r=".2" spreadMethod="repeat" cx=".35"/>
 <radialGradient xlink:href="#s" id="c" fx=".2"/>
 <clipPath id="k"><circle cx="20" cy="65" r="14"/><path d="M20 60v20h25v-20z"/></clipPath></defs>
<g inkscape:groupmode="layer" inkscape:label="Back" id="layer1" transform="translate(-4,-3)">
 <rect id="rect1" width="40" height="30" ry="6" style="fill:url(#a);stroke:#222;stroke-width:2"/>
 <g inkscape:label="Left arm" id="g2"><path d="m45 5h35v8h-35z" style="fill:#c33"/></g>
 <ellipse cx="62" cy="28" rx="20" ry="13" style="fill:url(#b);stroke:url(#c);stroke-width:5"/></g>
<g inkscape:groupmode="layer" inkscape:label="Sketch" style="display:none"><rect width="80" height="80"/></g>
<g inkscape:groupmode="layer" inkscape:label="Front" clip-path="url(#k)" style="opacity:.6">
 <rect y="50" width="30" height="40" fill="red"/><rect x="15" y="55" width="40" height="20" fill="blue"/></g>
<path d="M55 50a12 9 30 1 0 18 9q9 9 0 18t-18-5" style="fill:#fd0;stroke:#070;stroke-width:4;
 stroke-dasharray:9,3,2;stroke-dashoffset:2;paint-order:stroke fill markers"/>
<rect x="200" width="9" height="9"/></svg>"""

ILLUSTRATOR = f"""<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
 <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/"> <!ENTITY st9 "fill:#29ABE2;">]>
<svg {SPACES} xmlns:i="&ns_ai;" id="Layer_1" x="0px" y="0px" viewBox="0 0 320 320" xml:space="preserve">
<style type="text/css"><![CDATA[ .st0{{fill:#F7C59F;}} .st1,.st2{{fill:#FFF;stroke:#000;stroke-width:3}}
 .st2{{fill:#222}} .st3{{clip-path:url(#SVGID_2_)}} #Body > rect{{fill:teal !important}} ]]></style>
<symbol id="star" viewBox="-10 -10 20 20"><polygon points="0,-14 8,9 -12,-4 12,-4 -8,9"/></symbol>
<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"/><g i:extraneous="self">
<g id="Body"><rect x="110" y="170" width="100" height="140" style="fill:red"/></g>
<g id="Right_x5F_arm_1_"><rect x="20" y="180" width="95" height="20" style="&st9;"/></g>
<g id="Head"><circle class="st0" cx="160" cy="100" r="75"/></g>
<g id="Eyes"><g id="_1" data-name="Left eye"><circle class="st1" cx="190" cy="85" r="20"/></g>
 <g id="Right_eye"><circle class="st1" cx="130" cy="85" r="20"/></g></g>
<circle id="Left_pupil" class="st2" cx="190" cy="85" r="6"/>
<circle id="Right_pupil" class="st2" cx="130" cy="85" r="6"/>
<path id="Mouth" d="M135,135c15,12,35,12,50,0" fill="none" stroke="#000" stroke-width="5"/>
<g><defs><circle id="SVGID_1_" cx="265" cy="260" r="40"/></defs>
 <clipPath id="SVGID_2_"><use xlink:href="#SVGID_1_" style="overflow:visible;"/></clipPath>
 <g class="st3"><use xlink:href="#star" width="90" height="90" x="220" y="215" fill="#d4145a"
  fill-rule="evenodd"/></g></g>
<polyline points="15,300 50,230 85,300" fill="none" stroke="#333" stroke-width="14" stroke-miterlimit="10"
 stroke-linecap="square"/></g></switch></svg>"""

AFFINITY = f"""<svg {SPACES} xmlns:serif="http://www.serif.com/" width="100%" height="100%"
 viewBox="0 0 320 320" style="fill-rule:evenodd;clip-rule:evenodd;stroke-linejoin:round;">
<g id="Big-ring" serif:id="Big ring" transform="matrix(1.2,0.2,0,1,0,0)">
 <path d="M10,10L130,10L130,130L10,130ZM40,40L100,40L100,100L40,100Z" style="fill:url(#_Radial1);"/></g>
<clipPath id="_clip2"><path d="M180,20L300,20L300,140L180,140ZM220,60L260,60L260,100L220,100Z"/></clipPath>
<g clip-path="url(#_clip2)"><clipPath id="_clip3"><circle cx="240" cy="80" r="70"/></clipPath>
 <g clip-path="url(#_clip3)"><rect width="320" height="320" style="fill:rgb(235,90,0);"/></g></g>
<use xlink:href="#_Image4" x="5" y="85" width="48px" height="32px" transform="matrix(2,0,0,2,0,0)"/>
<image x="200" y="170" width="90" height="90" preserveAspectRatio="xMaxYMid slice"
 xlink:href="{_bitmap("png", "RGBA")}"/>
<text x="20px" y="300px" style="font-family:'DejaVu Sans', sans-serif;font-size:36px;">Wa<tspan
 x="90px 120px" y="300px 290px" style="fill:green;font-weight:700">vé</tspan></text>
<defs><radialGradient id="_Radial1" cx="0" cy="0" r="1" gradientUnits="userSpaceOnUse"
 gradientTransform="matrix(80,20,-10,50,70,70)"><stop offset="0" style="stop-color:white"/>
 <stop offset="1" style="stop-color:rgb(0,60,160)"/></radialGradient>
<image id="_Image4" width="48px" height="32px" xlink:href="{_bitmap("jpeg", "RGB")}"/></defs></svg>"""

FIGMA = f"""<svg {SPACES} width="320" height="320" viewBox="0 0 320 320" fill="none">
<g id="Frame 1" clip-path="url(#clip0_1_2)"><rect width="320" height="320" fill="#F5F0E0"/>
<g id="Mask group"><mask id="mask0" style="mask-type:alpha" maskUnits="userSpaceOnUse" x="20" y="20"
 width="120" height="120"><circle id="Ellipse 1" cx="80" cy="80" r="60" fill="#D9D9D9"/></mask>
 <g mask="url(#mask0)"><rect id="Rectangle 2" y="60" width="200" height="50" fill="#7B61FF"/></g></g>
<mask id="path-3-inside-1" fill="white"><path d="M180 30H290V130H180Z"/></mask>
<path id="Vector_2" d="M180 30H290V130H180Z" stroke="#0A8" stroke-width="24" mask="url(#path-3-inside-1)"/>
<mask id="path-4-outside-2" maskUnits="userSpaceOnUse" x="170" y="140" width="130" height="45" fill="black">
 <rect fill="white" x="170" y="140" width="130" height="45"/><path d="M185 152H285V172H185Z"/></mask>
<path d="M185 152H285V172H185Z" stroke="#E40" stroke-width="16" mask="url(#path-4-outside-2)"/>
<rect id="Photo" x="20" y="180" width="144" height="96" rx="20" fill="url(#pattern0)"/>
<g id="Wheel"><circle cx="270" cy="250" r="60" fill="url(#dots)" stroke="black" stroke-opacity=".5"
 stroke-width="10"/></g></g>
<defs><pattern id="pattern0" patternContentUnits="objectBoundingBox" width="1" height="1">
 <use xlink:href="#image0" transform="scale(0.0208333 0.03125)"/></pattern>
<pattern id="dots" patternUnits="userSpaceOnUse" width="20" height="20"><circle cx="10" cy="10" r="6"
 fill="hsl(340, 80%, 50%)"/></pattern>
<clipPath id="clip0_1_2"><rect width="320" height="320" rx="30" fill="white"/></clipPath>
<image id="image0" width="48" height="32" xlink:href="{_bitmap("png", "RGBA")}"/></defs></svg>"""

STYLES = {"inkscape": INKSCAPE, "illustrator": ILLUSTRATOR, "affinity": AFFINITY, "figma": FIGMA}


def by_resvg(path, **options):
    return Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(path), dpi=96, **options))))


def on_white(image):
    white = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(white, image.convert("RGBA")), float)[..., :3] / 255


def errors(one, other):
    """The mean error, and that of the worst block of 16 by 16 pixels."""
    error = np.abs(on_white(one) - on_white(other)).mean(axis=2)
    rows, columns = error.shape[0] // 16, error.shape[1] // 16
    blocks = error[: 16 * rows, : 16 * columns].reshape(rows, 16, columns, 16).mean(axis=(1, 3))
    return error.mean(), blocks.max()


def assert_alike(one, other, mean=0.01, block=0.1):
    found = errors(one, other)
    print(f"Mean error {found[0]:.2%}, worst block {found[1]:.1%}")
    assert found[0] < mean
    assert found[1] < block


def show_of(folder, drawing):
    """An empty show, with a file or this text added as the puppet `it`. Gives the editor and the notes."""
    if isinstance(drawing, str):
        (folder / "drawing.svg").write_text(drawing, "utf-8")
        drawing = folder / "drawing.svg"
    editor = Editor(new_show(folder / "show", "empty"))
    return editor, import_file(editor, drawing, "it")


def still(editor, path, size_px=(320, 320), **options):
    render(editor.opened, path, FilmOptions(size_px, **options))
    return path
