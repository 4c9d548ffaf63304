"""How a recorded rectangle compares with its live counterpart, stroke for stroke and colour for colour."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from grounding.healing.pixels.frame import Frame, Image, Rect, cut, grown, shifted, square, strokes, strongest_channel
from grounding.healing.pixels.search import Placement

_MARGIN = 12
_FLAW = 0.3  # of the ink's contrast: rescaling and JPEG leave less, another digit more
_OTHER_COLOUR = 44
_DIMMED, _VEILED = 0.82, 0.62
_MOST_HIDDEN = 0.5


class Likeness:
    def __init__(self, was: Frame, rect: Rect, now: Frame, placement: Placement) -> None:
        self.rect = was.snapped(rect)
        view = grown(self.rect, _MARGIN)
        self._old = Placement(1, 0, 0).pulled_back(was.colour, view)
        self._new = placement.pulled_back(now.colour, view)
        self._inside = np.zeros(self._old.shape[:2], bool)
        cut(self._inside, self._local(self.rect))[:] = True
        # Both are blurred to what the coarser screenshot can show.
        coarsest = max(1, was.dots_a_pixel, now.dots_a_pixel / placement.scale, 1 / placement.scale)
        self._ours, self._theirs = (strokes(_grey(side), 0.9 * coarsest, 3 * coarsest) for side in self._sides)
        self._contrast = max(float(np.percentile(np.abs(self._ours[self._inside]), 98)), 1.0)

    @cached_property
    def is_identical(self) -> bool:
        return self.same_strokes(self.rect) and self.same_colours

    def same_strokes(self, rect: Rect) -> bool:
        """Down to one digit of a label."""
        return self._gain > 0.5 and not cut(self._flaws & self._inside, self._local(rect)).any()

    @cached_property
    def same_colours(self) -> bool:
        return float(self._recoloured[self._inside].mean()) <= 0.25

    @cached_property
    def kept(self) -> float:
        """The share of the recorded ink that is still there."""
        return self._share(self._ours, self._agreeing)

    @cached_property
    def added(self) -> float:
        """The share of the live ink that is new."""
        return 1 - self._share(self._theirs, self._agreeing)

    def kept_within(self, rect: Rect) -> float:
        part = np.zeros_like(self._inside)
        cut(part, self._local(rect))[:] = True
        return self._share(self._ours * part, self._agreeing)

    @cached_property
    def is_dimmed(self) -> bool:
        """Darkened by a scrim, or washed out by a veil."""
        (old_low, old_high), (new_low, new_high) = (
            np.percentile(strongest_channel(side)[self._inside], (2, 99)) for side in self._sides
        )
        if new_high < _DIMMED * old_high and new_low <= old_low + 30 and self._gain < 0.88:
            return True
        # A veil takes the same share of the contrast from every channel; a new colour scheme does not.
        ours, theirs = (side[self._inside].astype(np.float32) for side in self._sides)
        ours, theirs = ours - ours.mean(), theirs - theirs.mean()
        fit = float((ours * theirs).sum() / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-6))
        return fit > 0.8 and self._gain < _VEILED and float(theirs.std()) < _VEILED * float(ours.std())

    @cached_property
    def is_partly_hidden(self) -> bool:
        """Identical but for something small that reaches in from outside on either frame, like a tutorial's hand."""
        _, patches = cv2.connectedComponents(cv2.morphologyEx(self._recoloured, cv2.MORPH_OPEN, square(5)))
        cover = np.isin(patches, np.setdiff1d(patches[~self._inside], [0]))
        if cover[self._inside].reshape(round(self.rect.height), -1).any(axis=0).mean() > 0.8:
            return False  # a toast or a sheet
        hidden = cv2.dilate(cover.astype(np.uint8), square(15)) > 0
        visible = self._inside & ~hidden
        if not 0 < self._share(self._ours, hidden) <= _MOST_HIDDEN:
            return False
        return not (self._flawed(visible) & visible).any()

    @property
    def _sides(self) -> tuple[Image, Image]:
        return self._old, self._new

    @cached_property
    def _gain(self) -> float:
        return self._gain_within(self._inside)

    def _gain_within(self, mask: Image) -> float:
        return float(np.linalg.norm(self._theirs[mask]) / (np.linalg.norm(self._ours[mask]) + 1e-6))

    @cached_property
    def _flaws(self) -> Image:
        return self._flawed(self._inside)

    def _flawed(self, mask: Image) -> Image:
        gain = min(max(self._gain_within(mask), 0.7), 1.4)
        return np.asarray(cv2.blur(np.abs(self._ours - self._theirs / gain), (3, 3)) > _FLAW * self._contrast)

    @cached_property
    def _agreeing(self) -> Image:
        ours, theirs = self._ours, self._theirs
        both, old, new = (cv2.blur(product, (7, 7)) for product in (ours * theirs, ours * ours, theirs * theirs))
        return np.asarray((both > 0.65 * np.sqrt(np.abs(old * new))) & (new > old / 12) & (old > new / 12))

    @cached_property
    def _recoloured(self) -> Image:
        """Where the ground under the strokes has another colour."""
        old, new = (cv2.medianBlur(side, 5) for side in self._sides)
        return (strongest_channel(cv2.absdiff(old, new)) > _OTHER_COLOUR).astype(np.uint8)

    def _share(self, drawn: Image, mask: Image) -> float:
        ink = drawn * drawn * self._inside
        return float(ink[mask].sum() / (ink.sum() + 1e-6))

    def _local(self, rect: Rect) -> Rect:
        return shifted(rect, _MARGIN - self.rect.x1, _MARGIN - self.rect.y1)


def _grey(colour: Image) -> Image:
    return cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
