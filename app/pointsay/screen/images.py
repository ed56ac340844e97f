"""Pictures in and out: files, bytes and base64, within stated limits."""

import base64
import binascii
import io
import warnings
from pathlib import Path
from typing import IO

from PIL import Image, ImageOps

from pointsay.errors import BadInput

MAX_PIXELS = 80_000_000  # two 8K monitors are 66 million
MAX_BYTES = 256 * 2**20
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")


def load_image(path: Path) -> Image.Image:
    """The picture in a file, as RGB."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES // 2**20} MB. Use a smaller picture.")
        with path.open("rb") as file:
            return _read(file, str(path))
    except OSError as error:
        raise BadInput(f"Could not open {path}: {error.strerror}. Check the name of the file.") from error


def decode_image(text: str) -> Image.Image:
    """The picture in base64 text or a data URL, as RGB."""
    if len(text) > MAX_BYTES:
        raise BadInput(f"The picture is larger than {MAX_BYTES // 2**20} MB. Use a smaller one.")
    try:
        data = base64.b64decode(text.partition(",")[2] if text.startswith("data:") else text)
    except (binascii.Error, ValueError) as error:
        raise BadInput("The picture is not valid base64. Pass a base64 PNG or a data URL.") from error
    return _read(io.BytesIO(data), "The picture")


def png_bytes(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def png_base64(image: Image.Image) -> str:
    return base64.b64encode(png_bytes(image)).decode("ascii")


def is_blank(image: Image.Image) -> bool:
    return image.getcolors(1) is not None


def _read(file: IO[bytes], name: str) -> Image.Image:
    too_large = BadInput(f"{name} has more than {MAX_PIXELS // 10**6} million pixels. Crop or shrink it.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(file, formats=_FORMATS)
        if image.width * image.height <= MAX_PIXELS:
            return as_rgb(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise BadInput(f"{name} is damaged or is not a picture. Save it again as PNG or JPEG.") from error
    raise too_large


def as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 257)
    if image.has_transparency_data:
        rgba = image.convert("RGBA")
        if rgba.getchannel("A").getbbox():  # some capture tools leave alpha at 0 throughout
            return Image.alpha_composite(Image.new("RGBA", image.size, "white"), rgba).convert("RGB")
    return image.convert("RGB")
