"""Turns a drag on the stage into touches, through the grip that the puppet's poser gives."""

import numpy as np

from marotte.bodies.base import Body
from marotte.bodies.posers import Grip
from marotte.ipc.datagrams import Frame
from marotte.picture.geometry import inverted, moved_point
from marotte.server.revisions import Revision
from marotte.server.state import ServerState
from marotte.server.views.stage import stage_thread
from marotte.stage.flat_layers import posed_in_world

_NEAR_SHARE = 0.03  # Of the stage's height.


class Dragging:
    """One browser's drag. `pointer:x` and `pointer:y` run from -1 to 1 over the stage, with y upwards."""

    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._pointer = {"pointer:x": 0.0, "pointer:y": 0.0, "pointer:button": 0.0}
        self._held: tuple[str, Body, Grip] | None = None

    async def receive(self, signals: dict[str, float]) -> None:
        was_down = self._pointer["pointer:button"]
        self._pointer |= (heard := {name: signals[name] for name in self._pointer.keys() & signals.keys()})
        server, revision = self._server, self._server.store.revision
        if not self._pointer["pointer:button"]:
            self._held = None
        if not (heard and self._pointer["pointer:button"] and (self._held or not was_down)):
            return
        if not server.frames.latest or server.frames.latest.rig_version != revision.opened.rig.version:
            return
        frame, log = server.frames.latest, server.frames.alteration_log
        if touches := await stage_thread(lambda: self._touches(revision, frame, log, bool(was_down))):
            server.inputs.touch(touches)

    def _touches(self, revision: Revision, frame: Frame, log: bytes, was_down: bool) -> dict[str, float]:
        show, armed = revision.opened.show, self._server.reports.armed.puppets
        stage = show.stage
        x, y = self._pointer["pointer:x"], self._pointer["pointer:y"]
        on_stage = complex((1 + x) * stage.width_px, (1 - y) * stage.height_px) / 2
        time_s = max(frame.position, 0) / revision.opened.rig.rate_hz
        moment = revision.composition.moment(frame.values, log, time_s)
        behind = (
            posed_in_world(moment.world.cast, moment.world.camera, moment.world.transform)
            if moment.world
            else {}
        )
        for name, posed in reversed((behind | moment.layers).items()):
            if show.puppets[name].prop if armed is None else name not in armed:
                continue
            point = moved_point(undo := inverted(posed.transform), on_stage)
            body = revision.opened.show.puppets[name].body
            if not was_down:
                near = _NEAR_SHARE * stage.height_px * float(np.hypot(*undo[:2]))
                if grip := posed.poser.grip(posed.values, posed.altered, point, near):
                    self._held = name, body, grip
                    break
            elif self._held and self._held[:2] == (name, body):  # An edit may have removed what was held.
                values = self._held[2](posed.values, posed.altered, point)
                return {f"{name}.{channel}": value for channel, value in values.items()}
        return {}
