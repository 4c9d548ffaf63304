"""Settle what the ranker leaves open, where the tree is beyond doubt: a control by its kind, or a label's spelling."""

from __future__ import annotations

import re
from collections.abc import Callable

from devices.hierarchy import Node
from grounding.description.grammar import QUOTED
from grounding.description.parser import parse
from grounding.perception.answer import Answer, Match
from grounding.perception.nodes import control_of, role_of
from grounding.perception.obstacles import DISABLED
from grounding.perception.relations import in_reading_order
from grounding.perception.screen_model import ScreenModel

_TALLER = 1.3  # than the lowest field, which makes one a text area
_SHORTEST_PARAGRAPH = 5  # words
_Kind = Callable[[Node, list[Node]], bool]  # whether a view is of the kind, given the screen's fields
_KINDS: dict[str, _Kind] = {
    r"text ?area": lambda node, fields: node.editable and (_is_tall(node, fields) or not _has_a_tall_one(fields)),
    r"(?:(?:input )?text ?|input )(?:box|field|input)|field|input": (
        lambda node, fields: node.editable and not _is_tall(node, fields)
    ),
    r"spinner|stepper|number field": lambda node, _: node.editable and bool(re.fullmatch(r"-?[\d.,]+", node.text)),
    r"slider": lambda node, _: role_of(node) == "slider" or is_an_unmarked_slider(node),
    r"check ?box": lambda node, _: node.kind.endswith("CheckBox"),
    r"radio(?: button)?": lambda node, _: node.kind.endswith("RadioButton"),
    r"paragraph": lambda node, _: len(node.text.split()) >= _SHORTEST_PARAGRAPH and control_of(node) is None,
}


def settled(model: ScreenModel, description: str, answer: Answer) -> Answer:
    """Return the answer or, if it is a refusal, the one element that the description means all the same."""
    if answer.match or answer.obstacle:
        return answer
    quoted = [next(filter(None, quote)) for quote in QUOTED.findall(description)]
    spelt_so = [match for match in answer.nearest if answer.refusal == "ambiguous" and [match.label] == quoted]
    match = spelt_so[0] if len(spelt_so) == 1 else of_its_kind(model, description)
    obstacle = model.obstacle(match) if match else None
    return Answer(match, obstacle=obstacle) if match and obstacle in (None, DISABLED) else answer


def of_its_kind(model: ScreenModel, description: str) -> Match | None:
    """Return the view that only a kind and perhaps an order describe, as "the text area" and "the 2nd slider" do."""
    for names, is_one in _KINDS.items():
        if said := re.fullmatch(rf"the (?:(\w+) )??(?:{names})(?: below| above)?", description):
            order = parse(f"the {said[1]} item").order if said[1] else 0
            if said[1] and not order:
                continue
            nodes = [node for node in model.layers.in_front if node.box.area and node not in model.echoes]
            fields = [node for node in nodes if node.editable]
            found = in_reading_order([_match_of(node) for node in nodes if is_one(node, fields)])
            if abs(order) > len(found) or (not order and len(found) != 1):
                return None
            return found[order - 1 if order > 0 else order]
    return None


def is_an_unmarked_slider(node: Node) -> bool:
    """Whether it is a long, plain view that takes taps, and that only its name says is a slider."""
    left, top, right, bottom = node.bounds
    short, long = sorted((right - left, bottom - top))
    is_named_so = re.search("(?i)slider|seek_?bar", f"{node.id_name} {node.description}")
    return bool(is_named_so) and node.clickable and role_of(node) == "view" and not node.text and long > 3 * short


def _is_tall(field: Node, fields: list[Node]) -> bool:
    return field.box.height > _TALLER * min(other.box.height for other in fields)


def _has_a_tall_one(fields: list[Node]) -> bool:
    return any(_is_tall(field, fields) for field in fields)


def _match_of(node: Node) -> Match:
    return Match(node.box.center, node.box, node.hint or node.description, 1.0, "tree", "its kind", node)
