"""Say what is wrong with a model's answer to an exported entry. It is read just as it would be in a run."""

from __future__ import annotations

from pathlib import Path

from agent.datasets.answer_key import KeyLine, Recorded
from agent.datasets.examples import kind_of
from devices.actions import Click, Done, Input, LongPress, Swipe, parse_action
from devices.errors import UsageError
from devices.geometry import Point
from devices.normalise import normalise
from devices.screen import Screen
from grounding.ranking.grounder import Grounder
from grounding.served import Decision
from grounding.served.answers import BadAnswer
from grounding.served.dialects import DIALECTS
from grounding.served.frame import Frame
from grounding.text.comparison import mentions

_NEAR = 40  # of 1000: how far from a recorded point an answer may be, where no box was recorded


def mistake_in(answer: str, line: KeyLine, picture: Path, grounder: Grounder) -> str:
    """Return the mistake in a few words, or an empty string if the answer is right."""
    dialect, frame, recorded = DIALECTS[line.dialect], Frame(line.size, line.coordinates), line.recorded
    try:
        if line.role == "grounder":
            numbers = dialect.read_place(answer)
            if recorded.kind == "refuse":
                return "it points at what is not there" if numbers else ""
            return _misses(frame.point(numbers), recorded) if numbers else "it says that the target is not there"
        decision = dialect.read_decision(answer, frame)
    except (BadAnswer, UsageError) as fault:
        return f"the answer cannot be used: {fault}"
    if (kind := kind_of(decision)) != recorded.kind:
        return f"{kind}, not {recorded.kind}"
    if decision.target and not decision.action:
        return _describes_another(decision, recorded, picture, grounder)
    return _differs(decision, recorded)


def _differs(decision: Decision, recorded: Recorded) -> str:
    """Compare a decision with a recorded one of the same kind."""
    if decision.app:
        return "" if normalise(decision.app) in map(normalise, recorded.names) else f'it opens "{decision.app}"'
    match decision.action, parse_action(recorded.action):
        case Click(point) | LongPress(point), _:
            return _misses(point, recorded)
        case Input(text), Input(wanted) if text != wanted:
            return f'it types "{text}", not "{wanted}"'
        case Done(), _ if decision.evidence and not mentions(" ".join(recorded.shown), decision.evidence):
            return f'the screen does not say "{decision.evidence}"'
        case action, Swipe() if recorded.finger:
            finger = action.direction if isinstance(action, Swipe) else decision.finger
            return "" if finger == recorded.finger else f"it swipes {finger}, not {recorded.finger}"
        case Swipe(start, end), Swipe() as wanted:
            is_near = max(start.distance(wanted.start), end.distance(wanted.end)) <= _NEAR
            return "" if is_near else f"{decision.action}, not {Swipe(wanted.start, wanted.end)}"
        case None, Swipe():
            return "it gives a drag no places"
    return ""


def _describes_another(decision: Decision, recorded: Recorded, picture: Path, grounder: Grounder) -> str:
    """Return the mistake if a description means another element.

    Other words are right if they find the recorded one.
    """
    if normalise(decision.target) == normalise(recorded.target):
        return ""
    match = grounder.locate(Screen.load(picture), decision.target).match
    return "" if match and not _misses(match.point, recorded) else f'"{decision.target}", not "{recorded.target}"'


def _misses(point: Point, recorded: Recorded) -> str:
    tapped = parse_action(recorded.action)
    assert isinstance(tapped, Click | LongPress)
    hits = recorded.box.contains(point) if recorded.box else point.distance(tapped.point) <= _NEAR
    return "" if hits else f"it points at {list(point.rounded())}, not at {list(tapped.point.rounded())}"
