"""What a recorded action did to the picture, on screens that may also move by themselves."""

from __future__ import annotations

from devices.caching import cached_property
from grounding.healing.pixels.label_reader import LabelReader
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.same_screen import FrameComparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.pixel_changes import (
    NOTICEABLE,
    REACH,
    BackgroundMotion,
    Change,
    Changes,
    persists,
    total_weight,
)
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import grown

# In frame pixels
_NEAR = 30
_ANCHORED = 8
_FADED = 1.2  # times the contrast


class Expectation:
    """What a recorded action did, less what the two phones show to change by itself. Made once, asked at every poll."""

    def __init__(
        self, label_reader: LabelReader, recorded_before: Frame, recorded_after: Frame, before: Frame, earlier: Frame
    ) -> None:
        self._label_reader = label_reader
        self._recorded, self._idle = Changes(Layout(recorded_before, recorded_after)), Changes(Layout(earlier, before))
        self._start, self._ready = Layout(recorded_before, before), Layout(recorded_after, before)
        self._result, self._before = recorded_after, before

    def difference(self, after: Frame) -> Difference | None:
        """Say if the live action led to another screen, or left out the recorded effect."""
        if not (self._changes_screen or self._to_vanish or self._to_appear):
            return None
        result = Layout(self._result, after)
        if not self._is_same_screen(result):
            if self._is_same_screen(Layout(self._before, after)):
                return Difference(True, "no effect", "The screen stayed as it was; in the recording it led to another.")
            if self._was_mid_transition(result):
                return None
            return Difference(True, "screen", "The screen does not look like the recorded result.")
        has_arrived = self._changes_screen and not self._is_same_screen(Layout(self._before, after))
        if has_arrived or self._took_effect(result):
            return None
        return Difference(True, "no effect", "What the recorded action changed has not changed.")

    @cached_property
    def _changes_screen(self) -> bool:
        return not self._is_same_screen(self._recorded.layout)

    @cached_property
    def _background(self) -> BackgroundMotion:
        return BackgroundMotion(self._idle, self._recorded)

    @cached_property
    def _to_vanish(self) -> list[Change]:
        """What the recorded action wiped out and stands still on the live screen, at its live place."""
        found = []
        for change in self._recorded.all:
            if change.went and (seen := self._start.sight(change.spot, REACH)).is_clear:
                is_anchored = seen.spot.distance(self._start.carried(change.spot).spot(change.spot)) <= _ANCHORED
                is_as_before = seen.score >= self._ready.sight(change.spot, REACH).score + 0.05
                if is_anchored and is_as_before and self._idle.is_still(seen.spot):
                    found.append(change._replace(spot=seen.spot))
        return found if total_weight(found) >= NOTICEABLE else []

    @cached_property
    def _to_appear(self) -> list[Change]:
        """What the recorded action brought, if it is not there already and the screen does not bring it by itself."""
        found = [
            change
            for change in self._recorded.all
            if change.came
            and self._idle.is_still(self._start.carried(change.spot).spot(change.spot))
            and not persists(self._ready, change.spot)
            and not self._background.explains(self._recorded, change.spot)
        ]
        return found if total_weight(found) >= NOTICEABLE else []

    def _is_same_screen(self, layout: Layout) -> bool:
        return FrameComparison(layout, self._label_reader).is_same_screen

    def _took_effect(self, result: Layout) -> bool:
        live = Changes(Layout(self._before, result.now))
        if self._to_vanish:
            gone = (effect for effect in self._to_vanish if not persists(live.layout, effect.spot))
            return total_weight(gone) >= 0.5 * total_weight(self._to_vanish)

        def has_come(effect: Change) -> bool:
            """Whether what the recording drew is there live. A counter may show another value."""
            place = result.carried(effect.spot).spot(effect.spot)
            near = (change for change in live.all if change.came and change.spot.distance(place) <= _NEAR)
            return persists(result, effect.spot) or any(not self._background.explains(live, each.spot) for each in near)

        return total_weight(filter(has_come, self._to_appear)) >= 0.4 * total_weight(self._to_appear)

    def _was_mid_transition(self, result: Layout) -> bool:
        """Whether the recorded result is a moment of a fade or a slide from the first screen to the live one."""
        marks = [mark for mark in result.landmarks[:40] if mark.weight >= 0.05]
        passing, foreign = 0, 0.0
        for mark in marks:
            new, old = result.sight_anywhere(mark.spot), self._recorded.layout.back.sight_anywhere(mark.spot)
            if new.is_clear:
                passing += new.gain >= _FADED or not grown(result.range(mark.spot), _NEAR).contains(new.spot)
            elif old.is_alike and (old.gain >= _FADED or old.spot.distance(mark.spot) > _NEAR):
                passing += 1
            else:
                foreign += mark.weight
        return passing >= 0.35 * len(marks) and foreign <= 0.2 * sum(mark.weight for mark in marks)
