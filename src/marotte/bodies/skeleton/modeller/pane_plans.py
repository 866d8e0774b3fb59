"""Makes one browser's Plans. A drag is shown as its edit would leave the puppet, with nothing saved."""

from collections.abc import Callable

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.edits.joints import skeleton_of
from marotte.bodies.skeleton.modeller import drawing
from marotte.bodies.skeleton.modeller.catalogue import catalogue
from marotte.bodies.skeleton.modeller.cover_editor import CoverEditor
from marotte.bodies.skeleton.modeller.gizmos import gizmos_of
from marotte.bodies.skeleton.modeller.panes import PaneProjection
from marotte.bodies.skeleton.modeller.pick import branch_of, followed
from marotte.bodies.skeleton.modeller.pointer import COVER_PANES, PointerTracker
from marotte.bodies.skeleton.modeller.protocol import Knob, Pane, PanePlan, Picked, Plan
from marotte.bodies.skeleton.modeller.rest_shapes import RestShapeCache
from marotte.bodies.skeleton.modeller.tool_context import ToolContext
from marotte.document.show import Show
from marotte.errors import MarotteError, as_sentence
from marotte.picture.drawing import Group
from marotte.server.views.pictures import PictureDiffer

_NOTHING = Group(())


class Planner:
    def __init__(self, forms: RestShapeCache) -> None:
        self._forms, self._differ = forms, PictureDiffer()
        self._layers: dict[str, tuple[object, Group]] = {}
        self._listed: tuple[Show, str] | None = None

    def refusal(self, puppet: str, problem: str) -> Plan:
        return Plan(puppet, self._differ.root(_NOTHING), [], None, None, "", problem)

    def plan(self, show: Show, hands: PointerTracker, problem: str) -> Plan:
        context, reading = hands.context, ""
        try:
            context, reading = _tried(show, hands)
        except (MarotteError, ValueError) as error:
            if not (hands.drag and hands.drag.sketches):  # A ring that has just been begun is no ring yet.
                problem = as_sentence(error)
        layers, panes = list[Group](), list[PanePlan]()
        for pane in hands.request.panes:
            if pane.name in COVER_PANES:
                under, (over, knobs) = _NOTHING, _cover_drawn(context, hands, pane)
            else:
                under, over, knobs = self._drawn(show, context, hands.projection(pane))
            layers += under, over
            panes.append(PanePlan(pane.name, pane.width_px, pane.height_px, knobs))
        is_listed = self._listed and self._listed[0] is show and self._listed[1] == context.puppet
        self._listed = show, context.puppet
        root, lists = (
            self._differ.root(Group(tuple(layers))),
            None if is_listed else catalogue(show, hands.body),
        )
        return Plan(context.puppet, root, panes, _picked(hands), lists, reading, problem)

    def _drawn(
        self, show: Show, context: ToolContext, projection: PaneProjection
    ) -> tuple[Group, Group, list[Knob]]:
        pane, forms = projection.pane, self._forms
        whole, present = forms.whole(context.body, pane.hidden), forms.present(context.body, pane.hidden)
        others = (show.puppets[n].body for n in pane.others if n in show.puppets and n != context.puppet)
        ghosts = [forms.present(body) for body in others if isinstance(body, SkeletonBody)]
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


def _tried(show: Show, hands: PointerTracker) -> tuple[ToolContext, str]:
    context = hands.context
    if not hands.drag or not (outcome := hands.drag.outcome()).edit:
        return context, ""
    body = skeleton_of(outcome.edit.changed_puppet(show.puppets[context.puppet]))
    pick = followed(outcome.pick or context.pick, context.body, body)
    return context._replace(body=body, pick=pick), outcome.reading


def _cover_drawn(context: ToolContext, hands: PointerTracker, pane: Pane) -> tuple[Group, list[Knob]]:
    if not hands.pick.joint:
        return _NOTHING, []
    sketch = hands.drag.trail if hands.drag and hands.drag.sketches else hands.clicks or []
    group, knobs = CoverEditor(context, CoverEditor(hands.context).cover).drawn(pane, sketch)
    return group, [] if pane.name == "ring" and hands.clicks is not None else knobs


def _picked(hands: PointerTracker) -> Picked | None:
    context, layout, pick = hands.context, hands.body.layout, hands.pick
    if not pick.joint:
        return None
    cover_editor = CoverEditor(context)
    return Picked(
        pick.joint, layout.kind(pick.joint), branch_of(layout, pick), pick.feature,
        context.joint.all_limits(),
        cover_editor.cover, cover_editor.ring, hands.clicks is not None,
    )  # fmt: skip
