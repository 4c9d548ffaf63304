"""Whether two frames show one screen: by their landmarks, and where those leave a doubt, by their words."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from devices.caching import cached_property
from grounding.healing.pixels.label_reader import LabelReader, is_being_typed
from grounding.healing.pixels.layout import Layout, PatchMatch
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import Rect, grown
from grounding.perception.image_tools import colour_steps, outlines_across

_SURELY, _POSSIBLY = 0.6, 0.12  # shares of the landmarks
_WITH_WORDS = 0.44
_MOVED = 0.88  # a landmark that may be anywhere must be a closer likeness


class FrameComparison:
    def __init__(self, layout: Layout, label_reader: LabelReader) -> None:
        self._layout, self._label_reader = layout, label_reader
        self._ways = layout, layout.back

    @cached_property
    def is_possible(self) -> bool:
        """Whether the landmarks allow it to be the same screen. Runs no OCR."""
        return self._is_in_place(_POSSIBLY) and not any(_is_dimmed(way) or _has_new_panel(way) for way in self._ways)

    @cached_property
    def is_same_screen(self) -> bool:
        if not any(way.landmarks for way in self._ways):
            old, new = (cv2.mean(way.was.colour) for way in self._ways)
            return bool(np.abs(np.subtract(old, new)).max() < 24)
        if not self.is_possible:
            return False
        if self._is_in_place(_SURELY) or self.anywhere >= _SURELY + 0.1:
            return True
        return (self.anywhere + (self.anywhere if self.words is None else self.words)) / 2 >= _WITH_WORDS

    @cached_property
    def anywhere(self) -> float:
        """The share of the landmarks that both frames have, wherever they are."""
        return min(_share(way, _found_anywhere(way)) for way in self._ways)

    @cached_property
    def words(self) -> float | None:
        """The share of the lines that both frames have, numbers aside."""
        old, new = (way.was.kept(self._label_reader.words) for way in self._ways)
        if not old or not new:
            return None
        shared = sum(
            any(_agree(line, other) for other in theirs) for ours, theirs in ((old, new), (new, old)) for line in ours
        )
        return shared / (len(old) + len(new))

    def _is_in_place(self, share: float) -> bool:
        return all(way.landmarks and _reaches(way, lambda seen: seen.is_clear, share) for way in self._ways)


def _agree(one: str, other: str) -> bool:
    return one == other or (min(len(one), len(other)) >= 4 and is_being_typed(one, other))


def _share(layout: Layout, chosen: list[bool]) -> float:
    weights = np.array([mark.weight for mark in layout.landmarks])
    return float(weights[chosen].sum() / weights.sum()) if chosen else 0.0


def _found_anywhere(layout: Layout) -> list[bool]:
    found = [seen.is_clear for seen in layout.sightings]
    for index in [index for index, is_found in enumerate(found) if not is_found][:24]:
        seen = layout.sight_anywhere(layout.landmarks[index].spot)
        found[index] = seen.is_clear and seen.score >= _MOVED
    return found


def _reaches(layout: Layout, score: Callable[[PatchMatch], float], mean: float) -> bool:
    """Whether the landmarks' scores, 0 to 1, reach a weighted mean. The weakest are seldom needed to tell."""
    unseen = sum(mark.weight for mark in layout.landmarks)
    lacking = mean * unseen
    for mark in layout.landmarks:
        if not 0 < lacking <= unseen:
            break
        lacking -= mark.weight * score(layout.sight(mark.spot))
        unseen -= mark.weight
    return lacking <= 1e-9


def _is_dimmed(layout: Layout) -> bool:
    """Whether more of the landmarks that are found are faint than clear."""
    return not _reaches(layout, lambda seen: seen.is_clear if seen.is_alike else 0.5, 0.5)


def _has_new_panel(layout: Layout) -> bool:
    """Whether one frame has a pop-up that dims nothing: a box over the middle whose corners and contents are new."""
    for panel in layout.was.kept(_central_panels):
        on_it = [grown(panel, 12).contains(mark.spot) for mark in layout.landmarks]
        known = [
            is_on and layout.sight(mark.spot).is_clear for is_on, mark in zip(on_it, layout.landmarks, strict=True)
        ]
        like_it = (
            abs(other.width / (panel.width * layout.scale) - 1) < 0.15 for other in layout.now.kept(_central_panels)
        )
        if sum(on_it) >= 3 and _share(layout, known) < 0.3 * _share(layout, on_it) and not any(like_it):
            return True
    return False


def _central_panels(frame: Frame) -> list[Rect]:
    half = cv2.resize(frame.colour, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
    edges = colour_steps(half)
    panels = []
    for outline in outlines_across(edges <= 12, edges.shape[1] // 2):
        x, y, w, h = cv2.boundingRect(outline)
        rect = Rect(2 * x, 2 * y, 2 * (x + w), 2 * (y + h))
        is_large = rect.width >= 200 and rect.height >= 110 and rect.share_inside(grown(frame.content, -4)) > 0.999
        if is_large and grown(rect, 0, 40).contains(frame.rect.center) and cv2.contourArea(outline) > 0.85 * w * h:
            panels.append(rect)
    return panels
