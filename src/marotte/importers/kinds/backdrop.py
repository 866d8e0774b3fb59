"""Makes an image or a video the backdrop of a shot."""

from contextlib import suppress

from marotte.document.new_files import new_asset
from marotte.document.stage import Plate
from marotte.edits.shots import SetPlate
from marotte.edits.timeline.clips import PlaceSound
from marotte.errors import MarotteError
from marotte.formats.audio.sound import decode_sound
from marotte.formats.images.image import IMAGE_ENDINGS, read_image
from marotte.formats.video import VIDEO_ENDINGS, video_facts
from marotte.importers.base import Importer, ImportJob


class BackdropImporter(Importer, frozen=True, tag="backdrop"):
    summary, endings, makes_backdrops = "video", VIDEO_ENDINGS, True

    def run(self, job: ImportJob) -> list[str]:
        """Sets the backdrop of the shot at `at_s`. A video starts then, and its sound becomes a clip."""
        editor, path, at_s = job.editor, job.path, job.at_s
        shot = editor.opened.show.timeline.shot_at(at_s)
        whose = f"the backdrop of the shot '{shot}'" if editor.opened.show.stage.shots else "the backdrop"
        if path.suffix.casefold() in IMAGE_ENDINGS:
            read_image(path)
            with new_asset(editor.library, path) as name:
                editor.apply(SetPlate(Plate(image=name), shot))
            return [f"Made the image '{name}' {whose}."]
        if path.suffix.casefold() not in VIDEO_ENDINGS:
            endings = ", ".join(sorted(IMAGE_ENDINGS) + sorted(VIDEO_ENDINGS))
            raise MarotteError(f"{path}: a backdrop is an image or a video ({endings}).")
        facts = video_facts(path)
        with new_asset(editor.library, path) as name:
            editor.apply(SetPlate(Plate(video=name, start_s=at_s), shot), gesture=f"plate {name}")
        notes = [f"Made the video '{name}', {facts.length_s:.1f} s long, {whose}, from {round(at_s, 2):g} s."]
        if facts.has_sound:
            notes.append("Its sound cannot be read. To hear it, add it as WAV.")
            with suppress(MarotteError):
                next(decode_sound(path))
                editor.apply(PlaceSound(name, at_s), gesture=f"plate {name}")
                notes[-1] = "Its sound is a clip on the timeline."
        return notes
