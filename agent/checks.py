"""Questions about what a screen says. They go by its words alone: a check never heals."""

from __future__ import annotations

import re
import time
import unicodedata
from collections.abc import Callable

from rapidfuzz import fuzz

from agent.session import Session
from devices.change import CLOCK, is_restless
from devices.screen import Screen

_TICK_SECONDS = 1.1  # long enough to see what counts by the second
_DIGITS = re.compile(r"\d+")
_NAMED_CONTROL = re.compile(r"the (.+?)(?: (?:button|tab|link|text|message|label|title|heading|field))?", re.IGNORECASE)


def texts(session: Session, fields: bool = True) -> list[str]:
    """The lines that can be read, with or without what text fields hold."""
    screen = session.screen
    boxes = [] if fields else [node.box for node in screen.nodes if node.editable]
    return [
        line.text for line in session.grounder.read(screen) if not any(line.box.share_inside(b) > 0.8 for b in boxes)
    ]


def shows(session: Session, text: str) -> bool:
    """Whole words only: "Items: 1" is not in "Items: 10"."""
    wanted = _plain(session.parameters.expand(text))
    pattern = r"\s*".join(
        map(re.escape, wanted.split() if session.screen.hierarchy.speaks else wanted.replace(" ", ""))
    )
    whole = re.compile(rf"(?<![a-z0-9]){pattern}(?![a-z0-9]|(?<=\d)[.,]\d)")
    return any(whole.search(_plain(line)) for line in texts(session))


def shows_label(session: Session, label: str) -> bool:
    """Whether some line says this and nothing more."""
    wanted = _plain(session.parameters.expand(label)).replace(" ", "")
    return any(_plain(line).replace(" ", "").rstrip(".") == wanted for line in texts(session))


def check_text(session: Session, text: str, present: bool) -> Callable[[Screen], str | None]:
    def check(screen: Screen) -> str | None:
        named = _NAMED_CONTROL.fullmatch(text)
        seen = shows(session, text) or bool(named and shows(session, named[1].strip("\"'“”")))
        if not seen and re.search(r"(icon|图标)$", text):
            seen = session.find(text).match is not None
        if present:
            return None if seen else f'"{text}" did not appear. The screen says: {" / ".join(texts(session)[:8])}'
        if screen.hierarchy.loading:
            return f'The screen is still loading, so "{text}" may yet appear.'
        return f'"{text}" is on the screen.' if seen else None

    return check


def check_reaction(session: Session, problem: str) -> Callable[[Screen], str | None]:
    """To be made before acting. Where the picture never rests, a small change has to show in the words."""
    before = session.look
    if before.screen.hierarchy.speaks or not is_restless(before.earlier, before.screen):
        return lambda now: None if before.differs(now) else problem

    first = _wording(session)
    time.sleep(max(0.0, before.taken + _TICK_SECONDS - time.monotonic()))
    before = session.look_again()
    second = _wording(session)
    ticking = {_DIGITS.sub("", line) for line in first ^ second}

    def check(now: Screen) -> str | None:
        if before.differs(now):
            return None
        new = {line for line in _wording(session) - second if _DIGITS.sub("", line) not in ticking}
        # A line that is nearly an old one, digits apart, is OCR reading the same words another way.
        return None if any(not _misread(line, second) for line in new) else problem

    return check


def _wording(session: Session) -> set[str]:
    return {words for line in texts(session) if len(words := re.sub(r"\W", "", _plain(CLOCK.sub("", line)))) > 1}


def _misread(line: str, known: set[str]) -> bool:
    return any(fuzz.ratio(line, old) > 75 and _DIGITS.findall(line) == _DIGITS.findall(old) for old in known)


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("‑", "-").replace("&", " and ")
    return " ".join(folded.split())
