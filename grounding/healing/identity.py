"""Whether two aligned screens are the same screen of an app."""

from __future__ import annotations

from collections.abc import Sequence

from grounding.healing.alignment import Alignment
from grounding.healing.labels import has_letters, likeness
from grounding.healing.outline import Element, Outline
from grounding.healing.reach import new_covers

_FLOATING = 750_000  # a smaller window is a dialog, a sheet or a menu
_HEAD = 130  # how far below the top of its window a heading starts


def difference(alignment: Alignment) -> str | None:
    """Why they are different screens, or None if they are the same."""
    old, new = alignment.old, alignment.new
    ours, theirs = _worded(old), _worded(new)
    kept = {a for a in ours if _is_kept(a, alignment)}
    heirs = {alignment.successors[a] for a in kept}
    covers = new_covers(alignment)
    hidden = [b for b in heirs if any(c.box.contains(b.box.center) and c.node.number > b.last for c in covers)]
    if len(hidden) > 0.6 * len(heirs):
        return "something covers it"
    if not ours or not theirs:
        return None if _shared_frame(alignment) >= 0.6 else "its layout is another"

    everything = _overlap(ours, theirs, kept, heirs)
    was, now = heading(old), heading(new)
    if was and now and was not in kept and now not in heirs:
        found = likeness(was.label, now.label)
        is_reworded = found.relation != "opposed" and len(kept) >= 4 and everything >= 0.7 and not _floats(old)
        if not is_reworded:
            return f'it is headed "{now.node.label}", not "{was.node.label}"'
    elif was and now and alignment.successors.get(was) is now and was in kept:
        everything += 0.3
    if (
        _selected(old)
        and _selected(new)
        and not any(alignment.successors.get(a) in _selected(new) for a in _selected(old))
    ):
        everything -= 0.3

    # What a list or feed holds comes and goes; what stands around it tells the screen.
    fixed = _overlap([a for a in ours if not a.listed], [b for b in theirs if not b.listed], kept, heirs)
    if max(everything, fixed * _shared_frame(alignment)) < 0.45:
        return "too little of it is the same"
    return None


def heading(outline: Outline) -> Element | None:
    """The first text of the front window, if it stands at the top and outside any list."""
    texts = [e for e in _worded(outline) if e.node.text and e.role == "view"]
    if not texts:
        return None
    top = min(window.box.y1 for window in outline.layers.windows)
    heads = [e for e in texts if e.box.y1 - top < _HEAD and not e.row and not e.node.kind.endswith("Button")]
    return next((e for e in heads if not e.node.clickable), None)


def _worded(outline: Outline) -> list[Element]:
    return [element for element in outline.front_texts if has_letters(element.label)]


def _is_kept(a: Element, alignment: Alignment) -> bool:
    b = alignment.successors.get(a)
    if b is None or not b.in_front or not b.labels:
        return False
    found = (likeness(one, other) for one in a.labels for other in b.labels)
    return any(each.relation not in ("reworded", "opposed") or each.grade >= 0.75 for each in found)


def _overlap(ours: Sequence[Element], theirs: Sequence[Element], kept: set[Element], heirs: set[Element]) -> float:
    """Nearer to the larger of the two shares: a new build adds to a screen or takes from it."""
    if not ours or not theirs:
        return 0.0
    low, high = sorted((len(kept.intersection(ours)) / len(ours), len(heirs.intersection(theirs)) / len(theirs)))
    return (low + 2 * high) / 3


def _shared_frame(alignment: Alignment) -> float:
    """The share of the elements outside lists that have a counterpart."""
    ours, theirs = (
        [e for e in side.elements if e.in_front and not e.listed] for side in (alignment.old, alignment.new)
    )
    paired = sum(a in alignment.successors and alignment.successors[a].in_front for a in ours)
    return min(1.0, 2 * paired / (len(ours) + len(theirs))) if ours or theirs else 0.0


def _selected(outline: Outline) -> list[Element]:
    return [element for element in outline.front_texts if element.node.selected]


def _floats(outline: Outline) -> bool:
    return all(window.box.area < _FLOATING for window in outline.layers.windows)
