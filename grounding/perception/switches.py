"""The switch or checkbox that belongs to something found, and whether it is on."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from devices.geometry import Box, Point
from devices.hierarchy import Node
from grounding.perception.answer import Answer, Match
from grounding.perception.nodes import text_of
from grounding.perception.screen_model import ScreenModel
from grounding.perception.toggle_labels import ROW_HEIGHTS, is_row_of
from grounding.perception.widgets import Widget


class Toggle(NamedTuple):
    match: Match
    on: bool


def toggle_of(model: ScreenModel, found: Match) -> Toggle | None:
    """The toggle that was found, or whose label or row was. None if there is none, or its state is not sure.

    The tree is asked first, and the widget model only about what the tree does not mark.
    """
    if node := _marked_toggle_of(model, found):
        return Toggle(replace(found, point=node.box.center, box=node.box, node=node), node.checked)
    drawn = drawn_toggle_of(model, found)
    if drawn is None or drawn.on is None:
        return None
    return Toggle(replace(found, point=drawn.box.center, box=drawn.box, method="pixels", node=None), drawn.on)


def has_toggle(model: ScreenModel, found: Match) -> bool:
    """Whether it is a toggle, or the label or row of one, even if the state is not sure."""
    return bool(_marked_toggle_of(model, found) or drawn_toggle_of(model, found))


def drawn_toggle_of(model: ScreenModel, found: Match) -> Widget | None:
    """The one toggle that belongs to what was found, among those that the tree does not mark."""
    toggles = model.unmarked_toggles
    own = [toggle for toggle in toggles if toggle.box.contains(found.point) or is_row_of(found.box, toggle.box)]
    own = own or [t for t in toggles if any(label.box.contains(found.point) for label in model.labels_of(t))]
    return own[0] if len(own) == 1 else None


def toggle_at(model: ScreenModel, point: Point) -> Toggle | None:
    """The toggle at a point, or in the row of what is there."""
    hit = model.hit(point) if model.screen.hierarchy.has_usable_tree else None
    box, node = (hit.node.box, hit.node) if hit else (Box(*point, *point), None)
    return toggle_of(model, Match(point, box, "", 1, "tree", node=node))


def with_one_toggle(model: ScreenModel, answer: Answer) -> Answer:
    """Settle a tie between a toggle and its own label, which a web page may give the same name."""
    if answer.refusal != "ambiguous":
        return answer
    toggles = {_marked_toggle_of(model, match) for match in answer.nearest}
    itself = next((match for match in answer.nearest if match.node and toggles == {match.node}), None)
    return Answer(itself) if itself else answer


def _marked_toggle_of(model: ScreenModel, found: Match) -> Node | None:
    """Return the checkable node in the match's row, or the one that it captions: a web view may have no rows."""
    if found.node is None:
        return None
    if in_its_row := _checkable(found.node):
        return in_its_row
    captioned = [
        c.node for c in model.in_tree if c.node and c.node.checkable and c.caption == text_of(found.node) != ""
    ]
    level = [node for node in captioned if abs(node.box.center.y - found.box.center.y) < node.box.height]
    return level[0] if len(level) == 1 else None


def _checkable(found: Node) -> Node | None:
    for row in (found, *found.ancestors()):
        if row.scrollable or row.box.height > ROW_HEIGHTS * found.box.height:
            break
        if row.checkable:
            return row
        beside = [
            node
            for node in row.walk()
            if node.checkable and node.box.area and (row.clickable or node.box.intersection(found.box).height > 0)
        ]
        if beside or row.clickable:
            return beside[0] if len(beside) == 1 else None
    return None
