"""Whether a screen answered an action, where there is no recording to compare it with."""

from __future__ import annotations

import re
import time
from collections.abc import Hashable

from rapidfuzz import fuzz

from agent.checks import texts
from agent.moves import Check
from agent.session import Session
from devices.adb.logcat import crash_dialog
from devices.change import CLOCK, is_restless, reworded
from devices.hierarchy import is_launcher
from devices.screen import Screen

_TICK_SECONDS = 1.1  # long enough to see what counts by the second
_WATCH_SECONDS = 3.2  # how long a changed text has to hold, to be an answer and not a ticker
_DIGITS = re.compile(r"\d+")


def check_reaction(session: Session, problem: str, may_leave: bool = False) -> Check:
    """To be made before acting."""
    look = session.look
    by_words = not look.screen.hierarchy.speaks and is_restless(look.earlier, look.screen)
    answered = (_in_the_words if by_words else _in_the_tree)(session, problem)

    def check(now: Screen) -> str | None:
        if is_launcher(now.package) and not is_launcher(look.screen.package) and not may_leave:
            return f"The app closed: {now.package} is in front."
        return crash_dialog(now) or answered(now)

    return check


def _in_the_tree(session: Session, problem: str) -> Check:
    before = session.look
    ticking: set[Hashable] = set()

    def check(now: Screen) -> str | None:
        if not before.differs(now):
            return problem
        texts_alone = reworded(before.screen, now)
        if not texts_alone or (texts_alone - ticking) & session.steady:
            return None
        if texts_alone <= ticking:
            return problem
        again = reworded(now, session.look_again(session.look, _WATCH_SECONDS).screen)
        ticking.update(again or ())
        session.steady |= texts_alone - ticking if again == set() else set()
        return None if again is None or texts_alone - ticking else problem

    return check


def _in_the_words(session: Session, problem: str) -> Check:
    """Where the picture never rests, a small change has to show in what can be read."""
    first = _wording(session)
    time.sleep(max(0.0, session.look.taken + _TICK_SECONDS - time.monotonic()))
    before = session.look_again()
    second = _wording(session)
    ticking = {_DIGITS.sub("", line) for line in first ^ second}

    def check(now: Screen) -> str | None:
        if before.differs(now):
            return None
        new = {line for line in _wording(session) - second if _DIGITS.sub("", line) not in ticking}
        return None if any(not _misread(line, second) for line in new) else problem

    return check


def _wording(session: Session) -> set[str]:
    return {words for line in texts(session) if len(words := re.sub(r"\W", "", CLOCK.sub("", line).casefold())) > 1}


def _misread(line: str, known: set[str]) -> bool:
    """Nearly an old line, with the same digits: OCR read the same words another way."""
    return any(fuzz.ratio(line, old) > 75 and _DIGITS.findall(line) == _DIGITS.findall(old) for old in known)
