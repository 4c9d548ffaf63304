"""Where one frame differs from the next on one phone, and which of that is the screen moving by itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from devices.caching import cached_property
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.search import correlation
from grounding.perception.frame_geometry import Rect, Spot, around
from grounding.perception.image_tools import Image, cut, peaks, strongest_channel

REACH = 10  # small enough for one digit to matter
NOTICEABLE = 0.3  # the least total weight of an effect
_STATUS_BAR = 24  # its clock and icons change by themselves
_MOST = 80
_FAINTEST = 2.0
_CRISP = 12.0
_UNCHANGED = 0.88
_GAINS = (0.7, 1.43)
_OTHER_COLOUR = 40
_LOST_DOTS = 10
_SHADES = 6  # of each channel, when colours are compared


class Change(NamedTuple):
    spot: Spot
    weight: float  # 1 for a crisp one
    went: bool  # strokes were wiped out, and not just moved a little
    came: bool  # strokes or a colour are new


class Changes:
    def __init__(self, layout: Layout) -> None:
        self.layout, self._was, self._now = layout, layout.was, layout.now

    @cached_property
    def all(self) -> list[Change]:
        """The places that changed, the strongest first."""
        if self._was is self._now or self._was.size != self._now.size:
            return []
        old, new = self._was.edges, self._now.edges
        wiped = (old > _OTHER_COLOUR) & (new < old // 4)
        found = []
        for spot, level in peaks(self._strength, _FAINTEST, REACH, _MOST):
            went = cut(wiped, around(spot, REACH)).sum() >= _LOST_DOTS and not persists(self.layout, spot)
            came = cut(new, around(spot, REACH)).max() > _OTHER_COLOUR / 2 and not persists(self.layout.back, spot)
            if (went or came) and spot.y > _STATUS_BAR:
                found.append(Change(spot, min(1.0, level / _CRISP) ** 2, bool(went), bool(came)))
        return found

    def is_still(self, spot: Spot) -> bool:
        if self._was is self._now or self._was.size != self._now.size:
            return True
        ink = cut(self._now.sketch, around(spot, REACH), 2)
        moved = cut(self._was.sketch, around(spot, REACH), 2) - ink
        return ink.size == 0 or bool(moved.std() <= max(2 * _FAINTEST, 0.3 * ink.std()))

    def has_drifted(self, spot: Spot) -> bool:
        """Whether what came to a spot left another one, as sparks and clouds do."""
        pattern = cut(self._now.sketch, around(spot, REACH + 4), 2)
        scores = correlation(self._was.sketch, pattern)
        down, across = (side // 2 for side in pattern.shape)
        has_left = self._strength[down:, across:][: scores.shape[0], : scores.shape[1]] >= 0.6 * pattern.std()
        colours = cut(self._now.colour, around(spot, REACH))
        for y, x in np.argwhere(has_left & (scores >= 0.9))[:40].tolist():
            source = cut(self._was.colour, around(Spot(2 * (x + across), 2 * (y + down)), REACH))
            if source.shape == colours.shape and strongest_channel(cv2.absdiff(source, colours)).mean() < _OTHER_COLOUR:
                return True
        return False

    def transitions(self, spot: Spot) -> Image:
        """For each pixel that changed near a spot, a number for its two colours."""
        one, other = self.colours(around(spot, REACH))
        return np.asarray(np.minimum(one, other) * _SHADES**3 + np.maximum(one, other))

    def colours(self, rect: Rect) -> tuple[Image, Image]:
        """For each pixel that changed in a rectangle, a number for its old colour and one for its new."""
        old, new = (cut(frame.colour, rect) for frame in (self._was, self._now))
        differing = strongest_channel(cv2.absdiff(old, new)) > _OTHER_COLOUR / 2
        one, other = ((side[differing].astype(int) * _SHADES // 256) @ (1, _SHADES, _SHADES**2) for side in (old, new))
        return one, other

    @cached_property
    def _strength(self) -> Image:
        was, now = self._was, self._now
        tinted = cv2.resize(strongest_channel(cv2.absdiff(was.tint, now.tint)), was.sketch.shape[::-1])
        difference = np.maximum(np.abs(was.sketch - now.sketch), np.abs(now.sketch) * (tinted > _OTHER_COLOUR))
        return np.asarray(np.sqrt(np.abs(cv2.blur(difference * difference, (5, 5)))))


class BackgroundMotion:
    """The parts of the background that animate, as pairs of colours such as sky and cloud, which hold on any phone."""

    def __init__(self, idle: Changes, acted: Changes) -> None:
        """Learn from two frames with no action between them, and from what drifted during an action."""
        arrivals = [change.spot for change in acted.all if change.came][:24]
        samples = [(idle, change.spot) for change in idle.all]
        samples += [(acted, spot) for spot in arrivals if acted.has_drifted(spot)]
        self._seen = np.zeros(_SHADES**6, bool)
        for changes, spot in samples:
            self._seen[changes.transitions(spot)] = True

    def explains(self, changes: Changes, spot: Spot) -> bool:
        familiar = self._seen[changes.transitions(spot)]
        return familiar.size == 0 or bool(familiar.mean() >= 0.7) or changes.has_drifted(spot)


def foreground_changes(idle: Changes, acted: Changes) -> list[Change]:
    """What an action changed, apart from drifting scenery and what was moving before it."""
    background = BackgroundMotion(idle, acted)
    # Moving things also pass over each other, as a leaf does over a cloud, in pairs of colours that were not seen.
    moving = np.bincount(np.concatenate(idle.colours(idle.layout.now.rect)), minlength=_SHADES**3) >= _LOST_DOTS

    def is_moving_background(spot: Spot) -> bool:
        old, new = acted.colours(around(spot, REACH))
        return background.explains(acted, spot) or bool((moving[old] & moving[new]).mean() >= 0.9)

    found = [change for change in acted.all if idle.is_still(change.spot) and not is_moving_background(change.spot)]
    return found if total_weight(found) >= NOTICEABLE else []


def total_weight(changes: Iterable[Change]) -> float:
    return sum(change.weight for change in changes)


def persists(layout: Layout, spot: Spot) -> bool:
    """Whether what is drawn at a spot is near it on the other frame, as strong and in the same colours."""
    seen = layout.sight(spot, REACH)
    if seen.score < _UNCHANGED or not _GAINS[0] <= seen.gain <= _GAINS[1]:
        return False
    old, new = (
        cv2.mean(cut(frame.colour, around(at, reach)))
        for frame, at, reach in ((layout.was, spot, REACH), (layout.now, seen.spot, REACH * layout.scale))
    )
    return bool(np.abs(np.subtract(old, new)).max() <= _OTHER_COLOUR)
