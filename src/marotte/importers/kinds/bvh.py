"""Makes a take for a humanoid of BVH motion capture."""

import numpy as np

from marotte.bodies.humanoid.capture import captured
from marotte.bodies.humanoid.naming import find_captured_bones
from marotte.formats.bvh.reading import read_bvh
from marotte.importers.base import Importer, ImportJob
from marotte.importers.retargeting import capture_target, require_humanoid, retargeted_tracks
from marotte.importers.takes import add_tracks


class BvhImporter(Importer, frozen=True, tag="bvh"):
    summary, endings = "motion capture", (".bvh",)

    def run(self, job: ImportJob) -> list[str]:
        target, bvh = capture_target(job, job.known_puppet()), read_bvh(job.path)
        require_humanoid(bones := find_captured_bones(bvh.names, bvh.parents))
        stances = [dict(zip(bones, stance, strict=True)) for stance in bvh.stances(bones.values())]
        capture = captured(dict(zip(bones, bvh.moving(bones.values()), strict=True)), stances)
        times_s = np.arange(bvh.frames, dtype=float) * bvh.frame_s
        tracks = retargeted_tracks(target.show, target.name, capture, times_s, bvh.notes)
        return [*target.prepare(job), *add_tracks(job, tracks), f"'{target.name}' performs it."]
