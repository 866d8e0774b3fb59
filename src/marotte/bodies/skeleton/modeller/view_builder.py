"""Builds one browser's ModellerViews. A drag is previewed by applying its edit, with nothing saved."""

from collections.abc import Callable

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.edits.joints import skeleton_of
from marotte.bodies.skeleton.modeller import drawing
from marotte.bodies.skeleton.modeller.catalogue import catalogue
from marotte.bodies.skeleton.modeller.cover_editor import CoverEditor
from marotte.bodies.skeleton.modeller.gizmos import gizmos_of
from marotte.bodies.skeleton.modeller.panes import PaneProjection
from marotte.bodies.skeleton.modeller.pick import branch_of, pick_after_edit
from marotte.bodies.skeleton.modeller.pointer import COVER_PANES, PointerTracker
from marotte.bodies.skeleton.modeller.protocol import Knob, ModellerPane, ModellerView, Pane, Picked
from marotte.bodies.skeleton.modeller.rest_shapes import RestShapeCache
from marotte.bodies.skeleton.modeller.tool_context import ToolContext
from marotte.document.show import Show
from marotte.errors import MarotteError, as_sentence
from marotte.picture.drawing import Group
from marotte.server.views.pictures import PictureDiffer

_NOTHING = Group(())


class ViewBuilder:
    def __init__(self, shapes: RestShapeCache) -> None:
        self._shapes, self._differ = shapes, PictureDiffer()
        self._layers: dict[str, tuple[object, Group]] = {}
        self._catalogued: tuple[Show, str] | None = None

    def refusal(self, puppet: str, problem: str) -> ModellerView:
        return ModellerView(puppet, self._differ.root(_NOTHING), [], None, None, "", problem)

    def view(self, show: Show, tracker: PointerTracker, problem: str) -> ModellerView:
        context, reading = tracker.context, ""
        try:
            context, reading = _preview(show, tracker)
        except (MarotteError, ValueError) as error:
            if not (
                tracker.drag and tracker.drag.sketches
            ):  # A ring that has just been begun is not yet valid.
                problem = as_sentence(error)
        layers, panes = list[Group](), list[ModellerPane]()
        for pane in tracker.request.panes:
            if pane.name in COVER_PANES:
                under, (over, knobs) = _NOTHING, _cover_drawn(context, tracker, pane)
            else:
                under, over, knobs = self._drawn(show, context, tracker.projection(pane))
            layers += under, over
            panes.append(ModellerPane(pane.name, pane.width_px, pane.height_px, knobs))
        is_listed = self._catalogued and self._catalogued[0] is show and self._catalogued[1] == context.puppet
        self._catalogued = show, context.puppet
        root, lists = (
            self._differ.root(Group(tuple(layers))),
            None if is_listed else catalogue(show, tracker.body),
        )
        return ModellerView(context.puppet, root, panes, _picked(tracker), lists, reading, problem)

    def _drawn(
        self, show: Show, context: ToolContext, projection: PaneProjection
    ) -> tuple[Group, Group, list[Knob]]:
        pane, shapes = projection.pane, self._shapes
        whole, present = shapes.whole(context.body, pane.hidden), shapes.present(context.body, pane.hidden)
        others = (show.puppets[n].body for n in pane.others if n in show.puppets and n != context.puppet)
        ghosts = [shapes.present(body) for body in others if isinstance(body, SkeletonBody)]
        ghosts += [whole] * (whole is not present)
        gizmos = (
            [*gizmos_of(context, projection).values()] if context.pick.joint in whole.layout.numbers else []
        )
        under = self._kept(
            f"{pane.name} under",
            (projection, present, ghosts),
            lambda: drawing.surface(projection, present, ghosts),
        )
        over = self._kept(
            f"{pane.name} over",
            (projection, whole, context._replace(body=present.body)),
            lambda: drawing.overlay(context, projection, whole.layout, present.layout, gizmos),
        )
        return under, over, [Knob(g.label, (g.knob.real, g.knob.imag), g.color, g.mark) for g in gizmos]

    def _kept(self, name: str, source: object, draw: Callable[[], Group]) -> Group:
        """The same object while its source is unchanged, so that it is neither sent nor painted again."""
        if name not in self._layers or self._layers[name][0] != source:
            self._layers[name] = source, draw()
        return self._layers[name][1]


def _preview(show: Show, tracker: PointerTracker) -> tuple[ToolContext, str]:
    context = tracker.context
    if not tracker.drag or not (outcome := tracker.drag.outcome()).edit:
        return context, ""
    body = skeleton_of(outcome.edit.changed_puppet(show.puppets[context.puppet]))
    pick = pick_after_edit(outcome.pick or context.pick, context.body, body)
    return context._replace(body=body, pick=pick), outcome.reading


def _cover_drawn(context: ToolContext, tracker: PointerTracker, pane: Pane) -> tuple[Group, list[Knob]]:
    if not tracker.pick.joint:
        return _NOTHING, []
    sketch = tracker.drag.trail if tracker.drag and tracker.drag.sketches else tracker.clicks or []
    group, knobs = CoverEditor(context, CoverEditor(tracker.context).cover).drawn(pane, sketch)
    return group, [] if pane.name == "ring" and tracker.clicks is not None else knobs


def _picked(tracker: PointerTracker) -> Picked | None:
    context, layout, pick = tracker.context, tracker.body.layout, tracker.pick
    if not pick.joint:
        return None
    cover_editor = CoverEditor(context)
    return Picked(
        pick.joint, layout.kind(pick.joint), branch_of(layout, pick), pick.feature,
        context.joint.all_limits(),
        cover_editor.cover, cover_editor.ring, tracker.clicks is not None,
    )  # fmt: skip
