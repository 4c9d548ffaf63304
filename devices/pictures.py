"""Read a screenshot from a file, and refuse one that is damaged or too large."""

from __future__ import annotations

import io
from pathlib import Path

from PIL import ExifTags, Image, ImageOps

from devices.errors import UsageError
from devices.text import read_bytes

_LARGEST_MB = 50
_MOST_MEGAPIXELS = 50
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP")


def read_picture(path: Path) -> bytes:
    """Return the file's bytes, or an upright PNG if its EXIF data says that it is rotated."""
    content = read_bytes(path, _LARGEST_MB)
    try:
        picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        if picture.width * picture.height > _MOST_MEGAPIXELS * 10**6:
            raise Image.DecompressionBombError
        if "exif" in picture.info and picture.getexif().get(ExifTags.Base.Orientation, 1) != 1:
            ImageOps.exif_transpose(picture).convert("RGB").save(upright := io.BytesIO(), "PNG")
            return upright.getvalue()
        picture.draft("L", (1, 1))  # the smallest scale is the fastest, and still reads to the end of the file
        picture.load()
    except Image.DecompressionBombError as error:
        raise UsageError(f"{path} is over the limit of {_MOST_MEGAPIXELS} megapixels. Give a screenshot.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise UsageError(
            f"{path} is not a picture that can be read: it is damaged, cut short or of another format. "
            "Give a whole PNG, JPEG, WebP or BMP screenshot."
        ) from error
    return content
