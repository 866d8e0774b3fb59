"""The input `webcam`: a studio's browser finds the face mesh in its camera, and sends only the points."""

from collections import deque

import numpy as np

from marotte.document.specs import Spec
from marotte.errors import require
from marotte.formats.faces.arkit import Reading
from marotte.inputs.base import Input
from marotte.inputs.tracking import face_mesh
from marotte.inputs.tracking.messages import Landmarks
from marotte.inputs.tracking.source import FaceSource
from marotte.inputs.tracking.tracker_input import TrackerInput
from marotte.ipc.bus import Bus, Ticket


class WebcamInput(Input):
    kind, title = "webcam", "Webcam"

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        require(not target, "write just 'webcam', and choose the camera in the studio")
        return Spec(cls.kind)

    @classmethod
    def open(cls, spec: Spec, ticket: Ticket) -> Input:
        return TrackerInput(spec, ticket, _Webcam(ticket))


class _Webcam(FaceSource):
    summary, finds_neutral, unbounded = WebcamInput.title, True, face_mesh.UNBOUNDED

    def __init__(self, ticket: Ticket) -> None:
        self._bus = Bus(ticket, Landmarks)

    def readings(self, timeout_s: float) -> list[Reading | None]:
        newest = deque((seen for seen in self._bus.poll(timeout_s) if isinstance(seen, Landmarks)), maxlen=1)
        return [
            face_mesh.solve(np.reshape(seen.points, (-1, 3)), seen.aspect) if seen.points else None
            for seen in newest
        ]

    def corrected(self, reading: Reading) -> Reading:
        return face_mesh.untangle(reading)
