"""The last few outlines and alignments, so that several targets and repeated polls share the work."""

from __future__ import annotations

from functools import lru_cache

from devices.change import same_tree
from devices.screen import Screen
from grounding.healing.alignment import Alignment
from grounding.healing.identity import difference
from grounding.healing.outline import Outline

_REMEMBERED = 12  # an outcome compares five screens in seven ways


class Comparisons:
    def __init__(self) -> None:
        self.outline = lru_cache(_REMEMBERED)(Outline)
        self.alignment = lru_cache(_REMEMBERED)(self._align)
        self.is_unchanged = lru_cache(_REMEMBERED)(same_tree)
        self.difference = lru_cache(_REMEMBERED)(self._difference)

    def _align(self, was: Screen, now: Screen) -> Alignment:
        return Alignment(self.outline(was), self.outline(now))

    def _difference(self, was: Screen, now: Screen) -> str | None:
        return None if self.is_unchanged(was, now) else difference(self.alignment(was, now))
