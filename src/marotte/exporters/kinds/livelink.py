"""Exports one face's motion as a take of the Live Link Face app."""

import numpy as np

from marotte.document.show import Show
from marotte.errors import MarotteError
from marotte.exporters.base import Exporter, ExportJob
from marotte.formats.faces.arkit import FACE_VALUES
from marotte.formats.faces.livelink_csv import TIMECODE_RATES_HZ
from marotte.formats.faces.livelink_writing import write_livelink_csv


class LiveLinkExporter(Exporter, frozen=True, tag="livelink.csv"):
    label = "Live Link"
    summary = "One face's motion, as a take of the Live Link Face app, for Unreal and others."
    usual_fps = TIMECODE_RATES_HZ[0]

    @classmethod
    def puppets(cls, show: Show) -> list[str]:
        channels = show.channels()
        return [name for name in show.puppets if f"{name}.{FACE_VALUES[0]}" in channels]

    def write(self, job: ExportJob) -> list[str]:
        faces = [name for name in self.puppets(job.opened.show) if job.puppet in (None, name)]
        if len(faces) != 1:
            remedy = f"Choose with --puppet: {', '.join(faces)}." if faces else "Export plain .csv instead."
            raise MarotteError(
                f"{job.path}: it holds one puppet's face, and there are {len(faces) or 'none'}. {remedy}"
            )
        columns = np.array([job.opened.rig.index.get(f"{faces[0]}.{name}", -1) for name in FACE_VALUES])
        write_livelink_csv(
            job.path, ((t, np.where(columns >= 0, frames[:, columns], 0)) for t, frames in job.blocks())
        )
        if "jawOpen" in job.opened.show.puppets[faces[0]].mouth().readings:
            return []
        return [f"Any lip sync is left out, since '{faces[0]}' speaks with mouths that ARKit does not have."]
