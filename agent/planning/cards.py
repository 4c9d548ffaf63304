"""Tell which controls belong to a row that is a card, with its name on one line and its buttons on another."""

from __future__ import annotations

from itertools import pairwise

from devices.hierarchy import Node
from grounding.perception.controls import Control, Controls
from grounding.perception.nodes import is_on_a_web_page, is_within

_TALLEST_CARD = 450  # of 1000
_AS_WIDE = 0.8  # of the widest gap in a list; a gap of that size parts two cards


def on_its_card(view: Controls, row: Control) -> list[Control]:
    """Return the controls of the smallest view around a row that has any, and none that may be another row's."""
    if not row.nodes:
        return []

    def controls_in(*parts: Node) -> list[Control]:
        others = (item for item in view.items if item.key != row.key and item.nodes and item.takes_taps)
        return [item for item in others if any(is_within(item.nodes[0], part) for part in parts)]

    inner = row.nodes[0]
    for holder in (inner, *inner.ancestors()):
        if not (controls := controls_in(holder)):
            inner = holder
        elif not (_repeats(controls) or _is_a_list(holder, inner, view)):
            return controls
        else:  # a web page's tree lists the lines of all its cards side by side
            controls = controls_in(*_lines_close_to(inner, holder)) if is_on_a_web_page(holder) else []
            return [] if _repeats(controls) else controls
    return []


def _repeats(controls: list[Control]) -> bool:
    return len({(item.label, item.box.x1) for item in controls}) < len(controls)


def _is_a_list(holder: Node, part: Node, view: Controls) -> bool:
    """Whether a view is too large for a card, or has a whole row, with a text and a control, besides this part."""

    def is_a_row(other: Node) -> bool:
        return len({item.role == "text" for item in view.items if item.nodes and is_within(item.nodes[0], other)}) == 2

    twins = (it for it in holder.children if it is not part and (it.kind, it.id_name) == (part.kind, part.id_name))
    return holder.scrollable or holder.box.height > _TALLEST_CARD or (bool(part.children) and any(map(is_a_row, twins)))


def _lines_close_to(line: Node, holder: Node) -> list[Node]:
    """Return the children of a view that no wide gap parts from one of them."""
    gaps = [below.box.y1 - above.box.y2 for above, below in pairwise(holder.children)]
    cards = [holder.children[:1]]
    for gap, below in zip(gaps, holder.children[1:], strict=True):
        if gap >= _AS_WIDE * max(gaps):
            cards.append([])
        cards[-1].append(below)
    return next((card for card in cards if line in card), [])
