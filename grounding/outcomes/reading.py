"""Reads the texts of the screens that are compared: from their trees where all have one, and otherwise by OCR."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter

from devices.screen import Screen
from grounding.healing.healer import has_trees
from grounding.outcomes.pixel_texts import canvases, read_step, read_texts, texts_look_same
from grounding.outcomes.texts import ScreenText, tree_texts
from grounding.outcomes.transition import Transition
from grounding.perception.screen_model import ScreenModel

_SHOWN = attrgetter("class_name", "text", "description", "checked", "selected", "focused")


class Reader:
    def __init__(self, model_of: Callable[[Screen], ScreenModel]) -> None:
        self._model_of = model_of

    def say_the_same(self, one: Screen, other: Screen) -> bool:
        """Whether two screens surely show the same texts and states. Loads no model."""
        if one.xml == other.xml and one.image == other.image:
            return True
        if not has_trees(one, other):
            return _have_images(one, other) and texts_look_same(self._model_of(one), self._model_of(other))
        ours, theirs = (list(map(_SHOWN, screen.hierarchy.app_nodes)) for screen in (one, other))
        return ours == theirs and not self._differ_on_a_canvas(one, other)

    def pair(self, one: Screen, other: Screen) -> tuple[list[ScreenText], list[ScreenText]]:
        """Read two screens in the same way, so that they differ only where the screens do."""
        ours, theirs = self._model_of(one), self._model_of(other)
        if not has_trees(one, other) and _have_images(one, other):
            return read_texts(ours), read_texts(theirs, ours)
        texts = tree_texts(ours.tree), tree_texts(theirs.tree)
        if not self._differ_on_a_canvas(one, other):
            return texts
        boxes = canvases(ours)
        return texts[0] + read_texts(ours, None, boxes), texts[1] + read_texts(theirs, ours, boxes)

    def step(self, recorded: Transition, live: Transition) -> list[list[ScreenText]]:
        """Read the recorded screens before and after an action, and then the live ones."""
        screens = recorded.before, recorded.after, live.before, live.after
        models = list(map(self._model_of, screens))
        sides = (models[0], models[1]), (models[2], models[3])
        if not has_trees(recorded.after, live.after) and _have_images(*screens):
            return list(read_step(*sides))
        texts = [tree_texts(model.tree) for model in models]
        if not has_trees(recorded.before, live.before):
            texts[0], texts[2] = self.pair(recorded.before, live.before)
        pairs = (recorded.after, live.after), (recorded.before, live.before)
        if _have_images(*screens) and canvases(models[1]) and any(self._differ_on_a_canvas(*pair) for pair in pairs):
            drawn = read_step(*sides, canvases(models[1]))
            return [listed + more for listed, more in zip(texts, drawn, strict=True)]
        return texts

    def _differ_on_a_canvas(self, one: Screen, other: Screen) -> bool:
        """Whether two screens differ in a web view or a canvas, of which their trees say nothing."""
        if not _have_images(one, other) or one.image == other.image:
            return False
        ours, theirs = self._model_of(one), self._model_of(other)
        boxes = canvases(ours)
        return bool(boxes and canvases(theirs)) and not texts_look_same(ours, theirs, boxes)


def _have_images(*screens: Screen) -> bool:
    return all(screen.image is not None for screen in screens)
