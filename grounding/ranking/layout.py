"""Geometry for descriptions: regions of the screen, sides of a neighbour, and reading order."""

from __future__ import annotations

import math
import re

from devices.geometry import SCALE, Box, Size
from grounding.description.grammar import Side
from grounding.description.model import Description
from grounding.perception.candidates import Candidate, side_by_side

_TOLERANCE = 8
_LARGEST_CARD = 400_000
_IN_READING_ORDER: dict[Side, tuple[Side, Side]] = {"before": ("left", "above"), "after": ("right", "below")}


def region_misfit(box: Box, asked: Description, frame: Box) -> float:
    """Return how badly a box misses the region asked for: 0 inside it, 1 on the far side of the frame."""
    return sum(0.25 * away + 0.75 * min(max((away - 0.25) / 0.4, 0), 1) for away in _offsets(box, asked, frame))


def region_distance(box: Box, asked: Description, frame: Box) -> float:
    return sum(_offsets(box, asked, frame))


def _offsets(box: Box, asked: Description, frame: Box) -> list[float]:
    x, y = (box.center.x - frame.x1) / frame.width, (box.center.y - frame.y1) / frame.height
    pairs = ((asked.x, min(max(x, 0), 1)), (asked.y, min(max(y, 0), 1)))
    return [abs(actual - wanted) * (1.5 if wanted == 0.5 else 1) for wanted, actual in pairs if wanted is not None]


class Layout:
    """Measures how the candidates of one screen lie to each other."""

    def __init__(self, candidates: list[Candidate], size: Size) -> None:
        self._candidates = candidates
        self._across, self._down = (side / min(size) / SCALE for side in size)

    def distance(self, target: Candidate, side: Side, anchor: Candidate) -> float | None:
        """Return how far the target is from the anchor, in screen widths, or None if it is not on that side."""
        ours, theirs = target.box, anchor.box
        if side in _IN_READING_ORDER:
            along, down_the_list = (self.distance(target, way, anchor) for way in _IN_READING_ORDER[side])
            return along if along is not None or down_the_list is None else down_the_list + 0.1
        if target.kind == anchor.kind == "toggle" and anchor.text and side in ("beside", "within"):
            return 0.0 if target is anchor else None  # a switch and its words are often one view
        if target is anchor or (target.paragraph and target.paragraph is anchor.paragraph):
            return None
        if side in ("above", "below") and target.place == anchor.place and target.kind != "field":
            if target.kind == anchor.kind == "text" and not side_by_side(ours, theirs):
                return self._vertical(ours, theirs, side)
            return None
        if side in ("above", "below"):
            return self._vertical(ours, theirs, side)
        across, down = self._gaps(ours, theirs)
        if side == "between":
            return math.hypot(across, 3 * down) if target.place != anchor.place else None
        if side == "within" and ours.share_inside(anchor.place) > 0.7:
            return 0.0
        ahead = ours.center.x - theirs.center.x
        if (side == "left" and ahead > -_TOLERANCE) or (
            side == "right" and ahead < _TOLERANCE and ours.x1 < theirs.x1 + 100
        ):
            return None
        if side_by_side(ours, theirs):
            return 0.15 * across + 0.3 * abs(ours.center.y - theirs.center.y) * self._down
        if (
            ours.share_inside(anchor.place) > 0.7
            or target.place == anchor.place
            or self._belong_together(target, anchor, side)
        ):
            return 0.08 + 0.15 * across + down * (1 if ours.y1 > theirs.y1 else 2)
        return None

    def gap(self, one: Box, other: Box) -> float:
        return math.hypot(*self._gaps(one, other))

    def is_in_a_row(self, candidate: Candidate) -> bool:
        """Whether another candidate of its kind and height is level with it, as tabs are."""
        box = candidate.box
        level = (c for c in self._candidates if c.kind == candidate.kind and c.place != candidate.place)
        return any(
            abs(c.box.center.y - box.center.y) < _TOLERANCE and abs(c.box.height - box.height) < _TOLERANCE
            for c in level
        )

    def _gaps(self, one: Box, other: Box) -> tuple[float, float]:
        across = max(0, one.x1 - other.x2, other.x1 - one.x2) * self._across
        return across, max(0, one.y1 - other.y2, other.y1 - one.y2) * self._down

    def _vertical(self, ours: Box, theirs: Box, side: Side) -> float | None:
        upper, lower = (ours, theirs) if side == "above" else (theirs, ours)
        if lower.center.y < upper.y2 - 2 or upper.center.y > lower.y1 + 2:
            return None
        across, _ = self._gaps(ours, theirs)
        offset = min(abs(ours.center.x - theirs.center.x), abs(ours.x1 - theirs.x1)) * self._across
        return max(0, lower.y1 - upper.y2) * self._down + 0.3 * across + 0.1 * offset

    def _belong_together(self, target: Candidate, anchor: Candidate, side: Side) -> bool:
        """Whether target and anchor are in one row or card, with no other row's title nearer to the target."""
        peers = [c for c in self._candidates if c is not target and _are_peers(c, anchor)]
        if target.node and anchor.node:
            above = {target.node, *target.node.ancestors()}
            card = next((node for node in (anchor.node, *anchor.node.ancestors()) if node in above), None)
            if card and card.box.area < _LARGEST_CARD and not card.scrollable:
                others = [p for p in peers if p.node and p.node.parent is not anchor.node.parent]
                if not any(peer.box.share_inside(card.box) > 0.5 for peer in others):
                    return True
        reach = 0.3 if side == "within" else 0.08
        if side == "within" and target.box.y1 > anchor.box.y2:  # a card runs down to the next title
            peers = [peer for peer in peers if peer.box.y1 < target.box.y2]
        away = abs(target.box.center.y - anchor.box.center.y)
        if re.search(r"[:：]$", anchor.text):  # a label over its value
            reach = max(reach, 0.15)
        elif any(abs(target.box.center.y - p.box.center.y) < away for p in peers):
            return False
        return max(target.box.y1 - anchor.box.y2, 2 * (anchor.box.y1 - target.box.y2)) * self._down < reach


def is_between(box: Box, one: Box, other: Box) -> bool:
    axis = 0 if side_by_side(one, other) else 1
    low, high = sorted((one.center[axis], other.center[axis]))
    return low < box.center[axis] < high and (axis == 1 or side_by_side(box, one.union(other)))


def in_order(candidates: list[Candidate], axis: str = "") -> list[Candidate]:
    """Sort along the axis "x" or "y", or without one, in reading order."""
    if axis:
        return sorted(candidates, key=lambda c: c.place.center.x if axis == "x" else c.place.center.y)
    return [candidate for row in in_rows(candidates) for candidate in row]


def in_rows(candidates: list[Candidate]) -> list[list[Candidate]]:
    rows: list[list[Candidate]] = []
    for candidate in sorted(candidates, key=lambda c: c.place.center.y):
        if rows and side_by_side(rows[-1][0].place, candidate.place):
            rows[-1].append(candidate)
        else:
            rows.append([candidate])
    return [sorted(row, key=lambda c: c.place.x1) for row in rows]


def _are_peers(one: Candidate, other: Candidate) -> bool:
    """Whether two texts play the same part in different rows."""
    if one is other or one.kind != other.kind or one.group == other.group:
        return False
    if one.node and other.node and one.node.resource_id != other.node.resource_id:
        return False
    return (
        abs(one.box.x1 - other.box.x1) < _TOLERANCE and abs(one.box.height - other.box.height) < 0.25 * other.box.height
    )
