"""Read and decode screenshots, and refuse one that is damaged or too large."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from devices.errors import UsageError
from devices.text import read_bytes

_LARGEST_MB = 50
_MOST_MEGAPIXELS = 50
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP")
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"


def read_picture(path: Path) -> bytes:
    """Return the file's bytes, or an upright PNG if its EXIF data says that it is rotated. Reads only its header."""
    content = read_bytes(path, _LARGEST_MB)
    with refusing_damage(path):
        picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        if picture.width * picture.height > _MOST_MEGAPIXELS * 10**6:
            raise Image.DecompressionBombError
        if "exif" in picture.info and picture.getexif().get(ExifTags.Base.Orientation, 1) != 1:
            ImageOps.exif_transpose(picture).convert("RGB").save(upright := io.BytesIO(), "PNG")
            return upright.getvalue()
    return content


@contextlib.contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Turn a failure to decode a picture, in a `with` block, into a `UsageError` that names its file."""
    try:
        yield
    except Image.DecompressionBombError as error:
        raise UsageError(f"{path} is over the limit of {_MOST_MEGAPIXELS} megapixels. Give a screenshot.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise UsageError(
            f"{path} is not a picture that can be read: it is damaged, cut short or of another format. "
            "Give a whole PNG, JPEG, WebP or BMP screenshot."
        ) from error


def decoded_jpeg(content: bytes, reduction: int = 1) -> NDArray[np.uint8] | None:
    """Return a whole JPEG as RGB at 1, 1/2 or 1/4 of its size, faster than Pillow can. None for anything else."""
    if not (content.startswith(_JPEG_START) and content.endswith(_JPEG_END)):
        return None
    import cv2  # slow to import

    size = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}[reduction]
    decoded = cv2.imdecode(np.frombuffer(content, np.uint8), size | cv2.IMREAD_IGNORE_ORIENTATION)
    if decoded is None:
        return None
    pixels = np.asarray(cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB, decoded), np.uint8)
    pixels.flags.writeable = False
    return pixels
