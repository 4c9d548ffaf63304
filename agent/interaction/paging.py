"""Turn the pages of a list that has a pager under it: to find something, or to count its rows."""

from __future__ import annotations

import re
from collections import defaultdict

from agent.interaction import controls
from agent.interaction.checks import wait_for_loading
from agent.interaction.locators import Locator
from agent.interaction.scrolling import Condition, scroll_until
from agent.moves import Script
from agent.session import Session
from devices.errors import TaskFailed
from grounding.description.parser import parse
from grounding.perception.candidates import side_by_side
from grounding.perception.controls import Control, Controls

_NEXT_PAGE = re.compile(r"next page|下一页", re.IGNORECASE)
_NEXT = re.compile(r"[>›]|next\W*|forward", re.IGNORECASE)
_IN_A_PAGER = re.compile(rf"\d+|\W*|{_NEXT.pattern}|\W*prev(?:ious)?|back|first|last", re.IGNORECASE)
_ALIGNED = 8  # of 1000


def turn_pages(session: Session, found: Condition) -> Script[bool]:
    """Go on through the pages until `found` holds, and return whether it did."""
    return scroll_until(found, lambda: _turn_page(session))


def counted_row(session: Session, description: str) -> Script[Locator | None]:
    """Turn to the page of a row such as "the 7th result", and return it. None if that is not a row of a paged list."""
    asked = parse(description)
    is_counted = asked.order > 0 and asked.role == "item" and asked.phrase in ("", "search") and not asked.relations
    if not (is_counted and _next_page(_view(session))):
        return None
    remaining = asked.order
    while (rows := _rows(_view(session))) and not rows[0].scrolls:
        if remaining <= len(rows):
            return controls.view_locator(rows[remaining - 1].nodes[-1], description)
        remaining -= len(rows)
        if not (yield from _turn_page(session)):
            break
    if remaining == asked.order:
        return None
    raise TaskFailed(f'"{description}" was not reached: {asked.order - remaining} rows were counted.')


def _turn_page(session: Session) -> Script[bool]:
    if (arrow := _next_page(_view(session))) is None:
        return False
    locator = controls.view_locator(arrow.nodes[0], "the pager")
    effect = yield (yield from controls.prepare_tap(session, locator, "Look on the next page."))
    yield from wait_for_loading(session)
    return effect.changed


def _next_page(view: Controls) -> Control | None:
    """Return the control for the next page. A bare "Next" counts only on a line of page numbers, unlike a wizard's."""
    for item in view.items:
        if item.role == "link" and item.takes_taps and item.nodes:
            line = [other.label for other in view.items if side_by_side(other.box, item.box)]
            numbers = sum(map(str.isdecimal, line))
            is_a_pager = numbers > 1 or (numbers == 1 and _ends_a_list(item, view))
            is_a_pager = is_a_pager and all(map(_IN_A_PAGER.fullmatch, line))
            if _NEXT_PAGE.fullmatch(item.label) or (is_a_pager and _NEXT.fullmatch(item.label)):
                return item
    return None


def _ends_a_list(arrow: Control, view: Controls) -> bool:
    """Whether an arrow beside one number is a page's link, or follows rows. Otherwise it may be a stepper's."""
    if arrow.is_on_a_web_page and not arrow.is_button:
        return True
    above = [item for item in view.items if item.box.center.y < arrow.box.y1]
    rows = [row for row in _rows(view) if row in above]
    return len(rows) > 1 and all(item.role == "text" for item in above if item.box.y1 >= rows[-1].box.y2)


def _rows(view: Controls) -> list[Control]:
    """Return the longest column of links that are alike, from the top."""
    columns = defaultdict(list)
    for item in sorted(view.items, key=lambda item: item.box.y1):
        is_worded = bool(item.texts) and not (item.is_button or _IN_A_PAGER.fullmatch(item.label))
        if item.role == "link" and is_worded and item.nodes:
            columns[item.box.x1 // _ALIGNED, item.nodes[0].kind, item.nodes[0].depth].append(item)
    return max(columns.values(), key=len, default=[])


def _view(session: Session) -> Controls:
    return session.grounder.screen_model(session.screen).controls
