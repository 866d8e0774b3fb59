"""Reads .poses files. Each line is a pose: the shoulder, the elbow and the head, in degrees."""

from typing import Annotated

import numpy as np

from marotte.plugins.files import Importer, ImportJob, Setting, Tracks, add_tracks, read_foreign_text


class PoseImporter(Importer, frozen=True, tag="lamp-poses"):
    step_s: Annotated[float, Setting("The time from one pose to the next.", 0.05, 10, "s")] = 0.5

    summary, endings = "a lamp's poses", (".poses",)

    def run(self, job: ImportJob) -> list[str]:
        rows = [line.split() for line in read_foreign_text(job.path, 1_000_000).splitlines() if line.strip()]
        if {len(row) for row in rows} != {3} or not np.isfinite(poses := np.array(rows, float)).all():
            raise ValueError("each line needs three numbers")
        names = tuple(f"{job.known_puppet() or 'lamp'}.{joint}" for joint in ("shoulder", "elbow", "head"))
        return add_tracks(job, Tracks(names, np.arange(len(poses), dtype=float) * self.step_s, poses))
