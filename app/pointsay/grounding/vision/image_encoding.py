"""A picture as a model is sent it."""

import base64
import io

from PIL import Image

from pointsay.grounding.vision.sizing import Size
from pointsay.screen.frame import Frame

# JPEG takes an eighth of PNG's time, and at this quality small text reads as well: see the request benchmark.
_QUALITY = 90
# To reach a model's grid, repeating or dropping the odd row is quicker than blending, and leaves text sharp.
_NUDGE = (0.995, 1.02)
_LARGEST_PASSED_ON = 4 * 2**20  # characters; some servers refuse a picture over 5 MB


def data_url(frame: Frame, size: Size, given: str | None = None) -> str:
    """`frame` at `size`. `given` is the base64 that it was decoded from, if it was."""
    image = frame.image
    if size != image.size:
        if not all(_NUDGE[0] <= new / old <= _NUDGE[1] for new, old in zip(size, image.size, strict=True)):
            return _url("image/jpeg", _resized_jpeg(frame, size))
        image = image.resize(size, Image.Resampling.NEAREST)
    elif given and (url := _as_given(given)):
        return url
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=_QUALITY)
    return _url("image/jpeg", buffer.getvalue())


def _as_given(image_b64: str) -> str | None:
    """The caller's own picture under its true type, if every server would see in it what we do."""
    if len(image_b64) > _LARGEST_PASSED_ON:
        return None
    data = base64.b64decode(image_b64.rpartition(",")[2])
    with Image.open(io.BytesIO(data)) as image:
        is_plain = image.mode == "RGB" and not {"exif", "transparency"} & image.info.keys()
        return (
            _url(f"image/{image.format}".lower(), data)
            if is_plain and image.format in ("PNG", "JPEG")
            else None
        )


def _resized_jpeg(frame: Frame, size: Size) -> bytes:
    import cv2  # it resizes six times as fast as Pillow, but is slow to import

    # Interpolation skips thin strokes when it shrinks by half or more, so whole steps are averaged first.
    step = int(min(frame.image.width / size[0], frame.image.height / size[1]))
    pixels = frame.pixels if step < 2 else Frame(frame.image.reduce(step)).pixels
    method = cv2.INTER_CUBIC if size[0] > 0.8 * pixels.shape[1] else cv2.INTER_LINEAR
    resized = cv2.resize(pixels, size, interpolation=method)
    cv2.cvtColor(resized, cv2.COLOR_RGB2BGR, dst=resized)
    return cv2.imencode(".jpg", resized, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()


def _url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode('ascii')}"
