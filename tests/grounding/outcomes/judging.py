"""Asks the judge about a step that is given as four screens."""

from grounding.outcomes.judge import Judge
from grounding.outcomes.transition import Transition


def failure(healer, recorded_before, recorded_after, before, after, earlier=None, values=None):
    """The message of the first difference that fails the step, or None if it passes."""
    recorded, live = Transition(recorded_before, recorded_after), Transition(before, after, earlier=earlier)
    return next((each.message for each in Judge(healer).compare(recorded, live, values) if each.fails), None)
