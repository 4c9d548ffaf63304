"""The steps of a trace that led nowhere. Exploring takes dozens, and a decider must not learn them."""

from __future__ import annotations

from collections.abc import Hashable

from devices.actions import Back, Click, Swipe
from devices.change import fingerprint
from devices.screen import Screen
from grounding.text.comparison import mentions
from tasks.traces import Trace, TraceStep


def wrong_turns(trace: Trace) -> set[int]:
    """The indexes of the taps and swipes in each stretch that only looked around, and ended where it began.

    Going back from there was right, so it is not among them.
    """
    if not any(isinstance(moment.action, Back | Swipe) for moment in trace.moments):
        return set()
    wrong: set[int] = set()
    way: list[int] = []  # the steps since the last one that may have mattered, without their loops
    states: list[Hashable] = []
    for index, moment in enumerate(trace.moments):
        screen = Screen.load(None, moment.hierarchy)
        state = fingerprint(screen) if screen.hierarchy.has_usable_tree else object()
        if state in states:
            start = states.index(state)
            loop = {step: type(trace.moments[step].action) for step in way[start:]}
            if Back in loop.values() or Click not in loop.values():
                wrong |= {step for step, kind in loop.items() if kind is not Back}
                del way[start:], states[start:]
        if _only_looks(moment, screen, trace.task):
            way.append(index)
            states.append(state)
        else:
            way, states = [], []
    return wrong


def _only_looks(moment: TraceStep, screen: Screen, task: str) -> bool:
    """A button, a switch or something that the task names may have done what the way back does not show."""
    if not isinstance(moment.action, Click):
        return isinstance(moment.action, Back | Swipe)
    under = (node for node in screen.nodes if node.box.contains(moment.action.point))
    return not (mentions(task, moment.description) or any(node.checkable or node.kind == "Button" for node in under))
