"""List a screen's elements, each with the plainest locator that finds it and nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from agent.interaction.matching import text_in
from agent.interaction.selecting import Elements
from devices.screen import Screen
from grounding.perception.answer import Match
from grounding.perception.nodes import control_of, is_within, role_of, takes_taps
from grounding.perception.relations import in_reading_order, is_next_to, is_same
from grounding.ranking.grounder import Grounder
from grounding.text.values import has_digits
from grounding.text.words import has_letters
from tasks.flows.selector import STATES, Selector, Target
from tasks.parameters import literal


class Inspected(NamedTuple):
    element: Match
    role: str
    text: str
    states: list[str]
    locator: Target | None


def inspect(grounder: Grounder, screen: Screen) -> list[Inspected]:
    """Return what can be read or tapped, in reading order."""
    elements, model = Elements(grounder, screen), grounder.screen_model(screen)
    seen = [it for it in elements.listed if _is_worth_listing(it) and elements.can_be_seen(it)]
    if screen.hierarchy.has_usable_tree:
        seen += [it for it in elements.read_by_ocr if len(it.label) > 1]  # one character is mostly an icon, misread
    else:
        seen += elements.read_by_ocr
        seen += [Match(it.point, it.box, "", 1.0, "icon") for it in model.everything if it.kind == "icon"]

    def inspected(element: Match) -> Inspected:
        states = {state: elements.state(element, state) for state in STATES}
        shown = ["disabled"] * (states.pop("enabled") is False) + [state for state, holds in states.items() if holds]
        text = "" if element.node and element.node.password else text_in(element) or element.label
        locator = next((it for it in _selectors(element, elements) if _finds(elements, it, element)), None)
        return Inspected(
            element, _role(element), text, shown, locator or _other_locator(element, elements, grounder, screen)
        )

    return [it for it in map(inspected, in_reading_order(seen)) if it.locator or it.text]


def _is_worth_listing(element: Match) -> bool:
    """Whether it says something, or is a control that nothing inside it names."""
    node = element.node
    assert node is not None
    is_named_inside = any(inner.label and control_of(inner) is node for inner in node.walk())
    return bool(element.label) or ((takes_taps(node) or node.checkable) and not is_named_inside)


def _selectors(element: Match, elements: Elements) -> Iterator[Selector]:
    """Yield selectors for an element, those first that are likeliest to hold on the next build."""
    rows = (text for text in elements.texts if has_letters(text.label) and not is_same(text, element))
    anchors = sorted(
        (text for text in rows if is_next_to(element, text, elements.texts)), key=lambda it: has_digits(it.label)
    )
    for anchor in (None, *(literal(anchor.label) for anchor in anchors)):
        for keys in _identities(element) or [{}] * bool(anchor):
            yield Selector.model_validate({**keys, "next_to": anchor})


def _identities(element: Match) -> list[dict[str, str]]:
    node = element.node
    by_id = {"id": node.id_name} if node and node.resource_id else {}
    label = node.hint or node.description if node and node.editable else element.label
    by_text = {"text": literal(label)} if label else {}
    return [keys for keys in (by_id, by_text, by_id | by_text if by_id and by_text else {}) if keys]


def _other_locator(element: Match, elements: Elements, grounder: Grounder, screen: Screen) -> Target | None:
    """Return a selector with an index or, for what has neither id nor text, a description."""
    for keys in _identities(element)[-1:]:
        found = elements.named(Selector.model_validate(keys))
        if (index := next((n for n, other in enumerate(found) if _is_it(other, element)), None)) is not None:
            return Selector.model_validate({**keys, "index": index})
    described = grounder.describe(screen, element.point)
    return literal(described.label) if described and described.confidence else None


def _finds(elements: Elements, selector: Selector, element: Match) -> bool:
    found = elements.named(selector)
    return len(found) == 1 and _is_it(found[0], element)


def _is_it(found: Match, element: Match) -> bool:
    """Whether a selector found this element, or a view inside it that has the same label."""
    return is_same(found, element) or bool(found.node and element.node and is_within(found.node, element.node))


def _role(element: Match) -> str:
    if element.node is None:
        return "icon" if element.method == "icon" else "text"
    role = role_of(element.node)
    return role if role != "view" else "button" if control_of(element.node) else "text"
