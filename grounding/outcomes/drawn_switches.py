"""Checks the state of switches and checkboxes that a tree does not mark, as the widget model reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from devices.geometry import Box
from devices.redraws import redraws, same_picture, volatile_boxes
from devices.screen import Screen
from grounding.outcomes.differences import Difference
from grounding.outcomes.transition import Transition
from grounding.perception.candidates import side_by_side
from grounding.perception.screen_model import ScreenModel
from grounding.perception.switches import Toggle, toggle_at
from grounding.perception.toggle_labels import ROW_HEIGHTS
from grounding.perception.widgets import Widget

ModelOf = Callable[[Screen], ScreenModel]


def drawn_switch_differences(model_of: ModelOf, recorded: Transition, live: Transition) -> list[Difference]:
    """List the switches that ended in another state. Loads no model if what the step redrew looks as recorded."""
    if recorded.after.image == live.after.image:
        return []
    places = _places_to_watch(recorded, live)
    if not places or same_picture(recorded.after, live.after, places):
        return []
    return [*_tapped_switch(model_of, recorded, live)] or [*_other_switches(model_of, recorded, live)]


def _places_to_watch(recorded: Transition, live: Transition) -> list[Box]:
    """What either action redrew. With no tree, scenery may move anywhere, so only still parts of the tapped row."""
    if recorded.before.hierarchy.has_usable_tree:
        return [redraw.box for step in (recorded, live) for redraw in redraws(step.before, step.after)]
    volatile = volatile_boxes(recorded.earlier, recorded.before) if recorded.earlier else []
    return [
        box
        for box, _ in redraws(recorded.before, recorded.after)
        if recorded.target and side_by_side(box, recorded.target) and box.height <= ROW_HEIGHTS * recorded.target.height
        if not any(box.intersection(other).area for other in volatile)
    ]


def _tapped_switch(model_of: ModelOf, recorded: Transition, live: Transition) -> Iterator[Difference]:
    """Yield a difference if the tapped switch did not end as recorded, whatever it is now called."""
    was_before, was = _before_and_after(model_of, recorded)
    if was_before is None or was is None or was_before.on == was.on:
        return
    now_before, now = _before_and_after(model_of, live)
    if now_before and not (was.match.node and now_before.match.node) and not (now and now.on == was.on):
        seen = f"it is {_state(now.on)}" if now else "it can no longer be read"
        message = f"The switch did not turn {_state(was.on)}: {seen}."
        yield Difference(True, "state", message, was_box=was.match.box, now_box=now_before.match.box)


def _before_and_after(model_of: ModelOf, step: Transition) -> tuple[Toggle | None, Toggle | None]:
    before = toggle_at(model_of(step.before), step.target.center) if step.target else None
    return before, before and toggle_at(model_of(step.after), before.match.point)


def _other_switches(model_of: ModelOf, recorded: Transition, live: Transition) -> Iterator[Difference]:
    """Yield a difference for each switch that either action flipped and that ended otherwise, paired by label."""
    flipped = _flipped(model_of, recorded) | _flipped(model_of, live)
    if not flipped:
        return
    was, now = (_by_label(model_of(step.after)) for step in (recorded, live))
    for name in sorted(was.keys() & now.keys()):
        if {was[name], now[name]} & flipped and {was[name].on, now[name].on} == {True, False}:
            message = f'"{name}" is {_state(now[name].on)}, unlike in the recording.'
            yield Difference(True, "state", message, name=name, was_box=was[name].box, now_box=now[name].box)


def _flipped(model_of: ModelOf, step: Transition) -> set[Widget]:
    return {
        new
        for new in model_of(step.after).unmarked_toggles
        for old in model_of(step.before).unmarked_toggles
        if old.box.contains(new.box.center) and {old.on, new.on} == {True, False}
    }


def _by_label(model: ScreenModel) -> dict[str, Widget]:
    named = [(labels[0].labels[0], toggle) for toggle in model.unmarked_toggles if (labels := model.labels_of(toggle))]
    names = [name for name, _ in named]
    return {name: toggle for name, toggle in named if names.count(name) == 1}


def _state(on: bool | None) -> str:
    return "on" if on else "off"
