"""Questions about what a screen says. They go by its words alone: a check never heals."""

from __future__ import annotations

import re
import time
import unicodedata

from agent.moves import Check
from agent.session import Session
from devices.keyboard import typed_text
from devices.screen import Screen

_ABSENCE_SECONDS = 2.0
_DENIAL = re.compile(r"(?:\b(?:not|no|never)(?: yet| been| be)*|n't(?: been| be)?) $|(?:未|不|没有?|无法)$")
_NAMED_CONTROL = re.compile(r"the (.+?)(?: (?:button|tab|link|text|message|label|title|heading|field))?", re.IGNORECASE)


def texts(session: Session, fields: bool = True) -> list[str]:
    """The lines that can be read, with or without what text fields hold."""
    screen = session.screen
    boxes = [] if fields else [node.box for node in screen.nodes if node.editable]
    return [
        line.text for line in session.grounder.read(screen) if not any(line.box.share_inside(b) > 0.8 for b in boxes)
    ]


def shows(session: Session, text: str, as_said: bool = False, by_tree: bool = False) -> bool:
    """Whole words only: "Items: 1" is not in "Items: 10".

    With `as_said`, it has to be the app that says so: not the field being typed in, and not after a "not".
    """
    wanted = _plain(session.parameters.expand(text))
    pattern = r"\s*".join(
        map(re.escape, wanted.split() if session.screen.hierarchy.has_usable_tree else wanted.replace(" ", ""))
    )
    whole = re.compile(rf"(?<![a-z0-9]){pattern}(?![a-z0-9]|(?<=\d)[.,]\d)")
    labels = (label for node in session.screen.hierarchy.app_nodes for label in (node.label, node.description))
    lines = [_plain(line) for line in (labels if by_tree else texts(session))]
    if as_said and (field := session.screen.hierarchy.focused_field) and (typed := _plain(typed_text(field))) in lines:
        lines.remove(typed)
    places = [line[: found.start()] for line in lines for found in whole.finditer(line)]
    return any(not (as_said and _DENIAL.search(before)) for before in places)


def shows_label(session: Session, label: str) -> bool:
    """Whether some line says this and nothing more."""
    wanted = _plain(session.parameters.expand(label)).replace(" ", "")
    return any(_plain(line).replace(" ", "").rstrip(".") == wanted for line in texts(session))


def check_text(session: Session, text: str, present: bool) -> Check:
    named = _NAMED_CONTROL.fullmatch(text)
    wordings = [text, *([named[1].strip("\"'“”")] if named else [])]

    def seen() -> bool:
        if any(shows(session, wording, as_said=present) for wording in wordings):
            return True
        return bool(re.search(r"(icon|图标)$", text) and session.find(text).match)

    def check(screen: Screen) -> str | None:
        if present:
            return None if seen() else f'"{text}" did not appear. The screen says: {" / ".join(texts(session)[:8])}'
        # What is not there yet may be on its way, as an error message is after a tap.
        watch_until = time.monotonic() + _ABSENCE_SECONDS
        while not (there := seen()) and time.monotonic() < watch_until:
            session.observe(session.observation, watch_until - time.monotonic())
        if session.screen.hierarchy.loading:
            return f'The screen is still loading, so "{text}" may yet appear.'
        return f'"{text}" is on the screen.' if there else None

    return check


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("‑", "-").replace("&", " and ")
    return " ".join(folded.split())
