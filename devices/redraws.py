"""Where two screenshots of one size differ, finely enough to show one digit, a decimal point or a pale highlight."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from devices.geometry import SCALE, WHOLE_SCREEN, Box, PixelBox
from devices.screen import Pixels, Screen
from devices.windows import WindowKind

STATUS_BAR = Box(0, 0, SCALE, 40)
_SHADOW = 12  # around a floating window, in screen units
# Differences of colour, of 255
_NOISE = 20  # JPEG's, at the edge of a letter
_TINT = 5  # over an even area, where that noise cancels out
_INK = 56  # more than a ripple or a highlight makes
_CELLS = 180  # along the short side, in the grid on which differing pixels are grouped
_CURSOR_WIDTH = 0.012  # of the short side
_MOST_TINTS = 8


class Redraw(NamedTuple):
    box: Box
    is_highlight: bool = False  # one end of a pale highlight's move


def not_the_apps(*screens: Screen) -> list[Box]:
    """Where these screens show the system's bars, the keyboard or a floating window."""
    boxes = [STATUS_BAR]
    for window in (window for screen in screens for window in screen.hierarchy.windows):
        if window.kind is WindowKind.OVERLAY:
            x1, y1, x2, y2 = window.box
            boxes.append(Box(x1 - _SHADOW, y1 - _SHADOW, x2 + _SHADOW, y2 + _SHADOW))
        elif window.kind in (WindowKind.SYSTEM_BAR, WindowKind.KEYBOARD):
            boxes.append(window.box)
    return boxes


def same_picture(first: Screen, second: Screen, within: Iterable[Box] = (WHOLE_SCREEN,)) -> bool:
    """Whether the app drew the same on both screenshots, everywhere or `within` some boxes."""
    if first.image == second.image:
        return True
    if not _are_comparable(first, second):
        return False
    return not any((_cut(_difference(first, second), first, box) > _NOISE).any() for box in within)


def redraws(before: Screen, after: Screen) -> list[Redraw]:
    """The places that the app drew anew. A cursor, a scroll bar, a ripple and JPEG noise are left out."""
    if before.image == after.image or not _are_comparable(before, after):
        return []
    inked = [box for box in _patches(before, _difference(before, after) > _INK) if not _is_cursor(before, box)]
    return [*map(Redraw, inked), *(Redraw(box, is_highlight=True) for box in _moved_highlights(before, after))]


def _are_comparable(first: Screen, second: Screen) -> bool:
    return first.image is not None and second.image is not None and first.size == second.size


@lru_cache(maxsize=4)
def _difference(first: Screen, second: Screen) -> Pixels:
    """How much each pixel differs, once averaged with its neighbours. It is 0 outside the app."""
    import cv2  # slow to import

    channels = cv2.absdiff(*(cv2.blur(_pixels(screen), (3, 3)) for screen in (first, second)))
    red, green, blue = cv2.split(channels)
    # JPEG keeps hue less well than brightness, so one channel alone counts half.
    difference = np.maximum(cv2.cvtColor(channels, cv2.COLOR_RGB2GRAY), cv2.max(cv2.max(red, green), blue) >> 1)
    for box in not_the_apps(first, second):
        _cut(difference, first, box)[:] = 0
    return np.asarray(difference, np.uint8)


def _patches(screen: Screen, mask: NDArray[np.bool_]) -> list[Box]:
    """The boxes of the groups of marked pixels. The strokes of a word or an icon make one group."""
    import cv2

    if not mask.any():
        return []
    gap = np.ones((max(3, min(screen.size) // 60),) * 2, np.uint8)
    outlines, _ = cv2.findContours(cv2.dilate(mask.view(np.uint8), gap), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = []
    for left, top, width, height in map(cv2.boundingRect, outlines):
        x, y, w, h = cv2.boundingRect(mask[top : top + height, left : left + width].astype(np.uint8))
        boxes.append(screen.size.box(PixelBox(left + x, top + y, left + x + w, top + y + h)))
    return boxes


def _is_cursor(screen: Screen, box: Box) -> bool:
    left, top, right, bottom = screen.size.pixel_box(box)
    return right - left <= min(_CURSOR_WIDTH * min(screen.size), (bottom - top) / 4)


def _moved_highlights(before: Screen, after: Screen) -> list[Box]:
    """The places where a tint went, and where the same tint came. A ripple only comes, or only goes."""
    import cv2

    grid = [round(side * _CELLS / min(before.size)) for side in before.size]
    old, new = (cv2.resize(_pixels(screen), grid, interpolation=cv2.INTER_AREA) for screen in (before, after))
    shift = new.astype(np.int16) - old
    strongest = np.take_along_axis(shift, np.abs(shift).argmax(axis=2)[..., None], axis=2)[..., 0]
    for box in not_the_apps(before, after):
        x1, y1, x2, y2 = (max(0, round(edge * side / SCALE)) for edge, side in zip(box, grid * 2, strict=True))
        strongest[y1:y2, x1:x2] = 0

    def tints(mask: NDArray[np.bool_]) -> list[tuple[Box, NDArray[np.float64]]]:
        even = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(even, np.ones((3, 3), np.uint8)))
        if count > _MOST_TINTS + 1:
            return []  # scenery or a video
        found = []
        for label, (x, y, w, h, _) in enumerate(stats[1:].tolist(), start=1):
            box = Box(*(edge * SCALE / side for edge, side in zip((x, y, x + w, y + h), grid * 2, strict=True)))
            colour = np.median(shift[(labels == label) & mask], axis=0)
            if min(w, h) >= 7 and np.abs(colour).mean() <= _INK:
                found.append((box, colour))
        return found

    darker, lighter = tints(strongest < -_TINT), tints(strongest > _TINT)
    pairs = (
        (one, other)
        for one, came in darker
        for other, went in lighter
        if np.abs(came + went).max() <= 2 + 0.15 * np.abs(came).max() and _are_in_line(one, other)
    )
    return list(dict.fromkeys(box for pair in pairs for box in pair))


def _are_in_line(one: Box, other: Box) -> bool:
    """Whether two boxes are on one row, in one column, or of one size as in a grid."""
    slack_x, slack_y = 0.1 * one.width, 0.2 * one.height
    same_width, same_height = abs(one.width - other.width) <= 2 * slack_x, abs(one.height - other.height) <= slack_y
    is_row, is_column = abs(one.y1 - other.y1) <= slack_y, abs(one.x1 - other.x1) <= slack_x
    return (same_height and is_row) or (same_width and is_column) or (same_width and same_height)


def _pixels(screen: Screen) -> Pixels:
    assert screen.pixels is not None
    return screen.pixels


def _cut(image: Pixels, screen: Screen, box: Box) -> Pixels:
    left, top, right, bottom = screen.size.pixel_box(box)
    return image[top:bottom, left:right]
