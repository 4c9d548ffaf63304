"""Quick tests of what is written at a place, with no neural model, so that OCR is seldom needed."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from devices.geometry import Box
from devices.screen import Pixels, Screen

Ink = NDArray[np.float32]  # 0 for the background, up to 1 for a stroke

_ALIKE = 0.72
_MARGIN = 12  # to each side of an edge, in thousandths of the screen's width: about a letter
_LONGEST_LABEL = 80
_HEIGHT = 16  # both lines are scaled to this many rows before they are compared
_SLICE = 12  # columns that are compared at a time, about one letter
_SLACK = 3  # columns that a slice may be shifted by, since fonts differ in their letters' widths


def has_shape_of(crop: Pixels, label: str) -> bool:
    """Whether the crop's ink is shaped like the label in a plain font. False only means that OCR has to decide."""
    if not label.isascii() or len(label) > _LONGEST_LABEL or (drawn := _ink(crop)) is None:
        return False
    # Buttons often draw their text in capitals.
    return any(_likeness(drawn, _written(text)) >= _ALIKE for text in dict.fromkeys((label, label.upper())))


def has_shape_of_a_line(crop: Pixels) -> bool:
    """Whether the crop's ink is much wider than tall, as a word is and an icon is not."""
    ink = _ink(crop)
    return ink is not None and ink.shape[1] > 2.2 * ink.shape[0]


def has_ink_across_a_side(screen: Screen, box: Box) -> bool:
    """Whether there are strokes just inside and just outside a box's left or right edge, as text over it leaves."""
    middle = box._replace(y1=box.y1 + box.height / 5, y2=box.y2 - box.height / 5)

    def has_strokes(x: float) -> bool:
        crop = screen.crop(middle._replace(x1=x, x2=x + _MARGIN))
        return crop is not None and int(np.ptp(crop, axis=0).max()) > 60

    return any(has_strokes(edge - _MARGIN - 2) and has_strokes(edge + 2) for edge in (box.x1, box.x2))


def _ink(crop: Pixels) -> Ink | None:
    """The strokes in a crop, without the outline of a button or field, trimmed to their extent."""
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32)
    height, width = grey.shape
    contrast = np.abs(grey - np.median(grey[height // 4 : height - height // 4]))
    if contrast.max() < 30:
        return None
    _, blobs, stats, _ = cv2.connectedComponentsWithStats((contrast > 0.4 * contrast.max()).astype(np.uint8))
    x, y, w, h, _ = stats.T
    in_corner = ((x == 0) | (x + w == width)) & ((y == 0) | (y + h == height))
    is_frame = in_corner | ((w > 0.7 * width) & ((h > 0.6 * height) | (w > 12 * h)))
    is_frame[0] = True  # the background
    return _trimmed(np.where(is_frame[blobs], 0, contrast / contrast.max()).astype(np.float32))


def _written(text: str) -> Ink | None:
    picture = Image.new("L", (int(_font().getlength(text)) + 8, 48))
    ImageDraw.Draw(picture).text((4, 4), text, 255, _font())
    return _trimmed((np.asarray(picture) / 255).astype(np.float32))


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(28)


def _trimmed(ink: Ink) -> Ink | None:
    x, y, width, height = cv2.boundingRect((ink > 0.3).astype(np.uint8))
    return ink[y : y + height, x : x + width] if min(width, height) >= 5 else None


def _likeness(drawn: Ink, written: Ink | None) -> float:
    """The correlation of the slice that fits worst, so that one other letter is enough to fail."""
    if written is None:
        return 0.0
    drawn_aspect, written_aspect = (ink.shape[1] / ink.shape[0] for ink in (drawn, written))
    if not 0.75 < drawn_aspect / written_aspect < 1.4:
        return 0.0
    width = max(_SLICE, round(_HEIGHT * written_aspect))
    seen, wanted = (
        cv2.GaussianBlur(np.pad(cv2.resize(ink, (width, _HEIGHT), interpolation=cv2.INTER_AREA), _SLACK), (0, 0), 0.9)
        for ink in (drawn, written)
    )
    starts = [*range(0, width - _SLICE, _SLICE // 2), width - _SLICE]
    return min(
        float(
            cv2.matchTemplate(
                seen[:, x : x + _SLICE + 2 * _SLACK],
                wanted[1:-1, x + _SLACK : x + _SLACK + _SLICE],
                cv2.TM_CCOEFF_NORMED,
            ).max()
        )
        for x in starts
    )
