"""Compare what a live action did with what the recorded one did."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

from devices.change import changed, had_effect
from devices.screen import Screen
from grounding.healing.healer import Healer, has_trees
from grounding.healing.values import Values
from grounding.outcomes.differences import Difference
from grounding.outcomes.from_pixels import Expectation
from grounding.outcomes.from_tree import ERROR_TEXT, Outcome
from grounding.outcomes.transition import Transition


class Judge:
    """Shares the healer's alignments and frames, since both look at the same screens."""

    def __init__(self, healer: Healer) -> None:
        self._screens, self._frame = healer.screens, healer.pixels.frame
        self._expectation = lru_cache(maxsize=4)(partial(Expectation, healer.pixels.label_reader))

    def compare(
        self,
        recorded: Transition,
        live: Transition,
        entered: Mapping[str, str] | None = None,
        varies: Sequence[str] = (),
    ) -> list[Difference]:
        """List how the live result differs from the recorded one, the failures first.

        `entered` maps each text that the recording typed or chose, in this step or an earlier one, to the live one.
        """
        problem = self.problem(recorded.before, recorded.after, live.before, live.after, live.earlier, entered)
        return [Difference(True, "no effect", problem)] if problem else []

    def new_errors(self, live: Transition) -> list[Difference]:
        """List the errors and broken texts that an action with no recording brought up."""
        known = {text.label for text in self._screens.tree(live.before).front_texts}
        new = [text.node.label for text in self._screens.tree(live.after).front_texts if text.label not in known]
        errors = [text for text in (*new, live.toast or "") if ERROR_TEXT.search(text.lower())]
        return [Difference(True, "error", f'It shows the error "{text}".', now=text, name=text) for text in errors]

    def reacted(self, live: Transition, later: Screen | None = None) -> bool:
        """Whether the screen answered an action at all. `later` shows what goes on changing by itself."""
        return bool(live.toast) or changed(live.before, live.after, live.earlier)

    def had_effect(self, recorded: Transition) -> bool:
        """Whether an action that is being recorded changed anything."""
        return bool(recorded.toast) or had_effect(recorded.before, recorded.after)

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
