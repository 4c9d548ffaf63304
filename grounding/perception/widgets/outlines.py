"""The outlines in a screenshot that may be widgets, and the view of each that the model is shown."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from devices.geometry import PixelBox
from devices.screen import Pixels
from grounding.perception.image_tools import soft_colour_steps

VIEW = (48, 32)  # width and height
# Lengths are pixels of a frame with this short side, where 1 dp is about 1.4 of them.
SHORT_SIDE = 540
_SMALLEST, TALLEST, _LONG = 12, 110, 140
_FIELD_HEIGHT = 50  # of the box that is put on an underline
_EDGE_STRENGTHS = (6, 20, 64)  # faint edges outline pale widgets, and strong ones those on a picture
_LEAST_FILL = 0.6  # of its box. Most words and icons are more ragged
_MOST_OUTLINES = 400


def standard_frame(pixels: Pixels) -> Pixels:
    """The screenshot at the size that the model was trained on. A very narrow picture is not blown up."""
    scale = min(SHORT_SIDE / min(pixels.shape[:2]), 2)
    if scale < 0.5:  # halving first is several times faster than averaging over any other area
        return standard_frame(np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5), np.uint8))
    return np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale), np.uint8)


def outlines(frame: Pixels) -> list[PixelBox]:
    """The boxes of compact shapes, long bars and underlines, the largest first. They may overlap."""
    edges = soft_colour_steps(frame)
    found: dict[tuple[int, ...], PixelBox] = {}
    for strength in _EDGE_STRENGTHS:
        for contour in cv2.findContours((edges > strength).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(contour)
            if width < _SMALLEST or height > min(TALLEST, 1.4 * width):
                continue
            is_compact = height >= _SMALLEST and cv2.contourArea(contour) > _LEAST_FILL * (width - 1) * (height - 1)
            # A white knob on a white page leaves even the faintest outline of its switch open.
            may_be_a_switch = strength == _EDGE_STRENGTHS[0] and 1.5 * _SMALLEST < 1.2 * height < width < 3 * height
            if is_compact or may_be_a_switch or width > _LONG:
                start = top if height >= _SMALLEST else max(top - _FIELD_HEIGHT, 0)
                box = PixelBox(left, start, left + width, top + height)
                found.setdefault(tuple(edge // 4 for edge in box), box)
    return sorted(found.values(), key=lambda box: box.top - box.bottom)[:_MOST_OUTLINES]


def views_of(frame: Pixels, boxes: list[PixelBox]) -> tuple[Pixels, NDArray[np.float32]]:
    """Each box with its surroundings, squeezed to one size; and its width, height and margins, which that loses."""
    views, places = [], []
    for left, top, right, bottom in boxes:
        width, height = right - left, bottom - top
        around = (width + 2 * min(height, VIEW[1]), height + min(height, VIEW[1]))
        patch = cv2.getRectSubPix(frame, around, (left + (width - 1) // 2, top + (height - 1) // 2))
        views.append(cv2.resize(cv2.resize(patch, (2 * VIEW[0], 2 * VIEW[1])), VIEW))
        ends = (min(margin, TALLEST) for margin in (top, frame.shape[0] - bottom))  # enough to tell the system's bars
        places.append((width, height, left, frame.shape[1] - right, *ends))
    return np.asarray(views, np.uint8), np.log1p(places, dtype=np.float32)
