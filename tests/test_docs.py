"""The manual names all that there is, and its examples run."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from msgspec import inspect

import marotte
from marotte.cli.app import app
from marotte.document.show import Show

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def missing(names, *pages):
    text = "".join((ROOT / "docs" / f"{page}.md").read_text() for page in pages)
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]


def keys_in(info):
    inner = [getattr(info, part) for part in ("item_type", "value_type") if hasattr(info, part)]
    inner += getattr(info, "types", ())
    fields = getattr(info, "fields", ())
    return {field.name for field in fields}.union(*map(keys_in, inner + [field.type for field in fields]))


def test_every_key_of_the_files_is_described():
    assert not missing(
        keys_in(inspect.type_info(Show)),
        "show",
        "inputs",
        "links",
        "servos",
        "onboard",
        "unattended",
        "guests",
        "moves",
        "looks",
        "cartoons",
        "svg",
        "skeletons",
        "models",
    )


def test_every_command_and_flag_is_described():
    commands = typer.main.get_command(app).commands
    options = (option for command in commands.values() for option in command.params)
    flags = [option.opts[-1] for option in options if option.opts[0].startswith("-") and not option.hidden]
    assert not missing([*commands, *flags], "commands")


def test_every_route_and_method_is_described():
    paths = re.findall(
        r'@app\.\w+\("(/api/(?!studio/)[^"]+)"',
        "".join(map(Path.read_text, ROOT.glob("src/marotte/server/*/*routes.py"))),
    )
    methods = [
        name
        for kind in (marotte.Show, marotte.Live, marotte.Face, marotte.Saying)
        for name in vars(kind)
        if not name.startswith("_")
    ]
    assert len(paths) > 15
    assert not missing([*paths, *methods], "api")


def test_the_reference_is_that_of_this_code():
    made = runpy.run_path(str(ROOT / "scripts/reference.py"))["pages"]()
    kept = {page.name: page.read_text("utf-8") for page in ROOT.glob("docs/reference/*")}
    assert made == kept, "Run: python scripts/reference.py"
    assert (
        "| `count` | whole number from 0 to 1,000,000 | `1` | 0 repeats until released. |"
        in made["requests.md"]
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_python_runs(page, tmp_path):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            assert re.search(rf"^#+ {anchor.replace('-', ':? ')}$", path.read_text(), re.I | re.M), anchor
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.S):
        if page.name.startswith("guide-"):  # test_guides.py runs these, with their files.
            continue
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
