"""The plug-ins that docs/develop shows, installed through real entry points."""

import os
import re
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from marotte.document.input_kinds import INPUTS, sends_events, traits_of
from marotte.document.links.link import LINKS
from marotte.document.links.port import PORTS
from marotte.kinds import registry

DOCS = Path(__file__).parents[1] / "docs" / "develop"


def examples():
    """Each one's entry point group, kind, entry point and code."""
    for page in ("a-link", "a-port", "an-input"):
        text = (DOCS / f"adding-{page}.md").read_text("utf-8")
        for code, toml in re.findall(r"```python\n(.*?)```.*?```toml\n(.*?)```", text, re.S):
            [(group, points)] = tomllib.loads(toml)["project"]["entry-points"].items()
            [(kind, point)] = points.items()
            yield group, kind, point, code


def names_with_examples(kinds):
    return [*kinds, *(kind for group, kind, *_ in examples() if group == kinds.group)]


def write_package(folder, name, entries):
    (info := folder / f"{name}-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    groups = {}
    for group, kind, point, code in entries:
        (folder / f"{point.partition(':')[0]}.py").write_text(code, "utf-8")
        groups[group] = groups.get(group, f"[{group}]\n") + f"{kind} = {point}\n"
    (info / "entry_points.txt").write_text("\n".join(groups.values()))


@contextmanager
def installed(folder, broken=()):
    """In this process and its children. `broken` are groups and kinds whose module raises on import."""
    write_package(folder, "documented", examples())
    write_package(folder, "faulty", [(*each, "faulty:Kind", "raise OSError('no driver')") for each in broken])
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        for kinds in (INPUTS, LINKS, PORTS):
            patch.setattr(kinds, "_loaded", {})
        _forget_entry_points()
        try:
            yield
        finally:
            for *_, point, _ in examples():
                sys.modules.pop(point.partition(":")[0], None)
            _forget_entry_points()


def _forget_entry_points():
    for cached in (registry.registrations, registry._by_name, sends_events, traits_of):
        cached.cache_clear()


@pytest.fixture(autouse=True)
def plugins(tmp_path_factory):
    """Import it into a test module, and it applies to all of that module's tests."""
    with installed(
        tmp_path_factory.mktemp("site"), [(f"marotte.{g}", "faulty") for g in ("links", "ports", "inputs")]
    ):
        yield
