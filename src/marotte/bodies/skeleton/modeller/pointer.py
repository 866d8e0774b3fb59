"""Follows one browser's pointer and keys in the modeller, and says which edits they come to."""

from dataclasses import dataclass, field, replace

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.modeller import protocol as said
from marotte.bodies.skeleton.modeller import tools
from marotte.bodies.skeleton.modeller.cover_editor import CoverEditor
from marotte.bodies.skeleton.modeller.gizmos import gizmos_of
from marotte.bodies.skeleton.modeller.panes import Leg, OrbitCamera, PaneProjection, fitted
from marotte.bodies.skeleton.modeller.pick import NEAR_PX, Pick, followed, travelled
from marotte.bodies.skeleton.modeller.protocol import ModellerEvent, ModellerRequest, Pane
from marotte.bodies.skeleton.modeller.rest_shapes import RestShapeCache
from marotte.bodies.skeleton.modeller.tool_context import DragPath, Hold, Outcome, ToolContext

COVER_PANES = ("ring", "profile")

_WAYS = {"up": -1j, "down": 1j, "left": -1, "right": 1}
_NUDGE_PX, _NUDGE_DEG = 4, 5


@dataclass
class Drag:
    pane: Pane
    hold: Hold | None  # With none, it moves the camera.
    trail: list[complex]
    orbits: bool = False
    sketches: bool = False
    legs: list[Leg] = field(default_factory=list)

    def outcome(self) -> Outcome:
        return self.hold(DragPath(self.legs, self.trail)) if self.hold else Outcome()


class PointerTracker:
    def __init__(self, request: ModellerRequest, body: SkeletonBody, forms: RestShapeCache) -> None:
        self.request, self.body, self._forms = request, body, forms
        self.pick = Pick(next(iter(body.layout.names), ""))
        self.drag: Drag | None = None
        self.clicks: list[complex] | None = None  # Of a ring that is being clicked out.
        self._cameras = dict.fromkeys((False, True), fitted(body.layout))  # By whether it orbits.

    def follow(self, request: ModellerRequest, body: SkeletonBody) -> None:
        if body is not self.body:
            self.pick = followed(self.pick, self.body, body)
        if not any(pane.name == "ring" for pane in request.panes):
            self.clicks = None
        self.request, self.body = request, body

    @property
    def context(self) -> ToolContext:
        request = self.request
        return ToolContext(
            request.puppet, self.body, self.pick, request.tool, request.mirror, request.with_children
        )

    def projection(self, pane: Pane) -> PaneProjection:
        return self._camera(pane).projection(pane)

    def hear(self, event: ModellerEvent) -> Outcome:
        """What is to be saved now. Raises ValueError for a cover that could not be."""
        pane = next((each for each in self.request.panes if each.name == getattr(event, "pane", "")), None)
        match event:
            case said.PressPane() if pane:
                self._press(pane, complex(*event.at), event.knob, event.camera)
            case said.DragOn() if pane and self.drag:
                self._extend(self.drag, pane, [complex(*step) for step in event.by])
            case said.EndDrag(keep) if self.drag:
                drag, self.drag = self.drag, None
                return drag.outcome() if keep else Outcome()
            case said.NudgeKnob() if pane and self.pick.joint:
                return self._nudge(pane, event.knob, _WAYS[event.way])
            case said.TravelTree(way):
                self.pick = travelled(self.body.layout, self.pick, way)
            case said.PickJoint(joint, feature) if joint in self.body.joints:
                is_worn = feature in range(len(self.body.joints[joint].features))
                self.pick, self.clicks = Pick(joint, feature=feature if is_worn else None), None
            case said.ZoomPane() if pane and pane.name not in COVER_PANES:
                self._aim(pane, self._camera(pane).zoomed(pane, complex(*event.at), event.factor))
            case said.FitPanes():
                self._cameras = {
                    orbits: replace(fitted(self.body.layout), yaw_deg=old.yaw_deg, pitch_deg=old.pitch_deg)
                    for orbits, old in self._cameras.items()
                }
            case said.CoverAction("click out"):
                self.clicks = [] if self.clicks is None else None
            case said.CoverAction(action) if self.pick.joint:
                return CoverEditor(self.context).acted(action)
            case said.SetDome(amount) if self.pick.joint:
                return CoverEditor(self.context).domed(amount)
        return Outcome()

    def _camera(self, pane: Pane) -> OrbitCamera:
        return self._cameras[pane.name == "perspective"]

    def _aim(self, pane: Pane, camera: OrbitCamera) -> None:
        self._cameras[pane.name == "perspective"] = camera

    def _press(self, pane: Pane, spot: complex, knob: str, camera: str | None) -> None:
        self.drag = drag = Drag(pane, None, [spot], orbits=pane.name == "perspective" and camera != "pan")
        if pane.name in COVER_PANES:
            if camera or not self.pick.joint:
                self.drag = None
            elif pane.name == "ring" and self.clicks is not None:
                self._click_out(drag, self.clicks)
            else:
                self.pick, drag.hold = CoverEditor(self.context).pressed(pane, spot, knob)
                drag.sketches, self.clicks = pane.name == "ring" and not knob, None
        elif knob and not camera:
            drag.hold = tools.knob_hold(self.context, knob)
        elif not camera:
            form = self._forms.whole(self.body, pane.hidden)
            self.pick, drag.hold = tools.pressed(self.context, form, self.projection(pane), spot)

    def _click_out(self, drag: Drag, clicks: list[complex]) -> None:
        """A click on its first point ends it."""
        self.drag, cover_editor = None, CoverEditor(self.context)
        if len(clicks) > 2 and abs(drag.trail[0] - clicks[0]) < NEAR_PX:
            self.drag, self.clicks = drag, None
            drag.hold = lambda _: cover_editor.clicked_out(drag.pane, clicks)
        else:
            clicks.append(drag.trail[0])

    def _extend(self, drag: Drag, pane: Pane, steps: list[complex]) -> None:
        by = sum(steps, 0j)
        for step in steps:
            drag.trail.append(drag.trail[-1] + step)
        if not drag.hold:
            camera = self._camera(drag.pane)
            self._aim(drag.pane, camera.orbited(by) if drag.orbits else camera.panned(drag.pane, by))
        elif drag.legs and drag.legs[-1].projection.pane.name == pane.name:
            drag.legs[-1] = Leg(drag.legs[-1].projection, drag.legs[-1].by + by)
        else:
            drag.legs.append(Leg(self.projection(pane), by))

    def _nudge(self, pane: Pane, knob: str, way: complex) -> Outcome:
        projection = self.projection(pane)
        if pane.name in COVER_PANES:
            self.pick, hold = CoverEditor(self.context).pressed(pane, 0, knob)
            return hold(DragPath([Leg(projection, way)], [0, way * _NUDGE_PX]))
        if not (gizmo := gizmos_of(self.context, projection).get(knob)):
            return Outcome()
        stride = _NUDGE_DEG if gizmo.unit == "°" else round(_NUDGE_PX / 2 / projection.px_per_m, 3) or 0.001
        return tools.slid(gizmo, stride * (way.real - way.imag))
