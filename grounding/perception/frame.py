"""A screenshot prepared for matching."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, floor
from typing import Any, TypeVar, cast

import cv2
import numpy as np

from devices.caching import cached_property
from devices.geometry import SCALE, Box, Point, Size
from devices.pictures import decoded_jpeg
from devices.screen import Pixels, Screen
from grounding.perception.feature_cache import StoredFeatures
from grounding.perception.frame_geometry import SHORT_SIDE, Rect, Spot, grown
from grounding.perception.image_tools import Image, colour_steps, resized, strokes

T = TypeVar("T")

_LONGEST_SIDE = 8 * SHORT_SIDE
_BAR_NOISE = 10
_JPEG_END = b"\xff\xd9"
_REDUCTIONS = (4, 2)


class Frame:
    """A screenshot at a standard size, for comparing it with others. Get it from `ScreenModel.frame`."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen = _reduced(screen)
        assert screen.pixels is not None
        zoom = min(SHORT_SIDE / min(screen.size), _LONGEST_SIDE / max(screen.size))
        self.size = Size(*(2 * max(1, round(side * zoom / 2)) for side in screen.size))
        self.colour = resized(screen.pixels, self.size)
        self.rect = Rect(0, 0, *self.size)
        self.zoom = zoom
        self._kept: dict[str, Any] = {}
        self.stored: StoredFeatures | None = None  # set for a recorded frame, whose features later processes need too

    def kept(self, feature: Callable[..., T], *places: Spot | Rect) -> T:
        """Return `feature(frame, *places)`, computed once. It must depend on nothing else, and must not be changed."""
        name = f"{feature.__module__}.{feature.__qualname__}{[float(axis) for place in places for axis in place]}"
        if name not in self._kept:
            self._kept[name] = self.stored.get(name, feature, self, *places) if self.stored else feature(self, *places)
        return cast(T, self._kept[name])

    @cached_property
    def grey(self) -> Image:
        return cv2.cvtColor(self.colour, cv2.COLOR_RGB2GRAY)

    @cached_property
    def edges(self) -> Image:
        return colour_steps(self.colour)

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
        lit = cv2.resize(self.grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST) > _BAR_NOISE
        x, y, width, height = cv2.boundingRect(lit.view(np.uint8))
        return grown(self.rect, -2 * min(x, lit.shape[1] - x - width), -2 * min(y, lit.shape[0] - y - height))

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
        """The rectangle grown to whole pixels, and cut to the screen."""
        x1, y1, x2, y2 = rect
        whole = Rect(floor(x1 / step) * step, floor(y1 / step) * step, ceil(x2 / step) * step, ceil(y2 / step) * step)
        return whole.intersection(self.rect)


@dataclass(frozen=True, eq=False)
class _ReducedScreen(Screen):
    """A JPEG screenshot that is decoded at a fraction of its size."""

    reduction: int = 1

    @cached_property
    def size(self) -> Size:
        assert self.pixels is not None
        return Size(*self.pixels.shape[1::-1])

    @cached_property
    def pixels(self) -> Pixels | None:
        pixels = decoded_jpeg(self.image or b"", self.reduction)
        return Screen(self.image).pixels if pixels is None else pixels  # which says what is wrong with it


def _reduced(screen: Screen) -> Screen:
    """A large JPEG at a half or a quarter of its size, which decodes several times faster. Any other as it is."""
    if screen.image is None or not screen.image.endswith(_JPEG_END):
        return screen
    reduction = next((factor for factor in _REDUCTIONS if min(screen.size) >= factor * SHORT_SIDE), None)
    return _ReducedScreen(screen.image, reduction=reduction) if reduction else screen
