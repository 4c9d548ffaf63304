"""Whether a screen answered an action, where there is no recording to compare it with."""

from __future__ import annotations

import functools
import re
from collections.abc import Hashable

from rapidfuzz import fuzz

from agent.moves import Check
from agent.session import Session
from devices.adb.error_dialogs import crash_dialog
from devices.change import CLOCK, reworded
from devices.hierarchy import is_launcher
from devices.screen import Screen
from grounding.text.words import compact

_TICK_SECONDS = 1.1  # long enough to see what counts by the second
_WATCH_SECONDS = 3.2  # how long a changed text has to hold, to be an answer and not a ticker
_TYPING_SECONDS = 8.0
_BLACK = 6  # of 255
_DIGITS = re.compile(r"\d+")


def check_reaction(session: Session, problem: str, may_leave: bool = False) -> Check:
    """Return a check that the screen answered the next action. Call this before acting.

    `problem` is the message if it does not. With `may_leave`, the action may close the app.
    """
    before = session.screen
    answered = (_check_by_tree if before.hierarchy.has_usable_tree else _check_by_pixels)(session, problem)

    def check(now: Screen) -> str | None:
        if is_launcher(now.package) and not is_launcher(before.package) and not may_leave:
            return f"The app closed: {now.package} is in front."
        if _is_dark(now) and not _is_dark(before):
            return "The screen went dark, so nothing can be seen of its answer."
        return crash_dialog(now) or answered(now)

    return check


def _is_dark(screen: Screen) -> bool:
    """Whether the screen is black, as when the phone falls asleep."""
    return not screen.hierarchy.has_usable_tree and (screen.thumbnail is None or screen.thumbnail.max() < _BLACK)


def wait_for_dialogue(session: Session, recorded: Screen, only_if_begun: bool = False) -> None:
    """Wait until the screen has the recorded text, or its text stops changing.

    A game types its dialogue out too finely for settling to notice, and an early tap only finishes the line.
    With `only_if_begun`, wait only while a line is the start of a recorded one.
    """
    wanted, earlier = _lines(session, recorded), None
    for screen in session.poll(_TYPING_SECONDS, interval=_TICK_SECONDS):
        lines = _lines(session, screen)
        is_begun = any(whole.startswith(part) for whole in wanted - lines for part in lines - wanted)
        if wanted <= lines or lines == earlier or (only_if_begun and not is_begun):
            return
        earlier = lines


def _check_by_tree(session: Session, problem: str) -> Check:
    """Any change counts. If only a few texts changed, they are watched for a while, in case they are a ticker."""
    before = session.observation
    ticking: set[Hashable] = set()

    def check(now: Screen) -> str | None:
        if not before.differs(now):
            return problem
        texts_alone = reworded(before.screen, now)
        if not texts_alone or (texts_alone - ticking) & session.stable_texts:
            return None
        if texts_alone <= ticking:
            return problem
        again = reworded(now, session.observe(session.observation, _WATCH_SECONDS).screen)
        ticking.update(again or ())
        session.stable_texts |= texts_alone - ticking if again == set() else set()
        return None if again is None or texts_alone - ticking else problem

    return check


def _check_by_pixels(session: Session, problem: str) -> Check:
    """A large change counts, and a small one only if it brings new text, since the picture may never stand still."""
    first = session.screen
    before = session.observe_after(_TICK_SECONDS)

    lines_of = functools.lru_cache(maxsize=3)(functools.partial(_lines, session))

    def check(now: Screen) -> str | None:
        if before.differs(now):
            return None
        known = lines_of(before.screen)
        ticking = {_DIGITS.sub("", line) for line in lines_of(first) ^ known}
        new = {line for line in lines_of(now) - known if _DIGITS.sub("", line) not in ticking}
        return None if any(not _misread(line, known) for line in new) else problem

    return check


def _lines(session: Session, screen: Screen) -> set[str]:
    """Return the screen's lines in a form that can be compared, without clocks."""
    lines = (compact(CLOCK.sub("", line.text)) for line in session.grounder.read(screen))
    return {line for line in lines if len(line) > 1}


def _misread(line: str, known: set[str]) -> bool:
    """Whether a line is only another OCR reading of a known one: nearly the same, with the same digits."""
    return any(fuzz.ratio(line, old) > 75 and _DIGITS.findall(line) == _DIGITS.findall(old) for old in known)
