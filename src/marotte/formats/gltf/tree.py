"""A glTF file's nodes, renumbered so that each comes after its parent."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from marotte.formats.gltf.schema import Node
from marotte.formats.gltf.source import Source
from marotte.formats.words import distinct_words
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import of_quaternions, parted, rigid

MAX_NODES = 20_000
MAX_DEPTH = 500


@dataclass(frozen=True)
class Tree:
    originals: list[int]  # Each one's index in the file.
    numbers: list[int]  # Each one's number here, by its index in the file.
    labels: list[str]  # As in the file.
    names: list[str]  # Distinct words.
    parents: Indices
    translations: Floats
    rotations: Floats  # Matrices.
    scales: Floats
    shown: list[int]  # Those in the file's scene.

    def local(self) -> Floats:
        return rigid(self.rotations * self.scales[:, None], self.translations)

    def placed(self, local: Floats) -> Floats:
        """Local matrices, one a node, multiplied down the tree into the file's coordinates."""
        placed = local.copy()
        for number, parent in enumerate(self.parents.tolist()):
            if parent >= 0:
                placed[number] = placed[parent] @ local[number]
        return placed


def distinct_names(wanted: Iterable[str]) -> list[str]:
    """Unique names of at most about 60 word characters, as suit channels."""
    return distinct_words(wanted, lambda label: re.sub(r"\W+", "_", label[-200:])[-60:].strip("_") or "_")


def read_tree(source: Source) -> Tree:
    nodes, scenes = source.document.nodes, source.document.scenes
    if len(nodes) > MAX_NODES:
        raise source.too_many(f"{MAX_NODES:,} nodes")
    parents = [-1] * len(nodes)
    for index, node in enumerate(nodes):
        for child in node.children:
            if source.item(parents, child, "node") not in (-1, index):
                raise source.error(f"node {child} has two parents")
            parents[child] = index
    roots = [index for index, parent in enumerate(parents) if parent < 0]
    listed = source.item(scenes, source.document.scene, "scene").nodes if scenes else roots
    in_scene = {index: place for place, index in enumerate(listed)}
    roots.sort(key=lambda root: in_scene.get(root, len(listed)))
    order, shown, waiting = list[int](), list[int](), [(root, 1, False) for root in reversed(roots)]
    while waiting:
        index, depth, is_shown = waiting.pop()
        if depth > MAX_DEPTH:
            raise source.too_many(f"{MAX_DEPTH} nodes in one chain")
        if is_shown := is_shown or index in in_scene:
            shown.append(len(order))
        order.append(index)
        waiting += [(child, depth + 1, is_shown) for child in reversed(dict.fromkeys(nodes[index].children))]
    if len(order) < len(nodes):
        raise source.error(f"node {min({*range(len(nodes))} - {*order})} hangs from a loop of nodes")
    numbers = np.argsort(order).tolist()
    labels = [nodes[index].name or f"node{index}" for index in order]
    renumbered = np.array([*numbers, -1], np.intp)[[parents[index] for index in order]]
    return Tree(
        order, numbers, labels, distinct_names(labels), renumbered, *_parts([nodes[n] for n in order]), shown
    )


def _parts(nodes: list[Node]) -> tuple[Floats, Floats, Floats]:
    translations = np.array([node.translation for node in nodes], float).reshape(-1, 3)
    rotations = of_quaternions(np.array([node.rotation for node in nodes], float).reshape(-1, 4))
    scales = np.array([node.scale for node in nodes], float).reshape(-1, 3)
    if whole := [number for number, node in enumerate(nodes) if node.matrix]:
        matrices = np.array([nodes[number].matrix for number in whole], float).reshape(-1, 4, 4)
        translations[whole], rotations[whole], scales[whole] = parted(matrices.swapaxes(1, 2))
    return translations, rotations, scales
