"""Numbers and paths as text, for SVG and PostScript."""

from collections.abc import Iterable, Iterator

from marotte.picture.drawing import POINTS_PER_VERB, Path


def numbers_text(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.7g}" for number in numbers)


def segments(path: Path) -> Iterator[tuple[str, list[float]]]:
    """Each verb with its coordinates."""
    numbers, used = path.points.ravel().tolist(), 0
    for verb in path.verbs:
        count = 2 * POINTS_PER_VERB[verb]
        yield verb, numbers[used : used + count]
        used += count
