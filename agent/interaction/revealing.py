"""Bring out a target that is hidden behind a tab, a folded section, a branch of a tree or a later page."""

from __future__ import annotations

import re
from collections.abc import Hashable

from agent.interaction import controls
from agent.interaction.paging import turn_pages
from agent.interaction.scrolling import Condition, search_lists
from agent.moves import Script
from agent.session import Session
from grounding.description.parser import parse
from grounding.perception.candidates import side_by_side
from grounding.perception.controls import Control, Controls
from grounding.text.sensitive import acting_text
from grounding.text.words import compact, stem, words

_EXPANDS = re.compile(r"\bexpand\b|\bunfold\b|展开", re.IGNORECASE)
_FOLDED = re.compile(r"tree|branches|folders|sections|groups|categories")


def reveal(session: Session, description: str, places: str) -> Script[None]:
    """Open one place after another until a labelled target shows. If none has it, the step that follows says so.

    `places` is what the task says to open, such as "the tabs". Only what folds or switches a view is tapped.
    """
    label = parse(session.parameters.expand(description)).label
    saw_it_spelt_otherwise = False

    def shows_it() -> bool:
        return any(compact(label) == compact(text) for text in _labels(session))

    def shows_it_to_the_letter() -> bool:
        nonlocal saw_it_spelt_otherwise
        saw_it_spelt_otherwise |= shows_it()
        return label in _labels(session)

    if not label or (not places and session.find(description).match):
        return
    if not (yield from _open_until(session, shows_it_to_the_letter, label, places)) and saw_it_spelt_otherwise:
        yield from _open_until(session, shows_it, label, places)


def _open_until(session: Session, found: Condition, label: str, places: str) -> Script[bool]:
    tried: set[Hashable] = set()
    while not (found() or (yield from search_lists(session, found, f'"{label}"'))):
        view = session.grounder.screen_model(session.screen).controls
        openers = {_identity(item, view): item for item in view.items if _may_reveal(item, view, places)}
        tried |= {identity for identity, item in openers.items() if item.is_on}
        # The deepest comes first, since opening another branch may close the one that it is in.
        untried = sorted(openers.keys() - tried, key=lambda it: (-openers[it].box.x1, openers[it].box.y1))
        if not untried:
            return (yield from turn_pages(session, found))
        tried.add(untried[0])
        node = openers[untried[0]].nodes[0]
        locator, why = controls.view_locator(node, "it may hide the target"), f'Look for "{label}" behind it.'
        yield from controls.tap(session, locator, why, must_change=False)
    return True


def _may_reveal(item: Control, view: Controls, places: str) -> bool:
    if item.role != "link" or not (item.takes_taps and item.nodes) or acting_text(item.texts):
        return False
    node, kinds = item.nodes[0], {stem(word) for word in words(places)[-1:]}
    if any(tab and tab.clickable and tab.parent and tab.parent.kind == "TabWidget" for tab in (node, node.parent)):
        return True
    if "tab" in kinds and node.parent and any(other.selected for other in node.parent.children):
        return not item.is_button  # a set of buttons, one of them selected, holds a setting
    if _is_worded(item):
        name = words(item.label)  # such as "Section 2", where the task speaks of sections
        return len(name) == 2 and stem(name[0]) in kinds and not item.is_button
    leads_a_row = any(other.texts and other.box.x1 >= item.box.center.x for other in _line(item, view))
    is_a_handle = leads_a_row and item.icon in ("", "add", "forward", "play", "folder") and _FOLDED.search(places)
    return bool(is_a_handle or _EXPANDS.search(" ".join([*item.texts, item.identifier, item.icon])))


def _identity(item: Control, view: Controls) -> Hashable:
    """What tells an opener from others, wherever it has moved to: its words, or else those of its line."""
    worded = [item] if _is_worded(item) else _line(item, view)
    return tuple(part.text for other in worded for part in other.parts[:1] if part.text)


def _is_worded(item: Control) -> bool:
    return any(character.isalnum() for part in item.parts for character in part.text)


def _line(item: Control, view: Controls) -> list[Control]:
    return [other for other in view.items if other is not item and side_by_side(other.box, item.box)]


def _labels(session: Session) -> list[str]:
    items = session.grounder.screen_model(session.screen).controls.items
    return [text for item in items if item.role != "text" for text in item.texts]
