"""The kinds of change that calibration tries. The first five are those of mustafasercansak/automation-sandbox."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile
from random import Random
from typing import NamedTuple

from devices.hierarchy import Node
from devices.screen import Screen
from grounding.healing.calibration.editing import TreeEditor
from grounding.perception.elements import ElementTree
from grounding.perception.layers import Layers
from grounding.text.words import has_letters

_SHIFT = (140, 80)
_UNRELATED_NODES = 6


class Tier(NamedTuple):
    name: str
    targets: Callable[[Screen], list[Node]]
    change: Callable[[TreeEditor, Node], None]
    keeps_ids: bool = False


class Scenario(NamedTuple):
    tier: Tier
    was: Screen
    target: Node

    def build(self, crowded: bool = False) -> tuple[Screen, int | None]:
        """The changed screen, the same every time, and the number of the target's successor if it has one."""
        draft = TreeEditor(self.was, Random(f"{self.tier.name} {self.target.number} {len(self.was.nodes)}"))
        if not self.tier.keeps_ids:
            draft.obscure_ids()
        if crowded:
            draft.add_unrelated(self.target, _UNRELATED_NODES)
        self.tier.change(draft, self.target)
        return draft.finished(self.target)


def scenarios(screens: Sequence[Screen], tiers: Sequence[Tier], most: int | None = None) -> Iterator[Scenario]:
    """Up to `most` scenarios for each tier, spread evenly over the screens."""
    for tier in tiers:
        found = [Scenario(tier, screen, target) for screen in screens for target in tier.targets(screen)]
        count = min(len(found), most or len(found))
        yield from (found[index * len(found) // count] for index in range(count))


def _identified(screen: Screen) -> list[Node]:
    """Nodes with an id of their own. A screen that has none offers its controls."""
    ids = Counter(node.resource_id for node in screen.nodes)
    found = [node for node in screen.nodes if node.parent and node.resource_id and ids[node.resource_id] == 1]
    return found or _controls(screen)


def _labelled(screen: Screen) -> list[Node]:
    return [node for node in _identified(screen) if node.label]


def _controls(screen: Screen) -> list[Node]:
    """What a flow would tap. Desktop trees do not say what takes a click."""
    shown = [
        e.node
        for e in ElementTree(screen, Layers(screen.hierarchy)).elements
        if e.in_front and e.parent and e.box.area and not e.is_region
    ]
    return [node for node in shown if node.clickable] or [node for node in shown if node.kind.endswith("Button")]


def _commands(screen: Screen) -> list[Node]:
    worded = (node for node in _controls(screen) if any(has_letters(each.label) for each in node.walk()))
    return [node for node in worded if not node.editable and not node.kind.endswith("Spinner")]


def _rows(node: Node) -> list[Node]:
    """The stacked rows, each with words of its own, of the list that holds the node. Its row is among them."""
    for row in (node, *node.ancestors()):
        rows = list(takewhile(_words, row.parent.children)) if row.parent else []
        is_stack = all(a.bounds.bottom <= b.bounds.top and a.kind == b.kind for a, b in pairwise(rows))
        if is_stack and row in rows and len(set(map(_words, rows))) == len(rows) >= 3:
            return rows
    return []


def _words(row: Node) -> tuple[str, ...]:
    return tuple(each.label for each in row.walk() if each.label)


def _in_lists(screen: Screen) -> list[Node]:
    return [node for node in _controls(screen) if _rows(node)]


def _relabel_and_shift(draft: TreeEditor, target: Node) -> None:
    draft.relabel(target)
    draft.shift(target, *_SHIFT)


def _several(draft: TreeEditor, target: Node) -> None:
    """The target is relabelled and nudged, while other texts are relabelled or go, and new nodes come."""
    family = {*target.walk(), *target.ancestors()}
    others = [
        node for node in draft.original.hierarchy.app_nodes if node.label and not node.children and node not in family
    ]
    for place, other in enumerate(draft.random.sample(others, min(len(others) // 4, 4))):
        (draft.remove if place % 2 else draft.relabel)(other)
    if target.label:
        draft.relabel(target)
    draft.move_down(target, -12)
    draft.add_unrelated(target, _UNRELATED_NODES)


def _close_up(draft: TreeEditor, target: Node) -> None:
    rows = _rows(target)
    gone = next(row for row in rows if row is target or row in target.ancestors())
    for above, row in pairwise(rows[rows.index(gone) :]):
        draft.move_down(row, above.bounds.top - row.bounds.top)
    draft.remove(gone)


PUBLISHED = (
    Tier("new ids", _identified, lambda draft, target: None),
    Tier("new label", _labelled, TreeEditor.relabel),
    Tier("moved", _identified, lambda draft, target: draft.shift(target, *_SHIFT)),
    Tier("new label and moved", _labelled, _relabel_and_shift),
    Tier("removed", _identified, TreeEditor.remove),
)
HARDER = (
    Tier("replaced", _commands, TreeEditor.replace, keeps_ids=True),
    Tier("several changes", _controls, _several),
    Tier("list reordered", _in_lists, lambda draft, target: draft.reverse(_rows(target)), keeps_ids=True),
    Tier("row removed", _in_lists, _close_up, keeps_ids=True),
    Tier("other resolution", _controls, lambda draft, target: draft.rescale(4 / 3, 1.5)),
)
