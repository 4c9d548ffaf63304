"""Telling a box from the heading above it, as in "the search box" under a heading Search."""

from __future__ import annotations

from dataclasses import replace

from grounding.description.model import Description
from grounding.perception.candidates import Candidate
from grounding.text.comparison import SYNONYM, mentions, similarity
from grounding.text.vocabulary import terms

_FARTHEST = 150  # from a heading down to its box
_TALLEST_BOX = 100
_NARROWEST_BOX = 500
_MARGIN = 10


def without_headings(candidates: list[Candidate], asked: Description) -> list[Candidate]:
    """When a field is asked for, drop the headings that say its name, and give that name to the box under each."""
    if asked.role != "field" or not asked.phrase:
        return candidates
    headings = [c for c in candidates if _takes_no_tap(c) and similarity(c.text, asked.phrase) >= SYNONYM]
    others = [c for c in candidates if c not in headings]
    if any(mentions(label, asked.phrase) for c in others if c.kind == "field" for label in c.labels):
        return others
    names = {_box_under(heading, others): heading.text for heading in headings}
    return [replace(c, names=[*c.names, names[c]]) if c in names else c for c in others]


def _takes_no_tap(candidate: Candidate) -> bool:
    return candidate.kind == "text" and candidate.source == "tree" and candidate.control is None


def _box_under(heading: Candidate, candidates: list[Candidate]) -> Candidate | None:
    """Return the next thing under the heading, if it is a field or looks like one."""
    below = [c for c in candidates if c.kind != "icon" and 0 < c.box.center.y - heading.box.y2 < _FARTHEST]
    nearest = min(below, key=lambda c: c.box.y1, default=None)
    return nearest if nearest and (nearest.kind == "field" or _looks_like_a_field(nearest)) else None


def _looks_like_a_field(candidate: Candidate) -> bool:
    """Whether a view is wide, one line high and inset, as a search bar is that becomes a field only when tapped."""
    box, node = candidate.control, candidate.node
    if box is None or node is None or "Button" in node.kind or candidate.other_texts:
        return False
    is_a_command = any(term.is_action and "search" not in term.senses for term in terms(candidate.text)[:1])
    return box.width > _NARROWEST_BOX and box.height < _TALLEST_BOX and box.x1 > _MARGIN and not is_a_command
