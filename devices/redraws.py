"""Where two screenshots of one size differ, finely enough to show one digit, a decimal point or a pale highlight."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from devices.geometry import SCALE, WHOLE_SCREEN, Box, PixelBox, Size
from devices.screen import Pixels, Screen
from devices.windows import WindowKind

STATUS_BAR = Box(0, 0, SCALE, 40)
_SHADOW = 12  # around a floating window, in screen units
# Differences of colour, of 255
_NOISE = 20  # JPEG's, at the edge of a letter
_TINT = 5  # over an even area, where that noise cancels out
_INK = 56  # more than a ripple or a highlight makes
_CELLS = 180  # along the short side, in the grid on which tints are sought
_CURSOR_WIDTH = 0.012  # of the short side
_SMALLEST_TINT = 7  # cells
_MOST_TINTS = 12
_LARGEST_RIPPLE = 0.5 * WHOLE_SCREEN.area


class Redraw(NamedTuple):
    box: Box
    is_highlight: bool = False  # one end of a pale highlight's move


class _Tint(NamedTuple):
    box: Box
    shift: NDArray[np.float64]  # of red, green and blue

    @property
    def strength(self) -> float:
        return float(np.linalg.norm(self.shift))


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
    return not any(
        (_cut(_difference(first, second), first, box) > _NOISE).any()
        or any(tint.box.intersection(box).area for tint in _tints(first, second))
        for box in within
    )


@lru_cache(maxsize=4)
def redraws(before: Screen, after: Screen) -> list[Redraw]:
    """The places that the app drew anew. A cursor, a scroll bar, a ripple and JPEG noise are left out."""
    if before.image == after.image or not _are_comparable(before, after):
        return []
    inked = [box for box in _patches(before, _difference(before, after) > _INK) if not _is_cursor(before, box)]
    tints = _tints(before, after)
    moved = [tint.box for tint in tints if any(_are_ends_of_a_move(tint, other) for other in tints)]
    recoloured = [tint.box for tint in tints if tint.box.area > _LARGEST_RIPPLE]
    return [*map(Redraw, inked + recoloured), *(Redraw(box, is_highlight=True) for box in moved)]


def volatile_boxes(earlier: Screen, before: Screen) -> list[Box]:
    """Where the picture changed between two captures with no action between them, be it by a fading ripple."""
    if earlier.image == before.image or not _are_comparable(earlier, before):
        return []
    return [redraw.box for redraw in redraws(earlier, before)] + [tint.box for tint in _tints(earlier, before)]


def _are_comparable(first: Screen, second: Screen) -> bool:
    return first.image is not None and second.image is not None and first.size == second.size


@lru_cache(maxsize=4)
def _difference(first: Screen, second: Screen) -> Pixels:
    """How much each pixel differs, once averaged with its neighbours. It is 0 outside the app."""
    import cv2  # slow to import

    channels = cv2.absdiff(*(cv2.blur(_pixels(screen), (3, 3)) for screen in (first, second)))
    red, green, blue = cv2.split(channels)
    # JPEG keeps hue less well than brightness, so one channel alone counts half.
    difference = np.maximum(cv2.cvtColor(channels, cv2.COLOR_RGB2GRAY), cv2.max(cv2.max(red, green), blue) // 2)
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


@lru_cache(maxsize=4)
def _tints(before: Screen, after: Screen) -> list[_Tint]:
    """The even areas that became a little lighter or darker."""
    import cv2

    grid = Size(*(round(side * _CELLS / min(before.size)) for side in before.size))
    old, new = (cv2.resize(_pixels(screen), grid, interpolation=cv2.INTER_AREA) for screen in (before, after))
    shift = new.astype(np.int16) - old
    for left, top, right, bottom in map(grid.pixel_box, not_the_apps(before, after)):
        shift[top:bottom, left:right] = 0
    red, green, blue = cv2.split(shift)
    highest, lowest = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    found, square = [], np.ones((3, 3), np.uint8)
    for mask in (highest > np.maximum(_TINT, -lowest), -lowest > np.maximum(_TINT, highest)):
        even = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(even, square))
        if count > _MOST_TINTS:
            return []  # scenery or a video
        for label, (x, y, w, h, _) in enumerate(stats[1:].tolist(), start=1):
            colour = np.median(shift[(labels == label) & mask], axis=0)
            if min(w, h) >= _SMALLEST_TINT and np.abs(colour).mean() <= _INK:
                found.append(_Tint(grid.box(PixelBox(x, y, x + w, y + h)), colour))
    return found


def _are_ends_of_a_move(one: _Tint, other: _Tint) -> bool:
    """Whether a tint went in one place and came in another. A ripple only comes, or only goes."""
    is_apart = max(one.box.share_inside(other.box), other.box.share_inside(one.box)) < 0.6
    is_alike = 0.4 < one.box.height / other.box.height < 2.5
    return is_apart and is_alike and bool(one.shift @ other.shift < 0.5 * one.strength * other.strength)


def _pixels(screen: Screen) -> Pixels:
    assert screen.pixels is not None
    return screen.pixels


def _cut(image: Pixels, screen: Screen, box: Box) -> Pixels:
    left, top, right, bottom = screen.size.pixel_box(box)
    return image[top:bottom, left:right]
