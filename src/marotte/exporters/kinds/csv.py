"""Exports channels as a table."""

from marotte.errors import MarotteError
from marotte.exporters.base import Exporter, ExportJob
from marotte.formats.motion_csv import write_motion_csv


class CsvExporter(Exporter, frozen=True, tag="csv"):
    label, summary = "CSV", "Motion: one column for each channel."

    def write(self, job: ExportJob) -> list[str]:
        opened = job.opened
        names = [name for name in opened.show.channels() if job.puppet in (None, name.partition(".")[0])]
        if not names:
            raise MarotteError(
                f"{opened.library.folder}: the show has no puppet, so no motion. Add one first."
            )
        columns = [opened.rig.index[name] for name in names]
        write_motion_csv(job.path, names, ((times_s, frames[:, columns]) for times_s, frames in job.blocks()))
        return []
