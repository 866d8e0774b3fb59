"""Makes lip sync of another program's mouth cues."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from marotte.document.speech_takes import write_speech
from marotte.formats.audio.mouth_cues import CUE_ENDINGS, is_cue_table, read_cues
from marotte.importers.base import Importer, ImportJob, Match
from marotte.importers.takes import add_take
from marotte.kinds.settings import Setting
from marotte.playback.lip_sync_motion import chosen_speaker

_SHARED_ENDINGS = ".csv", ".tsv", ".txt"


class MouthCueImporter(Importer, frozen=True, tag="mouth-cues"):
    fps: Annotated[float, Setting("The frame rate of a .dat file.", in_form=False)] = 24.0

    summary, endings = "mouth cues", CUE_ENDINGS

    @classmethod
    def match(cls, path: Path) -> Match:
        if path.suffix.casefold() in _SHARED_ENDINGS:
            return Match.BY_CONTENT if is_cue_table(path) else Match.NO
        return super().match(path)

    def run(self, job: ImportJob) -> list[str]:
        with TemporaryDirectory() as scratch:
            draft, puppet = Path(scratch, "draft.take"), job.known_puppet()
            write_speech(draft, read_cues(job.path, self.fps), chosen_speaker(job.show, puppet), 0)
            return add_take(job, draft, None)
