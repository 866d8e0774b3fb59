"""Puts a frame's pictures into their groups, each with its opacity, its blend mode and its clipping."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from marotte.bodies.cartoon.parts import Picture
from marotte.picture.drawing import IDENTITY, BlendMode, Group, Node

Painted = tuple[str, Group]  # A picture's name, and what it paints on the sheet.


class LayerStack:
    """A group is the same object from frame to frame, until something in it changes."""

    def __init__(self, pictures: Mapping[str, Picture]) -> None:
        self._pictures = pictures
        self._lines = {name: group_line(pictures, name) for name in pictures}
        self._has_blends = any(picture.blend != "normal" for picture in pictures.values())
        self._kept: dict[object, Group] = {}
        self._used: dict[object, Group] = {}

    def root(self, painted: Sequence[Painted]) -> Group:
        """`painted` is from the back. Nothing in the result blends with what it is laid on."""
        self._kept, self._used = self._used, {}
        return self._group(self._stacked(painted, 0, dict(reversed(painted))), is_isolated=self._has_blends)

    def _stacked(self, painted: Sequence[Painted], depth: int, shapes: dict[str, Group]) -> list[Node]:
        """`shapes` has what each picture or group paints, before it is faded, for clipping others by."""
        runs: list[tuple[str, list[Node]]] = []  # Each unclipped picture, with those that it clips.
        for name, members in groupby(painted, lambda each: self._lines[each[0]][depth : depth + 1]):
            run = [*members]
            if not name:  # The group's own elements.
                runs += (("", [node]) for _, node in run)
                continue
            picture = self._pictures[name[0]]
            is_plain = len(run) == 1 and run[0][0] == name[0]
            node = run[0][1] if is_plain else self._group(self._stacked(run, depth + 1, shapes))
            shapes[name[0]] = node
            if not picture.clip:
                runs.append((name[0], [node]))
            elif bases := [shapes[base] for base in picture.clip if base in shapes]:
                clipped = self._group([node], picture.opacity, self._group(bases), picture.blend)
                if runs and picture.clip == (runs[-1][0],):
                    runs[-1][1].append(clipped)
                else:
                    runs.append(("", [clipped]))
        return [self._finished(name, nodes) for name, nodes in runs]

    def _finished(self, name: str, nodes: list[Node]) -> Node:
        if not name:
            return nodes[0]
        picture = self._pictures[name]
        is_isolated = self._has_blends and picture.isolated
        is_isolated |= any(isinstance(node, Group) and node.blend != "normal" for node in nodes[1:])
        return self._group(nodes, picture.opacity, None, picture.blend, is_isolated)

    def _group(
        self,
        nodes: Sequence[Node],
        opacity: float = 1,
        mask: Node | None = None,
        blend: BlendMode = "normal",
        is_isolated: bool = False,
    ) -> Group:
        parts = tuple(nodes), IDENTITY, None, opacity, mask, blend, is_isolated
        if len(nodes) == 1 and isinstance(nodes[0], Group) and parts[3:] == (1, None, "normal", False):
            return nodes[0]
        self._used[parts] = group = self._kept.get(parts) or Group(*parts)
        return group


def group_line(pictures: Mapping[str, Picture], name: str) -> tuple[str, ...]:
    """The groups that a picture is painted in, the outermost first, and then itself."""
    return (*group_line(pictures, pictures[name].group), name) if name else ()
