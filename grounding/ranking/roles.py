"""How well a candidate plays the role that a description gives it, and how likely it is to take a tap."""

from __future__ import annotations

from grounding.description.grammar import Role
from grounding.description.model import Description
from grounding.perception.candidates import Candidate, Kind
from grounding.text.words import has_han

_FIT: dict[Role, dict[Kind, float]] = {
    "button": {"text": 1, "icon": 1, "area": 0.9, "toggle": 0.8, "picture": 0.5, "field": 0.2},
    "field": {"field": 1, "text": 0.5, "area": 0.5},
    "slider": {"slider": 1, "area": 0.6, "field": 0.6},
    "dropdown": {"text": 1, "field": 1, "area": 0.9, "icon": 0.8},
    "toggle": {"toggle": 1, "icon": 0.5, "text": 0.25, "area": 0.3},
    "icon": {"icon": 1, "picture": 0.7, "toggle": 0.7, "area": 0.7, "text": 0.5},
    "logo": {"picture": 1, "icon": 0.9, "area": 0.6, "text": 0.6},
    "picture": {"picture": 1, "area": 0.7, "icon": 0.6, "text": 0.45},
    "tab": {"text": 1, "icon": 0.9, "area": 0.9, "toggle": 0.8, "picture": 0.5},
    "item": {"text": 1, "area": 0.9, "toggle": 0.9, "picture": 0.8, "icon": 0.8, "field": 0.6},
    "link": {"text": 1, "area": 0.9, "icon": 0.6, "toggle": 0.5},
    "heading": {"text": 1, "area": 0.5},
    "text": {"text": 1, "area": 0.5, "field": 0.5, "toggle": 0.5},
}
PASSIVE_ROLES: tuple[Role, ...] = ("heading", "text", "picture", "logo")  # roles of things that need take no tap


def role_fit(candidate: Candidate, asked: Description) -> float:
    """Return how well the candidate fits the role asked for, from 0 to 1."""
    role = asked.role
    if role is None and asked.typing and not asked.label:
        return 1.0 if candidate.kind == "field" else 0.8
    if role is None:
        # What is to be done is seldom done by a field, and a frame alone is weak proof of one.
        return 0.7 if candidate.kind == "field" and (asked.purpose or candidate.source == "shape") else 1.0
    fit = _FIT[role].get(candidate.kind, 0.0)
    if role in ("field", "toggle") and candidate.kind != role and not asked.phrase:
        return 0.0  # with no words to go by, it has to be one
    if candidate.kind == "field" and candidate.source == "shape":
        if role == "slider":
            return 0.85 * candidate.doubtful  # both are a thin line
        return fit * (0.5 if role != "field" else 0.75 if candidate.doubtful else 0.95)
    if role == "picture" and candidate.kind == "icon" and candidate.box.width > 100:
        return 0.9
    if role == "icon" and len(candidate.text) == 1:
        return 0.9
    if candidate.kind != "text":
        return fit
    if role in ("heading", "text"):
        return 0.7 if tappability(candidate) >= 0.9 else fit
    if role == "field" and candidate.control and candidate.control.width > 500 and not _is_button(candidate):
        return 0.75  # a search bar is often a plain view until it is tapped
    if role in ("button", "field", "toggle", "tab", "dropdown") and candidate.control is None:
        return fit * (0.5 if _is_prose(candidate) else 0.9 if candidate.source == "ocr" else 0.75)
    return fit


def is_a_title(candidate: Candidate) -> bool:
    """Whether this is the page's title, which names what can be done there but does not do it."""
    box = candidate.box
    return candidate.kind == "text" and candidate.control is None and box.center.y < 100 and box.x1 < 450


def _is_prose(candidate: Candidate) -> bool:
    return max(map(len, (candidate.paragraph or candidate).labels), default=0) > (20 if has_han(candidate.text) else 45)


def _is_button(candidate: Candidate) -> bool:
    return candidate.node is None or "Button" in candidate.node.kind


def tappability(candidate: Candidate) -> float:
    """Return how likely the candidate is to take a tap, from 0 to 1."""
    if candidate.node and not candidate.node.enabled:
        return 0.7
    if candidate.control is None:
        if _is_prose(candidate):
            return 0.0
        # Some toolkits never say that a view is clickable, but name what can be tapped.
        if candidate.source == "tree":
            return 0.5 if candidate.names and candidate.kind != "picture" else 0.15
        return {"icon": 0.8, "toggle": 0.9}.get(candidate.kind, 0.5) * candidate.sureness
    if not candidate.control.contains(candidate.point):
        return 0.2  # the label of a field or switch
    return {"field": 1.0, "text": 0.95}.get(candidate.kind, 0.9) * candidate.sureness
