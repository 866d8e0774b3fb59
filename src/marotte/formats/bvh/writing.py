"""Writes the motion of a Model's joints as BVH, in metres. With every angle at zero, it is at rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marotte.files import replacing
from marotte.formats.words import distinct_words
from marotte.motion.channel import Floats
from marotte.motion.rotations import applied
from marotte.picture.scene import Matrices, Model

_UNMOVED_M = 1e-6
_LOCKED = 1e-7  # The cosine of the middle angle, below which the other two turn about one axis.
_DEEPEST_INDENT = 40


class _Tree(NamedTuple):
    """Joints in the file's order. Node -1 is an added, still root, since most readers take only one."""

    nodes: list[int]
    parents: list[int]  # Places in `nodes`.
    depths: list[int]


def write_bvh(path: Path, name: str, model: Model, poses: Iterable[Matrices], fps: float) -> None:
    """Each of `poses` is one frame's `Scene.transforms`."""
    tree = _tree_of(model)
    offsets_m, _ = _local(tree, model, model.rest)
    rows, angles = [], np.zeros((len(tree.nodes), 3))
    for pose in poses:
        places_m, turns = _local(tree, model, pose)
        angles = _nearest_angles(turns, angles)
        rows.append(np.hstack([places_m, np.degrees(angles)], dtype=np.float32))
    frames = np.array(rows)
    slides = np.abs(frames[..., :3] - offsets_m).max(axis=(0, 2)) > _UNMOVED_M
    slides[0] = True
    is_written = np.repeat(np.column_stack([slides, np.ones_like(slides)]), 3, axis=1)
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in _hierarchy(name, model, tree, offsets_m, slides))
        file.write(f"MOTION\nFrames: {len(frames)}\nFrame Time: {1 / fps:.9f}\n")
        file.writelines(f"{_numbers_text(frame[is_written])}\n" for frame in frames)


def _tree_of(model: Model) -> _Tree:
    joints = {-1: -1}  # The joint that each node is, or hangs from.
    children = defaultdict(list)
    for number, node in enumerate(model.nodes):
        joints[number] = joints[node.parent] if node.is_helper else number
        if not node.is_helper:
            children[joints[node.parent]].append(number)
    tree, waiting = _Tree([], [], []), [(children[-1][0] if len(children[-1]) == 1 else -1, -1, 0)]
    while waiting:
        number, _, depth = entry = waiting.pop()
        waiting += [(child, len(tree.nodes), depth + 1) for child in reversed(children[number])]
        for column, value in zip(tree, entry, strict=True):
            column.append(value)
    return tree


def _local(tree: _Tree, model: Model, pose: Matrices) -> tuple[Floats, Floats]:
    """Each joint's place in its parent, and its turn from rest."""
    turns = np.concatenate([(pose @ model.inverse_rest)[:, :3, :3], np.eye(3)[None]])[[*tree.nodes, -1]]
    places_m = np.vstack([pose[:, :3, 3], np.zeros(3)])[[*tree.nodes, -1]]
    back = turns[tree.parents].swapaxes(1, 2)
    return applied(back, places_m[:-1] - places_m[tree.parents]), back @ turns[:-1]


def _nearest_angles(turns: Floats, before: Floats) -> Floats:
    """Euler angles Y, X and Z for rotations Ry Rx Rz: those nearest to `before`, so that none flips."""
    cosine = np.hypot(turns[:, 0, 2], turns[:, 2, 2])
    x = np.arctan2(-turns[:, 1, 2], cosine)
    y = np.where(cosine < _LOCKED, before[:, 0], np.arctan2(turns[:, 0, 2], turns[:, 2, 2]))
    top = np.cos(y)[:, None] * turns[:, 0] - np.sin(y)[:, None] * turns[:, 2]  # Of Rx Rz.
    z = np.arctan2(-top[:, 1], top[:, 0])
    both = np.array([np.column_stack([y, x, z]), np.column_stack([y + np.pi, np.pi - x, z + np.pi])])
    changes = (both - before + np.pi) % (2 * np.pi) - np.pi
    return np.asarray(before + changes[np.abs(changes).sum(axis=2).argmin(axis=0), np.arange(len(x))])


def _hierarchy(
    name: str, model: Model, tree: _Tree, offsets_m: Floats, slides: NDArray[np.bool_]
) -> Iterator[str]:
    yield "HIERARCHY"
    words = distinct_words([*(node.name for node in model.nodes), name])
    for place, (node, depth, next_depth) in enumerate(
        zip(tree.nodes, tree.depths, [*tree.depths[1:], 0], strict=True)
    ):
        channels = "6 Xposition Yposition Zposition" if slides[place] else "3"
        lines = [
            f"{'JOINT' if depth else 'ROOT'} {words[node]}",
            "{",
            f"\tOFFSET {_numbers_text(offsets_m[place])}",
        ]
        lines.append(f"\tCHANNELS {channels} Yrotation Xrotation Zrotation")
        if next_depth <= depth:
            end_m = model.rest[node, :3, 2] * model.nodes[node].length_m if node >= 0 else np.zeros(3)
            lines += ["\tEnd Site", "\t{", f"\t\tOFFSET {_numbers_text(end_m)}", "\t}"]
        yield from (_indented(line, depth) for line in lines)
        yield from (_indented("}", closed) for closed in range(depth, next_depth - 1, -1))


def _indented(line: str, depth: int) -> str:
    return "\t" * min(depth, _DEEPEST_INDENT) + line


def _numbers_text(numbers: Floats) -> str:
    return " ".join(f"{number:z.6f}" for number in numbers.tolist())
