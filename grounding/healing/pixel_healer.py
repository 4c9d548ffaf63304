"""Screens and targets that the tree says nothing about: the healer's way into `pixels`."""

from __future__ import annotations

from functools import lru_cache

from devices.geometry import Box, Point
from devices.screen import Screen
from grounding.healing.pixels.extent import control_at
from grounding.healing.pixels.finding import Finding
from grounding.healing.pixels.frame import Frame
from grounding.healing.pixels.label_reader import LabelReader
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.picture import shows_picture
from grounding.healing.pixels.sameness import Sameness
from grounding.perception.answer import Answer, Match
from grounding.ranking.grounder import Grounder


class PixelHealer:
    """Remembers its last few frames by their bytes, so that a poll pays only for the new one."""

    def __init__(self, grounder: Grounder) -> None:
        self.label_reader = LabelReader(grounder.ocr)
        self.frame = lru_cache(maxsize=8)(lambda image: Frame(Screen(image)))
        self._layout = lru_cache(maxsize=4)(lambda was, now: Layout(self.frame(was), self.frame(now)))

    def weigh(self, was: Screen, point: Point, now: Screen) -> Answer:
        """The best match, however little a profile may trust it."""
        if was.image is None or now.image is None:
            return Answer(None, "not here")
        if was.image == now.image:
            return Answer(Match(point, self.extent(was, point), "", 1.0, "direct", "unchanged screen"))
        layout = self._layout(was.image, now.image)
        return Finding(layout, layout.was.spot(point), self.label_reader).answer()

    def extent(self, screen: Screen, point: Point) -> Box:
        if screen.image is None:
            return Box(*point, *point)
        frame = self.frame(screen.image)
        return frame.box(control_at(frame, frame.spot(point)).rect).union(Box(*point, *point))

    def shows(self, was: Screen, box: Box, now: Screen) -> bool:
        if was.image is None or now.image is None:
            return False
        layout = self._layout(was.image, now.image)
        return shows_picture(layout, layout.was.rect_of(box), self.label_reader)

    def same_screen(self, was: Screen, now: Screen) -> bool:
        if was.image is None or now.image is None:
            return False
        return was.image == now.image or Sameness(self._layout(was.image, now.image), self.label_reader).holds
