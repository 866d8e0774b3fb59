"""What VRM adds to a model, in either version. A part that refers to nothing is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from marotte.formats.gltf import vrm_schema as vrm
from marotte.formats.gltf.old_vrm import upgraded
from marotte.formats.gltf.source import Source
from marotte.formats.gltf.tree import Tree, distinct_names

MAX_EXPRESSIONS = 1000
MAX_COLLIDERS = 1000
MAX_SPRINGS = 2000

_NO_TERMS = ("texture", "thumbnailImage", "version")


@dataclass(frozen=True)
class SpringJoint:
    settings: vrm.VrmSpringJoint
    end: int  # The node that it points to, or -1.
    centre: int  # A node whose own motion does not swing it, or -1.
    colliders: tuple[int, ...]


@dataclass(frozen=True)
class VrmAvatar:
    """Nodes are numbered as in the Tree, except within an expression, where they are as in the file."""

    bones: dict[str, int] = field(default_factory=dict)
    expressions: dict[str, vrm.Expression] = field(default_factory=dict)
    look_at: vrm.VrmLookAt | None = None
    swinging: dict[int, SpringJoint] = field(default_factory=dict)
    colliders: dict[int, tuple[int, vrm.Ball]] = field(default_factory=dict)  # Each with its node.
    terms: tuple[str, ...] = ()
    old_materials: list[vrm.OldMaterial] = field(default_factory=list)


def read_avatar(source: Source, tree: Tree) -> VrmAvatar:
    old, numbers = None, dict(enumerate(tree.numbers))
    if new := source.extension("VRMC_vrm", vrm.Vrm):
        springs = source.extension("VRMC_springBone", vrm.VrmSpringBones) or vrm.VrmSpringBones()
    elif old := source.extension("VRM", vrm.OldVrm):
        if len(old.blend_shape_master.blend_shape_groups) > MAX_EXPRESSIONS:
            raise source.too_many(f"{MAX_EXPRESSIONS:,} expressions")
        new, springs = upgraded(source, old)
    elif motion := source.extension("VRMC_vrm_animation", vrm.VrmAnimation):
        new, springs = vrm.Vrm(humanoid=motion.humanoid), vrm.VrmSpringBones()
    else:
        return VrmAvatar()
    expressions = [*new.expressions.preset.items(), *new.expressions.custom.items()]
    if len(expressions) > MAX_EXPRESSIONS:
        raise source.too_many(f"{MAX_EXPRESSIONS:,} expressions")
    if (
        max(len(springs.colliders), len(springs.collider_groups)) > MAX_COLLIDERS
        or len(springs.springs) > MAX_SPRINGS
    ):
        raise source.too_many(f"{MAX_COLLIDERS:,} colliders or {MAX_SPRINGS:,} springs")
    colliders = {
        number: (numbers[each.node], ball)
        for number, each in enumerate(springs.colliders)
        if each.node in numbers and (ball := each.shape.sphere or each.shape.capsule)
    }
    bones = new.humanoid.human_bones if isinstance(new.humanoid.human_bones, dict) else {}
    return VrmAvatar(
        {name: numbers[bone.node] for name, bone in bones.items() if bone.node in numbers},
        dict(zip(distinct_names(name for name, _ in expressions), (e for _, e in expressions), strict=True)),
        new.look_at,
        _spring_joints(springs, tree, {*colliders}, is_old=old is not None),
        colliders,
        tuple(_terms(new)),
        old.material_properties if old else [],
    )


def _spring_joints(
    springs: vrm.VrmSpringBones, tree: Tree, known: set[int], is_old: bool
) -> dict[int, SpringJoint]:
    numbers, swinging = dict(enumerate(tree.numbers)), dict[int, SpringJoint]()
    groups = {
        number: known.intersection(group.colliders) for number, group in enumerate(springs.collider_groups)
    }
    for spring in springs.springs:
        colliders = tuple(
            sorted(set[int]().union(*(groups.get(group, ()) for group in {*spring.collider_groups})))
        )
        ends = [numbers.get(joint.node, -1) for joint in spring.joints[1:]] + [-1] * is_old
        for joint, end in zip(spring.joints, ends, strict=False):
            if joint.node in numbers:
                swinging[numbers[joint.node]] = SpringJoint(
                    joint, end, numbers.get(spring.center, -1), colliders
                )
    for number, parent in enumerate(tree.parents.tolist() if is_old else ()):
        if parent in swinging:
            swinging.setdefault(number, swinging[parent])
    return swinging


def _terms(avatar: vrm.Vrm) -> Iterator[str]:
    for key, value in [*avatar.meta.items()][:40]:
        said = ", ".join(map(str, value[:20])) if isinstance(value, list) else value
        said = {True: "yes", False: "no"}[said] if isinstance(said, bool) else said
        if key not in _NO_TERMS and said and isinstance(said, str):
            words = re.sub(
                r"(?<=[a-z])(?=[A-Z])", " ", key[:60].replace("Ussage", "Usage").removesuffix("Name")
            )
            yield "".join(c if c.isprintable() else " " for c in f"{words.capitalize()}: {said[:500]}")
