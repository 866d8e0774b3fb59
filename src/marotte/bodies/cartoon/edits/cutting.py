"""Cutting a part out of one of a cartoon's images."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from marotte.bodies.cartoon.chain_order import ChainLayout, as_point
from marotte.bodies.cartoon.edits.common import (
    cartoon_of,
    changed_body,
    find_element,
    next_id,
    role_of,
    with_cartoon_body,
    with_element,
    with_role,
)
from marotte.bodies.cartoon.edits.pictures import require_new, with_picture_after
from marotte.bodies.cartoon.parts import Element, Picture, require_point
from marotte.bodies.cartoon.soft.bones import bones_of_part
from marotte.bodies.rules import require_name
from marotte.document.assets import asset_image
from marotte.document.library import Library
from marotte.document.new_files import new_asset
from marotte.document.show import Show
from marotte.edits.base import Edit
from marotte.edits.cast import find_puppet, with_puppet
from marotte.errors import require_known
from marotte.formats.images.image import Rgba, png_bytes
from marotte.picture.drawing import Point
from marotte.picture.geometry import combined, inverted, middle, moved, moved_point, placed


class CutPart(Edit, frozen=True):
    """Cuts a lassoed part out of an image, as a picture that hangs from the image's.

    It turns about where it was cut. With no name, the part is erased. The old image is kept, for undo.
    """

    puppet: str  # The puppet's name.
    name: str  # The new part's.
    element: int  # The id of the image to cut.
    lasso: Annotated[list[Point], Meta(min_length=3, max_length=20_000)]  # On the sheet.

    def apply(self, show: Show, library: Library) -> Show:
        from marotte.formats.images.cutouts import cropped, cut  # SciPy is slow to load.

        body = cartoon_of(puppet := find_puppet(show, self.puppet))
        if self.name:
            require_name("a part's name", self.name)
            require_new(body, self.name)
        require_point("lasso", tuple(number for point in self.lasso for number in point))
        within, element = find_element(body, self.element)
        source = require_known("picture", within, body.pictures)
        if element.kind != "image":
            raise ValueError("only an image can be cut")
        image, point = asset_image(library, element.shows), ChainLayout(source.elements).points[element.id]
        in_picture = combined(
            placed(point, element.angle, element.size, element.size), placed(-middle(image.box))
        )
        lasso = np.array([complex(*each) for each in self.lasso]) - complex(*source.origin)
        outline = moved(inverted(in_picture), lasso)
        whole_part, left, joint = cut(image.pixels, outline, leaves_stump=bool(self.name))
        pixels, at = cropped(whole_part)
        with ExitStack() as made:

            def saved(name: str, rgba: Rgba) -> str:
                return made.enter_context(
                    new_asset(library, Path(f"{self.puppet} {name}.png"), png_bytes(rgba))
                )

            body = with_element(body, replace(element, shows=saved(within, left)))
            if not self.name:
                return with_puppet(show, self.puppet, with_cartoon_body(puppet, body))
            by, pivot = (as_point(moved_point(in_picture, each)) for each in (at, joint))
            own = Element(
                next_id(body),
                "image",
                by,
                shows=saved(self.name, pixels),
                size=element.size,
                angle=element.angle,
            )
            part = with_role(Picture(source.origin, pivot, within, elements=(own,)), role_of(self.name))
            part = replace(part, bones=bones_of_part(source.bones, part.role))
            body = changed_body(body, pictures=with_picture_after(body.pictures, within, {self.name: part}))
            return with_puppet(show, self.puppet, with_cartoon_body(puppet, body))
