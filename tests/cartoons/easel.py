"""A cartoon on an easel: edit it, and see where its lines are at any time of a script."""

import numpy as np
from running import new_show

from marotte import Show
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.edits.editor import open_show
from marotte.picture.art import BlankArt
from marotte.picture.curves import path
from marotte.picture.drawing import Group, Shape
from marotte.picture.geometry import outlines
from marotte.playback.bake import bake
from marotte.playback.clips import mixdown
from marotte.stage.composition import Composition


class CodedArt(BlankArt):
    """Each letter is a dot at its character's code, so that a test can read it."""

    def lettering(self, text, font, color):
        return Group(tuple(Shape(path("ML", [0, ord(letter) / 60])) for letter in text))


def segments(node):
    """Each line's two ends."""
    return [(complex(np.round(line[0], 1)), complex(np.round(line[-1], 1))) for line, _ in outlines(node)]


def lines_of(body):
    poser = CartoonPoser(body, CodedArt())
    return segments(poser.draw(poser.rest).root)


class Canvas:
    def __init__(self, folder):
        self.folder, self.show = folder, Show(new_show(folder, "cartoon"))

    @property
    def puppet(self):
        return open_show(self.folder).show.puppets["cartoon"]

    def edit(self, edit, **fields):
        self.show.edit(edit, puppet="cartoon", **fields)

    def draw(self, tool, *points, **fields):
        """Returns the new element's id."""
        self.edit("draw", tool=tool, points=[(p.real, p.imag) for p in map(complex, points)], **fields)
        return max(
            element.id for element in self.puppet.body.elements() if element.kind != "gap" or tool == "gap"
        )

    def act(self, action, element=0, to=0j, move="go", step=0, **fields):
        self.edit(
            "act", move=move, step=step, action=action, element=element, to=(to.real, to.imag), **fields
        )

    def lines(self):
        return lines_of(self.puppet.body)

    def script(self, text):
        self.show.add_script("script", f"{text}\nwait 0.1")

    def lines_at(self, time_s=None):
        """By default, at the end."""
        opened, time_s = open_show(self.folder), self.show.duration_s - 0.05 if time_s is None else time_s
        frame = np.concatenate([*bake(opened, round(time_s * 60) + 1)])[-1]
        staging = Composition(opened.show, opened.rig, CodedArt(), 1600, 900)
        return segments(staging(frame, mixdown(opened).altered(time_s)).root)
