"""Checks what only a tree says: which switches and tabs an action set, and which field took the focus or a text."""

from __future__ import annotations

from collections.abc import Iterator

from grounding.healing.alignment import Alignment
from grounding.healing.comparisons import Comparisons
from grounding.outcomes.differences import Difference
from grounding.outcomes.effects import Effect
from grounding.outcomes.transition import Transition
from grounding.perception.elements import Element, ElementTree


def state_effects(screens: Comparisons, recorded: Transition, live: Transition) -> list[Effect]:
    then, now = screens.alignment(recorded.before, recorded.after), screens.alignment(live.before, live.after)
    end = screens.alignment(recorded.after, live.after)
    return [*_flips(then, now, end), *_stray_flips(then, now, end), *_focus(then, now, end)]


def flipped(change: Alignment) -> list[Element]:
    """The switches, boxes and tabs whose state changed, as they are afterwards."""
    return [new for old, new in _pairs(change) if _state(old) != _state(new)]


def is_a_setting(element: Element) -> bool:
    """Whether a view's state is one that a user sets. The dots of a carousel are selected in turn by themselves."""
    return element.node.checkable or bool(element.texts)


def _flips(then: Alignment, now: Alignment, end: Alignment) -> Iterator[Effect]:
    ours, theirs = flipped(then), flipped(now)
    for recorded in ours:
        live = end.successors.get(recorded)
        if live is None:
            continue
        # A new build may mark the state on another node of the control.
        moved = (each for each in theirs if not any(_state(live)) and (each.holds(live) or live.holds(each)))
        if any(each in theirs and _state(each) == _state(recorded) for each in (live, *moved)):
            yield Effect("likely" if is_a_setting(recorded) else "weak", None)
        elif any(_state(recorded)) or any(_state(live)) or len(ours) == 1:
            wanted = "on" if recorded.node.checked else "selected" if recorded.node.selected else "off"
            missing = _difference(end.old, f"did not become {wanted}", recorded, live)
            yield Effect("needed" if any(map(is_a_setting, ours)) else "weak", missing)
    if ours and not any(each in end.successors for each in ours):
        yield Effect("likely", None if theirs else Difference(True, "no effect", "Nothing was switched or selected."))


def _stray_flips(then: Alignment, now: Alignment, end: Alignment) -> Iterator[Effect]:
    """A switch that the live action set, though the recorded one left it as it was."""
    left_alone = {new for old, new in _pairs(then) if _state(old) == _state(new)}
    for live in flipped(now):
        recorded = end.predecessors.get(live)
        if recorded and recorded in left_alone and live.node.checkable and recorded.node.checked != live.node.checked:
            what = f"became {'on' if live.node.checked else 'off'}, unlike in the recording"
            yield Effect("needed", _difference(end.old, what, recorded, live))


def _focus(then: Alignment, now: Alignment, end: Alignment) -> Iterator[Effect]:
    for recorded in _newly_focused(then):
        live = end.successors.get(recorded)
        has_focus = live.node.focused if live else bool(_newly_focused(now))
        missing = Difference(True, "no effect", "The field did not take the focus.", was_box=recorded.box)
        yield Effect("likely", None if has_focus else missing)


def _newly_focused(change: Alignment) -> list[Element]:
    return [new for old, new in _pairs(change) if new.role == "field" and new.node.focused and not old.node.focused]


def _difference(tree: ElementTree, what: str, recorded: Element, live: Element) -> Difference:
    text = tree.title(recorded) or next(iter(tree.context(recorded)), recorded)
    name = text.node.label or recorded.node.id_name or recorded.node.kind
    return Difference(True, "state", f'"{name}" {what}.', name=name, was_box=recorded.box, now_box=live.box)


def _pairs(change: Alignment) -> list[tuple[Element, Element]]:
    return [(old, new) for old, new in change.successors.items() if old.in_front and new.in_front]


def _state(element: Element) -> tuple[bool, bool]:
    return element.node.checked, element.node.selected
