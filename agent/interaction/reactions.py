"""Whether a screen answered an action, where there is no recording to compare it with."""

from __future__ import annotations

import functools
import re
import time
from collections.abc import Hashable

from rapidfuzz import fuzz

from agent.moves import Check
from agent.session import Session
from devices.adb.error_dialogs import crash_dialog
from devices.change import CLOCK, reworded
from devices.hierarchy import is_launcher
from devices.screen import Screen

_TICK_SECONDS = 1.1  # long enough to see what counts by the second
_WATCH_SECONDS = 3.2  # how long a changed text has to hold, to be an answer and not a ticker
_TYPING_SECONDS = 8.0
_BLACK = 6  # of 255
_DIGITS = re.compile(r"\d+")


def check_reaction(session: Session, problem: str, may_leave: bool = False) -> Check:
    """To be made before acting."""
    look = session.observation
    answered = (_in_the_tree if look.screen.hierarchy.has_usable_tree else _in_the_words)(session, problem)

    def check(now: Screen) -> str | None:
        if is_launcher(now.package) and not is_launcher(look.screen.package) and not may_leave:
            return f"The app closed: {now.package} is in front."
        if _is_dark(now) and not _is_dark(look.screen):
            return "The screen went dark, so nothing can be seen of its answer."
        return crash_dialog(now) or answered(now)

    return check


def _is_dark(screen: Screen) -> bool:
    """As when the phone falls asleep."""
    return not screen.hierarchy.has_usable_tree and (screen.thumbnail is None or screen.thumbnail.max() < _BLACK)


def await_wording(session: Session, recorded: Screen) -> None:
    """A game types its dialogue out, too finely for settling to see, and an early tap only finishes the line."""
    deadline, wanted, earlier = time.monotonic() + _TYPING_SECONDS, _wording(session, recorded), None
    while not wanted <= (said := _wording(session, session.screen)) and said != earlier and time.monotonic() < deadline:
        time.sleep(max(0.0, session.observation.taken + _TICK_SECONDS - time.monotonic()))
        session.observe()
        earlier = said


def _in_the_tree(session: Session, problem: str) -> Check:
    before = session.observation
    ticking: set[Hashable] = set()

    def check(now: Screen) -> str | None:
        if not before.differs(now):
            return problem
        texts_alone = reworded(before.screen, now)
        if not texts_alone or (texts_alone - ticking) & session.steady:
            return None
        if texts_alone <= ticking:
            return problem
        again = reworded(now, session.observe(session.observation, _WATCH_SECONDS).screen)
        ticking.update(again or ())
        session.steady |= texts_alone - ticking if again == set() else set()
        return None if again is None or texts_alone - ticking else problem

    return check


def _in_the_words(session: Session, problem: str) -> Check:
    """Without a tree, a small change has to show in what can be read: the picture may never rest."""
    first = session.screen
    time.sleep(max(0.0, session.observation.taken + _TICK_SECONDS - time.monotonic()))
    before = session.observe()

    wording = functools.lru_cache(maxsize=3)(functools.partial(_wording, session))

    def check(now: Screen) -> str | None:
        if before.differs(now):
            return None
        known = wording(before.screen)
        ticking = {_DIGITS.sub("", line) for line in wording(first) ^ known}
        new = {line for line in wording(now) - known if _DIGITS.sub("", line) not in ticking}
        return None if any(not _misread(line, known) for line in new) else problem

    return check


def _wording(session: Session, screen: Screen) -> set[str]:
    lines = (CLOCK.sub("", line.text).casefold() for line in session.grounder.read(screen))
    return {words for line in lines if len(words := re.sub(r"\W", "", line)) > 1}


def _misread(line: str, known: set[str]) -> bool:
    """Nearly an old line, with the same digits: OCR read the same words another way."""
    return any(fuzz.ratio(line, old) > 75 and _DIGITS.findall(line) == _DIGITS.findall(old) for old in known)
