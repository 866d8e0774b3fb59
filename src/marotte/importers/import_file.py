"""Brings a file into a show, by its kind. A file that is refused leaves the show as it was.

The readers of models, drawings and photographs are slow to load, so each waits until it is needed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from marotte.document.folder import MAX_TEXT_BYTES
from marotte.document.names import file_stem, unused_name
from marotte.document.new_files import added, new_asset, new_take
from marotte.document.scripts import timed_script
from marotte.document.speech_takes import write_speech
from marotte.document.takes import TAKE_ENDING, Take
from marotte.document.timeline import Clip
from marotte.edits.cast import find_puppet
from marotte.edits.editor import Editor
from marotte.edits.moves import PlaceScript
from marotte.edits.timeline.clips import PlaceSound, PlaceTake
from marotte.edits.timeline.speech import PlaceLipSync
from marotte.errors import MarotteError
from marotte.formats.audio.mouth_cues import CUE_ENDINGS, is_cue_table, read_cues
from marotte.formats.audio.sound import SAMPLE_RATE_HZ, SOUND_ENDINGS, decode_sound
from marotte.formats.images.image import IMAGE_ENDINGS
from marotte.formats.script import ScriptReader, still_meaning_the_same
from marotte.formats.servos.base import exporter_of
from marotte.formats.text import read_foreign_text, require_file
from marotte.formats.tracks import MAX_DURATION_S
from marotte.formats.video import VIDEO_ENDINGS
from marotte.importers.motion import import_capture, import_table
from marotte.importers.plates import import_plate
from marotte.importers.servos import import_servos
from marotte.partials import scratch_folder
from marotte.playback.lip_sync_motion import chosen_speaker

MODEL_ENDINGS = frozenset({".glb", ".gltf", ".vrm", ".vrma"})
SVG_ENDINGS = frozenset({".svg", ".svgz"})
MOTION_ENDINGS = frozenset({".csv", ".tsv"})

_CONVERSIONS = {
    **dict.fromkeys((".heic", ".heif", ".tif", ".tiff"), "Save it as JPEG."),
    **dict.fromkeys(
        (".psd", ".kra", ".xcf", ".procreate"), "Export each layer as a PNG of the whole canvas."
    ),
    **dict.fromkeys((".ai", ".eps", ".afdesign", ".fig", ".cdr"), "Export it as SVG."),
    **dict.fromkeys(
        (".fbx", ".obj", ".stl", ".dae", ".blend", ".usdz", ".pmx", ".ply"),
        "Open it in Blender, and export it as glTF Binary (.glb).",
    ),
}


def import_file(
    editor: Editor,
    path: Path,
    puppet: str | None = None,
    at_s: float = 0.0,
    backdrop: bool = False,
    clip: str | None = None,
    unit: str = "",
    fps: float | None = None,
) -> list[str]:
    """Returns sentences for the user: what was added, and then anything to know about it."""
    require_start(path, at_s)
    stem, ending = file_stem(path.stem), path.suffix.casefold()
    if unit and exporter_of(path) != "blender":
        raise MarotteError(f"{path}: only blender-servo-animation's files need a unit. Leave out --unit.")
    if exporter_of(path) and not backdrop:
        return import_servos(editor, path, puppet, at_s, clip, unit, fps)
    if ending in MODEL_ENDINGS and not backdrop:
        from marotte.importers.models.import_model import import_model

        return import_model(editor, path, puppet, at_s, clip)
    if clip is not None:
        raise MarotteError(f"{path}: only a model or a Bottango export has clips. Leave out --clip.")
    if backdrop or ending in VIDEO_ENDINGS:
        return import_plate(editor, path, at_s)
    if ending in SVG_ENDINGS:
        from marotte.importers.svg.import_svg import import_drawing

        return import_drawing(editor, path, puppet)
    if ending in IMAGE_ENDINGS:
        from marotte.importers.images import import_image

        return import_image(editor, path, puppet)
    if puppet is not None:
        find_puppet(editor.opened.show, puppet)
    if ending in SOUND_ENDINGS:
        return _import_sound(editor, path, at_s)
    if ending == TAKE_ENDING:
        return _import_take(editor, path, stem, puppet, at_s)
    if is_cue_file(path):
        with TemporaryDirectory() as staging:
            draft = Path(staging, "draft.take")
            write_speech(draft, read_cues(path), chosen_speaker(editor.opened.show, puppet), 0)
            return _import_take(editor, draft, stem, None, at_s)
    if ending in MOTION_ENDINGS:
        return import_table(editor, path, stem, puppet, at_s)
    if ending == ".bvh":
        return import_capture(editor, path, stem, puppet, at_s)
    if ending == ".txt":
        return _import_script(editor, path, stem, puppet, at_s)
    if remedy := _CONVERSIONS.get(ending):
        raise MarotteError(f"{path}: Marotte cannot read this kind of file. {remedy}")
    raise MarotteError(
        f"{path}: Marotte does not know this kind of file. It adds motion (.csv or .tsv, from Live Link Face "
        f"or from Marotte), mouth cues ({', '.join(sorted(CUE_ENDINGS))}), takes, scripts (.txt), "
        f"models (.glb, .gltf, .vrm), motion capture (.bvh), "
        f"servo motion (.json or .bin, from Bottango or blender-servo-animation), "
        f"drawings (.svg, .png, .jpg), video (.mp4, .mov, .webm and others) "
        f"and sound ({', '.join(sorted(SOUND_ENDINGS))})."
    )


def require_start(path: Path, at_s: float) -> None:
    require_file(path)
    if not 0 <= at_s <= MAX_DURATION_S:
        raise MarotteError(f"{path}: it cannot start at {at_s:g} s. Give a time from 0 to {MAX_DURATION_S}.")


@contextmanager
def as_one_file(path: Path) -> Iterator[Path]:
    """For sending to a studio: a model with the files that it names packed in, and anything else as it is."""
    if path.suffix.casefold() in MODEL_ENDINGS:
        from marotte.formats.gltf.source import Source

        if not (source := Source(path)).is_whole:
            with scratch_folder() as staging:
                (packed := staging / path.with_suffix(".glb").name).write_bytes(source.as_one_file())
                yield packed
            return
    yield path


def is_cue_file(path: Path) -> bool:
    ending = path.suffix.casefold()
    if ending in (*MOTION_ENDINGS, ".txt"):
        return is_cue_table(path)
    return ending in CUE_ENDINGS and not exporter_of(path)


def _import_take(editor: Editor, path: Path, stem: str, puppet: str | None, at_s: float) -> list[str]:
    take = Take(path)
    if take.speaker:
        take.speech()
        known = take.speaker if take.speaker in editor.opened.show.puppets else None
        puppet = chosen_speaker(editor.opened.show, puppet or known)
    with new_take(editor.library, stem, path, editor.opened.show.timeline.takes) as name:
        if take.speaker:
            speaker = puppet if puppet and puppet != take.speaker else ""
            editor.apply(PlaceLipSync(Clip(take=name, start_s=at_s, speaker=speaker), None))
        else:
            editor.apply(PlaceTake(name, at_s))
    what = f"lip sync for '{puppet}' as the take" if take.speaker else "the take"
    return [added(what, name, take.duration_s, at_s)]


def _import_sound(editor: Editor, path: Path, at_s: float) -> list[str]:
    length_s = sum(map(len, decode_sound(path))) / SAMPLE_RATE_HZ
    with new_asset(editor.library, path) as name:
        editor.apply(PlaceSound(name, at_s))
    return [added("the sound", name, length_s, at_s)]


def _import_script(editor: Editor, path: Path, stem: str, puppet: str | None, at_s: float) -> list[str]:
    show, text = editor.opened.show, read_foreign_text(path, MAX_TEXT_BYTES)
    words = show.script_words()
    if puppet:
        text = still_meaning_the_same(text, [word for word in words if word.startswith(f"{puppet}.")], words)
    lines = list(ScriptReader(str(path), words).whole(text))
    if not lines:
        raise MarotteError(f"{path}: the script has no lines. Write a move on each, such as 'nod 2'.")
    name = unused_name(stem, show.scripts)
    timed = timed_script(replace(show, scripts={name: text}), editor.library, name)
    editor.apply(PlaceScript(name, at_s, text=text))
    return [
        added("the script", name, timed.length_s, at_s),
        *map(str, filter(None, [timed.unreleased])),
    ]
