"""Images that are embedded in an SVG file."""

from base64 import b64decode
from urllib.parse import unquote_to_bytes

from marotte.errors import MarotteError
from marotte.formats.images.image import read_image
from marotte.formats.svg.geometry import fitted, rectangle
from marotte.formats.svg.shapes import box_of, pair
from marotte.formats.svg.styles import Style
from marotte.picture.drawing import Group, Image, Node


def embedded(address: str) -> Image | None:
    """None unless it is a `data:` address of a bitmap that can be read."""
    kind, _, data = address.partition(",")
    try:
        encoded = unquote_to_bytes(data)
        pixels = read_image(b64decode(encoded + b"==") if kind.endswith("base64") else encoded, "image")
    except (ValueError, MarotteError):
        return None
    return Image(pixels, (0, 0, pixels.shape[1], pixels.shape[0]))


def placed_image(image: Image, style: Style, port: complex) -> Node:
    own, given = complex(*image.box[2:]), pair(style, "width", "height", port)
    scale = given.real / own.real or given.imag / own.imag or 1
    size = pair(style, "width", "height", port, own * scale)
    if size.real <= 0 or size.imag <= 0:
        return Group(())
    box, aspect = box_of(pair(style, "x", "y", port), size), style.get("preserveAspectRatio", "")
    inside = Group((image,), fitted(image.box, box, aspect))
    return Group((inside,), clip=rectangle(box)) if "slice" in aspect else inside
