"""A process starts without the libraries that only some shows need."""

import subprocess
import sys

ENTRIES = "server.main runtime.recorder.process runtime.links.stream_process api.show"
HEAVY = "PIL svgelements tinycss2 scipy av skia moderngl marotte.formats.gltf marotte.formats.svg"


def test_no_reader_of_pictures_or_models_is_loaded_at_the_start():
    imports = "".join(f"import marotte.{entry}; " for entry in ENTRIES.split())
    code = f"{imports}import sys; print(*sys.modules.keys() & {HEAVY.split()})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_every_kind_can_be_listed_without_them():
    code = (
        "import sys; from marotte.cli.common.plugin_report import REGISTRIES; import marotte.edits.any_edit; "
        f"[each.available() for each in REGISTRIES]; print(*sys.modules.keys() & {HEAVY.split()})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
