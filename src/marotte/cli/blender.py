"""`marotte blender`"""

from pathlib import Path
from typing import Annotated

import typer

from marotte.errors import MarotteError

_PACKAGE = Path(__file__).parents[1]
# The add-on's folder in a wheel, and in a clone.
_PLACES = _PACKAGE / "blender-add-on", _PACKAGE.parents[1] / "integrations" / "blender"


def blender(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .zip.")] = Path(
        "marotte.zip"
    ),
) -> None:
    """Write the Blender add-on, in which a running show drives an armature."""
    from zipfile import ZIP_DEFLATED, ZipFile

    from marotte.files import replacing

    if output.suffix.casefold() != ".zip":
        raise MarotteError(f"{output}: Blender installs a zip file. End the name with .zip.")
    folder = next(filter(Path.is_dir, _PLACES), _PLACES[0])
    with (
        replacing(output) as partial,
        ZipFile(partial, "w", ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for path in (folder / "blender_manifest.toml", *sorted(folder.glob("*.py"))):
            archive.write(path, path.name)
    print(
        f"Wrote {output}. Drag it into Blender 4.2 or later, and look for Marotte in the 3D view's sidebar."
    )
