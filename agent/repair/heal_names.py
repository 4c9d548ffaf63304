"""Tell apart heals that have the same label, as those to the "Add" of two rows do."""

from __future__ import annotations

from agent.repair.evidence import Attempt
from devices.geometry import Point
from grounding.ranking.grounder import Grounder


def healed_to(attempt: Attempt, grounder: Grounder) -> str | None:
    """Name the element that a step healed to, by more than its label if others on that screen have it too.

    The run's values are written as their parameters, so "Buy next to ${item}" is one element whatever the item.
    """
    record = attempt.record
    if not (record.resolution == "healed" and (target := record.target)):
        return None
    screen = attempt.screen
    nodes = screen.hierarchy.app_nodes if screen else ()
    if not screen or sum(target.label in (node.label, node.id_name, node.kind) for node in nodes) < 2:
        return target.label
    described = grounder.describe(screen, Point(*target.point))
    words = described.label if described and described.confidence else f"{target.label} at {target.box}"
    for name, value in record.values.items():
        words = words.replace(value, f"${{{name}}}") if value else words
    return words
