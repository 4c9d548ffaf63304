"""Finds the controls that lie elsewhere on the live result than on the recorded one. Loads no model."""

from __future__ import annotations

from devices.change import same_tree
from devices.screen import Screen
from grounding.healing.comparisons import Comparisons
from grounding.healing.healer import has_trees
from grounding.outcomes.differences import Difference
from grounding.outcomes.transition import Transition
from grounding.perception.elements import Element
from grounding.perception.nodes import control_of

_FAR = 100  # a banner that came pushes the rest less far


def moved_controls(screens: Comparisons, recorded: Transition, live: Transition) -> list[Difference]:
    """Report the controls that have moved, except those that an earlier step has reported."""
    if not (moved := _moved(screens, recorded.after, live.after)):
        return []
    known = {was.label for was, _ in _moved(screens, recorded.before, live.before)} if live.before != live.after else ()
    return [
        Difference(
            False,
            "control",
            f'"{was.node.label}" has moved.',
            name=was.node.label,
            was_box=was.box,
            now_box=now.box,
        )
        for was, now in moved
        if was.label not in known
    ]


def _moved(screens: Comparisons, recorded: Screen, live: Screen) -> list[tuple[Element, Element]]:
    is_comparable = recorded.size == live.size and bool(recorded.hierarchy.keyboard) == bool(live.hierarchy.keyboard)
    if not (is_comparable and has_trees(recorded, live)) or same_tree(recorded, live):
        return []
    ours, theirs = (
        {e.label: e for e in tree.front_texts if control_of(e.node) and not (e.listed or tree.is_repeated(e.label))}
        for tree in map(screens.tree, (recorded, live))
    )
    pairs = ((was, theirs[label]) for label, was in ours.items() if label in theirs)
    return [(was, now) for was, now in pairs if was.box.center.distance(now.box.center) > _FAR]
