"""Adds a script, and puts it on the timeline."""

from dataclasses import replace

from marotte.document.folder import MAX_TEXT_BYTES
from marotte.document.names import unused_name
from marotte.document.new_files import added
from marotte.document.scripts import timed_script
from marotte.edits.moves import PlaceScript
from marotte.errors import MarotteError
from marotte.formats.script import ScriptReader, still_meaning_the_same
from marotte.formats.text import read_foreign_text
from marotte.importers.base import Importer, ImportJob


class ScriptImporter(Importer, frozen=True, tag="script"):
    summary, endings = "scripts", (".txt",)

    def run(self, job: ImportJob) -> list[str]:
        show, puppet = job.show, job.known_puppet()
        text, words = read_foreign_text(job.path, MAX_TEXT_BYTES), show.script_words()
        if puppet:
            text = still_meaning_the_same(text, [w for w in words if w.startswith(f"{puppet}.")], words)
        if not list(ScriptReader(str(job.path), words).whole(text)):
            raise MarotteError(f"{job.path}: the script has no lines. Write a move on each, such as 'nod 2'.")
        name = unused_name(job.stem, show.scripts)
        timed = timed_script(replace(show, scripts={name: text}), job.editor.library, name)
        job.editor.apply(PlaceScript(name, job.at_s, text=text))
        return [
            added("the script", name, timed.length_s, job.at_s),
            *map(str, filter(None, [timed.unreleased])),
        ]
