"""Performing by dragging on the stage: a hand bends its limb, and a part turns, slides or reaches."""

import numpy as np

from marotte.bodies.cartoon.drag_solver import Grip, grip_at
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.bodies.face.body import FaceBody
from marotte.bodies.jointed.limb_dragging import LimbGrip
from marotte.bodies.machine.gauges import Gauges
from marotte.bodies.skeleton.dragging import limb_at
from marotte.picture.geometry import inverted, moved_point
from marotte.server.state import ServerState
from marotte.stage.composition import PosedPuppet

_NEAR_SHARE = 0.03  # Of the stage's height.


class Dragging:
    """For one browser. `pointer:x` and `pointer:y` run from -1 to 1 over the stage, with y upwards."""

    def __init__(self, server_state: ServerState) -> None:
        self._server_state = server_state
        self._pointer = {"pointer:x": 0.0, "pointer:y": 0.0, "pointer:button": 0.0}
        self._held: tuple[str, Grip | LimbGrip] | None = None

    def hear(self, signals: dict[str, float]) -> None:
        was_down = self._pointer["pointer:button"]
        self._pointer |= (heard := {name: signals[name] for name in self._pointer.keys() & signals.keys()})
        server_state, revision = self._server_state, self._server_state.revision
        if not self._pointer["pointer:button"]:
            self._held = None
        if not (heard and self._pointer["pointer:button"] and (self._held or not was_down)):
            return
        if not server_state.frame or server_state.frame.rig_version != revision.opened.rig.version:
            return
        stage, armed = revision.opened.show.stage, server_state.armed.puppets
        x, y = self._pointer["pointer:x"], self._pointer["pointer:y"]
        on_stage = complex((1 + x) * stage.width_px, (1 - y) * stage.height_px) / 2
        time_s = max(server_state.frame.position, 0) / revision.opened.rig.rate_hz
        for name, figure in reversed(
            revision.staging.figures(server_state.frame.values, server_state.log, time_s).items()
        ):
            if armed is not None and name not in armed:
                continue
            point = moved_point(undo := inverted(figure.transform), on_stage)
            if not was_down:
                if grip := _grip(figure, point, _NEAR_SHARE * stage.height_px * float(np.hypot(*undo[:2]))):
                    self._held = name, grip
                    return
            elif self._held and self._held[0] == name:
                values = _reached(figure, self._held[1], point)
                server_state.inputs.touch({f"{name}.{channel}": value for channel, value in values.items()})


def _grip(figure: PosedPuppet, point: complex, near: float) -> Grip | LimbGrip | None:
    from marotte.bodies.model.dragging import joint_at  # These two bring the glTF reader.
    from marotte.bodies.model.poser import ModelPoser

    """`point` and `near` are in the figure's own coordinates."""
    if isinstance(poser := figure.poser, CartoonPoser):
        return grip_at(poser, poser.pose(figure.values, figure.altered), point, near)
    if isinstance(poser, ModelPoser):
        return joint_at(poser, figure.values, point, near)
    if isinstance(poser, FaceBody | Gauges):
        return None
    return limb_at(poser, figure.values, figure.altered, point, near)


def _reached(figure: PosedPuppet, grip: Grip | LimbGrip, point: complex) -> dict[str, float]:
    """Nothing, if an edit has taken away what was held."""
    if isinstance(poser := figure.poser, FaceBody | Gauges) or not set(grip.channels) <= poser.index.keys():
        return {}
    if isinstance(grip, LimbGrip):
        return grip.reach(point)
    return grip.reach(poser, figure.values, figure.altered, point) if isinstance(poser, CartoonPoser) else {}
