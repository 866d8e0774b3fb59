"""Builds a GLB file: its JSON, and the binary buffer that the JSON points into."""

import json
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERTICES, INDICES = 34962, 34963

_COMPONENTS = {"u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Container:
    def __init__(self, document: dict[str, Any] | None = None) -> None:
        self.document = document or {"asset": {"version": "2.0", "generator": "Marotte"}}
        self._chunks: list[bytes | memoryview] = []
        self._length = 0

    def add(self, kind: str, **entry: object) -> int:
        """Appends an entry to the document's list `kind`, and returns its index. glTF forbids empty lists."""
        self.document.setdefault(kind, []).append(entry)
        return len(self.document[kind]) - 1

    def used(self, extension: str) -> str:
        """Lists an extension among those that the file uses, and returns its name."""
        if extension not in self.document.setdefault("extensionsUsed", []):
            self.document["extensionsUsed"].append(extension)
        return extension

    def store(self, data: bytes | memoryview) -> int:
        """Appends bytes to the buffer, and returns their offset."""
        offset, padding = self._length, bytes(-len(data) % 4)
        self._chunks += data, padding
        self._length += len(data) + len(padding)
        return offset

    def view(self, data: bytes | memoryview, **more: int) -> int:
        return self.add("bufferViews", buffer=0, byteOffset=self.store(data), byteLength=len(data), **more)

    def accessor(
        self, array: NDArray[Any], component: str = "f4", has_bounds: bool = False, **more: int
    ) -> int:
        """Stores an array with a row for each element, and returns the accessor's index."""
        rows = np.asarray(array, f"<{component}").reshape(len(array), -1)
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes(), **more),
            componentType=_COMPONENTS[component],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            **({"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if has_bounds else {}),
        )

    def chunks(self) -> Iterator[bytes | memoryview]:
        buffers = {"buffers": [{"byteLength": self._length}]} if self._length else {}
        text = json.dumps(self.document | buffers, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        binary = [struct.pack("<I4s", self._length, b"BIN"), *self._chunks] if self._length else []
        total = 20 + len(text) + sum(map(len, binary))
        yield struct.pack("<4sIII4s", b"glTF", 2, total, len(text), b"JSON") + text
        yield from binary
