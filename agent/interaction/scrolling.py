"""Bring a described thing into view: wait out loading, scroll, and get the keyboard out of the way."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from agent.interaction.checks import shows, shows_label
from agent.language.grammar import QUOTED
from agent.moves import Move, Refused, Script
from agent.session import Session
from devices.actions import Back, Wait
from devices.scrolling import scrolls
from grounding.perception.answer import Match

T = TypeVar("T")
_MOST_SCROLLS = 25  # each way, since a feed has no end


class Reached(NamedTuple):
    match: Match
    description: str
    rest: str  # words that turned out to name the next thing


def reach(session: Session, words: str) -> Script[Reached]:
    def sight() -> Reached | None:
        description, rest = divide(session, words)
        match = session.find(description).match
        return Reached(match, description, rest) if match else None

    yield from wait_for_loading(session, unless=sight)
    first = session.find(words)
    if first.refusal == "ambiguous" and not sight():
        raise Refused(words, first, 'Say which, such as "the first ..." or "... next to ...".')
    if reached := (yield from seek(session, sight, f'"{words}"', session.settings.step_timeout)):
        return reached
    raise Refused(words, first)


def seek(
    session: Session,
    sight: Callable[[], T | None],
    what: str,
    patience: float = 0,
    may_scroll: Callable[[], bool] = lambda: True,
) -> Script[T | None]:
    """Scrolls for it once. With patience, a screen that arrives late and shows no sign of loading is waited for too."""
    deadline, scrolled = time.monotonic() + patience, False
    while not (seen := sight()):
        if not scrolled and (scrolled := may_scroll()):
            seen = yield from _scroll_for(session, sight, what)
        if seen or time.monotonic() >= deadline:
            break
        session.observe(session.observation, min(1.0, deadline - time.monotonic()))
    return seen


def _scroll_for(session: Session, sight: Callable[[], T | None], what: str) -> Script[T | None]:
    if session.screen.hierarchy.keyboard:
        yield Move(Back(), f"The keyboard may hide {what}.")
        if seen := sight():
            return seen
    for swipe in scrolls(session.screen):
        for _ in range(_MOST_SCROLLS):
            effect = yield Move(swipe, f"Scroll to look for {what}.")
            if seen := sight():
                return seen
            if not effect.changed:
                break
    return None


def wait_for_loading(session: Session, unless: Callable[[], object] = lambda: None) -> Script[bool]:
    """False when it never ended."""

    def still_loading(_: object) -> str | None:
        return "The screen is still loading." if session.screen.hierarchy.loading and not unless() else None

    if still_loading(session.screen):
        return not (yield Move(Wait(), "The screen is loading.", check=still_loading)).problem
    return True


def divide(session: Session, words: str) -> tuple[str, str]:
    """Only the screen can tell the label "Sound and vibration" from the two taps in "Cart and Checkout"."""
    for joint in re.finditer(rf"{QUOTED}|between .+? and |(?P<joint>,? and |, |、)", words):
        if not joint["joint"]:
            continue
        head, rest = words[: joint.start()], words[joint.end() :]
        if shows(session, " ".join([*head.split()[-1:], joint[0], *rest.split()[:1]])):
            continue
        if joint[0] != ", " or shows_label(session, head):
            return head, rest
    return words, ""
