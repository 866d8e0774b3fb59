"""Puts a sound on the timeline."""

from marotte.document.new_files import added, new_asset
from marotte.edits.timeline.clips import PlaceSound
from marotte.formats.audio.sound import SAMPLE_RATE_HZ, SOUND_ENDINGS, decode_sound
from marotte.importers.base import Importer, ImportJob


class SoundImporter(Importer, frozen=True, tag="sound"):
    summary, endings = "sound", SOUND_ENDINGS

    def run(self, job: ImportJob) -> list[str]:
        job.known_puppet()
        length_s = sum(map(len, decode_sound(job.path))) / SAMPLE_RATE_HZ
        with new_asset(job.editor.library, job.path) as name:
            job.editor.apply(PlaceSound(name, job.at_s))
        return [added("the sound", name, length_s, job.at_s)]
