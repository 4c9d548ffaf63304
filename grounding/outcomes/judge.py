"""Compare what a live action did with what the recorded one did."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache, partial

from devices.change import changed, had_effect
from devices.screen import Screen
from grounding.healing.healer import Healer, has_trees
from grounding.healing.values import Values
from grounding.outcomes.from_pixels import Expectation
from grounding.outcomes.from_tree import Outcome


class Judge:
    """Shares the healer's alignments and frames, since both look at the same screens."""

    def __init__(self, healer: Healer) -> None:
        self._screens, self._frame = healer.screens, healer.pixels.frame
        self._expectation = lru_cache(maxsize=4)(partial(Expectation, healer.pixels.label_reader))

    def problem(
        self,
        recorded_before: Screen,
        recorded_after: Screen,
        before: Screen,
        after: Screen,
        earlier: Screen | None = None,
        values: Mapping[str, str] | None = None,
    ) -> str | None:
        """None if the live action did what the recorded one did, else one sentence on what is wrong."""
        if not had_effect(recorded_before, recorded_after):
            return None
        screens = recorded_before, recorded_after, before, after
        if has_trees(*screens):
            return Outcome(self._screens, *screens, earlier, Values(values or {})).problem()
        if not has_trees(recorded_after, after):
            return self._from_pixels(*screens, earlier)
        if why := self._screens.difference(recorded_after, after):
            return f"It led to another screen than the recording did: {why}."
        return None if changed(before, after, earlier) else "Nothing changed on the screen."

    def _from_pixels(
        self, recorded_before: Screen, recorded_after: Screen, before: Screen, after: Screen, earlier: Screen | None
    ) -> str | None:
        if any(screen.image is None for screen in (recorded_before, recorded_after, before, after)):
            return None if changed(before, after, earlier) else "Nothing changed on the screen."
        screens = recorded_before, recorded_after, before, earlier if earlier and earlier.image else before
        return self._expectation(*map(self._frame, screens)).problem(self._frame(after))
