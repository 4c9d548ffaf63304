"""Heals by the screenshots alone, for screens and targets that the tree says nothing about."""

from __future__ import annotations

from functools import lru_cache

from devices.geometry import Box, Point
from devices.screen import Screen
from grounding.healing.pixels.extent import control_at
from grounding.healing.pixels.finding import Finding
from grounding.healing.pixels.label_reader import LabelReader
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.picture import shows_picture
from grounding.healing.pixels.same_screen import FrameComparison
from grounding.perception.answer import Answer, Match
from grounding.perception.frame import Frame
from grounding.ranking.grounder import Grounder


class PixelHealer:
    def __init__(self, grounder: Grounder) -> None:
        self.label_reader = LabelReader(grounder.ocr)
        self._model_of, self._store_features = grounder.screen_model, grounder.store_features
        self._layout_of_frames = lru_cache(maxsize=4)(Layout)

    def frame(self, screen: Screen) -> Frame:
        return self._model_of(screen).frame

    def weigh(self, was: Screen, point: Point, now: Screen) -> Answer:
        """The best match, however little a profile may trust it."""
        if was.image is None or now.image is None:
            return Answer(None, "not here")
        if was.image == now.image:
            return Answer(Match(point, self.extent(was, point), "", 1.0, "direct", "unchanged screen"))
        return self.finding(was, point, now).answer()

    def finding(self, was: Screen, point: Point, now: Screen) -> Finding:
        layout = self._layout(was, now)
        self._store_features(was)
        return Finding(layout, layout.was.spot(point), self._model_of(was), self._model_of(now))

    def extent(self, screen: Screen, point: Point) -> Box:
        if screen.image is None:
            return Box(*point, *point)
        frame = self.frame(screen)
        return frame.box(control_at(frame, frame.spot(point)).rect).union(Box(*point, *point))

    def shows(self, was: Screen, box: Box, now: Screen) -> bool:
        if was.image is None or now.image is None:
            return False
        layout = self._layout(was, now)
        return shows_picture(layout, layout.was.rect_of(box), self.label_reader)

    def same_screen(self, was: Screen, now: Screen) -> bool:
        if was.image is None or now.image is None:
            return False
        return was.image == now.image or FrameComparison(self._layout(was, now), self.label_reader).is_same_screen

    def _layout(self, was: Screen, now: Screen) -> Layout:
        return self._layout_of_frames(self.frame(was), self.frame(now))
