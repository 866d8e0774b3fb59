"""Each layer's role, parent and pivot."""

import re

import numpy as np

from marotte.bodies.cartoon.edits.common import role_of
from marotte.bodies.cartoon.importers.svg_layers import SvgLayer, SvgPiece, holds
from marotte.picture.geometry import middle, outlines, size_of, union


class Joints:
    def __init__(self, pieces: list[SvgPiece]) -> None:
        self._pieces = pieces
        self._families: dict[SvgLayer, list[SvgPiece]] = {}
        for piece in pieces:
            for layer in piece.layer.ancestry():
                self._families.setdefault(layer, []).append(piece)
        self._boxes = {layer: union([piece.box for piece in own]) for layer, own in self._families.items()}
        self._clear_duplicate_roles()
        self._parent_features()

    def pivot(self, layer: SvgLayer) -> complex:
        box = self._boxes[layer]
        if layer.role == "head":
            return complex(middle(box).real, box[3])
        if layer.role != "arm":
            return middle(box)
        points = np.concatenate([line for piece in self._families[layer] for line, _ in outlines(piece.node)])
        distances = np.abs(points - self._attachment(layer))
        return complex(points[distances <= distances.min() + 0.15 * abs(size_of(box))].mean())

    def _attachment(self, arm: SvgLayer) -> complex:
        """The point that an arm, or a hand, attaches towards."""
        if arm.parent and arm.parent.role == "arm":
            return self.pivot(arm.parent)
        bodies = [box for layer, box in self._boxes.items() if re.search("(?i)body|torso|chest", layer.name)]
        body = (
            bodies[0]
            if bodies
            else union([p.box for p in self._pieces if p.layer.is_shown] or [self._boxes[arm]])
        )
        return middle(body) - 0.2j * size_of(body).imag * bool(bodies)

    def _clear_duplicate_roles(self) -> None:
        """Clears duplicate roles: that of "eyes" if it holds eyes, and that of "eye white" inside an eye."""
        acting = [layer for layer in self._families if layer.role]
        for layer in acting:
            inner = [each for each in acting if each.role == layer.role and layer in each.ancestry()[1:]]
            is_plural = any(
                word.endswith("s") and role_of(word[:-1]) for word in re.findall("[a-z]+", layer.name.lower())
            )
            if inner and layer.role not in ("mouth", "head") and (is_plural or self._is_pair(layer, inner)):
                layer.role = ""
        for layer in acting:
            if layer.role == "lip":  # A lip moves only if there is a mouth beside it.
                is_beside = all(outer.role != "mouth" for outer in layer.ancestry())
                layer.role = (
                    "" if not is_beside else "lip" if any(e.role == "mouth" for e in acting) else "mouth"
                )
            if layer.role != "arm" and any(outer.role == layer.role for outer in layer.ancestry()[1:]):
                layer.role = ""

    def _is_pair(self, layer: SvgLayer, inner: list[SvgLayer]) -> bool:
        boxes = [self._boxes[each] for each in inner]
        return layer.role == "eye" and min(box[2] for box in boxes) < max(box[0] for box in boxes)

    def _parent_features(self) -> None:
        """Parents each pupil to the eye round it, and each feature to the head round it."""
        acting = [layer for layer in self._families if layer.role and layer.is_shown]
        for roles, holder in ((("pupil",), "eye"), (("eye", "pupil", "brow", "mouth", "lip", "jaw"), "head")):
            for layer in acting:
                if layer.role in roles and not any(each.role == holder for each in layer.ancestry()):
                    centre = middle(self._boxes[layer])
                    around = (
                        each for each in acting if each.role == holder and holds(self._boxes[each], centre)
                    )
                    layer.parent = next(
                        (each for each in around if layer not in each.ancestry()), layer.parent
                    )
