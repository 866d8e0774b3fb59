"""Writes a model's own file again as GLB, with a performance in place of its animations."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from marotte.formats.gltf.reading import Gltf
from marotte.formats.gltf.source import Source
from marotte.formats.gltf.writing import NodeKeys, animate, node_keys, packed, place_of, save
from marotte.motion.channel import Samples


class NodeMotion(NamedTuple):
    """Each array has a row for each frame. Transforms are as `packed` gives them."""

    whole: Samples  # The place of the whole model, in its file's coordinates.
    nodes: Mapping[int, Samples]
    weights: Samples  # Of the morphs.


def write_performed(
    path: Path, source: Source, gltf: Gltf, name: str, performance: NodeMotion, fps: float
) -> None:
    glb, tree = source.packed(), gltf.tree
    glb.document.pop("animations", None)
    rest = packed((tree.translations, tree.rotations, tree.scales))
    tracks: list[NodeKeys] = []
    for number, places in performance.nodes.items():
        node = glb.document["nodes"][index := tree.originals[number]]
        if node.pop("matrix", None):  # An animated node may have none.
            node |= place_of(rest[number])
        tracks += node_keys(index, rest[number], places)
    still = packed((np.zeros(3), np.eye(3), np.ones(3)))
    if np.abs(performance.whole - still).max() > 1e-6:
        tracks += node_keys(_add_root(glb.document, gltf, name), still, performance.whole)
    animate(glb, [*tracks, *_morph_keys(gltf, performance.weights)], fps)
    save(glb, path)


def _add_root(document: dict[str, Any], gltf: Gltf, name: str) -> int:
    """Adds a root node above the whole scene, and returns its index."""
    tree, index = gltf.tree, len(document["nodes"])
    tops = [
        tree.originals[number] for number in np.flatnonzero(tree.parents < 0).tolist() if number in tree.shown
    ]
    document["nodes"] = [*document["nodes"], {"name": name, "children": tops}]
    document |= {"scenes": [{"name": name, "nodes": [index]}], "scene": 0}
    return index


def _morph_keys(gltf: Gltf, weights: Samples) -> Iterator[NodeKeys]:
    rest = np.array(gltf.morphs.rest, np.float32)
    for number, morphs in gltf.morphs.of_nodes.items():
        yield NodeKeys(gltf.tree.originals[number], "weights", rest[morphs], weights[:, morphs])
