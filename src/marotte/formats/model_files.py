"""Recognises glTF files by their endings, without loading the reader."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marotte.partials import scratch_folder

MODEL_ENDINGS = frozenset({".glb", ".gltf", ".vrm", ".vrma"})


@contextmanager
def as_one_file(path: Path) -> Iterator[Path]:
    """For sending elsewhere: a model with the files that it names packed in, and anything else as it is."""
    if path.suffix.casefold() in MODEL_ENDINGS:
        from marotte.formats.gltf.source import Source

        if not (source := Source(path)).is_whole:
            with scratch_folder() as staging:
                (packed := staging / path.with_suffix(".glb").name).write_bytes(source.as_one_file())
                yield packed
            return
    yield path
