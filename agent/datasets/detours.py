"""Find the steps of a trace that led nowhere. Exploring takes dozens of them, and a decider must not learn those."""

from __future__ import annotations

from collections.abc import Hashable

from devices.actions import Back, Click, Swipe
from devices.change import fingerprint
from devices.screen import Screen
from grounding.perception.layers import Layers
from grounding.text.comparison import mentions
from tasks.traces import Trace, TraceStep


def wrong_turns(trace: Trace) -> set[int]:
    """Return the indexes of the taps and swipes in each stretch that only navigated and ended where it began.

    The Back presses are not among them, since going back was right.
    """
    if not any(isinstance(trace_step.action, Back | Swipe) for trace_step in trace.steps):
        return set()
    wrong: set[int] = set()
    way: list[int] = []  # the steps since the last one that may have mattered, without their loops
    states: list[Hashable] = []
    for index, trace_step in enumerate(trace.steps):
        screen = Screen.load(None, trace_step.hierarchy)
        state = fingerprint(screen) if screen.hierarchy.has_usable_tree else object()
        if state in states:
            start = states.index(state)
            loop = {step: type(trace.steps[step].action) for step in way[start:]}
            if Back in loop.values() or Click not in loop.values():
                wrong |= {step for step, kind in loop.items() if kind is not Back}
                del way[start:], states[start:]
        if _only_navigates(trace_step, screen, trace.task):
            way.append(index)
            states.append(state)
        else:
            way, states = [], []
    return wrong


def _only_navigates(trace_step: TraceStep, screen: Screen, task: str) -> bool:
    """Whether a step only moves around the app.

    A tap on a button, a switch or something that the task names may have had an effect that no screen shows.
    """
    if not isinstance(trace_step.action, Click):
        return isinstance(trace_step.action, Back | Swipe)
    hit = Layers(screen.hierarchy).hit(trace_step.action.point)
    under = [hit.node, *hit.node.ancestors()] if hit else []
    return not (
        mentions(task, trace_step.description) or any(node.checkable or node.kind == "Button" for node in under)
    )
