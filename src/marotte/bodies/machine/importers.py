"""The importers of other animatronics programs' exports."""

from pathlib import Path
from typing import Annotated

from marotte.bodies.machine.importing import import_servos
from marotte.formats.servos.base import exporter_of
from marotte.formats.servos.blender import USUAL_FPS, read_blender
from marotte.formats.servos.bottango import read_bottango
from marotte.importers.base import Importer, ImportJob, Match
from marotte.kinds.forms import FormField, form_of
from marotte.kinds.settings import Setting

_UNITS = {
    "": "Microseconds, if nothing else fits",
    "us": "Microseconds",
    "degrees": "Degrees, for Servo.write",
    "pca9685-50hz": "PCA9685 ticks, at 50 Hz",
    "pca9685-60hz": "PCA9685 ticks, at 60 Hz",
}
_UNIT = Setting("What your sketch takes its positions as.", label="Unit of the positions", options=_UNITS)
_RATE = Setting("The frame rate of the scene in Blender, which a .bin lacks.", unit="fps", label="Rate")


class BottangoImporter(Importer, frozen=True, tag="bottango"):
    clip: Annotated[str | None, Setting("Which animation to place. By default, all.", in_form=False)] = None

    summary, endings = "Bottango's exports", (".json",)

    @classmethod
    def match(cls, path: Path) -> Match:
        return Match.BY_CONTENT if exporter_of(path) == cls.kind else Match.NO

    def run(self, job: ImportJob) -> list[str]:
        return import_servos(job, read_bottango(job.path, job.show.rate_hz), self.clip)


class BlenderServoImporter(Importer, frozen=True, tag="blender"):
    unit: Annotated[str, _UNIT] = ""
    fps: Annotated[float | None, _RATE] = None

    summary, endings = "blender-servo-animation's exports", (".json", ".bin")

    @classmethod
    def match(cls, path: Path) -> Match:
        return Match.BY_CONTENT if exporter_of(path) == cls.kind else Match.NO

    @classmethod
    def questions(cls, path: Path) -> list[FormField]:
        [section] = form_of(usual := cls(fps=USUAL_FPS), reset_to=usual)
        return section.fields if path.suffix.casefold() == ".bin" else section.fields[:1]

    def run(self, job: ImportJob) -> list[str]:
        return import_servos(job, read_blender(job.path, self.unit, self.fps), None)
