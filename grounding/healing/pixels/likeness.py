"""How a recorded rectangle compares with its live counterpart, stroke for stroke and colour for colour."""

from __future__ import annotations

import cv2
import numpy as np

from devices.caching import cached_property
from grounding.healing.pixels.search import Placement
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import Rect, grown
from grounding.perception.image_tools import Image, square, strokes, strongest_channel

_MARGIN = 12
_FLAW = 0.25  # of the ink's contrast: rescaling and JPEG leave less, another digit more
_FINE_FLAW = 0.3
_LETTER = 0.6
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
        self._inside[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = True
        # Both are blurred to what the coarser screenshot can show.
        self._coarsest = coarsest = max(1, was.zoom, now.zoom / placement.scale, 1 / placement.scale)
        self._ours, self._theirs = (strokes(_grey(side), 0.9 * coarsest, 3 * coarsest) for side in self._sides)

    @cached_property
    def is_identical(self) -> bool:
        return self.same_strokes and self.same_colours

    @cached_property
    def same_strokes(self) -> bool:
        """Whether the strokes are the same, down to one digit of a label."""
        return self._gain > 0.5 and not self._is_flawed(self._inside)

    @cached_property
    def same_text(self) -> bool:
        """Whether the text is the same, by its finest strokes, which its background hardly affects."""
        inside = self._inside
        ours, theirs = (strokes(_grey(side), 0.7 * self._coarsest, 1.5 * self._coarsest) for side in self._sides)
        gain = np.linalg.norm(theirs[inside]) / (np.linalg.norm(ours[inside]) + 1e-6)
        if gain <= 0.5:
            return False
        flaws = cv2.blur(np.abs(ours - theirs / gain), (3, 3))[inside]
        return bool(flaws.max() <= _FINE_FLAW * _contrast(ours[inside]))

    @property
    def runs_on(self) -> bool:
        """Whether one side has another letter just beside the line: "Buy x10" holds all the strokes of "Buy x1"."""
        reach = min(max(round(self.rect.height / 3), 2), _MARGIN - 1)
        sides = [np.abs(side[_MARGIN:-_MARGIN]) / _contrast(side[self._inside]) for side in (self._ours, self._theirs)]
        flanks = slice(_MARGIN - reach, _MARGIN), slice(-_MARGIN, reach - _MARGIN)
        inks = (sorted(float(side[:, flank].max(initial=0)) for side in sides) for flank in flanks)
        return any(more > _LETTER and more > 2 * less for less, more in inks)

    @property
    def same_colours(self) -> bool:
        return self.recoloured <= 0.25

    @property
    def is_intact(self) -> bool:
        return self.kept >= 0.85 and self.added <= 0.25

    @property
    def is_faint(self) -> bool:
        """Whether the live side has hardly any strokes, compared with the recorded side."""
        return self._gain < 0.3

    @cached_property
    def recoloured(self) -> float:
        """The share of the background that has another colour."""
        return float(self._recoloured[self._inside].mean())

    @cached_property
    def kept(self) -> float:
        """The share of the recorded ink that is still there."""
        return self._share(self._ours, self._agreeing)

    @cached_property
    def added(self) -> float:
        """The share of the live ink that is new."""
        return 1 - self._share(self._theirs, self._agreeing)

    @cached_property
    def is_dimmed(self) -> bool:
        """Whether the live side is darker or paler than the recorded side, as it is under a scrim."""
        if self._gain > 0.88:
            return False
        old, new = (strongest_channel(side)[self._inside] for side in self._sides)
        (old_low, old_high), (new_low, new_high) = (np.percentile(side, (2, 98)) for side in (old, new))
        if self.kept > 0.5:
            new_high = np.median(new[old >= old_high - 12])  # what lies beside a greyed button may stay bright
        if new_high < _DIMMED * old_high and new_low <= old_low + 30:
            return True
        # A veil takes the same share of the contrast from every channel; a new colour scheme does not.
        ours, theirs = (side[self._inside].astype(np.float32) for side in self._sides)
        ours, theirs = ours - ours.mean(), theirs - theirs.mean()
        return (
            _cosine(ours, theirs) > 0.8 and self._gain < _VEILED and float(theirs.std()) < _VEILED * float(ours.std())
        )

    @cached_property
    def is_partly_hidden(self) -> bool:
        """Whether they differ only by something small that reaches in from outside, like a tutorial's hand."""
        cover = self._reaching_in(self._recoloured, 5)
        if self._share(self._ours, cover & self._agreeing) > 0.4 * self._share(self._ours, cover):
            return False  # it passes behind
        # A hand on both frames differs only at its rim, so it is known by its colour instead.
        ground = np.median(self._old[self._inside], axis=0).astype(np.int16)
        foreign = sum(np.abs(side - ground).max(axis=2) > _OTHER_COLOUR for side in self._sides)
        return self._is_identical_beside(cover) or self._is_identical_beside(
            self._reaching_in(np.array(foreign) > 0, 9)
        )

    def _reaching_in(self, mask: Image, thickness: int) -> Image:
        _, patches = cv2.connectedComponents(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, square(thickness)))
        return np.isin(patches, np.setdiff1d(patches[~self._inside], [0]))

    def _is_identical_beside(self, cover: Image) -> bool:
        if cover[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN].any(axis=0).mean() > 0.8:
            return False  # a toast or a sheet
        hidden = cv2.dilate(cover.astype(np.uint8), square(15)) > 0
        visible = self._inside & ~hidden
        is_small = 0 < self._share(self._ours, hidden) <= _MOST_HIDDEN
        return is_small and not self._is_flawed(visible) and self._recoloured[visible].mean() < 0.1

    @cached_property
    def is_overlaid(self) -> bool:
        """Whether the live side is mostly one colour that the recorded side hardly has, as under a toast."""
        ground = np.median(self._new[_MARGIN:-_MARGIN], axis=(0, 1)).astype(np.int16)
        old, new = (
            (np.abs(side[_MARGIN:-_MARGIN] - ground).max(axis=2) <= _OTHER_COLOUR).mean() for side in self._sides
        )
        return bool(self.kept < 0.2 and new > 0.55 and old < 0.15)

    @cached_property
    def is_blurred(self) -> bool:
        """Whether the live side has the recorded side's shades of colour, without its strokes."""
        if not self.is_faint:
            return False
        old, new = (cv2.GaussianBlur(side, (0, 0), 4).astype(np.float32) for side in self._sides)
        old, new = (side - side.mean(axis=(0, 1)) for side in (old, new))
        return float(new.std()) > 4 and _cosine(old, new) > 0.7

    @property
    def _sides(self) -> tuple[Image, Image]:
        return self._old, self._new

    @cached_property
    def _gain(self) -> float:
        return self._gain_within(self._inside)

    def _gain_within(self, mask: Image) -> float:
        return float(np.linalg.norm(self._theirs[mask]) / (np.linalg.norm(self._ours[mask]) + 1e-6))

    def _is_flawed(self, mask: Image) -> bool:
        gain = min(max(self._gain_within(mask), 0.7), 1.4)
        flaws = cv2.blur(np.abs(self._ours - self._theirs / gain), (3, 3))[mask]
        return bool((flaws > _FLAW * _contrast(self._ours[self._inside])).any())

    @cached_property
    def _agreeing(self) -> Image:
        ours, theirs = self._ours, self._theirs
        both, old, new = (cv2.blur(product, (7, 7)) for product in (ours * theirs, ours * ours, theirs * theirs))
        return np.asarray((both > 0.65 * np.sqrt(np.abs(old * new))) & (new > old / 12) & (old > new / 12))

    @cached_property
    def _recoloured(self) -> Image:
        """Where the background under the strokes has another colour."""
        old, new = (cv2.medianBlur(side, 5) for side in self._sides)
        return (strongest_channel(cv2.absdiff(old, new)) > _OTHER_COLOUR).astype(np.uint8)

    def _share(self, drawn: Image, mask: Image) -> float:
        ink = drawn * drawn * self._inside
        return float(ink[mask].sum() / (ink.sum() + 1e-6))


def _contrast(drawn: Image) -> float:
    """The 98th percentile, several times faster than numpy's own."""
    rank = round(0.98 * (drawn.size - 1))
    return max(float(np.partition(np.abs(drawn), rank)[rank]), 1.0)


def _cosine(one: Image, other: Image) -> float:
    return float((one * other).sum() / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))


def _grey(colour: Image) -> Image:
    return cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
