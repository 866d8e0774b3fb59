"""The `artist` template: a layered file, brought in as any would be, and a short performance."""

import shutil
from pathlib import Path

from marotte.edits.editor import Editor
from marotte.edits.shots import PlacePuppet
from marotte.edits.timeline.keys import KeyChannels
from marotte.importers.art_sources import ArtSources
from marotte.importers.import_file import import_file

_FOLDER = Path(__file__).with_name("performances")
# scripts/make_artist.py makes these.
ART, BACKDROP = _FOLDER / "pip.ora", _FOLDER / "attic.webp"
VOICE, CUES = _FOLDER / "hello.ogg", _FOLDER / "hello.tsv"
_SCRIPT = _FOLDER / "welcome.txt"

# For each channel, its keys: seconds, and the value.
_KEYS: dict[str, dict[float, float]] = {
    "happy": {0: 0.3, 0.4: 0.8, 2.5: 0.8, 2.9: 0.1, 4.9: 0.1, 5.3: 0.8, 8.2: 0.8, 8.8: 0.3},
    "turn.x": {0: 0, 2.5: 0, 2.9: 0.8, 3.6: 0.8, 4.1: -0.7, 4.8: -0.7, 5.2: 0},
    "turn.y": {0: 0, 2.5: 0, 2.9: -0.5, 4.8: -0.5, 5.2: 0},
    "look.x": {0: 0, 2.45: 0, 2.6: 0.8, 3.6: 0.8, 3.75: -0.8, 4.75: -0.8, 4.9: 0},
    "look.y": {0: 0, 2.45: 0, 2.6: -0.7, 4.75: -0.7, 4.9: 0},
    "tilt": {0: 0, 0.6: 0.45, 1.8: 0.45, 2.5: 0, 5.3: 0, 5.8: -0.35, 7.6: -0.35, 8.4: 0},
    "Left-Hand.which": {0: 0, 5.0: 2},
    "leftUpperArm.bend": {0: 0, 2.6: 0, 3.1: -18, 4.8: -18, 5.4: -30, 7.8: -30, 8.6: 0},
    "leftLowerArm.bend": {
        0: 0,
        2.6: 0,
        3.1: -22,
        4.8: -22,
        5.4: -85,
        5.8: -50,
        6.2: -90,
        6.6: -60,
        7.8: -70,
        8.6: 0,
    },
}


def add_artist(editor: Editor) -> None:
    """The show gets the layered file too, to paint over."""
    for file in (shutil.copyfile(ART, editor.library.folder / ART.name), VOICE, CUES, _SCRIPT):
        import_file(editor, file)
    ArtSources(editor.library.folder).link(ART.stem, editor.library.folder / ART.name)
    import_file(editor, BACKDROP, backdrop=True)
    editor.apply(PlacePuppet(ART.stem, y=0.025, scale=0.9))
    for channel, keys in _KEYS.items():
        for at_s, value in keys.items():
            editor.apply(KeyChannels(at_s=at_s, values={f"{ART.stem}.{channel}": value}))
