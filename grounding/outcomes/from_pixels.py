"""Whether a live action did what the recorded one did, on screens that also move by themselves."""

from __future__ import annotations

from collections.abc import Iterable

from devices.caching import cached_property
from grounding.healing.pixels.label_reader import LabelReader
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.same_screen import FrameComparison
from grounding.outcomes.pixel_changes import REACH, BackgroundMotion, Change, Changes, persists
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import grown

_STATUS_BAR = 24  # frame pixels; its clock and icons change by themselves
_NEAR = 30
_ANCHORED = 8
_NOTICEABLE = 0.3
_FADED = 1.2


class Expectation:
    """What a recorded action did, less what the two phones show to change by itself. Made once, asked at every poll."""

    def __init__(
        self, label_reader: LabelReader, recorded_before: Frame, recorded_after: Frame, before: Frame, earlier: Frame
    ) -> None:
        self._label_reader = label_reader
        self._recorded, self._idle = Changes(Layout(recorded_before, recorded_after)), Changes(Layout(earlier, before))
        self._start, self._ready = Layout(recorded_before, before), Layout(recorded_after, before)
        self._result, self._before = recorded_after, before

    def problem(self, after: Frame) -> str | None:
        if not (self._leaves or self._to_go or self._to_come):
            return None
        result = Layout(self._result, after)
        if not self._is_one_screen(result):
            if self._is_one_screen(Layout(self._before, after)):
                return "The screen stayed as it was; in the recording it led to another."
            return None if self._was_under_way(result) else "The screen does not look like the recorded result."
        if self._leaves and not self._is_one_screen(Layout(self._before, after)):
            return None
        return None if self._took_effect(result) else "What the recorded action changed has not changed."

    @cached_property
    def _leaves(self) -> bool:
        return not self._is_one_screen(self._recorded.layout)

    @cached_property
    def _background(self) -> BackgroundMotion:
        idle = [(self._idle, change.spot) for change in self._idle.all]
        arrivals = [change.spot for change in self._recorded.all if change.came][:24]
        return BackgroundMotion(
            [*idle, *((self._recorded, spot) for spot in arrivals if self._recorded.has_drifted(spot))]
        )

    @cached_property
    def _to_go(self) -> list[Change]:
        """What the recorded action wiped out and stands still on the live screen, at its live place."""
        found = []
        for change in self._changes:
            if change.went and (seen := self._start.sight(change.spot, REACH)).is_clear:
                is_anchored = seen.spot.distance(self._start.carried(change.spot).spot(change.spot)) <= _ANCHORED
                is_as_before = seen.score >= self._ready.sight(change.spot, REACH).score + 0.05
                if is_anchored and is_as_before and self._idle.is_still(seen.spot):
                    found.append(change._replace(spot=seen.spot))
        return found if _weight(found) >= _NOTICEABLE else []

    @cached_property
    def _to_come(self) -> list[Change]:
        """What the recorded action brought, if it is not there already and the screen does not bring it by itself."""
        found = [
            change
            for change in self._changes
            if change.came
            and self._idle.is_still(self._start.carried(change.spot).spot(change.spot))
            and not persists(self._ready, change.spot)
            and not self._background.explains(self._recorded, change.spot)
        ]
        return found if _weight(found) >= _NOTICEABLE else []

    @property
    def _changes(self) -> list[Change]:
        return [change for change in self._recorded.all if change.spot.y > _STATUS_BAR]

    def _is_one_screen(self, layout: Layout) -> bool:
        return FrameComparison(layout, self._label_reader).is_same_screen

    def _took_effect(self, result: Layout) -> bool:
        live = Changes(Layout(self._before, result.now))
        if self._to_go:
            gone = (effect for effect in self._to_go if not persists(live.layout, effect.spot))
            return _weight(gone) >= 0.5 * _weight(self._to_go)

        def has_come(effect: Change) -> bool:
            """A counter may have come to another value."""
            place = result.carried(effect.spot).spot(effect.spot)
            near = (change for change in live.all if change.came and change.spot.distance(place) <= _NEAR)
            return persists(result, effect.spot) or any(not self._background.explains(live, each.spot) for each in near)

        return _weight(filter(has_come, self._to_come)) >= 0.4 * _weight(self._to_come)

    def _was_under_way(self, result: Layout) -> bool:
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


def _weight(effects: Iterable[Change]) -> float:
    return sum(effect.weight for effect in effects)
