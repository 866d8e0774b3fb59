"""Turns one browser's pointer and keys in the modeller into edits."""

from dataclasses import dataclass, field, replace

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.modeller import protocol, tools
from marotte.bodies.skeleton.modeller.cover_editor import CoverEditor
from marotte.bodies.skeleton.modeller.gizmos import gizmos_of
from marotte.bodies.skeleton.modeller.panes import DragSegment, OrbitCamera, PaneProjection, fitted
from marotte.bodies.skeleton.modeller.pick import NEAR_PX, Pick, pick_after_edit, pick_after_travel
from marotte.bodies.skeleton.modeller.protocol import ModellerEvent, ModellerRequest, Pane
from marotte.bodies.skeleton.modeller.rest_shapes import RestShapeCache
from marotte.bodies.skeleton.modeller.tool_context import DragHandler, DragPath, Outcome, ToolContext

COVER_PANES = ("ring", "profile")

_WAYS = {"up": -1j, "down": 1j, "left": -1, "right": 1}
_NUDGE_PX, _NUDGE_DEG = 4, 5


@dataclass
class Drag:
    pane: Pane
    on_drag: DragHandler | None  # With none, it moves the camera.
    trail: list[complex]
    orbits: bool = False
    sketches: bool = False
    segments: list[DragSegment] = field(default_factory=list)

    def outcome(self) -> Outcome:
        return self.on_drag(DragPath(self.segments, self.trail)) if self.on_drag else Outcome()


class PointerTracker:
    def __init__(self, request: ModellerRequest, body: SkeletonBody, shapes: RestShapeCache) -> None:
        self.request, self.body, self._shapes = request, body, shapes
        self.pick = Pick(next(iter(body.layout.names), ""))
        self.drag: Drag | None = None
        self.clicks: list[complex] | None = None  # The points so far of a ring that is being drawn by clicks.
        self._cameras = dict.fromkeys((False, True), fitted(body.layout))  # By whether it orbits.

    def follow(self, request: ModellerRequest, body: SkeletonBody) -> None:
        if body is not self.body:
            self.pick = pick_after_edit(self.pick, self.body, body)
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

    def handle(self, event: ModellerEvent) -> Outcome:
        """Handles an event, and returns the edit to save, if any. Raises ValueError for an invalid cover."""
        pane = next((each for each in self.request.panes if each.name == getattr(event, "pane", "")), None)
        match event:
            case protocol.PressPane() if pane:
                self._press(pane, complex(*event.at), event.knob, event.camera)
            case protocol.DragOn() if pane and self.drag:
                self._extend(self.drag, pane, [complex(*step) for step in event.by])
            case protocol.EndDrag(keep) if self.drag:
                drag, self.drag = self.drag, None
                return drag.outcome() if keep else Outcome()
            case protocol.NudgeKnob() if pane and self.pick.joint:
                return self._nudge(pane, event.knob, _WAYS[event.way])
            case protocol.TravelTree(way):
                self.pick = pick_after_travel(self.body.layout, self.pick, way)
            case protocol.PickJoint(joint, feature) if joint in self.body.joints:
                has_feature = feature in range(len(self.body.joints[joint].features))
                self.pick, self.clicks = Pick(joint, feature=feature if has_feature else None), None
            case protocol.ZoomPane() if pane and pane.name not in COVER_PANES:
                self._set_camera(pane, self._camera(pane).zoomed(pane, complex(*event.at), event.factor))
            case protocol.FitPanes():
                self._cameras = {
                    orbits: replace(fitted(self.body.layout), yaw_deg=old.yaw_deg, pitch_deg=old.pitch_deg)
                    for orbits, old in self._cameras.items()
                }
            case protocol.CoverAction("click out"):
                self.clicks = [] if self.clicks is None else None
            case protocol.CoverAction(action) if self.pick.joint:
                return CoverEditor(self.context).acted(action)
            case protocol.SetDome(amount) if self.pick.joint:
                return CoverEditor(self.context).domed(amount)
        return Outcome()

    def _camera(self, pane: Pane) -> OrbitCamera:
        return self._cameras[pane.name == "perspective"]

    def _set_camera(self, pane: Pane, camera: OrbitCamera) -> None:
        self._cameras[pane.name == "perspective"] = camera

    def _press(self, pane: Pane, spot: complex, knob: str, camera: str | None) -> None:
        self.drag = drag = Drag(pane, None, [spot], orbits=pane.name == "perspective" and camera != "pan")
        if pane.name in COVER_PANES:
            if camera or not self.pick.joint:
                self.drag = None
            elif pane.name == "ring" and self.clicks is not None:
                self._add_ring_click(drag, self.clicks)
            else:
                self.pick, drag.on_drag = CoverEditor(self.context).pressed(pane, spot, knob)
                drag.sketches, self.clicks = pane.name == "ring" and not knob, None
        elif knob and not camera:
            drag.on_drag = tools.knob_handler(self.context, knob)
        elif not camera:
            shape = self._shapes.whole(self.body, pane.hidden)
            self.pick, drag.on_drag = tools.pressed(self.context, shape, self.projection(pane), spot)

    def _add_ring_click(self, drag: Drag, clicks: list[complex]) -> None:
        """Adds a clicked point to a new ring. A click on its first point ends it."""
        self.drag, cover_editor = None, CoverEditor(self.context)
        if len(clicks) > 2 and abs(drag.trail[0] - clicks[0]) < NEAR_PX:
            self.drag, self.clicks = drag, None
            drag.on_drag = lambda _: cover_editor.ring_from_clicks(drag.pane, clicks)
        else:
            clicks.append(drag.trail[0])

    def _extend(self, drag: Drag, pane: Pane, steps: list[complex]) -> None:
        by = sum(steps, 0j)
        for step in steps:
            drag.trail.append(drag.trail[-1] + step)
        if not drag.on_drag:
            camera = self._camera(drag.pane)
            self._set_camera(drag.pane, camera.orbited(by) if drag.orbits else camera.panned(drag.pane, by))
        elif drag.segments and drag.segments[-1].projection.pane.name == pane.name:
            drag.segments[-1] = DragSegment(drag.segments[-1].projection, drag.segments[-1].by + by)
        else:
            drag.segments.append(DragSegment(self.projection(pane), by))

    def _nudge(self, pane: Pane, knob: str, way: complex) -> Outcome:
        projection = self.projection(pane)
        if pane.name in COVER_PANES:
            self.pick, on_drag = CoverEditor(self.context).pressed(pane, 0, knob)
            return on_drag(DragPath([DragSegment(projection, way)], [0, way * _NUDGE_PX]))
        if not (gizmo := gizmos_of(self.context, projection).get(knob)):
            return Outcome()
        stride = _NUDGE_DEG if gizmo.unit == "°" else round(_NUDGE_PX / 2 / projection.px_per_m, 3) or 0.001
        return tools.gizmo_outcome(gizmo, stride * (way.real - way.imag))
