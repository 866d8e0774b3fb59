"""Converts VRM 0.x's extension to VRM 1.0's form."""

from marotte.formats.gltf import vrm_schema as vrm
from marotte.formats.gltf.materials import to_linear
from marotte.formats.gltf.source import Source
from marotte.formats.protocols.vmc import PRESETS

_PRESETS = {old.casefold(): new for new, old in PRESETS.items() if new != "surprised"}  # That came with 1.0.
_COLORS = {"_Color": "color", "_EmissionColor": "emissionColor"}


def upgraded(source: Source, old: vrm.OldVrm) -> tuple[vrm.Vrm, vrm.VrmSpringBones]:
    """Each spring gets only its first joint, since in 0.x all of that joint's descendants swing."""
    expressions, bones = vrm.Expressions(), old.humanoid.human_bones
    for group in old.blend_shape_master.blend_shape_groups:
        preset = _PRESETS.get(group.preset_name.casefold())
        (expressions.preset if preset else expressions.custom)[preset or group.name] = _expression(
            source, group
        )
    named = {
        each.bone.replace("ThumbProximal", "ThumbMetacarpal").replace(
            "ThumbIntermediate", "ThumbProximal"
        ): each
        for each in (bones.values() if isinstance(bones, dict) else bones)
    }
    look_at = _look_at(old.first_person) if old.first_person else None
    return vrm.Vrm(old.meta, vrm.Bones(named), expressions, look_at), _springs(old.secondary_animation)


def _expression(source: Source, group: vrm.OldExpression) -> vrm.Expression:
    binds = [vrm.MorphBind(bind.index, bind.weight / 100, mesh=bind.mesh) for bind in group.binds]
    expression = vrm.Expression(binds, is_binary=group.is_binary)
    materials = (
        {each.name: n for n, each in enumerate(source.document.materials)} if group.material_values else {}
    )
    for value in group.material_values:
        if (material := materials.get(value.material_name)) is None or len(value.target_value) != 4:
            continue
        a, b, c, d = value.target_value
        if value.property_name == "_MainTex_ST":  # Unity's V runs upwards.
            expression.texture_transform_binds.append(vrm.UvBind(material, (a, b), (c, 1 - d - b)))
        elif kind := _COLORS.get(value.property_name):
            red, green, blue = to_linear((a, b, c)).tolist()
            expression.material_color_binds.append(vrm.ColorBind(material, kind, (red, green, blue, d)))
    return expression


def _look_at(old: vrm.OldLookAt) -> vrm.VrmLookAt:
    across = old.look_at_horizontal_inner, old.look_at_horizontal_outer
    ranges = (*across, old.look_at_vertical_down, old.look_at_vertical_up)
    kind = "expression" if old.look_at_type_name == "BlendShape" else "bone"
    return vrm.VrmLookAt(kind, *(vrm.RangeMap(each.x_range, each.y_range) for each in ranges))


def _springs(old: vrm.OldSprings) -> vrm.VrmSpringBones:
    new = vrm.VrmSpringBones()
    for group in old.collider_groups:
        first = len(new.colliders)
        for ball in group.colliders:  # Their Z is Unity's.
            sphere = vrm.Ball((ball.offset.x, ball.offset.y, -ball.offset.z), ball.radius)
            new.colliders.append(vrm.VrmCollider(group.node, vrm.ColliderShape(sphere)))
        new.collider_groups.append(vrm.ColliderGroup([*range(first, len(new.colliders))]))
    for each in old.bone_groups:
        down = each.gravity_dir.x, each.gravity_dir.y, each.gravity_dir.z
        for node in each.bones:
            joint = vrm.VrmSpringJoint(
                node, each.hit_radius, each.stiffiness, each.gravity_power, down, each.drag_force
            )
            new.springs.append(vrm.VrmSpring([joint], each.collider_groups, each.center))
    return new
