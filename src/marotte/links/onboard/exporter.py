"""Exports the servos' motion as a header for Marotte's firmware."""

from marotte.document.links.board_link import board_links
from marotte.document.show import Show
from marotte.exporters.base import Exporter, ExportJob
from marotte.links.onboard.exporting import export_header


class FirmwareExporter(Exporter, frozen=True, tag="h"):
    label = "Firmware"
    summary = "The servos' motion as a header, for an Arduino to play with no computer."
    usual_fps = 60

    @classmethod
    def puppets(cls, show: Show) -> list[str]:
        followed = {name.partition(".")[0] for link in board_links(show.links) for name in link.channels()}
        return [name for name in show.puppets if name in followed]

    def write(self, job: ExportJob) -> list[str]:
        return export_header(
            job.opened, job.path, job.puppet, job.sampling.fps, job.sampling.start_s, job.end_s, job.progress
        )

    def contents(self, job: ExportJob) -> str:
        return ""
