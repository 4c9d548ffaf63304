"""A screen in words, for a model that reads it."""

from __future__ import annotations

from dataclasses import replace

from grounding.perception.candidates import Candidate
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.layout import in_order


def list_elements(screen_model: ScreenModel) -> list[str]:
    """A line for each visible thing with a name, in reading order. Passwords are left out, but no other secret."""
    wordless = [c for c in screen_model.in_tree if not c.text and (c.names or c.kind in ("field", "toggle"))]
    icons = [c.box for c in wordless if c.kind == "icon"]  # OCR takes some for characters
    texts = [c for c in screen_model.texts if c.source == "tree" or not any(icon.contains(c.point) for icon in icons)]
    shown = [*texts, *filter(screen_model.shows, wordless)]
    places = {replace(candidate, control=None): candidate for candidate in shown}
    return [_line(places[candidate]) for candidate in in_order(list(places))]


def _line(candidate: Candidate) -> str:
    node, kind = candidate.node, candidate.kind
    states = []
    if node:
        flags = {"focused": node.focused, "selected": node.selected}
        flags |= {"on" if node.checked else "off": node.checkable, "disabled": not node.enabled}
        states = [state for state, holds in flags.items() if holds]
    text = node.hint if node and node.password else candidate.text
    labels = dict.fromkeys(filter(None, [candidate.caption, *candidate.names, text]))
    if node and node.password and "password" not in labels:
        labels["password"] = None
    noun = "button" if kind in ("text", "area") and candidate.control else kind
    return " ".join([noun, *(f'"{label}"' for label in labels), *([f"({', '.join(states)})"] if states else [])])
