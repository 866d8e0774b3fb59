"""A material's texture as painters and exports take it."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from marotte.formats.images.image import preview_bytes, shrunk

_LONGEST_SIDE_PX = 2048  # Every WebGL can hold this.
_LARGE_PX = 1_000_000


def opaque_texture(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Laid over white and shrunk if large, so that the material's colour shows where it was clear."""
    from PIL import Image

    image = Image.fromarray(pixels)
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    image.thumbnail((_LONGEST_SIDE_PX, _LONGEST_SIDE_PX))
    return np.array(image)


def premultiplied_texture(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Premultiplied and shrunk if large, so that filtering does not spread hidden colours."""
    from PIL import Image

    if max(pixels.shape) <= _LONGEST_SIDE_PX and pixels[..., 3].min() == 255:
        return np.ascontiguousarray(pixels)
    image = Image.fromarray(pixels).convert("RGBa")
    image.thumbnail((_LONGEST_SIDE_PX, _LONGEST_SIDE_PX))
    return np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, image.width, 4)


def encoded_texture(pixels: NDArray[np.uint8]) -> bytes:
    """As PNG, JPEG or WebP with straight alpha, for a browser."""
    if pixels[..., 3].size < _LARGE_PX or pixels[..., 3].min() == 255:
        return preview_bytes(pixels, _LONGEST_SIDE_PX)
    # Its alpha stays exact, and it takes less than half the time of a PNG.
    shrunk(pixels, _LONGEST_SIDE_PX).save(file := BytesIO(), "WEBP", quality=95, method=0)
    return file.getvalue()
