"""Shrink a run's screens to pictures that can be embedded in a page."""

from __future__ import annotations

import base64
import io
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from devices.geometry import SCALE, WHOLE_SCREEN, Box, Size

_LONG_SIDE = 560
_MARGIN_X, _MARGIN_Y = 260, 55


class Picture(NamedTuple):
    uri: str
    width: int
    height: int
    shows: Box  # this part of the screen

    def x(self, value: float) -> int:
        return round((value - self.shows.x1) / self.shows.width * self.width)

    def y(self, value: float) -> int:
        return round((value - self.shows.y1) / self.shows.height * self.height)


def file_within(folder: Path, name: str | None) -> Path | None:
    """Return the named file if it is inside the run's folder. A run from elsewhere must not pull in other files."""
    try:
        file = (folder / (name or "")).resolve()
        return file if file.is_relative_to(folder.resolve()) and file.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def picture(folder: Path, name: str | None, around: Box | None = None) -> Picture | None:
    """Return a picture of the whole screen, or of a box and its surroundings. None if the screen cannot be read."""
    if (file := file_within(folder, name)) is None:
        return None
    shows, data = _surroundings(around) if around else WHOLE_SCREEN, io.BytesIO()
    try:
        with Image.open(file, formats=("JPEG", "PNG")) as screen:
            image = screen.crop(Size(*screen.size).pixel_box(shows)) if around else screen
            image.thumbnail((_LONG_SIDE, _LONG_SIDE), reducing_gap=1)
            image.convert("RGB").save(data, "WEBP", quality=70, method=2)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return Picture(f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}", *image.size, shows)


def _surroundings(box: Box) -> Box:
    x1, x2 = _span(box.x1, box.x2, _MARGIN_X)
    y1, y2 = _span(box.y1, box.y2, _MARGIN_Y)
    return Box(x1, y1, x2, y2)


def _span(start: float, end: float, margin: float) -> tuple[float, float]:
    """Add a margin to a range. At an edge it slides back onto the screen, so that all crops have the same size."""
    length = min(abs(end - start) + 2 * margin, SCALE)
    first = min(max(start - margin, 0), SCALE - length)
    return first, first + length
