"""Pairs the texts of two screens one to one: by what they say, then by their id, their caption and their place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable

from devices.geometry import Box
from grounding.outcomes.texts import ScreenText, Texts
from grounding.text.words import words

Key = Callable[[ScreenText, Texts], Hashable]  # None leaves a text out of a round


class Pairing:
    def __init__(self, old: Texts, new: Texts) -> None:
        self.old, self.new = old, new
        self.successors: dict[ScreenText, ScreenText] = {}
        self.predecessors: dict[ScreenText, ScreenText] = {}
        for key in _ROUNDS:
            self._pair_by(key)
        self._pair_extended()
        self._pair_by_place()

    def is_same_row(self, old: ScreenText) -> bool:
        """Whether a text's successor is about the same thing, and is not a part of another row in its place."""
        new = self.successors[old]
        if not (old.in_list and new.in_list):
            return True
        ours, theirs = self.old.caption(old), self.new.caption(new)
        if ours and theirs:
            return ours.key == theirs.key or (ours.wording == theirs.wording and self._is_alone(ours))
        return old.key == new.key or (old.wording == new.wording and old.has_words and self._is_alone(old))

    def _is_alone(self, old: ScreenText) -> bool:
        """Whether its words tell a text from the others, as they do not among "Order 17" and "Order 18"."""
        return sum(each.wording == old.wording for each in self.old) == 1

    def _pair_by(self, key: Key) -> None:
        groups: dict[Hashable, tuple[list[ScreenText], list[ScreenText]]] = defaultdict(lambda: ([], []))
        for side, (texts, taken) in enumerate([(self.old, self.successors), (self.new, self.predecessors)]):
            for text in texts:
                if text not in taken and (value := key(text, texts)) is not None:
                    groups[value, text.role == "field"][side].append(text)
        for ours, theirs in groups.values():
            if len(ours) == len(theirs):
                self._pair_nearest_first([(0.0, a, b) for a, b in zip(ours, theirs, strict=True)])
            else:
                self._pair_nearest_first([(a.box.center.distance(b.box.center), a, b) for a in ours for b in theirs])

    def _pair_extended(self) -> None:
        """Pair labels of which one only adds words to the other, as "Dark theme" does to "Dark"."""
        ours = [(a, set(words(a.key))) for a in self.old if a not in self.successors and a.has_words]
        theirs = [(b, set(words(b.key))) for b in self.new if b not in self.predecessors and b.has_words]
        self._pair_nearest_first(
            [
                (len(said ^ other), a, b)
                for a, said in ours
                for b, other in theirs
                if (a.role, a.id) == (b.role, b.id) and 2 * len(said & other) >= len(said | other)
                if said <= other or other <= said
            ]
        )

    def _pair_by_place(self) -> None:
        """Pair what is left where it lies, or where it would lie had it moved with its nearest neighbour."""
        anchors = [(a, b) for a, b in self.successors.items() if a.role != "toast"]
        free = [b for b in self.new if b not in self.predecessors and b.role != "toast"]
        found = []
        for old in (a for a in self.old if a not in self.successors and a.role != "toast"):
            nearest = min(anchors, key=lambda pair: abs(pair[0].box.center.y - old.box.center.y), default=None)
            shift = nearest[1].box.y1 - nearest[0].box.y1 if nearest else 0
            moved = old.box._replace(y1=old.box.y1 + shift, y2=old.box.y2 + shift)
            for new in free:
                overlap = max(_overlap(moved, new.box), 0.9 * _overlap(old.box, new.box))
                if overlap > 0.3 and _may_replace(old, new):
                    found.append((-overlap - (old.id == new.id), old, new))
        self._pair_nearest_first(found)

    def _pair_nearest_first(self, candidates: list[tuple[float, ScreenText, ScreenText]]) -> None:
        for _, old, new in sorted(candidates, key=lambda candidate: candidate[0]):
            if old not in self.successors and new not in self.predecessors:
                self.successors[old], self.predecessors[new] = new, old


def _overlap(one: Box, other: Box) -> float:
    """How much of their height two boxes share, if they overlap at all. A text's width goes with its words."""
    shared = one.intersection(other)
    return shared.height / max(one.height, other.height) if shared.area else 0.0


def _may_replace(old: ScreenText, new: ScreenText) -> bool:
    return old.role == new.role or ("field" not in (old.role, new.role) and not (old.element and new.element))


def _text_and_caption(text: ScreenText, texts: Texts) -> Hashable:
    caption = texts.caption(text)
    return text.key, caption and caption.key


def _wording_and_caption(text: ScreenText, texts: Texts) -> Hashable:
    caption = texts.caption(text)
    if not text.values or not (text.has_words or caption):
        return None
    return text.wording, caption and (caption.key if text.in_list else caption.wording)


def _words_alone(text: ScreenText, texts: Texts) -> Hashable:
    return text.key if text.has_words else None


def _wording_alone(text: ScreenText, texts: Texts) -> Hashable:
    return text.wording if text.has_words and not text.in_list else None


def _toast(text: ScreenText, texts: Texts) -> Hashable:
    return True if text.role == "toast" else None


def _unique_id(text: ScreenText, texts: Texts) -> Hashable:
    return text.id if text.id and not text.in_list and sum(each.id == text.id for each in texts) == 1 else None


def _value_alone(text: ScreenText, texts: Texts) -> Hashable:
    """Return the key that pairs a bare value by itself, for when its caption was renamed."""
    return None if text.has_words or text.in_list else text.key


def _caption_alone(text: ScreenText, texts: Texts) -> Hashable:
    caption = texts.caption(text)
    return (caption.key, text.role, text.id) if caption else None


_ROUNDS: list[Key] = [
    _text_and_caption,
    _wording_and_caption,
    _words_alone,
    _wording_alone,
    _toast,
    _unique_id,
    _value_alone,
    _caption_alone,
]
