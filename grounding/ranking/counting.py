"""Order, as in "the second result": which things are being counted, and which one that is."""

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
_SLACK = 8
_MOST = 120
_TOOLBAR = 110  # the y above which nothing is part of a list


def counted(
    asked: Description, worded: list[Candidate], possible: dict[Candidate, float]
) -> tuple[Candidate | None, bool]:
    """The one counted to, and whether by its words.

    `worded` are those that the words fit. Where they form no series the words are a category, such as "product",
    and the count runs over the main list among all that are `possible`, each given with its distance from what
    the description places it by.
    """
    said = terms(asked.phrase)
    is_category = asked.role in (None, "item") and not any(term.is_action or term.is_shape for term in said)
    if is_category and not asked.label:  # "the third topic" is not the third "Remove topic"
        worded = [c for c in worded if not any(term.is_action for label in c.labels for term in terms(label)[:1])]
    alike = [c for c in worded if c.kind == worded[0].kind]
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
    """A list that numbers its rows may be scrolled, or lead with an advert."""
    return next((c for c in candidates if re.match(rf"{order}[.、)] ?\D", c.text)), None)


def _series(asked: Description, possible: dict[Candidate, float]) -> list[Candidate]:
    wants_words = asked.role in (None, "item", "tab", "button", "link", "text", "heading")
    firsts: dict[Box, Candidate] = {}
    for candidate in sorted(possible, key=lambda c: (wants_words and c.kind != "text", c.box.y1)):
        firsts.setdefault(candidate.group, candidate)
    things = list(firsts.values())[:_MOST]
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
        for shape, run in _runs(first, things, axis)
        if len(run) > 2 or (len(run) == 2 and (pairs_count or (shape != "row" and first.control)))
    ]
    return max(runs, key=lambda each: each[0])[1] if runs else []


def _grid(things: list[Candidate], distances: dict[Candidate, float]) -> list[Candidate]:
    """The most prominent row, and the rows that line up with it."""
    rows = [run for first in things for _, run in _runs(first, things, "x") if len(run) > 1]
    main = max(rows, key=lambda row: _prominence(row, distances), default=[])

    def lines_up(cell: Candidate) -> bool:
        return any(cell.kind == c.kind and abs(cell.place.center.x - c.place.center.x) < 2 * _SLACK for c in main)

    return list(dict.fromkeys(cell for row in rows if all(map(lines_up, row)) for cell in row))


def _runs(first: Candidate, things: list[Candidate], axis: str) -> Iterator[tuple[str, list[Candidate]]]:
    """The column, row and grid of things like the first."""
    ours, holder = first.place, _holder(first)
    same = [
        c for c in things if (c.kind == first.kind or (holder and _holder(c) is holder)) and c.source == first.source
    ]
    as_tall = [c for c in same if abs(c.place.height - ours.height) < 0.25 * max(c.place.height, ours.height)]
    siblings = [c for c in same if holder and _holder(c) is holder and abs(c.place.width - ours.width) < _SLACK]
    if axis != "x":
        if first.source == "tree":
            boxed = (c for c in as_tall if (c.control is None) == (first.control is None))
            column = [c for c in {*boxed, *siblings} if not c.control or abs(c.place.width - ours.width) < _SLACK]
            yield "column", [c for c in column if abs(c.place.x1 - ours.x1) < _SLACK]
        else:  # frames are found too unreliably to go by
            lines = (c for c in same if abs(c.box.height - first.box.height) < 0.25 * first.box.height)
            aligned = ((c, c.box.x1 - first.box.x1, c.box.center.x - first.box.center.x) for c in lines)
            yield "column", [c for c, left, middle in aligned if min(abs(left), abs(middle)) < _SLACK]
    if axis != "y":
        level = [c for c in as_tall if abs(c.place.center.y - ours.center.y) < _SLACK]
        yield "row", [c for c in same if c in level or (c.kind == first.kind and abs(c.box.y1 - first.box.y1) < 4)]
    if not axis and len({round(c.place.y1) for c in siblings}) > 1:
        yield "grid", siblings


def _prominence(run: list[Candidate], distances: dict[Candidate, float]) -> float:
    size = sum(math.sqrt(c.place.area) * (2 if c.control else 1) for c in run)
    return size * math.exp(-min(distances[c] for c in run) / 0.1)


def _holder(candidate: Candidate) -> Node | None:
    """The view that holds the candidate's control among its siblings."""
    if candidate.node is None or candidate.control is None:
        return None
    filling = [node for node in (candidate.node, *candidate.node.ancestors()) if node.box == candidate.control]
    return filling[-1].parent if filling else None
