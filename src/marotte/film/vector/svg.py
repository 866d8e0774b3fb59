"""A Drawing as SVG. It is written directly, because Skia's SVG loses shapes that fade as one."""

from base64 import b64encode
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from marotte.film.vector.path_text import numbers_text, segments
from marotte.formats.images.image import png_bytes
from marotte.picture.drawing import (
    IDENTITY,
    Color,
    Drawing,
    Group,
    Image,
    LinearGradient,
    Node,
    Paint,
    Path,
    RadialGradient,
    Shape,
    Stroke,
    fit,
)
from marotte.picture.extent import extent


def svg_bytes(drawing: Drawing, width_px: int, height_px: int, backdrop: Color | None) -> bytes:
    size = {"width": str(width_px), "height": str(height_px)}
    spaces = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
    root = Element("svg", spaces | size, viewBox=f"0 0 {width_px} {height_px}")
    writer = _Writer(SubElement(root, "defs"))
    if backdrop:
        SubElement(root, "rect", size | _color("fill", "fill-opacity", backdrop))
    writer.add(root, Group((drawing.root,), fit(drawing.box, width_px, height_px)))
    indent(root, " ")
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


class _Writer:
    def __init__(self, definitions: Element) -> None:
        self._definitions = definitions
        self._ids: dict[Path | Image | LinearGradient | RadialGradient, str] = {}

    def add(self, parent: Element, node: Node) -> None:
        if isinstance(node, Image):
            SubElement(parent, "use", {"xlink:href": self._defined(node)})
        elif isinstance(node, Shape):
            fill = self._paint("fill", node.fill) if node.fill else {"fill": "none"}
            stroke = self._stroke(node.stroke) if node.stroke else {}
            SubElement(parent, "path", _path(node.path, "fill-rule") | fill | stroke)
        elif isinstance(node, Group) and node.children and node.opacity > 0:
            own = (
                {} if node.transform == IDENTITY else {"transform": f"matrix({numbers_text(node.transform)})"}
            )
            own |= {"clip-path": f"url({self._defined(node.clip)})"} if node.clip else {}
            own |= {"opacity": numbers_text([node.opacity])} if node.opacity < 1 else {}
            own |= {"mask": f"url({self._mask(node)})"} if node.mask else {}
            if node.blend != "normal" or node.is_isolated:
                mode = "plus-lighter" if node.blend == "add" else node.blend
                own["style"] = f"mix-blend-mode:{mode};isolation:isolate"
            group = SubElement(parent, "g", own) if own else parent
            for child in node.children:
                self.add(group, child)

    def _mask(self, group: Group) -> str:
        assert group.mask
        left, top, right, bottom = extent(group.mask) or (0, 0, 0, 0)
        margin, name = (right - left + bottom - top) / 10, f"mask{len(self._definitions)}"
        box = _numbers(
            x=left - margin, y=top - margin, width=right - left + 2 * margin, height=bottom - top + 2 * margin
        )
        mask = SubElement(
            self._definitions, "mask", box | {"mask-type": "alpha"}, id=name, maskUnits="userSpaceOnUse"
        )
        self.add(mask, group.mask)
        return f"#{name}"

    def _paint(self, key: str, paint: Paint) -> dict[str, str]:
        if isinstance(paint, LinearGradient | RadialGradient):
            return {key: f"url({self._defined(paint)})"}
        return _color(key, f"{key}-opacity", paint)

    def _stroke(self, stroke: Stroke) -> dict[str, str]:
        pen = {"width": numbers_text([stroke.width]), "linecap": stroke.cap, "linejoin": stroke.join}
        if stroke.join == "miter":
            pen["miterlimit"] = numbers_text([stroke.miter_limit])
        if stroke.dashes:
            pen |= {
                "dasharray": numbers_text(stroke.dashes),
                "dashoffset": numbers_text([stroke.dash_offset]),
            }
        return self._paint("stroke", stroke.color) | {f"stroke-{key}": value for key, value in pen.items()}

    def _defined(self, part: Path | Image | LinearGradient | RadialGradient) -> str:
        if part not in self._ids:
            self._definitions.append(element := _definition(part))
            element.set("id", self._ids.setdefault(part, f"{element.tag}{len(self._ids) + 1}"))
        return f"#{self._ids[part]}"


def _definition(part: Path | Image | LinearGradient | RadialGradient) -> Element:
    if isinstance(part, Path):
        SubElement(element := Element("clipPath"), "path", _path(part, "clip-rule"))
        return element
    if isinstance(part, Image):
        left, top, right, bottom = part.box
        data = {"xlink:href": f"data:image/png;base64,{b64encode(png_bytes(part.pixels)).decode()}"}
        box = _numbers(x=left, y=top, width=right - left, height=bottom - top)
        return Element("image", box | data, preserveAspectRatio="none")
    if isinstance(part, LinearGradient):
        (x1, y1), (x2, y2) = part.start, part.end
        element = Element("linearGradient", _numbers(x1=x1, y1=y1, x2=x2, y2=y2))
    else:
        circle = _numbers(cx=0, cy=0, r=1, fx=part.focus[0], fy=part.focus[1])
        element = Element(
            "radialGradient", circle, gradientTransform=f"matrix({numbers_text(part.transform)})"
        )
    element.set("gradientUnits", "userSpaceOnUse")
    for offset, color in part.stops:
        SubElement(element, "stop", _numbers(offset=offset) | _color("stop-color", "stop-opacity", color))
    return element


def _path(path: Path, rule_key: str) -> dict[str, str]:
    data = {"d": "".join(verb + numbers_text(numbers) for verb, numbers in segments(path))}
    return data | {rule_key: "evenodd"} if path.even_odd else data


def _numbers(**numbers: float) -> dict[str, str]:
    return {key: numbers_text([number]) for key, number in numbers.items()}


def _color(key: str, opacity_key: str, color: Color) -> dict[str, str]:
    rgb = {key: "#" + bytes(round(255 * min(max(part, 0), 1)) for part in color[:3]).hex()}
    return rgb | {opacity_key: numbers_text([color[3]])} if color[3] < 1 else rgb
