"""Whether two aligned screens are the same screen of an app."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from grounding.healing.alignment import Alignment
from grounding.perception.elements import Element, ElementTree
from grounding.perception.nodes import control_of
from grounding.text.labels import likeness
from grounding.text.values import unnumbered
from grounding.text.words import has_letters

_HEAD = 130  # how far below the top of its window a heading starts
_ENOUGH = 0.45
_NEARLY_ALL = 0.85
_BOTTOM_BAR = 840
_SCRIM_AREA = 450_000
_SLIGHT = 0.3  # of the weight of a word
_KEPT = {"same": 1.0, "synonym": 1.0, "renumbered": 0.8, "extended": 0.8, "qualified": 0.5, "opposed": 0.0}

Kept = Mapping[Element, float]


def difference(alignment: Alignment) -> str | None:
    """Why they are different screens, or None if they are the same."""
    old, new = alignment.old, alignment.new
    if _has_pop_up_on_one_side(alignment):
        return "a pop-up covers one of them"
    if not old.front_texts or not new.front_texts:
        return None if _shared_frame(alignment) >= 0.6 else "its layout is different"

    ours, theirs = _kept(old, new, alignment.successors), _kept(new, old, alignment.predecessors)
    overlap = _overlap(ours, theirs)
    # What a list or feed holds comes and goes; what stands around it tells the screen.
    fixed = _overlap(*({e: share for e, share in side.items() if not e.listed} for side in (ours, theirs)))
    score = max(overlap, fixed * _shared_frame(alignment))

    was, now = heading(old), heading(new)
    if was and now:
        if _is_at_top_of_both(was, new, alignment.successors) or _is_at_top_of_both(now, old, alignment.predecessors):
            score += 0.3
        elif not _may_be_retitled(alignment, was, now, overlap, _weight(ours.items())):
            return f'it is headed "{now.node.label}", not "{was.node.label}"'
    has_lost_heading = not (was and now) and ((was and ours[was] < 0.5) or (now and theirs[now] < 0.5))
    if has_lost_heading or bool(old.layers.pop_up) != bool(new.layers.pop_up):
        score -= 0.2
    if overlap < _NEARLY_ALL and _is_on_another_tab(alignment):
        return "another tab is selected"
    if overlap < _NEARLY_ALL and bool(old.layers.open_drawers) != bool(new.layers.open_drawers):
        return "a drawer is open on one of them"
    return None if score >= _ENOUGH else "too little of it is the same"


def heading(tree: ElementTree) -> Element | None:
    """The first text at the top of the front window that is no control, row or value."""
    texts = (e for e in tree.front_texts if e.node.text and e.role == "view" and _is_at_top(e, tree))
    plain = (e for e in texts if not (e.row or e.node.clickable or e.node.kind.endswith("Button")))
    return next((e for e in plain if has_letters(unnumbered(e.label))), None)


def _is_at_top(element: Element, tree: ElementTree, within: float = _HEAD) -> bool:
    return element.box.y1 - min(window.box.y1 for window in tree.layers.windows) < within


def _is_at_top_of_both(title: Element, other: ElementTree, partners: Mapping[Element, Element]) -> bool:
    """Whether one screen's heading is at the top of the other too, and not merely as a link to it."""
    partner = partners.get(title)
    if partner is None or not partner.in_front or not _is_at_top(partner, other, 1.5 * _HEAD):
        return False
    if partner is not heading(other) and (partner.row or control_of(partner.node)) and not control_of(title.node):
        return False
    return _likeness(title, partner) >= 0.75


def _may_be_retitled(alignment: Alignment, was: Element, now: Element, overlap: float, kept: float) -> bool:
    """Whether a page with a new heading can be the same page: only if the rest agrees. A dialog never can."""
    if likeness(was.label, now.label).relation == "opposed" or alignment.old.layers.pop_up:
        return False
    return (kept >= 4 and overlap >= 0.7) or (kept >= 8 and overlap >= 0.5 and _shared_frame(alignment) >= 0.7)


def _kept(side: ElementTree, other: ElementTree, partners: Mapping[Element, Element]) -> Kept:
    """For each text, how much of it the other screen has."""
    said = {text.label for text in other.front_texts}
    return {e: 1.0 if e.label in said else _likeness(e, partners.get(e)) for e in side.front_texts}


def _likeness(text: Element, partner: Element | None) -> float:
    if partner is None or not partner.in_front:
        return 0.0
    found = (likeness(one, other) for one in text.labels for other in partner.labels)
    return max((_KEPT.get(relation, grade * (grade >= 0.6)) for relation, grade in found), default=0.0)


def _weight(shares: Iterable[tuple[Element, float]]) -> float:
    """The weighted sum of the shares. Numbers count little, as does a bottom bar, which many screens have."""
    return sum(share * (1.0 if has_letters(text.label) and not _is_in_bar(text) else _SLIGHT) for text, share in shares)


def _is_in_bar(text: Element) -> bool:
    return text.box.y1 > _BOTTOM_BAR and not text.listed


def _overlap(ours: Kept, theirs: Kept) -> float:
    """How much text the screens share. The larger share counts double, since a new build adds or removes parts."""
    if not ours or not theirs:
        return 0.0
    low, high = sorted(_weight(side.items()) / _weight((text, 1.0) for text in side) for side in (ours, theirs))
    return (low + 2 * high) / 3


def _shared_frame(alignment: Alignment) -> float:
    """The share of the elements outside lists that have a counterpart."""
    ours, theirs = ([e for e in s.elements if e.in_front and not e.listed] for s in (alignment.old, alignment.new))
    paired = sum(a in alignment.successors and alignment.successors[a].in_front for a in ours)
    return min(1.0, 2 * paired / (len(ours) + len(theirs))) if ours or theirs else 0.0


def _has_pop_up_on_one_side(alignment: Alignment) -> bool:
    """Whether only one of the screens has a scrim in its tree, over most of the texts that both have."""
    for side, partners in ((alignment.new, alignment.predecessors), (alignment.old, alignment.successors)):
        unpaired = (element.node for element in side.elements if element.in_front and element not in partners)
        scrims = [node for node in unpaired if node.clickable and node.box.area >= _SCRIM_AREA]
        shared = [text.node for text in side.front_texts if text in partners]
        covered = [text for text in shared if any(side.layers.lies_over(s, text, text.box.center) for s in scrims)]
        if len(covered) > 0.6 * len(shared):
            return True
    return False


def _is_on_another_tab(alignment: Alignment) -> bool:
    ours, theirs = (
        {text.label for e in side.elements if e.in_front and e.node.selected for text in e.texts[:1] if _is_tab(text)}
        for side in (alignment.old, alignment.new)
    )
    moved = (alignment.successors.get(text) for text in alignment.old.front_texts if text.label in ours)
    return bool(ours and theirs) and ours.isdisjoint(theirs) and not any(b and b.label in theirs for b in moved)


def _is_tab(text: Element) -> bool:
    return has_letters(unnumbered(text.label)) and not any(n.kind.endswith("Spinner") for n in text.node.ancestors())
