"""Puts a take from another show on the timeline."""

from marotte.document.takes import TAKE_ENDING
from marotte.importers.base import Importer, ImportJob
from marotte.importers.takes import add_take


class TakeImporter(Importer, frozen=True, tag="take"):
    summary, endings = "takes", (TAKE_ENDING,)

    def run(self, job: ImportJob) -> list[str]:
        return add_take(job, job.path, job.known_puppet())
