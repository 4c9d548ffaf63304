"""Whether two aligned screens are the same screen of an app."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from grounding.healing.alignment import Alignment
from grounding.healing.outline import Element, Outline
from grounding.healing.reach import new_covers
from grounding.perception.nodes import control_of
from grounding.text.labels import likeness, unnumbered
from grounding.text.words import has_letters

_HEAD = 130  # how far below the top of its window a heading starts
_ENOUGH = 0.45
_NEARLY_ALL = 0.85
_BOTTOM_BAR = 840
_SLIGHT = 0.3  # of the weight of a word
_KEPT = {"same": 1.0, "synonym": 1.0, "renumbered": 0.8, "extended": 0.8, "qualified": 0.5, "opposed": 0.0}

Kept = Mapping[Element, float]


def difference(alignment: Alignment) -> str | None:
    """Why they are different screens, or None if they are the same."""
    old, new = alignment.old, alignment.new
    if _is_covered(alignment):
        return "a pop-up covers one of them"
    if not old.front_texts or not new.front_texts:
        return None if _shared_frame(alignment) >= 0.6 else "its layout is another"

    ours, theirs = _kept(old, new, alignment.successors), _kept(new, old, alignment.predecessors)
    overlap = _overlap(ours, theirs)
    # What a list or feed holds comes and goes; what stands around it tells the screen.
    fixed = _overlap(*({e: share for e, share in side.items() if not e.listed} for side in (ours, theirs)))
    score = max(overlap, fixed * _shared_frame(alignment))

    was, now = heading(old), heading(new)
    if was and now:
        if _heads(was, new, alignment.successors) or _heads(now, old, alignment.predecessors):
            score += 0.3
        elif not _may_be_retitled(alignment, was, now, overlap, _mass(ours.items())):
            return f'it is headed "{now.node.label}", not "{was.node.label}"'
    has_lost_heading = not (was and now) and ((was and ours[was] < 0.5) or (now and theirs[now] < 0.5))
    if has_lost_heading or old.floats != new.floats:
        score -= 0.2
    if overlap < _NEARLY_ALL and _is_on_another_tab(alignment):
        return "another tab is selected"
    if overlap < _NEARLY_ALL and _has_open_drawer(old) != _has_open_drawer(new):
        return "a drawer is open on one of them"
    return None if score >= _ENOUGH else "too little of it is the same"


def heading(outline: Outline) -> Element | None:
    """The first text at the top of the front window that is no control, row or value."""
    texts = (e for e in outline.front_texts if e.node.text and e.role == "view" and _is_at_top(e, outline))
    plain = (e for e in texts if not (e.row or e.node.clickable or e.node.kind.endswith("Button")))
    return next((e for e in plain if has_letters(unnumbered(e.label))), None)


def _is_at_top(element: Element, outline: Outline, within: float = _HEAD) -> bool:
    return element.box.y1 - min(window.box.y1 for window in outline.layers.windows) < within


def _heads(title: Element, other: Outline, partners: Mapping[Element, Element]) -> bool:
    """Whether one screen's heading stands at the top of the other too, and not just as a way to it."""
    partner = partners.get(title)
    if partner is None or not partner.in_front or not _is_at_top(partner, other, 1.5 * _HEAD):
        return False
    if partner is not heading(other) and (partner.row or control_of(partner.node)) and not control_of(title.node):
        return False
    return _likeness(title, partner) >= 0.75


def _may_be_retitled(alignment: Alignment, was: Element, now: Element, overlap: float, kept: float) -> bool:
    """A dialog is little more than its title. A page is much more, if all the rest agrees."""
    if likeness(was.label, now.label).relation == "opposed" or alignment.old.floats:
        return False
    return (kept >= 4 and overlap >= 0.7) or (kept >= 8 and overlap >= 0.5 and _shared_frame(alignment) >= 0.7)


def _kept(side: Outline, other: Outline, partners: Mapping[Element, Element]) -> Kept:
    """For each text, how much of it the other screen has."""
    said = {text.label for text in other.front_texts}
    return {e: 1.0 if e.label in said else _likeness(e, partners.get(e)) for e in side.front_texts}


def _likeness(text: Element, partner: Element | None) -> float:
    if partner is None or not partner.in_front:
        return 0.0
    found = (likeness(one, other) for one in text.labels for other in partner.labels)
    return max((_KEPT.get(relation, grade * (grade >= 0.6)) for relation, grade in found), default=0.0)


def _mass(shares: Iterable[tuple[Element, float]]) -> float:
    """Numerals say little, and so does a bar along the bottom, which many screens share."""
    return sum(share * (1.0 if has_letters(text.label) and not _is_in_bar(text) else _SLIGHT) for text, share in shares)


def _is_in_bar(text: Element) -> bool:
    return text.box.y1 > _BOTTOM_BAR and not text.listed


def _overlap(ours: Kept, theirs: Kept) -> float:
    """Nearer to the larger of the two shares: a new build adds to a screen or takes from it."""
    if not ours or not theirs:
        return 0.0
    low, high = sorted(_mass(side.items()) / _mass((text, 1.0) for text in side) for side in (ours, theirs))
    return (low + 2 * high) / 3


def _shared_frame(alignment: Alignment) -> float:
    """The share of the elements outside lists that have a counterpart."""
    ours, theirs = ([e for e in s.elements if e.in_front and not e.listed] for s in (alignment.old, alignment.new))
    paired = sum(a in alignment.successors and alignment.successors[a].in_front for a in ours)
    return min(1.0, 2 * paired / (len(ours) + len(theirs))) if ours or theirs else 0.0


def _is_covered(alignment: Alignment) -> bool:
    """By a pop-up drawn inside the window, which leaves all that is behind it in the tree. It may have come or gone."""
    for side, partners in ((alignment.new, alignment.predecessors), (alignment.old, alignment.successors)):
        covers = new_covers(side, partners)
        lasting = [text for text in side.front_texts if text in partners]
        hidden = [t for t in lasting if any(c.box.contains(t.box.center) and c.node.number > t.last for c in covers)]
        if len(hidden) > 0.6 * len(lasting):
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


def _has_open_drawer(outline: Outline) -> bool:
    return any(e.parent and e.parent.in_front and e.node.visible and not e.in_front for e in outline.elements)
