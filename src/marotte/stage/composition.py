"""The picture at one moment: the puppets as the shot's camera sees them, and the titles over them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from marotte.bodies.plugin_faults import stage_poser
from marotte.bodies.posers import Poser
from marotte.document.show import Place, Shot, Show
from marotte.errors import MarotteError
from marotte.motion.channel import Floats, Indices, Samples
from marotte.motion.moves.compiled import ALTERATION
from marotte.motion.rigs.rig import Rig
from marotte.picture.art import Art
from marotte.picture.drawing import Box, Drawing, Group, Transform
from marotte.picture.geometry import combined
from marotte.stage.placement import places_in, puppet_to_stage
from marotte.stage.titles import draw_title


class _CastMember(NamedTuple):
    poser: Poser
    actuators: Indices


class PosedPuppet(NamedTuple):
    """A puppet at one moment."""

    poser: Poser
    values: Floats
    altered: Sequence[str]
    drawing: Drawing
    transform: Transform  # From its own coordinates to the frame's pixels.
    place: Place


class Composition:
    """Draws frames, without the backdrop, which films and browsers each add in their own way.

    A frame that is narrower than the stage shows all of an arranged shot, along its bottom edge.
    """

    def __init__(
        self, show: Show, rig: Rig, art: Art, width_px: int, height_px: int, is_lenient: bool = False
    ) -> None:
        """If `is_lenient`, a puppet that cannot be drawn is left out, and `faults` gets the message."""
        self.show, self._art, self._is_lenient = show, art, is_lenient
        self.faults: set[str] = set()
        self.box: Box = 0, 0, float(width_px), float(height_px)
        self._index, self._alterations = rig.index, rig.alterations
        self._shrink = min(width_px * show.stage.height_px / (height_px * show.stage.width_px), 1.0)
        self._places = {
            name: places_in(show, shot, width_px / height_px / self._shrink_of(shot))
            for name, shot in show.stage.all_shots().items()
        }
        self._cameras = [
            [rig.index[f"{name}.{channel}"] for channel in ("x", "y", "zoom")]
            for name in sorted(show.puppets.keys() - show.seen_bodies().keys())
        ]

    def __call__(self, frame: Samples, log: bytes = b"", time_s: float = 0.0) -> Drawing:
        """`log` is the alterations so far."""
        return self.drawing(self.posed_puppets(frame, log, time_s), time_s)

    def drawing(self, posed_puppets: dict[str, PosedPuppet], time_s: float) -> Drawing:
        groups = [Group((posed.drawing.root,), posed.transform) for posed in posed_puppets.values()]
        for number, title in enumerate(self.show.timeline.titles):
            if opacity := title.opacity(time_s):
                groups.append(Group((self.title(number),), opacity=opacity))
        return Drawing(Group(tuple(groups)), self.box)

    def posed_puppets(self, frame: Samples, log: bytes = b"", time_s: float = 0.0) -> dict[str, PosedPuppet]:
        """The puppets that the shot does not hide, posed, from the back to the front."""
        posed_puppets, stage_to_frame = {}, self.stage_to_frame(frame, time_s)
        for name, place in self._places[self.show.timeline.shot_at(time_s)].items():
            if not place.hidden:
                poser, actuators = self._cast[name]
                values, altered = frame[actuators].astype(float), alterations_of(self._alterations, log, name)
                try:
                    drawing = poser.draw(values, altered)
                except MarotteError as error:
                    if not self._is_lenient:
                        raise
                    self.faults.add(str(error))
                    continue
                transform = combined(stage_to_frame, puppet_to_stage(place, drawing.box))
                posed_puppets[name] = PosedPuppet(poser, values, altered, drawing, transform, place)
        return posed_puppets

    def stage_to_frame(self, frame: Samples, time_s: float) -> Transform:
        """From the stage, in heights from its middle with y down, to the frame's pixels."""
        framing = (shot := self.show.shot_at(time_s)).camera
        x, y, zoom = framing.x, framing.y, framing.zoom
        for channels in self._cameras:
            pan_x, pan_y, closer = frame[channels].tolist()
            x, y, zoom = x + pan_x / framing.zoom, y + pan_y / framing.zoom, zoom * closer
        *_, width, height = self.box
        shot_px = height * self._shrink_of(shot)
        zoom_px = zoom * shot_px
        return zoom_px, 0, 0, zoom_px, width / 2 - x * zoom_px, height - shot_px / 2 + y * zoom_px

    def title(self, number: int) -> Group:
        """A title's drawing. It is the same object each time, so that it is sent and built once."""
        if number not in self._titles:
            title = self.show.timeline.titles[number]
            title = replace(title, x=title.x * self._shrink, size=max(title.size * self._shrink, 0.005))
            self._titles[number] = draw_title(title, self._art, self.box)
        return self._titles[number]

    def _shrink_of(self, shot: Shot) -> float:
        """The scale that fits a shot into a narrow frame. 1 if its puppets have no places."""
        return self._shrink if shot.places else 1.0

    @cached_property
    def _titles(self) -> dict[int, Group]:
        return {}

    @cached_property
    def _cast(self) -> dict[str, _CastMember]:
        """Each puppet's poser and columns. Made on first use, which for a film is in each worker."""
        return {
            name: _CastMember(
                stage_poser(body, self._art),
                np.array([self._index[f"{name}.{a.name}"] for a in body.actuators()], np.intp),
            )
            for name, body in self.show.seen_bodies().items()
        }

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key not in ("_cast", "_titles")}


@lru_cache(maxsize=64)
def alterations_of(names: tuple[str, ...], log: bytes, puppet: str) -> list[str]:
    own = [name.removeprefix(f"{puppet}.") if name.startswith(f"{puppet}.") else "" for name in names]
    return [own[number] for number in np.frombuffer(log, ALTERATION).tolist() if own[number]]
