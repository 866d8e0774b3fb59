"""Writes a FilmJob as a vector still, or as a PDF with a page for each frame."""

from collections.abc import Callable, Iterator
from pathlib import Path

from marotte.files import replacing
from marotte.film.film_job import FilmJob
from marotte.film.vector.pdf import pdf_bytes
from marotte.film.vector.postscript import postscript_bytes
from marotte.film.vector.rasterising import rasterised
from marotte.film.vector.svg import svg_bytes
from marotte.film.vector.views import without_views
from marotte.picture.drawing import Drawing


def write_vector(film_job: FilmJob, path: Path, progress: Callable[[int, int], None] | None) -> None:
    def drawings() -> Iterator[Drawing]:
        for done, frame in enumerate(film_job.frames):
            if progress:
                progress(done, len(film_job.frames))
            size_px = film_job.width_px, film_job.height_px
            yield rasterised(
                without_views(film_job.compose(frame), *size_px), *size_px, masks_too=ending == ".pdf"
            )

    ending, page = path.suffix.casefold(), (film_job.width_px, film_job.height_px, film_job.backdrop)
    if ending == ".pdf":
        data = pdf_bytes(drawings(), *page)
    elif ending == ".svg":
        data = svg_bytes(next(drawings()), *page)
    else:
        data = postscript_bytes(next(drawings()), *page, is_encapsulated=ending == ".eps")
    with replacing(path) as partial:
        partial.write_bytes(data)
    if progress:
        progress(len(film_job.frames), len(film_job.frames))
