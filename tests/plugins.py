"""Plug-in packages for tests, found through real entry points by any process that is started."""

import os
import shutil
import tomllib
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples" / "plugin"


def install(folder, monkeypatch, package, entry_points, modules=()):
    """`entry_points` is by group and name, and `modules` has texts. Returns the metadata's folder."""
    metadata = folder / f"{package.replace('-', '_')}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
            for group, points in entry_points.items()
        )
    )
    for name, text in dict(modules).items():
        (folder / f"{name}.py").write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return metadata


def install_lamp(folder, monkeypatch):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    shutil.copytree(EXAMPLE / "marotte_lamp", folder / "marotte_lamp")
    return install(folder, monkeypatch, project["name"], project["entry-points"])
