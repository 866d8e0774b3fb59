"""Makes a prop of a picture: a cartoon with no rig and no channels."""

from dataclasses import replace

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.edits.common import changed_body
from marotte.bodies.cartoon.parts import Element, Picture
from marotte.document.new_files import new_asset, puppet_name_for
from marotte.document.show import Puppet
from marotte.edits.cast import AddDrawing
from marotte.formats.images.cutouts import cropped
from marotte.formats.images.image import png_bytes, read_image
from marotte.importers.base import ImportJob
from marotte.picture.scene import Vector


def as_prop(body: CartoonBody) -> Puppet:
    """It looks as the body does at rest. Layers that take each other's place keep their roles."""
    pictures = {
        name: replace(picture, offers=(), dangle=0, bones=(), role=picture.role if body.art else "")
        for name, picture in body.pictures.items()
    }
    return Puppet(body=changed_body(body, pictures=pictures, bones={}), prop=True)


def import_image_prop(job: ImportJob, at: Vector | None) -> list[str]:
    """The whole picture is kept, without its clear margins."""
    try:
        pixels = cropped(read_image(job.path))[0]
    except ValueError:
        raise ValueError("the image is wholly transparent. Choose another") from None
    name, (height, width, _) = puppet_name_for(job.path, job.puppet, job.show.puppets, "prop"), pixels.shape
    with new_asset(job.editor.library, job.path.with_suffix(".png"), png_bytes(pixels)) as asset:
        picture = Picture((width / 2, height / 2), elements=(Element(1, "image", shows=asset),))
        body = CartoonBody((0.0, 0.0, float(width), float(height)), pictures={"picture": picture})
        job.editor.apply(AddDrawing(name, Puppet(body=body, prop=True), at))
    return [f"Added the prop '{name}'."]
