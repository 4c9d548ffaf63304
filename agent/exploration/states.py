"""Goals that ask for a state: find the very switch or option, set it, and read it back."""

from __future__ import annotations

import re

from agent.exploration.evidence import headings, way_here
from agent.exploration.goal import Goal, Words
from agent.exploration.safe_to_tap import is_option
from agent.exploration.views import heading_of
from agent.exploration.walker import Walker
from agent.interaction import pickers
from agent.moves import Move, Script
from agent.session import Session
from devices.actions import Wait
from devices.errors import TaskFailed
from grounding.perception.controls import Control, Controls
from grounding.perception.nodes import without_state
from grounding.text.comparison import contradicts
from grounding.text.vocabulary import NEGATIONS
from grounding.text.words import words as spelt

_SAVE = re.compile("save|apply|保存|应用", re.IGNORECASE)
_VERBS = "use enable show allow 使用 启用 开启 显示 允许"  # a switch's label may add these and mean the same


def control_for(controls: Controls, trail: list[Control], goal: Goal) -> Control | None:
    """The switch or option that the goal asks to set. None if there is none, or several fit equally."""
    if goal.on is None and goal.value is None:
        return None
    opener, around = trail[-1] if trail else None, [*headings(controls, trail), *way_here(controls, trail)]
    fitting = []
    for item in controls.items:
        picks = is_option(item, controls, opener)
        is_of_its_kind = goal.on is not False if picks else item.role == "toggle" and goal.value is None
        if is_of_its_kind and _names_exactly(_name(item), goal, [*around, heading_of(item, controls)]):
            fitting.append(item)
    if len(fitting) > 1:
        fitting = [item for item in fitting if spelt(_name(item)) == spelt(goal.value or goal.words.text)]
    return fitting[0] if len(fitting) == 1 else None


def put_in_state(session: Session, walker: Walker, control: Control, goal: Goal) -> Script[str]:
    page, name, on = walker.here, _name(control), goal.on is not False
    picks = is_option(control, walker.view, page.trail[-1] if page.trail else None)
    state = f'"{name}" is {"selected" if picks else "on" if on else "off"} in "{page.name}"'
    # A flow saved from the run has to set the switch, and not flip it.
    restated = "" if picks else f"turn {'on' if on else 'off'} {name}"
    if control.is_on is None:
        raise TaskFailed(f'"{name}" was found, but its picture does not show whether it is on, so it was left alone.')
    if walker.view.is_chosen(control) == on:
        yield Move(Wait(1), "It is so already.", name, control.match, restated=restated or f"check that {name} is on")
        return state
    if not (yield from walker.tap(control.key, "The task asks for this.", True, restated)):
        raise TaskFailed(f'"{name}" was found, but was gone before it could be tapped.')
    if picks and walker.here is page and walker.view.in_pop_up and _is_in_state(walker.view, control, on):
        # A dialog keeps nothing until it is confirmed.
        before = session.screen
        yield from pickers.confirm(session)
        if session.screen is not before:
            yield from walker.catch_up()
    if walker.here is not page and picks:
        row = walker.view.item(page.trail[-1].key) if page.trail else None
        if row and name in row.texts:
            return f'the screen shows "{": ".join(row.texts[:2])}"{(yield from _save(walker))}'
        yield from walker.go_to(page)
    if not _is_in_state(walker.view, control, on):
        session.observe(session.observation, session.settings.step_timeout)
        yield from walker.catch_up()
    if not _is_in_state(walker.view, control, on):
        says = " / ".join(item.label for item in walker.view.items[:5])
        raise TaskFailed(f'"{name}" was tapped, but is not seen in its new state. The screen says: {says}')
    return state


def _save(walker: Walker) -> Script[str]:
    """Tap Save if the screen has it, since some screens keep a choice only then."""
    button = next((item for item in walker.view.items if item.role == "link" and _SAVE.fullmatch(item.label)), None)
    saved = button and (yield from walker.tap(button.key, "Keep the choice that the task asks for."))
    return ", which was then saved" if saved else ""


def _is_in_state(controls: Controls, control: Control, on: bool) -> bool:
    # A chosen button may stop being a control, and so have another key.
    now = controls.item(control.key) or next(
        (i for i in controls.items if i.texts[:1] == control.texts[:1] and controls.segments(i)), None
    )
    return now is not None and controls.is_chosen(now) == on


def _name(control: Control) -> str:
    return next(filter(None, (without_state(text) for text in control.texts)), control.parts[0].caption)


def _names_exactly(label: str, goal: Goal, around: list[str]) -> bool:
    """Whether a label says what the goal does and no more: "Battery" is not "Battery Saver"."""
    wanted = goal.value or goal.words.text
    same_sign = NEGATIONS.isdisjoint(spelt(label)) == NEGATIONS.isdisjoint(spelt(wanted))
    if not label or not same_sign or contradicts(label, wanted) or Words(wanted).share_in(label) < 0.3:
        return False
    asked = Words(f"{goal.words.text} {goal.value or ''}", goal.words.app)
    return asked.are_all_in(label, *around) and Words(label).are_all_in(wanted, _VERBS)
