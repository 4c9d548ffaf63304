"""Notice that somebody has pointed a step at something else, and left it its id or its recording."""

from __future__ import annotations

from itertools import permutations

from agent.replay.finding import target_words
from devices.normalise import normalise
from grounding.healing import Healer
from grounding.perception.candidates import side_by_side
from grounding.perception.nodes import control_of
from tasks.flows.model import FlowStep
from tasks.flows.recorded import RecordedTap
from tasks.parameters import references


def has_same_target(step: FlowStep, earlier: str | None) -> bool:
    """Whether a step still means what its `earlier` words did. A review may have renamed it, or updated a value."""
    if earlier is None or (was := normalise(earlier)) == (now := normalise(target_words(step))):
        return True
    views = (node for look in step.recorded_taps() for node in look.screen.nodes if node.box.contains(look.point))
    names = {name for view in views for name in (view.label, view.id_name) if name}
    renames = [*permutations(names, 2), *((update.was, update.now) for update in step.updated)]
    return any(was.replace(normalise(old), normalise(new), 1) == now for old, new in renames)


def contradicts_its_recording(step: FlowStep, healer: Healer) -> bool:
    """Whether a step's words name another control than the tapped one, on each screen that it was recorded on."""
    if step.selector or references(step.words) or not (looks := step.recorded_taps()):
        return False
    return all(_names_another_control(step.words, look, healer) for look in looks)


def _names_another_control(words: str, look: RecordedTap, healer: Healer) -> bool:
    """Finding is slow, so it is asked only if a label among the words lies away from the tap."""
    if not look.screen.hierarchy.has_usable_tree:
        return False
    tree = healer.screens.tree(look.screen)
    hit = tree.layers.hit(look.point)
    if not (hit and hit.control) or hit.control.editable or hit.control.checkable:  # whose labels lie outside them
        return False
    tapped = tree.elements[hit.control.number]
    label, _, neighbour = normalise(words).partition(" next to ")
    named, beside = ([it for it in tree.front_texts if text in it.labels] for text in (label, neighbour))
    is_its_label = not named or any(map(tapped.holds, named))
    is_its_row = not beside or any(
        (tapped.row or tapped).holds(it) or side_by_side(it.box, tapped.box) for it in beside
    )
    if is_its_label and is_its_row:
        return False
    match = healer.grounder.locate(look.screen, words).match
    control = control_of(match.node) if match and match.node else None
    return control is not None and not control.box.contains(look.point)
