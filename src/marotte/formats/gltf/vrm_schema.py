"""The parts of VRM's extensions that Marotte reads. Those of version 0.x are "old"."""

from typing import Any

from msgspec import field

from marotte.formats.gltf.schema import Four, GltfRecord, Number, Pair, Triple


class BoneNode(GltfRecord):
    node: int = -1
    bone: str = ""  # Only in 0.x.


class Bones(GltfRecord):
    human_bones: dict[str, BoneNode] | list[BoneNode] = {}


class MorphBind(GltfRecord):
    index: int = -1
    weight: Number = 0
    node: int = -1
    mesh: int = -1  # In place of the node, in 0.x.


class ColorBind(GltfRecord):
    material: int
    type: str
    target_value: Four


class UvBind(GltfRecord):
    material: int
    scale: Pair = (1, 1)
    offset: Pair = (0, 0)


class Expression(GltfRecord):
    morph_target_binds: list[MorphBind] = []
    material_color_binds: list[ColorBind] = []
    texture_transform_binds: list[UvBind] = []
    is_binary: bool = False
    override_blink: str = "none"
    override_look_at: str = "none"
    override_mouth: str = "none"


class Expressions(GltfRecord):
    preset: dict[str, Expression] = {}
    custom: dict[str, Expression] = {}


class RangeMap(GltfRecord):
    input_max_value: Number = 90
    output_scale: Number | None = None


class VrmLookAt(GltfRecord):
    type: str = "bone"
    range_map_horizontal_inner: RangeMap = field(default_factory=RangeMap)
    range_map_horizontal_outer: RangeMap = field(default_factory=RangeMap)
    range_map_vertical_down: RangeMap = field(default_factory=RangeMap)
    range_map_vertical_up: RangeMap = field(default_factory=RangeMap)


class Vrm(GltfRecord):
    meta: dict[str, Any] = {}
    humanoid: Bones = field(default_factory=Bones)
    expressions: Expressions = field(default_factory=Expressions)
    look_at: VrmLookAt | None = None


class VrmAnimation(GltfRecord):
    humanoid: Bones = field(default_factory=Bones)


class Ball(GltfRecord):
    offset: Triple = (0, 0, 0)
    radius: Number = 0
    tail: Triple | None = None  # A capsule's other end.


class ColliderShape(GltfRecord):
    sphere: Ball | None = None
    capsule: Ball | None = None


class VrmCollider(GltfRecord):
    node: int
    shape: ColliderShape


class ColliderGroup(GltfRecord):
    colliders: list[int] = []


class VrmSpringJoint(GltfRecord):
    node: int
    hit_radius: Number = 0
    stiffness: Number = 1
    gravity_power: Number = 0
    gravity_dir: Triple = (0, -1, 0)
    drag_force: Number = 0.5


class VrmSpring(GltfRecord):
    joints: list[VrmSpringJoint] = []
    collider_groups: list[int] = []
    center: int = -1


class VrmSpringBones(GltfRecord):
    colliders: list[VrmCollider] = []
    collider_groups: list[ColliderGroup] = []
    springs: list[VrmSpring] = []


class OldVector(GltfRecord):
    x: Number = 0
    y: Number = 0
    z: Number = 0


class OldMaterial(GltfRecord):
    shader: str = ""
    render_queue: int = -1
    float_properties: dict[str, Number | None] = {}
    vector_properties: dict[str, list[Number]] = {}
    texture_properties: dict[str, int] = {}


class OldMaterialValue(GltfRecord):
    material_name: str = ""
    property_name: str = ""
    target_value: list[Number] = []


class OldExpression(GltfRecord):
    name: str = ""
    preset_name: str = ""
    binds: list[MorphBind] = []
    material_values: list[OldMaterialValue] = []
    is_binary: bool = False


class OldExpressions(GltfRecord):
    blend_shape_groups: list[OldExpression] = []


class OldRange(GltfRecord):
    x_range: Number = 90
    y_range: Number | None = None


class OldLookAt(GltfRecord):
    look_at_type_name: str = "Bone"
    look_at_horizontal_inner: OldRange = field(default_factory=OldRange)
    look_at_horizontal_outer: OldRange = field(default_factory=OldRange)
    look_at_vertical_down: OldRange = field(default_factory=OldRange)
    look_at_vertical_up: OldRange = field(default_factory=OldRange)


class OldBall(GltfRecord):
    offset: OldVector = field(default_factory=OldVector)
    radius: Number = 0


class OldColliders(GltfRecord):
    node: int = -1
    colliders: list[OldBall] = []


class OldSpring(GltfRecord):
    bones: list[int] = []
    collider_groups: list[int] = []
    center: int = -1
    stiffiness: Number = 1  # The format's own spelling.
    gravity_power: Number = 0
    gravity_dir: OldVector = field(default_factory=OldVector)
    drag_force: Number = 0.4
    hit_radius: Number = 0


class OldSprings(GltfRecord):
    bone_groups: list[OldSpring] = []
    collider_groups: list[OldColliders] = []


class OldVrm(GltfRecord):
    meta: dict[str, Any] = {}
    humanoid: Bones = field(default_factory=Bones)
    blend_shape_master: OldExpressions = field(default_factory=OldExpressions)
    first_person: OldLookAt | None = None
    secondary_animation: OldSprings = field(default_factory=OldSprings)
    material_properties: list[OldMaterial] = []
