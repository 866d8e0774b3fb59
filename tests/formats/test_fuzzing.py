"""Damaged copies of real files are read, or refused with a message. MAROTTE_FUZZ_ROUNDS makes it longer."""

import os
import random
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from running import contents, new_show
from samples import sample

from marotte.edits.editor import Editor, open_show
from marotte.errors import MarotteError
from marotte.importers.import_file import import_file
from marotte.playback.problems import problems

ROUNDS = int(os.environ.get("MAROTTE_FUZZ_ROUNDS", 6))
TESTS = Path(__file__).parents[1]
NUMBER = re.compile(rb"-?\d+(\.\d+)?")
ODD_VALUES = b'0 -1 1e308 1e-320 nan inf 99999999999999999999 null true [] {} "" "x" \xff \x00'.split()


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 3])):
        at, numbers = chance.randrange(len(data) or 1), [*NUMBER.finditer(bytes(data[:20_000]))]
        way = chance.random()
        if way < 0.6 and numbers:
            data[slice(*chance.choice(numbers).span())] = chance.choice(ODD_VALUES)
        elif way < 0.7:
            del data[at:]
        elif way < 0.85:
            data[at : at + chance.randrange(1, 40)] = b""
        else:
            data[at : at + 1] = chance.randbytes(1)
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("servo/bottango_AnimationCommands.json", "empty"),
        ("servo/blender_ik.json", "empty"),
        ("servo/blender_ik.bin", "empty"),
        ("gltf/SimpleSkin.gltf", "empty"),
        ("gltf/BoxAnimated.glb", "empty"),
        ("svg/gopher_standing.svg", "empty"),
        ("bvh/makehuman_tpose.bvh", "person"),
        ("rhubarb/threelittlekittens.json", "little-man"),
        (TESTS / "hello.csv", "face"),
        (TESTS / "format_1/show/scripts/stroll.txt", "little-man"),
    ],
    ids=lambda value: Path(value).name,
)
def test_a_file_that_is_added(tmp_path, name, template):
    source, chance = sample(name) if isinstance(name, str) else name, random.Random(9)
    original, path = new_show(tmp_path / "show", template), tmp_path / source.name
    options = {"unit": "pca9685-60hz"} if "blender" in source.name else {}
    for number in range(ROUNDS):
        folder = shutil.copytree(original, tmp_path / str(number))
        path.write_bytes(damaged(source.read_bytes(), chance) if number else source.read_bytes())
        try:
            import_file(Editor(folder), path, options=options)
        except MarotteError as error:
            assert number, error
            assert contents(folder) == contents(original)
        else:
            open_show(folder)


def test_a_shows_own_files(tmp_path):
    folder, chance = shutil.copytree(TESTS / "format_1/show", tmp_path / "show"), random.Random(9)
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".toml", ".take", ".txt"))
    opened = 0
    for path in chance.choices([*paths, *[folder / "show.toml"] * 5], k=3 * ROUNDS):
        whole = path.read_bytes()
        path.write_bytes(damaged(whole, chance))
        with suppress(MarotteError):
            problems(open_show(folder), read_every_tick=True)
            opened += 1
        path.write_bytes(whole)
    assert 0 < opened < 3 * ROUNDS
