"""The manual names all that there is, and its links resolve, and its examples run."""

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
INDEX = ROOT / "docs" / "README.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
MADE = "<!-- Made by scripts/reference.py. -->"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def missing(names, *pages):
    text = "".join((ROOT / "docs" / f"{page}.md").read_text() for page in pages)
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]


def keys_in(info):
    inner = [getattr(info, part) for part in ("item_type", "value_type") if hasattr(info, part)]
    inner += getattr(info, "types", ())
    fields = getattr(info, "fields", ())
    return {field.name for field in fields}.union(*map(keys_in, inner + [field.type for field in fields]))


def test_every_key_of_the_files_is_described():
    references = (f"reference/{page}" for page in ("show", "bodies", "inputs", "ports"))
    guides = (f"guides/{page}" for page in ("links", "onboard", "unattended", "moves", "looks"))
    assert not missing(keys_in(inspect.type_info(Show)), *references, *guides)


def test_every_command_and_flag_is_described():
    commands = typer.main.get_command(app).commands
    options = (option for command in commands.values() for option in command.params)
    flags = [option.opts[-1] for option in options if option.opts[0].startswith("-") and not option.hidden]
    assert not missing([*commands, *flags], "reference/command-line")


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
    assert not missing([*paths, *methods], "reference/api")


def test_the_reference_is_that_of_this_code():
    made = runpy.run_path(str(ROOT / "scripts/reference.py"))["pages"]()
    texts = {page.name: page.read_text("utf-8") for page in ROOT.glob("docs/reference/*")}
    kept = {name: text for name, text in texts.items() if text.startswith(MADE)}
    assert made == kept, "Run: python scripts/reference.py"
    assert (
        "| `count` | whole number from 0 to 1,000,000 | `1` | 0 repeats until released. |"
        in made["requests.md"]
    )


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def links(page):
    """Each relative link's file and anchor."""
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose(page)):
        yield (page.parent / (target or page.name)).resolve(), anchor


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists(), path
        assert not anchor or anchor in anchors(path), f"{path}#{anchor}"


def test_the_index_leads_to_every_page_and_picture():
    listed = {path for path, _ in links(INDEX)}
    shown = {path for page in PAGES for path, _ in links(page)}
    assert not {page.resolve() for page in PAGES if page != INDEX} - listed
    assert not {picture.resolve() for picture in ROOT.glob("docs/images/*")} - shown


@every_page
def test_python_examples_run(page, tmp_path):
    if page.parent.name == "start":  # test_guides.py runs these, with their files.
        return
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S):
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", ["files.md", "requests.md"])
def test_every_field_has_a_remark(name):
    rows = (ROOT / "docs" / "reference" / name).read_text("utf-8").splitlines()
    assert not [row for row in rows if re.search(r"\| +\|$", row)]
