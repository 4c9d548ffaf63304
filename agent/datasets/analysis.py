"""Work out what each step of a trace teaches, whatever the dialect: its target, its reasoning and its result."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from agent.datasets.endings import Ending, read_ending
from agent.datasets.plans import app_name
from agent.datasets.reasoning import ending_reasoning, step_reasoning
from agent.datasets.screen_texts import ScreenTexts
from devices.actions import SWIPE_MS, Done, FlowAction, LongPress, Open, Swipe
from devices.geometry import Point
from devices.screen import Screen
from devices.scrolling import is_scroll, scroll, scroll_towards
from grounding.ranking.grounder import Grounder
from grounding.served import Decision, Turn
from grounding.served.dialects import Dialect
from grounding.text.comparison import mentions
from tasks.traces import Trace, TraceStep

_SAME_PLACE = 10  # of 1000
_STRAIGHT = 1.15  # how much longer than the line between its ends a straight swipe's path may be


class TraceAnalysis:
    """What a trace teaches. Each part is worked out on first use, since reading a screen may take OCR."""

    def __init__(self, trace: Trace, grounder: Grounder, redact: Callable[[str], str] = str) -> None:
        self.trace, self._grounder, self._redact = trace, grounder, redact
        self.texts = ScreenTexts(trace, grounder, redact)
        self._described: set[int] = set()

    @cached_property
    def ending(self) -> Ending:
        return read_ending(self.trace, self.texts, self._grounder)

    def step(self, index: int) -> TraceStep:
        """Return a step. If it lacks a description of what it touched, the local grounder gives one."""
        step = self.trace.steps[index]
        is_bare = index not in self._described and step.image and not step.description.strip()
        if is_bare and (point := step.point or _picked_up(step)):
            found = self._grounder.describe(step.screen(), point)
            if found and found.confidence and self._redact(found.label) == found.label:
                step.description, step.box = found.label, step.box or found.box
        self._described.add(index)
        return step

    def worked(self, index: int) -> bool:
        """Whether a step had an effect. A small one on a moving picture may show only in the words."""
        outcome = self.trace.steps[index].outcome
        is_swipe = isinstance(self.trace.steps[index].action, Swipe)
        return outcome == "ok" or (outcome == "unchanged" and not is_swipe and bool(self.texts.brought_up(index)))

    def left_out(self, index: int) -> str:
        """Return why a step teaches nothing, in the words of the dataset card, or an empty string."""
        step = self.trace.steps[index]
        if not self.worked(index):
            return "steps that failed" if step.outcome == "failed" else "steps that changed nothing"
        if isinstance(step.action, FlowAction):
            return "two-finger gestures, repeated taps and keys, which a decider cannot ask for"
        if isinstance(step.action, Swipe) and _is_curved(step.action) and not is_scroll(_tree(step), step.action):
            return "curved drags, which a decider cannot ask for"
        return self.ending.left_out if isinstance(step.action, Done) else ""

    def reasoning(self, index: int) -> str:
        step = self.step(index)
        if isinstance(step.action, Done):
            # An outside trace may claim success on any screen.
            is_sound = step.reasoning and not (self.ending.error and self.trace.passed)
            return step.reasoning if is_sound else ending_reasoning(self.trace, self.ending, self.texts)
        return step.reasoning or step_reasoning(self.trace, index, self.texts, self._app(step))

    def decision(self, index: int, dialect: Dialect) -> Decision:
        """Return a step as a dialect would decide it. The dialect may have no way to say it."""
        step, reasoning = self.step(index), self.reasoning(index)
        match step.action:
            case Done() if self.ending.error or not self.trace.passed:
                return Decision(reasoning, gave_up=True)
            case Done():
                return Decision(reasoning, Done(), evidence=self.ending.evidence)
            case Open() | None:
                return Decision(reasoning, app=self._app(step))
            case Swipe() as swipe:
                by_direction = Decision(reasoning, finger=swipe.direction)
                is_enough = dialect.offers(by_direction) and _is_the_usual_scroll(swipe, _tree(step))
                return by_direction if is_enough else Decision(reasoning, Swipe(swipe.start, swipe.end))
        if dialect.describes and step.point and step.description.strip():
            return Decision(reasoning, target=step.description, long=isinstance(step.action, LongPress))
        return Decision(reasoning, step.action)

    def turn(self, index: int, dialect: Dialect) -> Turn:
        """Return a step as a served model is reminded of it."""
        decision, step = self.decision(index, dialect), self.trace.steps[index]
        if decision.app:
            return Turn(decision, "it is open")
        if step.outcome == "failed" and self.ending.error:
            return Turn(decision, f'the app shows the error "{self.ending.error}"')
        has_changed = self.worked(index) or bool(step.outcome == "failed" and self.texts.brought_up(index))
        return Turn(decision, "the screen changed" if has_changed else "nothing changed")

    def lacks(self, index: int, description: str) -> bool:
        """Whether a step's screen surely has nothing that fits a description: no word of it, and no icon for it."""
        if not self.texts.has_no_word_of(index, description):
            return False
        answer = self._grounder.locate(self.trace.steps[index].screen(), description)
        return answer.refusal == "not here" and answer.obstacle is None

    def is_named_by_its_label(self, index: int) -> bool:
        """Whether a step's description is words that its screen shows, so that they can be missed on another."""
        return any(mentions(text, self.trace.steps[index].description) for text in self.texts.on(index))

    def _app(self, step: TraceStep) -> str:
        return app_name(self.trace, step.action.package) if isinstance(step.action, Open) else step.app


def _tree(step: TraceStep) -> Screen:
    return Screen.load(None, step.hierarchy)


def _picked_up(step: TraceStep) -> Point | None:
    """Return where a drag starts. A swipe that is quick, or that scrolls, is none."""
    if not (isinstance(swipe := step.action, Swipe) and swipe.ms > SWIPE_MS):
        return None
    return None if is_scroll(tree := _tree(step), swipe) or _is_the_usual_scroll(swipe, tree) else swipe.start


def _is_the_usual_scroll(swipe: Swipe, screen: Screen) -> bool:
    """Whether its direction alone leads to the same swipe."""
    usual = scroll_towards(screen, swipe.direction), scroll(Screen(), swipe.direction)
    return any(max(swipe.start.distance(it.start), swipe.end.distance(it.end)) <= _SAME_PLACE for it in usual)


def _is_curved(swipe: Swipe) -> bool:
    return sum(map(Point.distance, swipe.path, swipe.path[1:])) > _STRAIGHT * swipe.start.distance(swipe.end)
