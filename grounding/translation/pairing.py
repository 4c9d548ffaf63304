"""Pair each recorded text with the live text that is its translation, or with none.

Texts that something vouches for are paired first, wherever they are. The others are paired by their order among texts
of their kind, as a diff pairs the lines between those that match.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grounding.perception.nodes import control_of
from grounding.translation.glossary import Glossary, Relation
from grounding.translation.phrases import Phrase
from grounding.translation.plausibility import SURE, closeness

# What speaks for a pair, beside the closeness of its words
_KNOWN, _SAME_KIND, _SAME_ROW = 3.0, 0.3, 0.5
_ENOUGH, _LEAD = 0.75, 0.15
_NEAR = 150  # screen units: how far a drawn text may be from its recorded place


class Pair(NamedTuple):
    live: Phrase
    relation: Relation
    is_vouched_for: bool  # by the table or by its meaning, and not only by its place


def pair_up(recorded: list[Phrase], live: list[Phrase], glossary: Glossary) -> dict[Phrase, Pair]:
    pairs = _anchors(recorded, live, glossary)
    for kind in dict.fromkeys(phrase.kind for phrase in recorded):
        ours, theirs = ([it for it in side if it.kind == kind and it.wording] for side in (recorded, live))
        for was, now in list(_by_order(ours, theirs, pairs, glossary)):
            is_near = was.node is not None or was.box.center.distance(now.box.center) <= _NEAR
            if is_near and glossary.relation(was, now) == "unknown" and not glossary.rules_out(was, now):
                pairs[was] = Pair(now, "unknown", closeness(was.text, now.text) >= SURE)
    by_text = {(was.kind, was.text): pair for was, pair in pairs.items()}
    repeated = {was: by_text[was.kind, was.text] for was in recorded if (was.kind, was.text) in by_text}
    return repeated | pairs  # a list may show a row fewer, whose button is like the others


def _anchors(recorded: list[Phrase], live: list[Phrase], glossary: Glossary) -> dict[Phrase, Pair]:
    """Pair what is known, and what is clearly closer in meaning than any rival. Equal texts go by their places."""
    rows = Counter((it.kind, it.row) for it in (*recorded, *live))
    scored = []
    for was in recorded:
        for now in (it for it in live if it.attribute == was.attribute):
            if (relation := glossary.relation(was, now)) == "other":
                continue
            is_kin = was.kind == now.kind
            score = (closeness(was.text, now.text) if relation == "unknown" else _KNOWN) + _SAME_KIND * is_kin
            if is_kin and was.row is not None and was.row == now.row and rows[was.kind, was.row] == 2:
                score += _SAME_ROW
            if score >= _ENOUGH - _LEAD:
                scored.append((score, was, now, relation))
    scored.sort(key=lambda each: (-each[0], each[1].box.center.distance(each[2].box.center)))
    pairs: dict[Phrase, Pair] = {}
    taken: set[Phrase] = set()
    for score, was, now, relation in scored:
        if score < _ENOUGH or was in pairs or now in taken:
            continue
        if relation == "unknown":
            rivals = (
                other
                for other, old, new, _ in scored
                if old not in pairs and new not in taken and (old is was or new is now)
                if (old.wording, new.wording) != (was.wording, now.wording)
            )
            if score - max(rivals, default=0) < _LEAD or glossary.rules_out(was, now):
                continue
        is_listed = bool(glossary.table.translations(was.text)) or not was.wording or relation == "untranslated"
        pairs[was] = Pair(now, relation, is_listed or closeness(was.text, now.text) >= SURE)
        taken.add(now)
    return pairs


def _by_order(
    ours: list[Phrase], theirs: list[Phrase], pairs: dict[Phrase, Pair], glossary: Glossary
) -> Iterator[tuple[Phrase, Phrase]]:
    """Yield the texts of one kind that lie alike between those that are paired."""
    anchors = {was: pair.live for was, pair in pairs.items()}
    gaps: dict[frozenset[Phrase], tuple[list[Phrase], list[Phrase]]] = defaultdict(lambda: ([], []))
    shared = {anchors[was] for was in ours if was in anchors} & {*theirs}
    for side, phrases, anchor_of in ((0, ours, anchors), (1, theirs, {now: now for now in anchors.values()})):
        passed = frozenset[Phrase]()  # a gap is known by the anchors before it, in any order
        for phrase in phrases:
            if phrase in anchor_of:
                passed |= {anchor_of[phrase]} & shared
            else:
                gaps[passed][side].append(phrase)
    old, new = ([it for gap in gaps.values() for it in gap[side]] for side in (0, 1))
    moved = [was for was, now in zip(ours, theirs, strict=False) if anchors.get(was, now) is not now]
    is_one_left = len(ours) == len(theirs) and len(old) == len(new) == len(moved) == 1
    if is_one_left and anchors[moved[0]] is theirs[ours.index(old[0])]:  # it changed places with one that is known
        yield old[0], new[0]
        return
    for old, new in gaps.values():
        if len(old) == len(new) and not _are_other_rows(old, new, glossary):
            yield from zip(old, new, strict=True)
        elif not any(it.in_list for it in old):
            yield from _by_place(old, new)


def _are_other_rows(old: list[Phrase], new: list[Phrase], glossary: Glossary) -> bool:
    """Whether a list has been scrolled or reordered. One row may differ, since that may be the bug."""
    rows = [(was, now) for was, now in zip(old, new, strict=True) if was.in_list]
    return sum(was.row != now.row for was, now in rows) > 1 or any(glossary.has_changed(*row) for row in rows)


def _by_place(old: list[Phrase], new: list[Phrase]) -> list[tuple[Phrase, Phrase]]:
    """Pair what stayed in place while a text came or went. A menu with an entry more or less may have moved up."""
    pairs = [(was, now) for was in old for now in new if _lie_alike(was, now, old, new)]
    paired = [phrase for pair in pairs for phrase in pair]
    controls = [it for it in paired if it.node is None or control_of(it.node)]
    others = (it for it in (*old, *new) if it not in paired)
    return [] if any(one.box.center.distance(it.box.center) <= _NEAR for one in others for it in controls) else pairs


def _lie_alike(was: Phrase, now: Phrase, old: list[Phrase], new: list[Phrase]) -> bool:
    """Whether each overlaps the other, and nothing else."""
    ours, theirs = ([it for it in side if it.box.intersection(one.box).area] for side, one in ((old, now), (new, was)))
    return (ours, theirs) == ([was], [now])
