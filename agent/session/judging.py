"""Wait for the result of an action, and fail the action later if an error comes after it has passed."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from agent.moves import Judgement, Move, Verdict
from agent.session.hooks import Hooks, ScopedHooks
from agent.session.observer import Observer
from agent.session.recorder import StepRecorder
from devices.actions import Done, Input, Swipe, Wait
from devices.change import same_tree
from devices.errors import TaskFailed
from devices.hierarchy import SYSTEM_UI
from devices.screen import Screen
from devices.settle import Observation
from grounding.ranking.grounder import Grounder
from grounding.text.words import compact

_REACTION_SECONDS = 1.5  # how long an app gets to show anything at all after an action
_SCROLL_REACTION_SECONDS = 0.7
_LETTERS_SECONDS = 0.4  # in which a line that is being typed out grows


class _Passed(NamedTuple):
    """The verdict on the last action, and what it was based on."""

    judge: Judgement
    verdict: Verdict
    screen: Screen
    toasts: int  # how many had come
    hooks: Hooks


class Judging:
    def __init__(self, observer: Observer, grounder: Grounder, recorder: StepRecorder, hooks: ScopedHooks) -> None:
        self._observer, self._grounder, self._recorder, self._hooks = observer, grounder, recorder, hooks
        self._passed: _Passed | None = None

    @property
    def last_verdict(self) -> Verdict | None:
        """The verdict by which the last action passed, if a late error could still overturn it."""
        return self._passed.verdict if self._passed else None

    def wait_for_result(self, move: Move, before: Observation) -> tuple[Verdict, Screen]:
        """Wait until a move that was sent passes, or cannot. Returns the verdict, and the screen that it is about."""
        self._wait_for_reaction(move, before)
        verdict, screen = self._wait_for_verdict(move)
        if move.judge and not move.check and not verdict.problem:
            toasts = len(self._observer.last_action.toasts)
            self._passed = _Passed(move.judge, verdict, screen, toasts, self._hooks.current)
        return verdict, screen

    def close_last_action(self) -> None:
        """Stop blaming the last action for errors that come from now on."""
        self._passed = None

    def fail_on_late_error(self) -> None:
        """Fail the last action's step if an error has come since it passed, as one does after a spinner."""
        if (passed := self._passed) is None:
            return
        observer, recorder = self._observer, self._recorder
        # Against a recording, a picture that only animates would be read again at every step.
        is_new = len(observer.last_action.toasts) > passed.toasts or (
            not same_tree(passed.screen, observer.screen)
            if passed.verdict.recorded
            else observer.screen is not passed.screen
        )
        if is_new and (verdict := self._judge_whole_lines(passed.judge)[0]).is_final:
            self.close_last_action()
            with self._hooks.using(**vars(passed.hooks)):
                reasoning = "The answer to the last action came late."
                step = recorder.begin_at(observer.observation, str(Wait()), reasoning=reasoning)
                step.outcome, step.problem = "failed", verdict.problem or ""
                recorder.keep_differences(step, verdict, observer.screen)
                recorder.finish(step)
            raise TaskFailed(f"The last action was answered late. {verdict.problem}")

    def _wait_for_reaction(self, move: Move, before: Observation) -> None:
        """Observe the screen after an action. A dump can lag behind, so the app gets a moment to change it."""
        observer = self._observer
        match move.action:
            case Done():
                pass
            case Wait(ms):
                observer.limits.sleep(0 if move.check or move.judge else ms / 1000)
                observer.observe()
            case Input():
                observer.observe()  # the text has been read back, so the dump is up to date
            case _ if (move.check or move.judge) and not before.screen.hierarchy.has_usable_tree:
                observer.observe()  # there is no dump to lag, and the check does its own waiting
            case Swipe():
                observer.observe(before, _SCROLL_REACTION_SECONDS, move.expected_screen)
            case _:
                observer.observe(before, _REACTION_SECONDS, move.expected_screen)

    def _wait_for_verdict(self, move: Move) -> tuple[Verdict, Screen]:
        check = move.check
        judge = move.judge or (lambda screen: Verdict(check(screen), verified=True) if check else Verdict())
        timeout = self._observer.settings.step_timeout if move.timeout is None else move.timeout
        for _ in self._observer.poll(timeout):
            verdict, screen = self._judge_whole_lines(judge)
            if not verdict.problem and (move.check or move.judge) and self._is_locked_or_asleep():
                verdict = Verdict("The phone is locked or its screen is off, so the result cannot be seen.")
            if verdict.is_final or not verdict.problem:
                return verdict, screen
        return replace(verdict, problem=f"{verdict.problem} Waited {timeout:g} s.") if timeout else verdict, screen

    def _is_locked_or_asleep(self) -> bool:
        """Whether the phone is locked or asleep. It is only asked while no app is in front."""
        return self._observer.screen.package in ("", SYSTEM_UI) and self._observer.phone.is_asleep_or_locked()

    def _judge_whole_lines(self, judge: Judgement) -> tuple[Verdict, Screen]:
        """Judge the current screen, or a later one if its error is only the start of a line that a game types out."""
        screen = self._observer.screen
        verdict = judge(screen)
        starts = [compact(each.now) for each in verdict.differences if each.kind == "error"]
        if not starts or screen.hierarchy.has_usable_tree:
            return verdict, screen
        later = self._observer.observe_after(_LETTERS_SECONDS).screen
        old, new = ({compact(line.text) for line in self._grounder.read(each)} for each in (screen, later))
        # The last letter may have been half drawn.
        grew = all(any(line.startswith(start[:-1]) and line[len(start) :] for line in new - old) for start in starts)
        return self._judge_whole_lines(judge) if grew else (verdict, screen)
