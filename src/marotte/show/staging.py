"""Stands every puppet's picture on the stage."""

from collections.abc import Mapping

import numpy as np

from marotte.motion.channel import Samples
from marotte.picture.drawing import Drawing, Group
from marotte.show.document import Place, Show


class Staging:
    """Puppets share the width equally, in order of name, and stand on the picture's bottom edge."""

    def __init__(self, show: Show, index: Mapping[str, int], width_px: int, height_px: int) -> None:
        self._width, self._height = float(width_px), float(height_px)
        self._cast = [
            (
                puppet.body,
                np.array([index[f"{name}.{actuator.name}"] for actuator in puppet.body.actuators()]),
                show.stage.places.get(name, Place()),
            )
            for name, puppet in show.puppets.items()
        ]

    def __call__(self, frame: Samples) -> Drawing:
        figures = []
        share = self._width / max(len(self._cast), 1)
        for number, (body, actuators, place) in enumerate(self._cast):
            drawing = body.draw(frame[actuators].astype(float))
            left, top, right, bottom = drawing.box
            scale = min(share / (right - left), self._height / (bottom - top)) * place.scale
            x = share * (number + 0.5) + place.x * self._height - scale * (left + right) / 2
            y = self._height * (1 - place.y) - scale * bottom
            figures.append(Group((drawing.root,), (scale, 0, 0, scale, x, y)))
        return Drawing(Group(tuple(figures)), (0, 0, self._width, self._height))
