"""Names a file's morph targets. Those of one name on several meshes are merged, if they always move alike."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from marotte.formats.gltf.animations import AnimationClip
from marotte.formats.gltf.avatar import VrmAvatar
from marotte.formats.gltf.schema import GltfMesh
from marotte.formats.gltf.source import Source
from marotte.formats.gltf.tree import Tree, distinct_names

MAX_MORPHS = 2000
MAX_TARGETS = 20_000  # Counting each mesh's.


@dataclass(frozen=True)
class Morphs:
    labels: list[str]  # As in the file.
    names: list[str]  # Distinct words.
    rest: list[float]
    of_nodes: dict[int, list[int]]  # For each of a node's targets, its morph.
    of_expressions: dict[str, dict[int, float]]  # How much of each morph.


def read_morphs(source: Source, tree: Tree, clips: Mapping[str, AnimationClip], avatar: VrmAvatar) -> Morphs:
    document, bound = source.document, defaultdict[Hashable, dict[str, float]](dict)
    for name, expression in avatar.expressions.items():
        for bind in expression.morph_target_binds:
            bound[bind.node, bind.mesh, bind.index][name] = bind.weight
    found: dict[Hashable, int] = {}
    labels, rests, of_nodes, targets = list[str](), list[float](), dict[int, list[int]](), 0
    of_expressions: dict[str, dict[int, float]] = {name: {} for name in avatar.expressions}
    for number in tree.shown:
        if (node := document.nodes[index := tree.originals[number]]).mesh < 0:
            continue
        mesh = source.item(document.meshes, node.mesh, "mesh")
        count = max((len(primitive.targets) for primitive in mesh.primitives), default=0)
        if (targets := targets + count) > MAX_TARGETS or len(labels) > MAX_MORPHS:
            raise source.too_many(f"{MAX_MORPHS:,} morph targets, or {MAX_TARGETS:,} over all its meshes")
        if not count:
            continue
        tracks = {
            name: track for name, clip in clips.items() if (track := clip.tracks.get((number, "weights")))
        }
        if any(track.values.shape[1] != count for track in tracks.values()):
            raise source.error(f"an animation of node {index} does not have a weight for each morph target")
        of_nodes[number], weights = [], node.weights or mesh.weights
        for target, label in enumerate(_labels(source, mesh, count)):
            label = label or f"{tree.names[number]}_{target}"
            rest, shares = (
                sum(weights[target : target + 1]),
                bound[index, -1, target] | bound[-1, node.mesh, target],
            )
            moves = [
                (n, hash(t.times_s.tobytes() + t.keys[:, target::count].tobytes())) for n, t in tracks.items()
            ]
            morph = found.setdefault((label, rest, *shares.items(), *moves), len(labels))
            if morph == len(labels):
                labels.append(label)
                rests.append(float(rest))
            of_nodes[number].append(morph)
            for name, share in shares.items():
                of_expressions[name][morph] = share
    return Morphs(labels, distinct_names(map(_unprefixed, labels)), rests, of_nodes, of_expressions)


def _labels(source: Source, mesh: GltfMesh, count: int) -> list[str]:
    first = mesh.primitives[0]
    for extras in (mesh.extras, first.extras):
        if isinstance(extras, dict) and isinstance(names := extras.get("targetNames"), list) and names:
            return [name if isinstance(name, str) else "" for name in (*names, *[""] * count)][:count]
    accessors = source.document.accessors
    stored = (target.get("POSITION", -1) for target in first.targets)
    labels = [accessors[index].name or "" if 0 <= index < len(accessors) else "" for index in stored]
    return labels if len({*labels}) == count else [""] * count


def _unprefixed(label: str) -> str:
    """`blendShape1.jawOpen` is `jawOpen`, but `smile.L` and `Key.001` need both their halves."""
    first, _, last = label.rpartition(".")
    return last if len(last) > 3 and not last.isdecimal() and first != "vrc" else label
