"""Preparing a patch of screen for the icon model: the glyph alone, without its colours or its caption."""

from __future__ import annotations

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from devices.geometry import PixelBox
from devices.screen import Pixels

SIDE = 32
Ink = NDArray[np.uint8]  # how far each pixel is from the background colour

_WORKING_SIDE = 96
_FAINTEST = 14  # below this, contrast is compression noise
_MIDDLE = 0.2  # cut from each side for the second view


def surroundings(pixels: Pixels, box: PixelBox) -> Pixels:
    """Crop the box, adding a margin of background unless it already has one."""
    left, top, right, bottom = box
    patch = pixels[top:bottom, left:right]
    if min(patch.shape[:2]) > 0.095 * min(pixels.shape[:2]):
        inner = patch[3:-3, 3:-3] if min(patch.shape[:2]) > 12 else patch
        if (np.abs(_rim(inner).astype(np.int16) - _background(inner)).max(axis=1) < _FAINTEST).mean() > 0.97:
            return inner
    pad = 3 + min(max(patch.shape[:2]) // 10, 8)
    return pixels[max(top - pad, 0) : bottom + pad, max(left - pad, 0) : right + pad]


def glyph_views(patch: Pixels) -> Ink:
    """Return two square views: the whole glyph, and its middle enlarged, where a round button has its symbol."""
    while max(patch.shape[:2]) > _WORKING_SIDE and min(patch.shape[:2]) >= _WORKING_SIDE // 2:
        patch = np.asarray(cv2.resize(patch, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR), np.uint8)
    ink = _ink(patch)
    left, top, right, bottom = _glyph_box(ink)
    cut_x, cut_y = int((right - left) * _MIDDLE), int((bottom - top) * _MIDDLE)
    middle = patch[top + cut_y : bottom - cut_y, left + cut_x : right - cut_x]
    return np.stack([_fit(ink[top:bottom, left:right]), _fit(_ink(middle))])


def _rim(patch: Pixels) -> Pixels:
    return np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])


def _background(patch: Pixels) -> Pixels:
    rim = _rim(patch)
    return np.asarray(np.sort(rim, axis=0, kind="stable")[len(rim) // 2])


def _ink(patch: Pixels) -> Ink:
    red, green, blue = cv2.split(cv2.absdiff(patch, np.tile(_background(patch), (*patch.shape[:2], 1))))
    # Brightness counts beside the strongest channel, because JPEG smears colour but keeps brightness sharp.
    strongest = cv2.max(cv2.max(red, green), blue)
    return np.asarray(cv2.addWeighted(strongest, 0.6, green, 0.4, 0), np.uint8)


def _glyph_box(ink: Ink) -> PixelBox:
    """Return the box around the strokes, without specks, a caption, or anything that crosses the edge."""
    height, width = ink.shape
    peak = int(ink[height // 5 : height - height // 5, width // 5 : width - width // 5].max())
    for share in (0.08, 0.25, 0.6):  # a pale switch track needs the first; a glyph on a photo, the last
        strokes = (ink > max(_FAINTEST, share * peak)).astype(np.uint8)
        stats = cv2.connectedComponentsWithStats(strokes)[2][1:].tolist()
        inside = [
            (PixelBox(x, y, x + w, y + h), area)
            for x, y, w, h, area in stats
            if x > 0 and y > 0 and x + w < width and y + h < height
        ]
        largest = max((area for _, area in inside), default=0)
        parts = [part for part, area in inside if area > max(2, largest / 60) and _peak(ink, part) > 0.35 * peak]
        if parts:
            box = _around(_without_strays(_without_caption(parts), width, height))
            if _peak(ink, box) > 0.6 * peak:
                return box
    return PixelBox(0, 0, width, height)


def _peak(ink: Ink, box: PixelBox) -> int:
    return int(ink[box.top : box.bottom, box.left : box.right].max())


def _without_caption(parts: list[PixelBox]) -> list[PixelBox]:
    """Drop a caption: a wide row of several parts under a taller picture."""
    parts = sorted(parts, key=lambda part: part.top)
    lowest = 0
    for count, (part, following) in enumerate(pairwise(parts), start=1):
        lowest = max(lowest, part.bottom)
        if following.top > lowest and len(parts) - count > 1:
            above, below = _around(parts[:count]), _around(parts[count:])
            picture, line = above.bottom - above.top, below.bottom - below.top
            wide = below.right - below.left > 1.5 * line and above.right - above.left < 1.8 * picture
            lettered = line > 0.42 * picture or len(parts) - count > 3  # unlike the last row of a grid of dots
            if wide and lettered and 0.3 * picture < line < 0.9 * picture:
                return parts[:count]
    return parts


def _without_strays(parts: list[PixelBox], width: int, height: int) -> list[PixelBox]:
    """Drop parts that are far from the central one and unlike it in size. They belong to a neighbour."""
    for main in parts:
        reach = 0.45 * max(main.right - main.left, main.bottom - main.top)
        central = main.left < width / 2 < main.right and main.top < height / 2 < main.bottom
        if central and min(main.right - main.left, main.bottom - main.top) > 0.25 * min(width, height):
            near = [part for part in parts if _gap(part, main) <= reach or 0.5 < _area(part) / _area(main) < 2]
            return near if len(parts) - len(near) <= 2 else parts
    return parts


def _area(box: PixelBox) -> int:
    return (box.right - box.left) * (box.bottom - box.top)


def _gap(one: PixelBox, other: PixelBox) -> int:
    return max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom)


def _around(parts: list[PixelBox]) -> PixelBox:
    lefts, tops, rights, bottoms = zip(*parts, strict=True)
    return PixelBox(min(lefts), min(tops), max(rights), max(bottoms))


def _fit(ink: Ink) -> Ink:
    """Scale the ink into a square, centred, at full contrast and with its proportions kept."""
    scale = (SIDE - 2) / max(ink.shape)
    height, width = (max(1, round(side * scale)) for side in ink.shape)
    small = cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    square = np.zeros((SIDE, SIDE), np.uint8)
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    gain = 255 / max(int(small.max()), 2 * _FAINTEST)
    square[top : top + height, left : left + width] = cv2.convertScaleAbs(small, alpha=gain)
    return square
