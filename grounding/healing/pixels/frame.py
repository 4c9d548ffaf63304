"""A screenshot prepared for matching.

Lengths in this package are dots: the screen's short side has 480, and unlike 0-1000 they are square.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import ceil, floor
from typing import Any, TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from devices.geometry import SCALE, Box, Point, Size
from devices.screen import Pixels, Screen

# In dots. Only a Frame converts them to 0-1000 and back.
Spot = Point
Rect = Box
Image = NDArray[Any]
T = TypeVar("T")

SHORT_SIDE = 480
_LONGEST_SIDE = 8 * SHORT_SIDE
_BAR_NOISE = 10
_JPEG_END = b"\xff\xd9"
_REDUCTIONS = {4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2, 1: cv2.IMREAD_COLOR}


class _Draft(Screen):
    """A JPEG is decoded at a half or a quarter where that leaves enough, which is several times faster."""

    @cached_property
    def size(self) -> Size:
        assert self.pixels is not None
        return Size(*self.pixels.shape[1::-1])

    @cached_property
    def pixels(self) -> Pixels | None:
        whole = Screen(self.image)
        if self.image is None or not self.image.endswith(_JPEG_END):
            return whole.pixels
        flag = next(
            flag for factor, flag in _REDUCTIONS.items() if factor == 1 or min(whole.size) >= factor * SHORT_SIDE
        )
        decoded = cv2.imdecode(np.frombuffer(self.image, np.uint8), flag | cv2.IMREAD_IGNORE_ORIENTATION)
        return whole.pixels if decoded is None else np.asarray(cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB), np.uint8)


class Frame:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen = _Draft(screen.image)
        assert screen.pixels is not None
        zoom = min(SHORT_SIDE / min(screen.size), _LONGEST_SIDE / max(screen.size))
        self.size = Size(*(2 * max(1, round(side * zoom / 2)) for side in screen.size))
        self.colour = resized(screen.pixels, self.size)
        self.rect = Rect(0, 0, *self.size)
        self.dots_a_pixel = zoom
        self._kept: dict[object, Any] = {}

    def kept(self, feature: Callable[[Frame], T]) -> T:
        """A feature of this frame, computed once."""
        if feature not in self._kept:
            self._kept[feature] = feature(self)
        return cast(T, self._kept[feature])

    @cached_property
    def grey(self) -> Image:
        return cv2.cvtColor(self.colour, cv2.COLOR_RGB2GRAY)

    @cached_property
    def sketch(self) -> Image:
        """The strokes at half size, where searching is cheap."""
        return strokes(resized(self.grey, Size(self.size.width // 2, self.size.height // 2)), 0.7, 2.5)

    @cached_property
    def tint(self) -> Image:
        """The local colour, at an eighth of the size."""
        return cv2.blur(resized(self.colour, Size(*(max(1, side // 8) for side in self.size))), (3, 3))

    @cached_property
    def content(self) -> Rect:
        """What lies between the bars of a letterbox."""
        levels = self.grey[::2, ::2]
        lines: list[Image] = [levels.max(axis=axis) > _BAR_NOISE for axis in (0, 1)]
        across, down = (2 * min(int(lit.argmax()), int(lit[::-1].argmax())) for lit in lines)
        return grown(self.rect, -across, -down)

    def spot(self, point: Point) -> Spot:
        return Spot(point.x * self.size.width / SCALE, point.y * self.size.height / SCALE)

    def point(self, spot: Spot) -> Point:
        x, y = (min(max(axis * SCALE / side, 0), SCALE) for axis, side in zip(spot, self.size, strict=True))
        return Point(x, y)

    def rect_of(self, box: Box) -> Rect:
        return Rect(*self.spot(Point(box.x1, box.y1)), *self.spot(Point(box.x2, box.y2)))

    def box(self, rect: Rect) -> Box:
        return Box(*self.point(Spot(rect.x1, rect.y1)), *self.point(Spot(rect.x2, rect.y2)))

    def snapped(self, rect: Rect, step: int = 1) -> Rect:
        """Out to whole dots, and cut to the screen."""
        x1, y1, x2, y2 = rect
        whole = Rect(floor(x1 / step) * step, floor(y1 / step) * step, ceil(x2 / step) * step, ceil(y2 / step) * step)
        return whole.intersection(self.rect)


def edges(frame: Frame) -> Image:
    """The step in colour at each dot."""
    return strongest_channel(cv2.morphologyEx(frame.colour, cv2.MORPH_GRADIENT, square(2)))


def cut(image: Image, rect: Rect, step: int = 1) -> Image:
    """`step` is how many dots a pixel of the image stands for."""
    x1, y1, x2, y2 = [round(edge / step) if edge > 0 else 0 for edge in rect]
    return image[y1:y2, x1:x2]


def around(spot: Spot, across: float, down: float | None = None) -> Rect:
    return grown(Rect(*spot, *spot), across, down)


def grown(rect: Rect, across: float, down: float | None = None) -> Rect:
    down = across if down is None else down
    return Rect(rect.x1 - across, rect.y1 - down, rect.x2 + across, rect.y2 + down)


def shifted(rect: Rect, across: float, down: float) -> Rect:
    return Rect(rect.x1 + across, rect.y1 + down, rect.x2 + across, rect.y2 + down)


def resized(image: Image, size: Size) -> Image:
    # Exact halving is many times faster than averaging over any other ratio.
    while image.shape[1] >= 2 * size.width and image.shape[0] >= 2 * size.height:
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return image if image.shape[1::-1] == size else cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def strokes(grey: Image, fine: float, broad: float) -> Image:
    """Lines and lettering, without the noise that is finer or the shading that is broader."""
    levels = grey.astype(np.float32)
    return cv2.subtract(cv2.GaussianBlur(levels, (0, 0), fine), cv2.GaussianBlur(levels, (0, 0), broad))


def strongest_channel(image: Image) -> Image:
    red, green, blue = cv2.split(image)
    return cv2.max(cv2.max(red, green), blue)


def square(side: int) -> Image:
    return np.ones((side, side), np.uint8)


def outlines_across(is_even: Image, column: int) -> list[Image]:
    """Of the even patches that cross a column, and of their holes that do. A few others may come with them."""
    patches = cv2.copyMakeBorder(is_even.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    line = patches[:, column + 1]
    for row in [0, *(np.flatnonzero(np.diff(line)) + 1).tolist()]:
        if (even := int(line[row])) < 2:
            cv2.floodFill(patches, None, (column + 1, row), (even + 2,), flags=8 if even else 4)
    # Scenery has thousands of specks, slow to trace. What was not reached takes the side of what is around it.
    merged = (patches == 0) | (patches == 3)
    return list(cv2.findContours(merged.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=(-1, -1))[0])


def peaks(levels: Image, least: float, apart: int, most: int) -> list[tuple[Spot, float]]:
    """The summits of a half-size map, highest first, `apart` of its pixels from each other and from the edge."""
    rim = min(apart, 9)
    is_summit = (levels >= cv2.dilate(levels, square(5))) & (levels >= least)
    rows, columns = (axis + rim for axis in np.nonzero(is_summit[rim:-rim, rim:-rim]))
    found: list[tuple[Spot, float]] = []
    order = np.argsort(-levels[rows, columns], kind="stable")
    free = np.ones(levels.shape, bool)
    for x, y in zip(columns[order].tolist(), rows[order].tolist(), strict=True):
        if free[y, x]:
            free[max(0, y - apart) : y + apart + 1, max(0, x - apart) : x + apart + 1] = False
            found.append((Spot(2 * x, 2 * y), float(levels[y, x])))
            if len(found) == most:
                break
    return found
