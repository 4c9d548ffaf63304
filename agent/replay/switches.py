"""Heal a tap on a switch by the switch's label, since switches all look alike and change with their state."""

from __future__ import annotations

from dataclasses import replace

from devices.geometry import Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.healing import Healer
from grounding.perception.answer import Answer
from grounding.perception.candidates import side_by_side
from grounding.perception.nodes import role_of
from grounding.perception.switches import toggle_of
from grounding.perception.widgets import may_be_on_a_toggle


def heal_tap(healer: Healer, was: Screen, point: Point, now: Screen) -> Answer:
    """Heal any tap. One on a switch that either tree does not mark goes to the switch of the same label."""
    answer = healer.heal(was, point, now)
    match = answer.match
    # A view with no words and no id is "direct" whichever row it is in.
    is_itself = match and match.method == "direct" and (match.confidence == 1 or _is_named(match.node))
    if is_itself or (match and match.node and role_of(match.node) == "toggle"):
        return answer
    if not may_be_on_a_toggle(was, point):
        return answer
    recorded = healer.grounder.screen_model(was)
    tapped = next((w for w in recorded.widgets if w.on is not None and w.is_under_a_tap_at(point)), None)
    labels = recorded.labels_of(tapped) if tapped else []
    if not labels:
        return answer
    label = healer.heal(was, labels[0].point, now).match
    toggle = toggle_of(healer.grounder.screen_model(now), label) if label else None
    if toggle is None:
        # With its label gone, a switch in its place is a neighbour's.
        is_its_own = match is None or (label is not None and side_by_side(label.box, match.box))
        return answer if is_its_own else Answer(None, "not here", (*filter(None, [match]), *answer.nearest))
    if match and toggle.match.box.contains(match.point):
        return answer
    return Answer(replace(toggle.match, method="healed", evidence="the switch of its label"))


def _is_named(node: Node | None) -> bool:
    return node is None or bool(node.id_name) or any(inner.label for inner in node.walk())
