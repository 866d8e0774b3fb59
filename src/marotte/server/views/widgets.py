"""Lays a puppet's channels and poses out as sliders, pads and buttons."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from math import isinf

from msgspec import structs

from marotte.bodies.camera import CameraBody
from marotte.bodies.expression_rig import has_face
from marotte.bodies.expressions import EXPRESSIONS
from marotte.bodies.face.body import FaceBody
from marotte.bodies.jointed.channels import WHOLE
from marotte.bodies.machine.body import MachineBody
from marotte.bodies.model.body import ModelBody
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.channels import ANCHOR, size_m
from marotte.document.show import Puppet
from marotte.formats.audio.speech import LOUDNESS, SPEAKING
from marotte.motion.channel import Channel
from marotte.server.protocol.show import ChannelView, MoveButton, Pad, PoseButton, PuppetView, Section, Slider
from marotte.server.views.graph import rig_graph
from marotte.server.views.looks import look_view
from marotte.server.views.mappings import mapping_view


def puppet_view(name: str, puppet: Puppet, index: Mapping[str, int]) -> PuppetView:
    inputs = defaultdict(list)
    for binding in puppet.bindings:
        inputs[binding.channel].append(binding.input)
    views = {
        c.name: ChannelView(
            f"{name}.{c.name}", _label(c.name), index[f"{name}.{c.name}"],
            c.minimum, c.maximum, c.rest, c.unit, c.choices, inputs[c.name],
        )
        for c in puppet.channels()
    }  # fmt: skip

    # A control with the name of the pose that it fades in is shown as that pose's button.
    faded = {mix.pose for mix in puppet.mixes if mix.pose == mix.source}
    weighted = [control for control in puppet.controls if control in faded]
    mixed = {pose for mix in puppet.mixes for pose in (mix.pose, *(placed.pose for placed in mix.poses))}
    buttons: list[Slider | Pad | PoseButton | MoveButton] = []
    for pose in weighted:
        weight = views[pose]
        full = weight.rest + puppet.controls[pose].channel(pose).reach(1)
        buttons.append(
            PoseButton(weight.label, weight.name, {weight.name: full}, {weight.name: weight.rest}, weight)
        )
    for pose, values in puppet.poses.items():
        if pose not in mixed:
            press = {views[channel].name: value for channel, value in values.items()}
            release = {views[channel].name: views[channel].rest for channel in values}
            buttons.append(PoseButton(_label(pose), f"{name}.{pose}", press, release, None))

    idle = {c for behaviour in puppet.behaviours for c in behaviour.channels if not inputs[c]}
    idle |= {name for name in (SPEAKING, LOUDNESS) if not inputs[name]}
    by_hand = {c: views[c] for c in puppet.controls if c not in idle and c not in weighted}
    built_in = puppet.built_in_moves()
    sections = [
        Section("Poses", True, buttons),
        Section("Moves", True, [_move_button(name, move, puppet) for move in puppet.moves]),
        Section("Controls", True, list(_sliders_and_pads(by_hand))),
        Section("Expressions", False, [_move_button(name, move, puppet) for move in built_in]),
        Section(
            "Behaviours", False, list(_sliders_and_pads({c: views[c] for c in puppet.controls if c in idle}))
        ),
    ]
    by_section, actuators = defaultdict(list), puppet.body.actuators()
    if isinstance(puppet.body, SkeletonBody):
        # Ahead of the controls, most of which are the face's.
        sections[2:2] = _joint_sections(actuators, puppet.body.joints, size_m(puppet.body.layout), views)
        actuators = FaceBody().actuators() if puppet.body.has_face else ()
    elif isinstance(puppet.body, ModelBody):
        layout = puppet.body.layout
        sections[2:2] = _joint_sections(actuators, {*layout.stems}, float(f"{layout.size_m:.1g}"), views)
        actuators = (*puppet.body.shape_channels(), *puppet.body.face_channels())
        for channel in puppet.body.shape_channels():
            views[channel.name].label = _label(channel.name.partition(".")[2])
    for actuator in actuators:
        by_section[actuator.section or "Actuators"].append(actuator.name)
    is_open = not puppet.controls or isinstance(puppet.body, MachineBody)
    sections += [
        Section(title, is_open, list(_sliders_and_pads({c: views[c] for c in names})))
        for title, names in by_section.items()
    ]
    if isinstance(puppet.body, CameraBody):
        sections[-1] = Section("Camera", True, [Pad("Pan", views["x"], views["y"]), Slider(views["zoom"])])
    body = str(puppet.body.__struct_config__.tag)
    lacking = [expression for expression in EXPRESSIONS if built_in and expression not in puppet.controls]
    look = look_view(puppet.body) if isinstance(puppet.body, FaceBody) else None
    filled = [section for section in sections if section.widgets or section.groups]
    mapping = mapping_view(puppet.body) if isinstance(puppet.body, ModelBody) else None
    graph, is_humanoid = rig_graph(puppet), bool(puppet.humanoid())
    return PuppetView(name, body, filled, views, graph, look, lacking, mapping, is_humanoid, has_face(views))


def _joint_sections(
    actuators: Iterable[Channel], names: Collection[str], span_m: float, views: Mapping[str, ChannelView]
) -> list[Section]:
    """Each joint has several channels, so they are shown a joint at a time."""
    for axis in "xyz":
        views[axis].reach = 2 * span_m
    joints, targets = (defaultdict[str, dict[str, ChannelView]](dict) for _ in range(2))
    for channel in actuators:
        joint, _, own = channel.name.partition(".")
        if own and joint in names and own not in ANCHOR:  # Anchors are the solver's own notes.
            if isinf(channel.maximum):
                views[channel.name].reach = span_m if channel.unit == "m" else 2 * (abs(channel.rest) or 1)
            group = targets if own.startswith(("reach", "pin", "aim")) else joints
            group[joint][own] = structs.replace(views[channel.name], label=_label(own.replace(".", " ")))
    return [
        Section("Whole", True, [Slider(views[name]) for name in WHOLE]),
        *(
            Section(title, True, [], {joint: [*_sliders_and_pads(own)] for joint, own in groups.items()})
            for title, groups in (("Joints", joints), ("Targets", targets))
        ),
    ]


def _move_button(name: str, move: str, puppet: Puppet) -> MoveButton:
    bindings = [binding for binding in puppet.bindings if binding.move == move]
    return MoveButton(
        _label(move.replace("-", " ")),
        f"{name}.{move}",
        any(b.repeat for b in bindings),
        [b.input for b in bindings],
    )


def _sliders_and_pads(views: Mapping[str, ChannelView]) -> Iterator[Slider | Pad]:
    for name, view in views.items():
        stem = name[:-2]
        if name[-2:] not in (".x", ".y") or not {f"{stem}.x", f"{stem}.y"} <= views.keys():
            yield Slider(view)
        elif name.endswith(".x"):
            yield Pad(_label(stem), view, views[f"{stem}.y"])


def _label(name: str) -> str:
    """`jawOpen` reads as `Jaw open`."""
    words = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)
    return words[:1].upper() + words[1:]
