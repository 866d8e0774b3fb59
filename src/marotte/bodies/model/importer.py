"""The importer of glTF, GLB and VRM files."""

from typing import Annotated

from marotte.formats.model_files import MODEL_ENDINGS
from marotte.importers.base import ImportJob, PuppetImporter
from marotte.kinds.settings import Setting


class GltfImporter(PuppetImporter, frozen=True, tag="gltf"):
    clip: Annotated[str | None, Setting("Which animation to place, by name or number.", in_form=False)] = None

    summary, endings = "models", MODEL_ENDINGS

    def run(self, job: ImportJob) -> list[str]:
        from marotte.bodies.model.importing import import_model  # The reader is slow to load.

        return import_model(job, self.clip, self.role, self.at)
