"""Ask the judge whether a flow's step did what it did when it was recorded, and perform the step with that question."""

from __future__ import annotations

import itertools
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from agent.interaction import controls
from agent.interaction.reactions import Reaction, after_check, no_new_error
from agent.moves import Judgement, Move, Verdict
from agent.replay.popups import Popups
from agent.session import Session
from devices.actions import Wait
from devices.change import same_tree
from devices.errors import TaskFailed
from devices.screen import Screen
from grounding.outcomes.differences import Difference
from grounding.outcomes.transition import Transition
from grounding.text.errors import is_error
from tasks.flows.model import FlowStep
from tasks.flows.recorded import RecordedOutcome

_MAY_CHANGE_NOTHING = ("swipe", "tap anywhere", "two fingers", "press")
_UNREAD_STEPS = 20  # the most unchanged steps whose screens are held, in case a later step needs what they chose


class Outcomes:
    def __init__(self, session: Session, popups: Popups, typed: dict[str, str]) -> None:
        """`typed` maps each text that the recording typed to the live one, and grows as the flow is played."""
        self._session, self._popups, self._typed = session, popups, typed
        self.chosen: dict[str, str] = {}  # likewise, for parameters and for what steps chose or set
        self._unread: deque[tuple[Transition, Transition]] = deque(maxlen=_UNREAD_STEPS)
        self._first_screen_reports: list[Difference] = []  # until the first step is recorded
        self._early_toast = ""  # one that the recording has for the next step, but that has come already

    def expected(self, step: FlowStep, following: Sequence[FlowStep], move: Move | None = None) -> Judgement:
        """Return the judgement that a step did what it did when recorded, or else anything. Call this before acting."""
        if judge := self.as_recorded(step, following):
            return judge
        session = self._session
        if (move and move.target and controls.is_selected(move.target)) or step.kind in _MAY_CHANGE_NOTHING:
            return no_new_error(session)
        answered = Reaction(session, "Nothing on the screen changed.", may_leave=step.kind == "back")
        return after_check(answered, no_new_error(session))

    def as_recorded(self, step: FlowStep, following: Sequence[FlowStep]) -> Judgement | None:
        """Return the judgement that a step had one of its recorded outcomes. None if it has none."""
        if not (outcomes := step.outcomes()):
            return None
        # What an optional step deals with may not come, and then the screen after that step is the right one.
        optional = itertools.takewhile(lambda later: later.optional or later.kind == "wait", following)
        outcomes += [outcomes[0]._replace(after=after) for later in optional if (after := later.recorded().after)]
        session, timeout = self._session, self.timeout(step, following)
        early_toast, self._early_toast = self._early_toast, ""
        reports, self._first_screen_reports = self._first_screen_reports, []
        next_toast = following[0].toast if following else ""
        halfway: Screen | None = None

        def compare(outcome: RecordedOutcome, after: Screen, later: Screen | None = None) -> Verdict:
            recorded = _with_marks(Transition(outcome.before, outcome.after, outcome.toast, step.box), step)
            live = replace(session.transition(after), later=later)
            if live.toast is not None:
                live = replace(live, toast=self._toast(outcome.toast, early_toast, next_toast))
            is_unchanged = _reads_the_same(recorded.before, live.before) and _reads_the_same(recorded.after, after)
            entered = self._entered(step, is_unchanged and live.toast in (None, recorded.toast))
            differences = session.judge.compare(recorded, live, entered)
            differences = [each for each in differences if not _comes_later(each, following)]
            said = {difference.message for difference in differences}
            differences = [*differences, *(report for report in reports if report.message not in said)]
            is_confirmed = all(difference.kind != "unconfirmed" for difference in differences)
            verdict = Verdict.of(differences, outcome.after, is_confirmed and session.judge.had_effect(recorded))
            if not verdict.problem:
                self._unread.append((recorded, live))
                if not is_unchanged:
                    self._read_choices()
            return verdict

        def judge(now: Screen) -> Verdict:
            nonlocal halfway
            verdict = _best([compare(outcome, now) for outcome in outcomes])
            waited = time.monotonic() - session.last_action.sent
            if verdict.problem and not verdict.is_final and halfway and waited >= timeout:
                # What has gone on changing by itself since then, such as a live price, is not the step's result.
                return _best([verdict, *(compare(outcome, halfway, now) for outcome in outcomes)])
            halfway = halfway or (now if waited >= timeout / 2 else None)
            return verdict

        return judge

    def after_scroll(self, step: FlowStep) -> Judgement:
        """Return the judgement that a scroll brought no wrong value into view.

        Lists differ in length, so whether it went far enough shows when the next step looks for its target.
        """
        recorded = [outcome.after for outcome in step.outcomes()]

        def judge(now: Screen) -> Verdict:
            verdicts = []
            for was in recorded:
                entered = self._entered(step, _reads_the_same(was, now))
                differences = self._session.judge.compare_screens(_with_marks(Transition(was, was), step), now, entered)
                verdicts.append(Verdict.of([difference for difference in differences if difference.fails], was))
            return _best(verdicts or [Verdict()])

        return judge

    def check_first_screen(self, step: FlowStep, following: Sequence[FlowStep], timeout: float) -> bool:
        """Compare the screen that the app opened on with the one that its first step was recorded on.

        Returns whether that took waiting, so that the step's target has to be found again.
        """
        session, entered = self._session, self._entered(step)
        recorded = step.screens_before()

        def is_left_over(difference: Difference) -> bool:
            screens = (each.recorded() for each in (step, *following))
            steps = [(before, after) for before, after in screens if before and after]
            return session.judge.is_left_over(difference, steps)

        def compare(was: Screen, now: Screen) -> Verdict:
            differences = session.judge.compare_screens(_with_marks(Transition(was, was), step), now, entered)
            return Verdict.of([each for each in differences if not is_left_over(each)], was)

        def judge(now: Screen) -> Verdict:
            return _best([compare(was, now) for was in recorded] or [Verdict()])

        if (verdict := judge(session.screen)).problem:
            self.perform(Move(Wait(), "Check the first screen."), judge, timeout)
            return True
        self._first_screen_reports = [replace(each, was_box=None, now_box=None) for each in verdict.differences]
        return False

    def perform(self, move: Move, judge: Judgement | None, timeout: float) -> None:
        """Make a move and wait for its verdict. If a pop-up shows, dismiss it and then ask."""
        guarded = self.unless_covered(judge) if judge else None
        if problem := self._session.step(replace(move, judge=guarded, timeout=timeout)).problem:
            raise TaskFailed(problem)
        self.judge_after_popups(judge, timeout, move.description)

    def unless_covered(self, judge: Judgement) -> Judgement:
        """Return a judgement that is put off while a declared pop-up shows. Follow it with `judge_after_popups`."""
        return lambda now: Verdict() if self._popups.showing() else judge(now)

    def judge_after_popups(self, judge: Judgement | None, timeout: float, description: str = "") -> None:
        with self._session.keeping_last_action():
            dismissed = self._popups.dismiss()
        if dismissed and judge:
            self.perform(Move(Wait(), "Check again without the pop-up.", description), judge, timeout)

    def timeout(self, step: FlowStep, following: Sequence[FlowStep]) -> float:
        """Return how long a step's outcome may take. A `wait` after the step adds twice its length."""
        waited = float(following[0].words) if following and following[0].kind == "wait" else 0
        return (step.timeout or self._session.settings.step_timeout) + 2 * waited

    def _entered(self, step: FlowStep, is_unchanged: bool = False) -> dict[str, str]:
        """What was typed or chosen so far. An `updated` text is neither, and must explain no other value."""
        if not is_unchanged:
            self._read_choices()
        return {was: now for was, now in (self.chosen | self._typed).items() if was not in _updated(step)}

    def _read_choices(self) -> None:
        """Work out what the steps so far chose or set. That is slow, so it is put off until something differs."""
        while self._unread:
            self.chosen |= self._session.judge.chosen_values(*self._unread.popleft())

    def _toast(self, recorded: str, early: str, recorded_next: str) -> str:
        """Choose the live toast to compare. A recording that moved on quickly has a late toast on its next step."""
        session = self._session
        shown = {session.parameters.scrub(toast): toast for toast in session.last_action.toasts}
        if recorded_next != recorded and shown.pop(recorded_next, ""):
            self._early_toast = recorded_next
        if error := next((shown[toast] for toast in shown if toast != recorded and is_error(toast)), ""):
            return error
        if recorded and (recorded in shown or (recorded == early and not shown)):
            return recorded
        return next(reversed(shown.values()), "")


def _reads_the_same(was: Screen, now: Screen) -> bool:
    """Whether two screens have the same tree, down to their clocks."""
    old, new = ([node.text for node in screen.hierarchy.app_nodes] for screen in (was, now))
    return was.hierarchy.has_usable_tree and same_tree(was, now) and old == new


def _comes_later(difference: Difference, following: Sequence[FlowStep]) -> bool:
    """Whether an error is one that the recording shows too, but only when its next step began."""
    if difference.kind != "error" or not following or not (screen := following[0].recorded().before):
        return False
    return any(node.text == difference.now for node in screen.hierarchy.app_nodes)


def _with_marks(recorded: Transition, step: FlowStep) -> Transition:
    """Add the step's `updated` and `varies` to what was recorded."""
    return replace(recorded, updated=_updated(step), varies=step.varies)


def _updated(step: FlowStep) -> dict[str, str]:
    return {update.was: update.now for update in step.updated}


def _best(verdicts: Sequence[Verdict]) -> Verdict:
    """Return the passing verdict with the fewest differences, or else the first."""
    passing = [verdict for verdict in verdicts if not verdict.problem]
    return min(passing, key=lambda verdict: len(verdict.differences), default=verdicts[0])


def expected_screen(step: FlowStep) -> Screen | None:
    """Return where a step led in the recording, if the trees alone can tell that it got there."""
    before, after = step.recorded()
    told = (
        before
        and after
        and before.hierarchy.has_usable_tree
        and after.hierarchy.has_usable_tree
        and not same_tree(before, after)
    )
    return after if told else None
