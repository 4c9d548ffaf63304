"""Compares the times, dates and ids that a step set or carried over, or that were entered. All others are ignored."""

from __future__ import annotations

import re
from collections.abc import Iterator

from devices.normalise import normalise
from grounding.outcomes.comparison import Change, Comparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.entries import amount_of
from grounding.outcomes.texts import ScreenText
from grounding.text.values import Value, values

_DAY = 24 * 3600
_TICKS = 5  # a clock or a timer moves by fewer of its last unit while a step is recorded
_TALLEST_DIALOG = 800
_DIGITS = re.compile(r"\d+")
_DAYS_OF_A_MONTH = set(range(1, 29))


def time_differences(step: Comparison) -> Iterator[Difference]:
    for recorded, live in step.end.successors.items():
        ours, theirs = _moments(recorded), _moments(live)
        if len(ours) != len(theirs) or not step.end.is_same_row(recorded):
            continue
        for place, (was, now) in enumerate(zip(ours, theirs, strict=True)):
            if _is_wrong(step, recorded, live, place) and not step.is_volatile(live):
                name = step.recorded_texts.after.name(recorded) or f"The {'time' if was.kind == 'clock' else was.kind}"
                message = f"{name} was {was.text}, now {now.text}." if was != now else f"{name} is still {now.text}."
                yield step.difference(True, "entry", message, recorded, live)


def only_ticked(old: ScreenText, new: ScreenText) -> bool:
    """Whether a text changed only as a clock, a timer or a generated id does by itself."""
    changed = [(a, b) for a, b in zip(old.values, new.values, strict=False) if a != b]
    ticked = (b.kind in ("relative time", "id") or (_is_tick(a, b) and new.role == "text") for a, b in changed)
    return old.wording == new.wording and all(ticked)


def _is_wrong(step: Comparison, recorded: ScreenText, live: ScreenText, place: int) -> bool:
    was, now = _moments(recorded)[place], _moments(live)[place]
    if not step.is_brought_up(recorded):
        return False
    start, live_start = _start_of(step.recorded, recorded, place), _start_of(step.live, live, place)
    if start and start != was and not step.leaves and was.kind != "id":
        if only_ticked(step.recorded.predecessors[recorded], recorded):
            return False
        if live_start and (entry := step.entries.expected_part(was)) is None:
            return not _moved_alike(start, was, live_start, now)
    if (entry := step.entries.expected_part(was)) is not None:
        return not (normalise(entry) in normalise(now.text) or values(entry) == (now,))
    return was != now and (_was_carried_over(step, was) if was.kind == "id" else _was_picked(step, was, now))


def _was_carried_over(step: Comparison, code: Value) -> bool:
    """Whether both runs showed the recorded id before the action, which therefore did not generate it."""
    screens = step.recorded_texts.before, step.live_texts.before
    return not step.entries.differ and all(any(code in text.values for text in texts) for texts in screens)


def _moved_alike(start: Value, was: Value, live_start: Value, now: Value) -> bool:
    if was == now or start == live_start:
        return was == now
    if was.kind == "clock":
        return (amount_of(was) - amount_of(start)) % _DAY == (amount_of(now) - amount_of(live_start)) % _DAY
    return now != live_start  # a date that started on another day has only to move


def _was_picked(step: Comparison, was: Value, now: Value) -> bool:
    """Whether both runs picked the recorded time or date on the screen before: by a tap, in fields, or in a dialog."""
    before, target = step.recorded_step.before, step.recorded_step.target
    alike = [old for old, new in step.start.successors.items() if old.key == new.key]
    picked = [old for old in alike if old.role == "field" or (target and old.box.share_inside(target) > 0.5)]
    is_in_dialog = step.leaves and any(window.box.height < _TALLEST_DIALOG for window in before.hierarchy.app_windows)
    shown = [old for old in alike if is_in_dialog and old.role == "text" and not old.in_list]
    if any(was in old.values for old in picked + shown):
        return True
    # A picker shows the parts one by one: on wheels, or as the days of a calendar.
    parts = {int(old.key) for old in picked if old.key.isdecimal()}
    days = {int(text.key) for text in step.recorded_texts.before if text.key.isdecimal()}
    is_in_picker = len(parts) > 1 or (bool(parts) and days >= _DAYS_OF_A_MONTH)
    fields_agree = all(old in alike for old in step.start.old if old.role == "field")
    return is_in_picker and fields_agree and parts <= _numbers(was)


def _numbers(value: Value) -> set[int]:
    return set(map(int, _DIGITS.findall(value.text)))


def _is_tick(was: Value, now: Value) -> bool:
    if was.kind != "clock" or now.kind != "clock":
        return False
    last_unit = 1 if was.text.count(":") > 1 else 60
    moved = (amount_of(now) - amount_of(was)) % _DAY
    return min(moved, _DAY - moved) < max(_TICKS * last_unit, 60)


def _moments(text: ScreenText) -> list[Value]:
    return [value for value in text.values if value.kind in ("clock", "date", "id")]


def _start_of(change: Change, text: ScreenText, place: int) -> Value | None:
    old = change.predecessors.get(text)
    return _moments(old)[place] if old and len(_moments(old)) == len(_moments(text)) else None
