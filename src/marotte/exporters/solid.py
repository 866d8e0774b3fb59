"""What all exporters of one 3D puppet share."""

from collections.abc import Iterator

from marotte.bodies.posers import ScenePoser
from marotte.document.assets import LibraryArt
from marotte.document.show import Show
from marotte.errors import MarotteError
from marotte.exporters.base import Exporter, ExportJob
from marotte.motion.channel import Floats, rests_of
from marotte.picture.scene import Model
from marotte.playback.clips import mixdown
from marotte.stage.composition import alterations_of

MAX_NODE_FRAMES = 20_000_000  # All are held in memory, at 40 bytes each.


class Solid:
    """A 3D puppet to export, with the alterations that it has at the first frame."""

    def __init__(self, job: ExportJob, name: str) -> None:
        self._job, self.path, self.name, self.fps = job, job.path, name, float(job.sampling.fps)
        body = job.opened.show.puppets[name].body
        poser = body.poser(LibraryArt(job.opened.library))
        assert isinstance(poser, ScenePoser)
        self.poser, self.rest = poser, rests_of(body.actuators())
        self._columns = [job.opened.rig.index[f"{name}.{actuator.name}"] for actuator in body.actuators()]
        self.altered, at_end = self._alterations()
        self.later_alterations = [*dict.fromkeys(at_end[len(self.altered) :])]

    def frames(self, model: Model) -> Iterator[Floats]:
        """The actuators at each time. Raises MarotteError if so many poses of `model` would not fit."""
        if len(model.nodes) * (count := self._job.sampling.count) > MAX_NODE_FRAMES:
            raise MarotteError(
                f"{self.path}: {count:,} frames of '{self.name}' are too many for one file. Lower --fps, "
                f"or use --start and --end, for at most {MAX_NODE_FRAMES // len(model.nodes):,}."
            )
        return (row for _, frames in self._job.blocks() for row in frames[:, self._columns].astype(float))

    def _alterations(self) -> list[list[str]]:
        """The puppet's alterations up to the first frame, and up to the last."""
        if not (names := self._job.opened.rig.alterations):
            return [[], []]
        history, sampling = mixdown(self._job.opened), self._job.sampling
        logs = (history.altered(sampling.time_s(number)) for number in (0, sampling.count - 1))
        return [alterations_of(names, log, self.name) for log in logs]


class SolidExporter(Exporter, frozen=True):
    family, holds_surface = "3D", True

    @classmethod
    def puppets(cls, show: Show) -> list[str]:
        return [name for name, puppet in show.puppets.items() if puppet.body.is_3d]

    def write_solid(self, solid: Solid) -> None:
        raise NotImplementedError

    def write(self, job: ExportJob) -> list[str]:
        name = self._chosen(job)
        if self.holds_surface:
            tell_terms(job, name)
        self.write_solid(solid := Solid(job, name))
        if not solid.later_alterations:
            return []
        return [
            f"'{name}' keeps the structure that it has at {job.sampling.start_s:g} s. These alterations come "
            f"later, and are left out: {', '.join(solid.later_alterations)}."
        ]

    def _chosen(self, job: ExportJob) -> str:
        path, puppet, names = job.path, job.puppet, self.puppets(job.opened.show)
        if puppet is not None and puppet not in names:
            raise MarotteError(f"{path}: '{puppet}' is not a 3D puppet. Export its motion as .csv.")
        if not names:
            raise MarotteError(f"{path}: the show has no 3D puppet. Add one, or export motion as .csv.")
        if puppet is None and len(names) > 1:
            raise MarotteError(f"{path}: a file holds one puppet. Choose with --puppet: {', '.join(names)}.")
        return puppet or names[0]


def tell_terms(job: ExportJob, name: str) -> None:
    if terms := job.opened.show.puppets[name].body.terms:
        job.tell(f"The file will hold the model '{name}', whose own terms are:")
        for term in terms:
            job.tell(f"  {term}")
