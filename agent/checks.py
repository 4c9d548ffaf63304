"""Questions about what a screen says. They go by its words alone: a check never heals."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from agent.session import Session
from devices.screen import Screen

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


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("‑", "-").replace("&", " and ")
    return " ".join(folded.split())
