"""The switch or checkbox that belongs to something found, and whether it is on."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from devices.geometry import Box, PixelBox
from devices.hierarchy import Node
from devices.screen import Pixels, Screen
from grounding.perception.answer import Match

_ROW_HEIGHTS = 6  # a row is at most this many times as tall as its label


class Toggle(NamedTuple):
    match: Match
    on: bool


def toggle_of(screen: Screen, found: Match) -> Toggle | None:
    if not screen.hierarchy.has_usable_tree:
        return _drawn_switch(screen, found)
    node = _checkable(found.node) if found.node else None
    return Toggle(replace(found, point=node.box.center, box=node.box, node=node), node.checked) if node else None


def _checkable(found: Node) -> Node | None:
    for row in (found, *found.ancestors()):
        if row.scrollable or row.box.height > _ROW_HEIGHTS * found.box.height:
            break
        if row.checkable:
            return row
        beside = [
            node
            for node in row.walk()
            if node.checkable and node.box.area and (row.clickable or node.box.intersection(found.box).height > 0)
        ]
        if beside or row.clickable:
            return beside[0] if len(beside) == 1 else None
    return None


def _drawn_switch(screen: Screen, found: Match) -> Toggle | None:
    """Find a switch in the pixels: a pill shape at the end of the label's row."""
    reach = max(found.box.height * 1.6, 25)
    band = Box(700, found.point.y - reach, 1000, found.point.y + reach)
    pixels = screen.crop(band)
    if pixels is None:
        return None
    paper = np.median(pixels.reshape(-1, 3), axis=0)
    drawn = (np.abs(pixels - paper).max(axis=2) > 20).astype(np.uint8)
    left, top, _, _ = screen.size.pixel_box(band)
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(drawn)[2][1:].tolist():
        whole = y > 0 and y + height < len(pixels)
        if whole and 1.4 < width / height < 2.4 and width > min(screen.size) / 20:
            on = _knob_is_right(pixels[y : y + height, x : x + width])
            box = screen.size.box(PixelBox(left + x, top + y, left + x + width, top + y + height))
            return None if on is None else Toggle(replace(found, point=box.center, box=box, method="pixels"), on)
    return None


def _knob_is_right(switch: Pixels) -> bool | None:
    """Whether the knob is on the right. None if the track's colour disagrees: a misread would be a false pass."""
    height, width, _ = switch.shape
    left, right = (switch[height // 2, x].astype(int) for x in (height // 2, width - height // 2))
    track = switch[height // 4, width // 2].astype(int)
    knob_right = np.abs(right - track).sum() > np.abs(left - track).sum()
    coloured = max(np.ptp(left), np.ptp(right)) > 45
    return bool(knob_right) if knob_right == coloured else None
