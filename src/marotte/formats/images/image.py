"""Photographs and other bitmaps, as upright sRGB pixels."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from marotte.errors import MarotteError

if TYPE_CHECKING:  # Pillow is slow to load, and many shows have no image.
    from PIL import Image

Rgba = NDArray[np.uint8]  # Rows of sRGB and straight alpha, shape (height, width, 4).

IMAGE_ENDINGS = frozenset({".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".bmp"})
HEIC_ENDINGS = frozenset({".heic", ".heif"})  # Read only to be converted, since browsers cannot show them.
MAX_PIXELS = 64_000_000
MAX_SIDE_PX = 16_384

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")  # Some of Pillow's others run programs.
_TOO_LARGE = (
    f"the image is too large. Shrink it to {MAX_PIXELS // 10**6} million pixels, and {MAX_SIDE_PX:,} a side."
)


def read_image(source: Path | bytes, place: object = None) -> Rgba:
    """From a file or its bytes. An error names `place`, or else the path."""
    from PIL import ImageOps

    with _opened(source, place or source) as image:
        return np.asarray(_in_srgb(ImageOps.exif_transpose(image)))


def image_pixels(source: bytes, place: object) -> int:
    """The number of pixels, without decoding them."""
    with _opened(source, place) as image:
        return image.width * image.height


def image_size(path: Path) -> tuple[int, int]:
    """Its width and height as they are stored, without decoding it."""
    with _opened(path, path) as image:
        return image.size


@contextmanager
def _opened(source: Path | bytes, place: object) -> Iterator["Image.Image"]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            file = BytesIO(source) if isinstance(source, bytes) else source
            with Image.open(file, formats=_formats_for(source)) as image:
                if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE_PX:
                    raise MarotteError(f"{place}: {_TOO_LARGE}")
                yield image
    except Image.DecompressionBombError:
        raise MarotteError(f"{place}: {_TOO_LARGE}") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise MarotteError(f"{place}: the image cannot be read. Save it again as PNG or JPEG.") from None


def _formats_for(source: Path | bytes) -> tuple[str, ...]:
    if isinstance(source, bytes) or source.suffix.casefold() not in HEIC_ENDINGS:
        return _FORMATS
    from pi_heif import register_heif_opener

    register_heif_opener()
    return *_FORMATS, "HEIF"


def _in_srgb(image: "Image.Image") -> "Image.Image":
    from PIL import Image, ImageCms

    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # Pillow would clip 16 bits, not scale them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    rgba = image.convert("RGBA")
    if profile:
        inks = image if image.mode == "CMYK" else image.convert("L" if image.mode in ("L", "LA") else "RGB")
        with suppress(ImageCms.PyCMSError):  # As in browsers, a broken profile is ignored.
            srgb = ImageCms.createProfile("sRGB")
            if matched := ImageCms.profileToProfile(inks, BytesIO(profile), srgb, outputMode="RGB"):
                matched.putalpha(rgba.getchannel("A"))
                return matched
    return rgba


def png_bytes(pixels: Rgba) -> bytes:
    from PIL import Image

    Image.fromarray(pixels).save(file := BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def jpeg_bytes(pixels: Rgba) -> bytes:
    """A quick JPEG with no alpha, for showing a frame of video."""
    from PIL import Image

    size = pixels.shape[1], pixels.shape[0]
    Image.frombuffer("RGBX", size, pixels.tobytes(), "raw", "RGBX", 0, 1).save(
        file := BytesIO(), "JPEG", quality=88
    )
    return file.getvalue()


def shrunk(pixels: Rgba, longest_side_px: int) -> "Image.Image":
    from PIL import Image

    image = Image.fromarray(pixels)
    image.thumbnail((longest_side_px, longest_side_px))
    return image


def preview_bytes(pixels: Rgba, longest_side_px: int) -> bytes:
    """Shrunk to this size, as JPEG if it is large and opaque, and otherwise as PNG."""
    image = shrunk(pixels, longest_side_px)
    if image.width * image.height < 1_000_000 or pixels[..., 3].min() < 255:
        return png_bytes(np.asarray(image))
    image.convert("RGB").save(file := BytesIO(), "JPEG", quality=95, subsampling=0)
    return file.getvalue()
