"""The control under a point: an outlined shape, else the nearest cluster of ink, else nothing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import Rect, Spot, around, grown, shifted
from grounding.perception.image_tools import Image, blobs, colour_steps, cut, outlines_across, square

_VIEW = (480, 170)  # how far from the point a shape may reach, across and down
_EDGE_LEVELS = (10, 24, 56)
_SMALLEST_SIDE = 20
_LETTER = 38  # a shape no larger than this is a letter or an icon
_PANEL = (280, 76)  # a shape at least this wide and high holds things, rather than being one
_TALLEST = 190
_INK = 44  # the least contrast of text and icons
_NEAR = 16
_APART = 22  # wider than the space between words
_FINGER = (38, 32)


@dataclass(frozen=True, eq=False)
class Control:
    """`busy` is ink with no bounds to be seen, `row` is ink level with the point across an even band."""

    kind: Literal["outlined", "ink", "busy", "row", "blank"]
    rect: Rect
    core: Rect  # what tells it from other controls of its style
    panel: Rect | None = None  # the dialogue box that it lies on
    card: Rect | None = None  # the next outline around it


def control_at(frame: Frame, spot: Spot) -> Control:
    return frame.kept(_control_at, spot)


def _control_at(frame: Frame, spot: Spot) -> Control:
    view = frame.snapped(around(spot, *_VIEW))
    edges = colour_steps(cut(frame.colour, view))
    # From here on, places are counted from the corner of the view.
    spot = Spot(min(spot.x - view.x1, view.width - 1), min(spot.y - view.y1, view.height - 1))
    shapes = sorted(_shapes(edges, spot), key=cv2.contourArea)
    panel = next((_shifted(_bounds(shape), view) for shape in shapes if _is_panel(_bounds(shape))), None)
    buttons = [shape for shape in shapes if not _is_panel(_bounds(shape)) and _bounds(shape).height <= _TALLEST]
    # A button's rim, or its other half, is a little larger than its face; a card is much larger.
    rims = [shape for shape in buttons if cv2.contourArea(shape) <= 2.6 * cv2.contourArea(buttons[0])]
    if rims and not _is_bar(edges, _bounds(rims[-1]), spot):
        rect = _bounds(rims[-1])
        core = _ink_within(edges, rims[-1]) or grown(_bounds(rims[0]), 5)
        card = next((_shifted(_bounds(shape), view) for shape in shapes if _bounds(shape).area > 1.5 * rect.area), None)
        return Control("outlined", _shifted(rect, view), frame.snapped(_shifted(core, view)), panel, card)
    kind, rect = _loose_ink(edges, spot)
    rect = frame.snapped(_shifted(rect, view))
    return Control(kind, rect, rect, panel, _shifted(_bounds(rims[-1]), view) if rims else panel)


def _is_bar(edges: Image, rect: Rect, spot: Spot) -> bool:
    """Whether a shape is a toolbar or row of several things, so that a tap on one means only that one."""
    if rect.width < 3 * rect.height:
        return False
    inked = np.flatnonzero(cut(edges, grown(rect, -8, -rect.height / 5)).max(axis=0, initial=0) >= _INK) + rect.x1 + 8
    return inked.size > 1 and bool(np.diff(inked).max() > _APART and np.abs(inked - spot.x).min() <= _NEAR)


def _shapes(edges: Image, spot: Spot) -> Iterator[Image]:
    """Convex outlines around the spot: of even patches, and of what stands on an even ground."""
    (height, width), (across, down) = edges.shape, spot
    for level in _EDGE_LEVELS:
        outlines = outlines_across(edges <= level, int(across))
        for outline, (x, y, w, h) in zip(outlines, map(cv2.boundingRect, outlines), strict=True):
            if not (x <= across < x + w and y <= down < y + h) or min(w, h) < _SMALLEST_SIDE or max(w, h) < _LETTER:
                continue
            borders = (x == 0) + (y == 0) + (x + w == width) + (y + h == height)
            if borders > 2 or (borders == 2 and w < width):
                continue
            hull = cv2.convexHull(outline)
            area = cv2.contourArea(hull)
            # A bold word makes a patch too, but a ragged one.
            is_solid = cv2.contourArea(outline) >= (0.8 if h > _LETTER else 0.93) * area and area >= 0.7 * w * h
            if is_solid and cv2.pointPolygonTest(hull, spot, True) >= -2 and _is_symmetric(hull):
                yield hull


def _is_symmetric(hull: Image) -> bool:
    """Whether a shape is symmetric, as controls are and patches of scenery seldom are."""
    x, y, w, h = cv2.boundingRect(hull)
    mask: Image = cv2.fillConvexPoly(np.zeros((h, w), np.uint8), hull - (x, y), 1)
    return bool(max((mask & mask[:, ::-1]).sum(), (mask & mask[::-1, ::-1]).sum()) >= 0.93 * mask.sum())


def _ink_within(edges: Image, outline: Image) -> Rect | None:
    rect = _bounds(outline)
    face = cv2.fillConvexPoly(np.zeros(edges.shape, np.uint8), outline, 1)
    rim = round(min(max(0.14 * min(rect.width, rect.height), 4), 10))
    inside = cv2.erode(cut(face, rect), square(2 * rim + 1), borderValue=(0,)) * cut(edges, rect)
    if inside.max() < _INK:
        return None
    ink = grown(_bounds((inside >= max(_INK, 0.4 * inside.max())).astype(np.uint8)), 6, 4)
    ink = _shifted(ink, rect).intersection(rect)
    is_on_rim = (
        rect.width < 2 * rect.height and not ink.intersection(grown(rect, -rect.width / 4, -rect.height / 4)).area
    )
    return None if is_on_rim else ink


def _loose_ink(edges: Image, spot: Spot) -> tuple[Literal["ink", "busy", "row", "blank"], Rect]:
    finger = around(spot, *_FINGER)
    contrast = int(cut(edges, around(spot, _NEAR + 6)).max())
    clusters = _clusters(edges >= max(_INK, 0.5 * contrast))
    near = [rect for rect in clusters if grown(rect, _NEAR).contains(spot)]
    if contrast >= _INK and near:
        rect = min(near, key=lambda rect: (_gap(rect, spot), rect.area))
        is_crowded = (cut(edges, finger) >= _INK).mean() > 0.3 and rect.height > _LETTER
        if is_crowded or rect.height > 110 or (rect.height > 64 and rect.width > 170):
            return "busy", finger
        # An icon and its caption are one control.
        for other in sorted(clusters, key=lambda other: _gap(other, spot)):
            is_stacked = abs(other.center.x - rect.center.x) <= 6 and grown(rect, 0, 12).intersection(other).area > 0
            if is_stacked and rect.union(other).height <= 84 and other.width <= 130:
                rect = rect.union(other)
        return "ink", grown(rect, 5, 4)
    level = [rect for rect in clusters if rect.y1 - _NEAR <= spot.y <= rect.y2 + _NEAR and rect.height <= 64]
    # A row's title is at its start; its end holds switches and values.
    for rect in sorted(level, key=lambda rect: (rect.x1 > spot.x, _gap(rect, spot))):
        between = Rect(min(spot.x, rect.x2 + 4), spot.y - 8, max(spot.x, rect.x1 - 4) + 1, spot.y + 8)
        if rect.width >= 1.5 * rect.height and cut(edges, between).max(initial=0) <= _EDGE_LEVELS[0]:
            return "row", grown(rect, 5, 4)
    return "busy" if contrast >= 2 * _INK else "blank", finger


def _clusters(is_ink: Image) -> list[Rect]:
    """The boxes of words and icons. Dividers and the sides of boxes are left out."""
    ink: Image = is_ink.astype(np.uint8)
    for line in ((1, 61), (61, 1)):
        ink = cv2.subtract(ink, cv2.dilate(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(line, np.uint8)), square(3)))
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((3, 13), np.uint8))
    rects = (Rect(x, y, x + w, y + h) for x, y, w, h in blobs(joined))
    return [rect for rect in rects if max(rect.width, rect.height) >= 8 and min(rect.width, rect.height) >= 3]


def _is_panel(rect: Rect) -> bool:
    return rect.width >= _PANEL[0] and rect.height >= _PANEL[1]


def _gap(rect: Rect, spot: Spot) -> float:
    return spot.distance(Spot(min(max(spot.x, rect.x1), rect.x2), min(max(spot.y, rect.y1), rect.y2)))


def _bounds(shape: Image) -> Rect:
    x, y, w, h = cv2.boundingRect(shape)
    return Rect(x, y, x + w, y + h)


def _shifted(rect: Rect, by: Rect) -> Rect:
    return shifted(rect, by.x1, by.y1)
