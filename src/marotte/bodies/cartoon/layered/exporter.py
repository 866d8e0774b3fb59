"""Exports a cartoon's pictures as OpenRaster layers, to paint over."""

from marotte.bodies.cartoon.body import CartoonBody
from marotte.document.show import Show
from marotte.errors import MarotteError, as_sentence
from marotte.exporters.base import Exporter, ExportJob


class OpenRasterExporter(Exporter, frozen=True, tag="ora"):
    label, summary = "Layers", "A cartoon's layers at rest, as OpenRaster, to paint over in Krita or GIMP."
    is_one_pose = True

    @classmethod
    def puppets(cls, show: Show) -> list[str]:
        return [name for name, puppet in show.puppets.items() if isinstance(puppet.body, CartoonBody)]

    def write(self, job: ExportJob) -> list[str]:
        from marotte.bodies.cartoon.layered.guide import guide_layers  # Skia is slow to load.
        from marotte.film.art import ShowArt
        from marotte.formats.layered.openraster import write_openraster

        cartoons = self.puppets(job.opened.show)
        name = job.puppet or (cartoons[0] if len(cartoons) == 1 else "")
        if name not in cartoons:
            remedy = f"Choose one with --puppet: {', '.join(cartoons)}." if cartoons else "Add one first."
            raise MarotteError(f"{job.path}: an OpenRaster file holds one cartoon. {remedy}")
        body = job.opened.show.puppets[name].body
        assert isinstance(body, CartoonBody)
        try:
            write_openraster(job.path, *guide_layers(body, ShowArt(job.opened.library)))
        except ValueError as error:
            raise MarotteError(f"{job.path}: {as_sentence(error)}") from None
        return [f"To update '{name}' from it, add it with --puppet {name}."] if body.art else []

    def contents(self, job: ExportJob) -> str:
        return "its layers at rest"
