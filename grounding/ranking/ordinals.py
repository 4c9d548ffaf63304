"""Resolving an order, such as "the second result": which things are counted, and which one is meant."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import TypeVar

from devices.geometry import Box
from devices.hierarchy import Node
from grounding.description.model import Description
from grounding.perception.candidates import Candidate
from grounding.ranking.layout import in_order, in_rows
from grounding.text.vocabulary import terms

_Thing = TypeVar("_Thing")
_TOLERANCE = 8
_MOST_COUNTED = 120
_TOOLBAR = 110  # the y above which nothing is part of a list


def pick_by_order(
    asked: Description, matching: list[Candidate], possible: dict[Candidate, float]
) -> tuple[Candidate | None, bool]:
    """Return the candidate at the order asked for, and whether the count went by its words.

    `matching` are the candidates that show the words. If they form no series, the words name a category, such as
    "product", and the count runs over the main list among `possible`. That maps each candidate to its distance from
    the description's anchor.
    """
    said = terms(asked.phrase)
    is_category = asked.role in (None, "item") and not any(term.is_action or term.is_shape for term in said)
    if is_category and not asked.label:  # "the third topic" is not the third "Remove topic"
        matching = [c for c in matching if not any(term.is_action for label in c.labels for term in terms(label)[:1])]
    alike = [c for c in matching if c.kind == matching[0].kind]
    by_words = bool(asked.label or asked.names) or (len(alike) > 1 and not (is_category and len(alike) < 3))
    if not by_words and (numbered := _numbered([*possible], asked.order)):
        return numbered, False
    series = alike if by_words else _series(asked, possible)
    if asked.row:
        series = _nth(in_rows(series), asked.row) or []
    return _nth(in_order(series, asked.axis), asked.order), by_words


def _nth(things: list[_Thing], order: int) -> _Thing | None:
    index = order - (order > 0)
    return things[index] if -len(things) <= index < len(things) else None


def _numbered(candidates: list[Candidate], order: int) -> Candidate | None:
    """Return the row that shows this number. Counting would go wrong in a scrolled list, or after an advert."""
    return next((c for c in candidates if re.match(rf"{order}[.、)] ?\D", c.text)), None)


def _series(asked: Description, possible: dict[Candidate, float]) -> list[Candidate]:
    """Return the most prominent column, row or grid of similar things."""
    wants_words = asked.role in (None, "item", "tab", "button", "link", "text", "heading")
    firsts: dict[Box, Candidate] = {}
    for candidate in sorted(possible, key=lambda c: (wants_words and c.kind != "text", c.box.y1)):
        firsts.setdefault(candidate.group, candidate)
    things = list(firsts.values())[:_MOST_COUNTED]
    if asked.role in ("field", "toggle") and not asked.phrase:
        return [c for c in things if c.kind == asked.role and not c.doubtful]
    if asked.row:
        return _grid(things, possible)
    axis = asked.axis or "x" * (asked.role == "tab")
    if asked.role in (None, "item") and axis != "x":
        things = [c for c in things if c.kind != "field" and (c.box.center.y > _TOOLBAR or asked.in_dialog)]
        things = [c for c in things if c.kind != "icon" or (c.control and c.control.width > 150)]
    # A short row, or two plain lines, are more often chance than a list.
    pairs_count = bool(axis or asked.role not in (None, "item"))
    runs = [
        (_prominence(run, possible) * (1 if axis or shape != "row" else 0.5), run)
        for first in things
        for shape, run in _aligned_groups(first, things, axis)
        if len(run) > 2 or (len(run) == 2 and (pairs_count or (shape != "row" and first.control)))
    ]
    return max(runs, key=lambda each: each[0])[1] if runs else []


def _grid(things: list[Candidate], distances: dict[Candidate, float]) -> list[Candidate]:
    """Return the cells of the most prominent row, and of the rows that line up with it."""
    rows = [run for first in things for _, run in _aligned_groups(first, things, "x") if len(run) > 1]
    main = max(rows, key=lambda row: _prominence(row, distances), default=[])

    def lines_up(cell: Candidate) -> bool:
        return any(cell.kind == c.kind and abs(cell.place.center.x - c.place.center.x) < 2 * _TOLERANCE for c in main)

    return list(dict.fromkeys(cell for row in rows if all(map(lines_up, row)) for cell in row))


def _aligned_groups(first: Candidate, things: list[Candidate], axis: str) -> Iterator[tuple[str, list[Candidate]]]:
    """Yield the column, the row and the grid of things that are like `first`."""
    ours, parent = first.place, _parent_view(first)
    same = [
        c
        for c in things
        if (c.kind == first.kind or (parent and _parent_view(c) is parent)) and c.source == first.source
    ]
    as_tall = [c for c in same if abs(c.place.height - ours.height) < 0.25 * max(c.place.height, ours.height)]
    siblings = [
        c for c in same if parent and _parent_view(c) is parent and abs(c.place.width - ours.width) < _TOLERANCE
    ]
    if axis != "x":
        if first.source == "tree":
            boxed = (c for c in as_tall if (c.control is None) == (first.control is None))
            column = [c for c in {*boxed, *siblings} if not c.control or abs(c.place.width - ours.width) < _TOLERANCE]
            yield "column", [c for c in column if abs(c.place.x1 - ours.x1) < _TOLERANCE]
        else:  # frames are found too unreliably to go by
            lines = (c for c in same if abs(c.box.height - first.box.height) < 0.25 * first.box.height)
            aligned = ((c, c.box.x1 - first.box.x1, c.box.center.x - first.box.center.x) for c in lines)
            yield "column", [c for c, left, middle in aligned if min(abs(left), abs(middle)) < _TOLERANCE]
    if axis != "y":
        level = [c for c in as_tall if abs(c.place.center.y - ours.center.y) < _TOLERANCE]
        yield "row", [c for c in same if c in level or (c.kind == first.kind and abs(c.box.y1 - first.box.y1) < 4)]
    if not axis and len({round(c.place.y1) for c in siblings}) > 1:
        yield "grid", siblings


def _prominence(run: list[Candidate], distances: dict[Candidate, float]) -> float:
    size = sum(math.sqrt(c.place.area) * (2 if c.control else 1) for c in run)
    return size * math.exp(-min(distances[c] for c in run) / 0.1)


def _parent_view(candidate: Candidate) -> Node | None:
    """Return the parent of the candidate's control."""
    if candidate.node is None or candidate.control is None:
        return None
    filling = [node for node in (candidate.node, *candidate.node.ancestors()) if node.box == candidate.control]
    return filling[-1].parent if filling else None
