"""Ask the judge about an action that has no recording: did the screen answer, and does it show a new error?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from agent.interaction.matching import names_words
from agent.interaction.selecting import Elements, names_text
from agent.moves import Check, Judgement, Verdict
from agent.session import Session
from devices.adb.error_dialogs import crash_dialog
from devices.change import reworded
from devices.hierarchy import is_launcher
from devices.keyboard import typed_text
from devices.screen import Screen
from devices.times import CLOCK
from grounding.outcomes.differences import Difference
from grounding.outcomes.transition import Transition
from grounding.text.broken import broken_part
from grounding.text.errors import is_error
from grounding.text.words import compact, find_phrase
from tasks.flows.selector import Selector, Target

_TICK_SECONDS = 1.1  # long enough to see what counts by the second
_PROMPT_SECONDS = 0.5  # a change that comes this soon after an action is seldom a slow ticker's
_LATE_SECONDS = 1.0  # unrelated words that come later than this are no answer
_WATCH_SECONDS = 3.2  # how long a prompt and related change has to hold, to be an answer
_LONG_WATCH_SECONDS = 15.0  # and how long any other
_TYPING_SECONDS = 8.0
_BLACK = 6  # of 255


def new_errors(session: Session, now: Screen) -> list[Difference]:
    """List the errors that the last action brought up, but none that was expected or only repeats what was typed."""

    def is_an_echo(text: str) -> bool:
        echoed = (typed for typed in session.typed.ever if typed in text and _is_faulty(typed))
        return any(not _is_faulty(text.replace(typed, "")) for typed in echoed)

    found = session.judge.new_errors(session.transition(now))
    return [error for error in found if error.now not in session.expected_errors and not is_an_echo(error.now)]


def no_new_error(session: Session, verified: bool = False) -> Judgement:
    """Return the judgement that the next action brings up no error, unless the next step expects it.

    Pass `verified` if it is combined with a check of the action's own result.
    """
    expected = session.expected_texts()

    def judge(now: Screen) -> Verdict:
        session.last_action.messages.update(_brought_up(session, now, expected))
        errors = new_errors(session, now)
        if any(names_text(session.grounder, now, target, error.now) for error in errors for target in expected):
            session.expected_errors.update(error.now for error in errors)
            errors = []
        return Verdict.of(errors, verified=verified)

    return judge


def _brought_up(session: Session, now: Screen, expected: Sequence[Target]) -> list[str]:
    """List the new texts that are expected. A toast that the app draws itself may be gone by the next capture."""
    if not expected:
        return []
    model, old = session.grounder.screen_model(now), {node.text for node in session.last_action.before.nodes}
    new = (each for each in model.in_tree if each.kind == "text" and each.node and each.node.text not in old)
    named = (each for each in new if any(names_words(target, each.text) for target in expected))
    return [each.text for each in named if model.shows(each)]


def after_check(check: Check, judge: Judgement, wait: bool = True) -> Judgement:
    """Return a judgement that also needs a check to hold. Without `wait`, the check gets only one chance."""

    def both(now: Screen) -> Verdict:
        verdict = judge(now)  # first, as a check may watch the screen for longer than an error shows
        problem = None if verdict.is_final else check(now)
        return Verdict(problem, is_final=not wait) if problem else verdict

    return both


class Reaction:
    """The check that the screen answered the next action. Make it before acting."""

    def __init__(self, session: Session, problem: str, may_leave: bool = False) -> None:
        """`problem` is the message if there is no answer. With `may_leave`, the action may close the app."""
        self._session, self._problem, self._may_leave = session, problem, may_leave
        self._expected = session.expected_texts()
        self.seen = False
        if not session.screen.hierarchy.has_usable_tree:
            session.observe_after(_TICK_SECONDS)  # a picture may never stand still, so see what moves by itself

    def __call__(self, now: Screen) -> str | None:
        if self.seen:
            return None
        live = self._transition(now)
        if is_launcher(now.package) and not is_launcher(live.before.package) and not self._may_leave:
            return f"The app closed: {now.package} is in front."
        if _is_dark(now) and not _is_dark(live.before):
            return "The screen went dark, so nothing can be seen of its answer."
        if crash := crash_dialog(now):
            return crash
        if _is_turned_down(live):
            return "The form is still there with its password emptied, so the app has not accepted it."
        self.seen = self._is_answer(live)
        return None if self.seen else self._problem

    def _transition(self, now: Screen) -> Transition:
        return replace(self._session.transition(now), earlier=self._session.last_action.first_idle)

    def _is_answer(self, live: Transition) -> bool:
        """Whether the screen changed in answer. What may be a ticker or a carousel is watched, to see if it goes on."""
        session, judge = self._session, self._session.judge
        if not judge.reacted(live):
            return False
        places = reworded(live.before, live.after) or set()
        if not judge.needs_watching(live) or places & session.stable_texts or self._shows_expected_text(live):
            return True
        delay = session.observation.taken - session.last_action.sent - 3 * session.capture_seconds
        is_related = judge.reads_as_an_answer(live)
        if delay > _LATE_SECONDS and not is_related:
            return False  # a ticker may be slower than any watch
        for later in session.poll(_WATCH_SECONDS if delay < _PROMPT_SECONDS and is_related else _LONG_WATCH_SECONDS):
            meanwhile = self._transition(later)
            if judge.reacted(meanwhile) and not judge.needs_watching(meanwhile):
                return True
            if later is not live.after and not judge.reacted(replace(live, later=later)):
                return False
        session.stable_texts |= places if reworded(live.after, session.screen) == set() else set()
        return True

    def _shows_expected_text(self, live: Transition) -> bool:
        """Whether the action brought up what the next step expects."""

        def is_on(screen: Screen, target: Target) -> bool:
            if isinstance(target, Selector):
                return bool(Elements(self._session.grounder, screen).named(target))
            return any(find_phrase(line.text, target) for line in self._session.grounder.read(screen))

        return any(is_on(live.after, text) and not is_on(live.before, text) for text in self._expected)


def _is_turned_down(live: Transition) -> bool:
    """Whether all that came of sending a form is that its password was emptied. A button on that field may do so."""

    def shown(screen: Screen) -> set[str]:
        return {CLOCK.sub("", node.label) for node in screen.hierarchy.app_nodes if not node.password}

    was, now = (
        [node for node in screen.hierarchy.app_nodes if node.editable and typed_text(node)]
        for screen in (live.before, live.after)
    )
    passwords = [node for node in was if node.password]
    is_its_own = live.target and any(node.box.intersection(live.target).height > 0 for node in passwords)
    is_emptied = bool(passwords and now) and not any(node.password for node in now) and len(now) < len(was)
    return (
        is_emptied
        and not is_its_own
        and not live.toast
        and shown(live.after) <= shown(live.before) | {n.hint for n in passwords}
    )


def _is_faulty(text: str) -> bool:
    return bool(broken_part(text)) or is_error(text)


def _is_dark(screen: Screen) -> bool:
    """Whether the screen is black, as when the phone falls asleep."""
    return not screen.hierarchy.has_usable_tree and (screen.thumbnail is None or screen.thumbnail.max() < _BLACK)


def wait_for_dialogue(session: Session, recorded: Screen, only_if_begun: bool = False) -> None:
    """Wait until the screen has the recorded text, or its text stops changing.

    A game types its dialogue out too finely for settling to notice, and an early tap only finishes the line.
    With `only_if_begun`, wait only while a line is missing, or is the start of a recorded one.
    """
    wanted, earlier = _lines(session, recorded), None
    for screen in session.poll(_TYPING_SECONDS, interval=_TICK_SECONDS):
        lines = _lines(session, screen)
        # A line that has barely begun cannot be read yet, and its last letter may be half drawn.
        is_begun = lines < wanted or any(
            whole.startswith(part[:-1]) for whole in wanted - lines for part in lines - wanted
        )
        if wanted <= lines or lines == earlier or (only_if_begun and not is_begun):
            return
        earlier = lines


def _lines(session: Session, screen: Screen) -> set[str]:
    """Return the screen's lines in a form that can be compared, without clocks."""
    lines = (compact(CLOCK.sub("", line.text)) for line in session.grounder.read(screen))
    return {line for line in lines if len(line) > 1}
