"""Which live element, if any, took the place of a recorded one, and how sure that is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf

from devices.geometry import Point
from grounding.healing.alignment import Alignment
from grounding.healing.evidence import Clue, chance, odds
from grounding.healing.profiles import Profile
from grounding.healing.tap_points import tap_point
from grounding.perception.answer import Answer, Match, Obstacle
from grounding.perception.elements import Element
from grounding.perception.obstacles import obstacle_in_tree
from grounding.text.comparison import mentions
from grounding.text.words import compact

_RUNNERS_UP = 3
_REASONS = 3


@dataclass(frozen=True)
class Proposal:
    """The best match for a recorded target, before a profile accepts or refuses it."""

    match: Match | None
    lead: float = inf  # in log odds, over the best rival that is paired with nothing else
    others: tuple[Match, ...] = ()
    obstacle: Obstacle | None = None  # why the target, although it is there, was refused

    def answer(self, profile: Profile) -> Answer:
        if self.match is None:
            return Answer(None, "not here", self.others, self.obstacle)
        if self.match.confidence < profile.confidence:
            return Answer(None, "not here", (self.match, *self.others))
        if self.lead < profile.lead:
            return Answer(None, "ambiguous", (self.match, *self.others))
        return Answer(self.match, None, self.others)

    def refused(self, why: str, obstacle: Obstacle | None = None) -> Proposal:
        """The same proposal with its match moved to the runners-up."""
        barred = (replace(self.match, confidence=0.0, evidence=why),) if self.match else ()
        return Proposal(None, others=barred + self.others, obstacle=obstacle)


def propose(alignment: Alignment, old: Element, point: Point | None) -> Proposal:
    successor = alignment.successors.get(old) or alignment.guesses.get(old)
    successor = successor or next((new for new in alignment.candidates(old) if _is_merger(alignment, old, new)), None)
    clues = {new: alignment.evidence.clues(old, new) for new in alignment.candidates(old) if new is not successor}
    ranked = sorted((new for new in clues if new.in_front == old.in_front), key=lambda new: -odds(clues[new]))
    others = tuple(_runner_up(alignment, old, new, clues[new]) for new in ranked[:_RUNNERS_UP])
    if successor is None:
        return Proposal(None, others=others)

    own = alignment.evidence.clues(old, successor)
    rivals = [new for new in ranked if new not in alignment.predecessors and not _nested(new, successor)]
    lead = odds(own) - odds(clues[rivals[0]]) if rivals else inf
    looks = alignment.evidence.looks(old, successor)
    if not looks and not alignment.evidence.tells_apart(old, successor) and _has_closed_up(old, successor):
        lead = 0.0
    match = _match(alignment, old, successor, own + looks)
    if (spot := tap_point(alignment, old, successor, point)) is None:
        obstacle = obstacle_in_tree(alignment.new.layers, successor.node, match.point)
        return Proposal(match, others=others).refused("covered", obstacle)
    return Proposal(replace(match, point=spot), lead, others)


def name_of(element: Element, title: Element | None) -> str:
    return (title.node.label if title else "") or element.node.id_name or element.node.kind


def _is_merger(alignment: Alignment, old: Element, new: Element) -> bool:
    """Whether two controls became one that has both labels, as a first and a last date become a range."""
    other = alignment.predecessors.get(new)
    if other is None or other.parent is not old.parent or not (old.labels and other.labels):
        return False
    rest = new.label.replace(other.label, " ", 1)
    return rest != new.label and mentions(rest, old.label) and len(compact(rest)) == len(compact(old.label))


def _has_closed_up(old: Element, new: Element) -> bool:
    """Whether one of several equal siblings was removed, leaving no gap that would say which."""
    ours, theirs = (
        [e.node.bounds for e in each.parent.children if e.look == each.look] if each.parent else []
        for each in (old, new)
    )
    has_gap = ours[-1:] == theirs[-1:] and ours.count(old.node.bounds) == 1
    return old.look == new.look and len(theirs) < len(ours) and not has_gap


def _nested(one: Element, other: Element) -> bool:
    return one.holds(other) or other.holds(one)


def _runner_up(alignment: Alignment, old: Element, new: Element, clues: list[Clue]) -> Match:
    match = _match(alignment, old, new, clues)
    is_taken = new in alignment.predecessors
    return replace(match, confidence=0.0, evidence="succeeds another element") if is_taken else match


def _match(alignment: Alignment, old: Element, new: Element, clues: list[Clue]) -> Match:
    titles = alignment.old.title(old), alignment.new.title(new)
    before, after = (
        (e.node.id_name, e.role, title and title.labels) for e, title in zip((old, new), titles, strict=True)
    )
    weightiest = sorted(clues, key=lambda clue: -abs(clue.weight))
    reasons = ", ".join(list(dict.fromkeys(clue.says for clue in weightiest))[:_REASONS])
    method = "direct" if before == after else "healed"
    return Match(new.box.center, new.box, name_of(new, titles[1]), chance(odds(clues)), method, reasons, new.node)
