"""What lies behind the puppets in a film."""

from collections.abc import Collection
from pathlib import Path

from marotte.document.assets import asset_image
from marotte.document.library import Library
from marotte.document.plates import Footage, footage_of
from marotte.document.show import Show
from marotte.formats.video import VideoReader
from marotte.picture.curves import path
from marotte.picture.drawing import Box, Group, Image, Node, Shape, Transform, hex_color
from marotte.stage.placement import plate_box

_MOST_OPEN_VIDEOS = 3


class Backdrops:
    """The plates of these shots. Raises MarotteError if one cannot be read. A live plate is left out."""

    def __init__(self, show: Show, library: Library, shots: Collection[str]) -> None:
        self._show = show
        self.library = library  # Where the painters find the plates.
        self._footage: dict[str, Footage] = {
            name: footage_of(library, shot.plate)
            for name, shot in show.stage.all_shots().items()
            if name in shots and shot.plate and shot.plate.file
        }
        self._readers: dict[Path, VideoReader] = {}  # The last used comes last.

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_readers": {}}

    def plate_time_s(self, time_s: float) -> float:
        footage = self._footage.get(self._show.timeline.shot_at(time_s))
        return footage.own_time_s(time_s) if footage else 0.0

    def nodes(self, time_s: float, camera: Transform, frame: Box) -> list[Node]:
        """The backdrop at this time, to paint over the main shot's colour, which the FilmJob has."""
        nodes: list[Node] = []
        if (color := self._show.shot_at(time_s).backdrop) != self._show.stage.backdrop:
            right, bottom = frame[2] + 1, (frame[3] + 1) * 1j
            corners = [-1 - 1j, right - 1j, right + bottom, bottom - 1]
            nodes.append(Shape(path("MLLLZ", corners), hex_color(color)))
        if footage := self._footage.get(self._show.timeline.shot_at(time_s)):
            box, library = plate_box(camera, frame, footage.aspect, footage.plate.scale), self.library
            if footage.plate.image:
                image = asset_image(library, footage.plate.image)  # The same one, for painters to keep.
                scale = (box[2] - box[0]) / image.box[2]
                nodes.append(Group((image,), (scale, 0, 0, scale, box[0], box[1])))
            else:
                reader = self._reader(library.asset_path(footage.plate.video))
                reader.go_to(footage.own_time_s(time_s))
                nodes.append(Image(reader.pixels(), box, is_fleeting=True))
        return nodes

    def close(self) -> None:
        while self._readers:
            self._readers.popitem()[1].close()

    def _reader(self, file: Path) -> VideoReader:
        self._readers[file] = self._readers.pop(file) if file in self._readers else VideoReader(file)
        if len(self._readers) > _MOST_OPEN_VIDEOS:
            self._readers.pop(next(iter(self._readers))).close()
        return self._readers[file]
