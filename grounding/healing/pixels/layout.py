"""Maps a recorded frame onto a live one: which of its landmarks are still there, and where."""

from __future__ import annotations

from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from grounding.healing.pixels.search import Placement, correlation, scaled
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import Rect, Spot, around, grown
from grounding.perception.image_tools import Image, cut, peaks

REACH = 18  # a landmark is a square that reaches this far from its centre
_SLACK = 22  # how far a landmark may stray from where anchoring would put it
_MOST = 110
_VOTERS = 8
_FAINTEST = 1.0
_CRISP = 7.0
_ALIKE = 0.78
_DIMMED = 0.72


class Landmark(NamedTuple):
    spot: Spot
    weight: float


class PatchMatch(NamedTuple):
    spot: Spot
    score: float
    gain: float  # live contrast over recorded contrast

    @property
    def is_alike(self) -> bool:
        return self.score >= _ALIKE and self.gain >= 0.2

    @property
    def is_clear(self) -> bool:
        return self.is_alike and self.gain >= _DIMMED


def landmarks(frame: Frame) -> list[Landmark]:
    """Strong corners, spread over the screen, strongest first."""
    corners = np.sqrt(np.maximum(cv2.cornerMinEigenVal(frame.sketch, 9), 0))
    found = peaks(corners, _FAINTEST, 12, _MOST)
    # Text and icons are the strongest; scenery is weaker, and counts for much less.
    crisp = max(_CRISP, float(np.mean([level for _, level in found[:8]] or 0)))
    return [Landmark(spot, min(1.0, level / crisp) ** 3) for spot, level in found]


class Layout:
    """Maps places between frames, given that games scale to the screen and anchor parts to an edge or the middle."""

    def __init__(self, was: Frame, now: Frame) -> None:
        self.was, self.now = was, now
        self._sighted: dict[tuple[Spot, int], PatchMatch] = {}

    @cached_property
    def scale(self) -> float:
        pairs = [(self.was.rect, self.now.rect), (self.was.content, self.now.content)]
        fits = [(new.width / max(old.width, 1), new.height / max(old.height, 1)) for old, new in pairs]
        scales = [1.0]
        for scale in (
            scale for across, down in fits for scale in (across, down, (across * down) ** 0.5, min(across, down) ** 0.5)
        ):
            if 0.3 < scale < 3 and all(abs(scale / other - 1) > 0.015 for other in scales):
                scales.append(scale)
        if len(scales) == 1:
            return 1.0

        @cache
        def fit(scale: float) -> float:
            return sum(mark.weight * self._sought(mark.spot, scale).score ** 8 for mark in self.landmarks[:32:2])

        # Some games fit a design of their own shape into the screen, which gives a scale between these.
        best = usual = max(scales, key=fit)
        for step in (1.06, 1.03, 1.015):
            best = max(best, best * step, best / step, key=fit)
        return best if fit(best) > 1.4 * fit(usual) else usual

    @cached_property
    def scenery_moves(self) -> bool:
        faint = [(mark, seen) for mark, seen in zip(self.landmarks, self.sightings, strict=True) if mark.weight < 0.2]
        stayed = sum(seen.is_alike and grown(self.range(mark.spot), 3).contains(seen.spot) for mark, seen in faint)
        return stayed < 0.6 * len(faint)

    @cached_property
    def landmarks(self) -> list[Landmark]:
        return self.was.kept(landmarks)

    @cached_property
    def sightings(self) -> list[PatchMatch]:
        return [self.sight(mark.spot) for mark in self.landmarks]

    @cached_property
    def back(self) -> Layout:
        return Layout(self.now, self.was)

    def sight(self, spot: Spot, reach: int = REACH) -> PatchMatch:
        """The best match for the area around a recorded spot, near where the layout could have put it."""
        if (spot, reach) not in self._sighted:
            self._sighted[spot, reach] = self._sought(spot, self.scale, reach)
        return self._sighted[spot, reach]

    def sight_anywhere(self, spot: Spot, reach: int = REACH) -> PatchMatch:
        return self._sought(spot, self.scale, reach, self.now.rect)

    def range(self, spot: Spot, scale: float | None = None) -> Rect:
        """Everywhere that anchoring could put a recorded spot."""
        scale = scale or self.scale
        frames = (self.was.rect, self.now.rect), (self.was.content, self.now.content)
        xs = [a + scale * (spot.x - b) for old, new in frames for a, b in ((new.x1, old.x1), (new.x2, old.x2))]
        ys = [a + scale * (spot.y - b) for old, new in frames for a, b in ((new.y1, old.y1), (new.y2, old.y2))]
        return Rect(min(xs), min(ys), max(xs), max(ys))

    def anchors(self, spot: Spot) -> set[Spot]:
        """Where an anchor at an edge, at the middle or in proportion puts a recorded spot."""
        reach, proportional = self.range(spot), self.now.spot(self.was.point(spot))
        xs = reach.x1, reach.center.x, reach.x2, proportional.x
        ys = reach.y1, reach.center.y, reach.y2, proportional.y
        return {Spot(round(x), round(y)) for x in xs for y in ys}

    def carried(self, spot: Spot, ignoring: Rect | None = None) -> Placement:
        """Where the nearest landmarks that agree with one another put a spot."""
        nearest = sorted(
            (mark for mark in self.landmarks if mark.weight > 0.1), key=lambda mark: spot.distance(mark.spot)
        )
        sighted = ((mark, self.sight(mark.spot)) for mark in nearest if not (ignoring and ignoring.contains(mark.spot)))
        votes = [
            (Placement.taking(mark.spot, seen.spot, self.scale), mark.weight / (40 + spot.distance(mark.spot)) ** 2)
            for mark, seen in islice((pair for pair in sighted if pair[1].is_alike), _VOTERS)
        ]
        if not votes:
            return Placement.taking(spot, self.now.spot(self.was.point(spot)), self.scale)
        shifts = np.array([(placement.across, placement.down) for placement, _ in votes])
        agreeing = np.abs(shifts[:, None] - shifts).max(axis=2) <= 4
        support = agreeing @ np.array([weight for _, weight in votes]) * np.minimum(agreeing.sum(axis=1), 3)
        across, down = np.median(shifts[agreeing[support.argmax()]], axis=0).tolist()
        return Placement(self.scale, across, down)

    def _sought(self, spot: Spot, scale: float, reach: int = REACH, within: Rect | None = None) -> PatchMatch:
        pattern = scaled(cut(self.was.sketch, around(spot, reach), 2), scale)
        within = self.now.snapped(within or grown(self.range(spot, scale), _SLACK + reach * scale), 2)
        return _best(cut(self.now.sketch, within, 2), pattern, within)


def _best(view: Image, pattern: Image, origin: Rect) -> PatchMatch:
    scores = correlation(view, pattern)
    if scores.size == 0:
        return PatchMatch(origin.center, 0.0, 0.0)
    _, score, _, (x, y) = cv2.minMaxLoc(scores)
    height, width = pattern.shape
    gain = cv2.norm(view[y : y + height, x : x + width]) / (cv2.norm(pattern) + 1e-6)
    return PatchMatch(Spot(origin.x1 + 2 * x + width, origin.y1 + 2 * y + height), score, gain)
