"""For a new importer or exporter. docs/develop/adding-a-file-format.md explains them."""

from marotte.errors import MarotteError
from marotte.exporters.base import Exporter, ExportJob
from marotte.files import replacing
from marotte.formats.text import read_foreign_text
from marotte.formats.tracks import Tracks
from marotte.importers.base import Importer, ImportJob, Match
from marotte.importers.takes import add_tracks
from marotte.kinds.settings import Setting

__all__ = [
    "ExportJob", "Exporter", "ImportJob", "Importer", "MarotteError", "Match", "Setting", "Tracks",
    "add_tracks", "read_foreign_text", "replacing",
]  # fmt: skip
