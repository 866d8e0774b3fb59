"""Reads a BVH file's joints, and works out where they are."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from marotte.errors import MarotteError
from marotte.formats.text import quoted, text_lines
from marotte.formats.tracks import MAX_DURATION_S
from marotte.motion.channel import Floats
from marotte.motion.rotations import about, lengths, nearest_rotations, rigid

MAX_FILE_BYTES = 200_000_000
MAX_JOINTS = 2000
MAX_FRAMES = 100_000

_LONGEST_HIERARCHY_LINES = 20 * MAX_JOINTS
_LONGEST_LINE_CHARS = 1_000_000
_LONGEST_STATEMENT_CHARS = 2000
_CHANNELS = [axis + kind for kind in ("position", "rotation") for axis in "xyz"]
_AGAIN = "Export it again."


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    columns: list[tuple[int, int]] = field(default_factory=list)  # One of _CHANNELS, and its column.


class Bvh:
    def __init__(self, joints: list[_Joint], rows: Floats, frame_s: float, notes: list[str]) -> None:
        self.names, self.parents = [j.name for j in joints], [j.parent for j in joints]
        self.frame_s, self.frames, self.notes = frame_s, len(rows), notes
        self._joints, self._rows = joints, rows
        # Some programs write a joint's whole offset in its position channels, and some only the change.
        slides = [(j.offset[c], rows[0, at]) for j in joints if j.parent >= 0 for c, at in j.columns if c < 3]
        offsets, first = np.array(slides).reshape(-1, 2).T
        self._slides_add = bool(lengths(first) < lengths(first - offsets))

    def moving(self, joints: Iterable[int]) -> list[Floats]:
        """For each of these joints, its 4 by 4 matrix into the file's coordinates at every frame."""
        return self._chained(joints, map(self._local, self._joints))

    def stances(self, joints: Iterable[int]) -> list[list[Floats]]:
        """These joints' matrices in three poses: unrotated, the first frame, and the mean rotations."""
        wanted, zero, first, usual = [*joints], [], [], []
        for joint in self._joints:
            local = self._local(joint)
            zero.append(rigid(np.eye(3), local[0, :3, 3]))
            first.append(local[0].copy())
            usual.append(rigid(nearest_rotations(local[:, :3, :3].mean(axis=0)), local[0, :3, 3]))
        return [self._chained(wanted, each) for each in (zero, first, usual)]

    def _chained(self, joints: Iterable[int], local: Iterable[Floats]) -> list[Floats]:
        wanted, placed, line = [*joints], dict[int, Floats](), list[int]()
        for number, (parent, own) in enumerate(zip(self.parents, local, strict=True)):
            while line and line[-1] != parent:
                if (done := line.pop()) not in wanted:
                    del placed[done]
            placed[number] = placed[parent] @ own if line else own
            line.append(number)
        return [placed[number] for number in wanted]

    def _local(self, joint: _Joint) -> Floats:
        local = rigid(np.broadcast_to(np.eye(3), (self.frames, 3, 3)), joint.offset)
        for channel, column in joint.columns:
            if channel >= 3:
                local[:, :3, :3] @= about(np.radians(self._rows[:, column, None]) * np.eye(3)[channel - 3])
            else:
                adds = self._slides_add and joint.parent >= 0
                local[:, channel, 3] = self._rows[:, column] + adds * joint.offset[channel]
        return local


def read_bvh(path: Path) -> Bvh:
    lines = [*text_lines(path, MAX_FILE_BYTES, _LONGEST_LINE_CHARS)]
    reader = _Reader(path, iter(lines))
    joints = reader.hierarchy()
    columns = sum(len(joint.columns) for joint in joints)
    last = next(filter(str.strip, reversed(lines)))
    if path.stat().st_size > _LONGEST_LINE_CHARS and len(last.split()) != columns:
        raise MarotteError(f"{path}: its last frame is cut short. {_AGAIN}")  # Known before a long read.
    return Bvh(joints, *reader.motion(columns))


class _Reader:
    def __init__(self, path: Path, lines: Iterator[str]) -> None:
        self._path, self._number = path, 0
        self._lines = enumerate(lines, 1)

    def hierarchy(self) -> list[_Joint]:
        joints, inside, columns = list[_Joint](), list[int | None](), 0  # None is an End Site.
        opening: int | None = None
        for part in self._statements():
            word, *rest = part.split()
            word, joint = word.casefold(), joints[inside[-1]] if inside and inside[-1] is not None else None
            if word in ("root", "joint"):
                if len(joints) == MAX_JOINTS:
                    raise self._error(f"there are more than {MAX_JOINTS:,} joints. Export fewer.")
                if inside and not joint:
                    raise self._error(f"a joint is inside an End Site. {_AGAIN}")
                opening = len(joints)
                joints.append(_Joint(" ".join(rest), inside[-1] or 0 if inside else -1))
            elif word == "{":
                inside.append(opening)
                opening = None
            elif word == "}" and inside:
                inside.pop()
            elif word == "offset" and joint:
                joint.offset = self._numbers(rest, 3, "an OFFSET")
            elif word == "channels" and joint:
                names = [name.casefold() for name in rest[1:]]
                if rest[:1] != [str(len(names))] or len(names) > 6 or not set(names) <= {*_CHANNELS}:
                    raise self._error(
                        "CHANNELS takes their number, and names such as Xposition and Zrotation."
                    )
                joint.columns = [(_CHANNELS.index(name), columns + n) for n, name in enumerate(names)]
                columns += len(names)
            elif word == "motion" and joints:
                if inside or not columns:
                    raise self._error(f"{'a } is missing' if inside else 'no joint has CHANNELS'}. {_AGAIN}")
                return joints
            elif joints and word not in ("end", "offset"):
                raise self._error(f"{quoted(part.strip())} does not belong among the joints. {_AGAIN}")
        raise self._error(
            f"it ends before its MOTION. {_AGAIN}" if joints else "there is no ROOT. Is it BVH?"
        )

    def motion(self, columns: int) -> tuple[Floats, float, list[str]]:
        stated, frame_s = (float(self._setting(name)) for name in ("Frames", "Frame Time"))
        if not 1e-4 <= frame_s <= 60:
            raise self._error("Frame Time must be from 0.0001 to 60 seconds.")
        rows = list[Floats]()
        for line in self._filled():
            rows.append(self._numbers(line.split(), columns, "a frame"))
            if max(len(rows), stated) > MAX_FRAMES or len(rows) * frame_s > MAX_DURATION_S:
                raise self._error(f"there are over {MAX_FRAMES:,} frames, or 24 hours. Split the motion.")
        if not rows:
            raise self._error(f"there are no frames. {_AGAIN}")
        note = f"The file promises {stated:,.0f} frames, and holds {len(rows):,}. Those are used."
        return np.array(rows), frame_s, [note] * (stated != len(rows))

    def _filled(self) -> Iterator[str]:
        for number, line in self._lines:
            self._number = number
            if line.strip():
                yield line

    def _statements(self) -> Iterator[str]:
        for line in self._filled():
            if self._number > _LONGEST_HIERARCHY_LINES or len(line) > _LONGEST_STATEMENT_CHARS:
                raise self._error("its list of joints, or this line of it, is too long. Is it BVH?")
            yield from filter(str.strip, re.split(r"([{}])", line))

    def _setting(self, name: str) -> float:
        key, _, value = next(self._filled(), "").partition(":")
        if key.casefold().split() != name.casefold().split():
            raise self._error(f"'{name}:' should come next. {_AGAIN}")
        return float(self._numbers(value.split(), 1, name)[0])

    def _numbers(self, words: list[str], count: int, what: str) -> Floats:
        if len(words) != count:
            raise self._error(f"{what} needs {count} numbers, and this has {len(words)}. {_AGAIN}")
        try:
            numbers = np.array([word.replace(",", ".") for word in words], float)
        except ValueError:
            raise self._error(f"{what} holds something that is not a number. {_AGAIN}") from None
        if not (np.abs(numbers) < 1e12).all():
            raise self._error(f"{what} holds a number that is too large, or undefined. {_AGAIN}")
        return numbers

    def _error(self, problem: str) -> MarotteError:
        return MarotteError(f"{self._path}, line {self._number or 1}: {problem}")
