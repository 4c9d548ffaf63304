"""What is known of an app's translations: its string table, and the pairs that this run has seen."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from rapidfuzz import fuzz

from grounding.healing.pixels.label_reader import is_being_typed, says_the_same
from grounding.text.negation import has_negation
from grounding.text.values import values
from grounding.text.words import compact, has_han, holds_phrase
from grounding.translation.amounts import Locales, with_values_of, wording
from grounding.translation.phrases import Phrase
from grounding.translation.plausibility import cannot_translate
from grounding.translation.table import Forms, StringTable

Relation = Literal["translated", "untranslated", "cut off", "other", "unknown"]

ELLIPSIS = re.compile(r"(?:…|\.\.+)\s*$")
_SAME_PLURAL = 75  # of 100: "# item" and "# items"
_FEWEST_CHARACTERS = 4
_SENTENCE = 20  # letters; only a sentence is typed out


class Glossary:
    def __init__(self, locales: Locales, strings: Sequence[tuple[Forms, Forms]]) -> None:
        self.locales = locales
        self.table, self.back = StringTable(strings), StringTable((theirs, ours) for ours, theirs in strings)
        self.entered: dict[str, str] = {}  # from what the recording typed or chose to what this run did
        self.risky_guesses: dict[str, str] = {}  # from a live wording to the sensitive label that it may stand for
        self._seen: dict[tuple[str, str], tuple[Phrase, Phrase]] = {}  # by their wordings

    def learn(self, pairs: Iterable[tuple[Phrase, Phrase]]) -> None:
        whole = ((was, now) for was, now in pairs if was.wording and not _has_barely_begun(was, now))
        self._seen |= {(was.wording, now.wording): (was, now) for was, now in whole}

    def relation(self, was: Phrase, now: Phrase) -> Relation:
        """Say whether a live text is known to be a recorded one, known not to be, or neither."""
        if not (was.wording and now.wording):
            is_equal = was.wording == now.wording and with_values_of(was.text, now.text, self.locales) == now.text
            return "translated" if is_equal else "other"
        listed = self.table.translations(was.text)
        if any(_reads_as(now, text) or (now.node is None and self.is_misread(now.text, text)) for text in listed):
            return "translated"
        if _reads_as(now, was.text):
            return "untranslated"
        if any(_is_the_start_of(now, text) for text in listed):
            return "cut off"
        if self.table.has_whole(was.text) or self.back.has_whole(now.text):
            return "unknown" if self._is_half_typed(was, now) else "other"
        if listed and self.back.translations(now.text):
            return "other"
        return "translated" if (was.wording, now.wording) in self._seen else "unknown"

    def is_misread(self, line: str, listed: str) -> bool:
        """Whether OCR took one character of a table's string for a look-alike, and so read no string of it."""
        ours, theirs = wording(line), wording(listed)
        is_one_off = len(ours) == len(theirs) >= _FEWEST_CHARACTERS and sum(map(str.__ne__, ours, theirs)) == 1
        is_alike = is_one_off and has_han(ours) and has_negation(ours) == has_negation(theirs)
        return is_alike and bool(self.back.translations(listed)) and not self.back.translations(line)

    def rules_out(self, was: Phrase, now: Phrase) -> bool:
        """Whether two texts of which nothing is known cannot be one: by their words, or by what was there before."""
        if with_values_of(was.text, now.text, self.locales) is None:  # as when a label has gained a price
            return True
        is_another = self.has_changed(was, now) or self._lacks_an_entry(was, now)
        return is_another or cannot_translate(was.text, now.text, self.locales.live)

    def has_changed(self, was: Phrase, now: Phrase) -> bool:
        """Whether only one of them says what it said in this place before, as happens when a button is dead."""
        here = [(old, new) for old, new in self._seen.values() if _share_a_place(old, was) and _share_a_place(new, now)]
        stayed = [(_says_the_same(old, was), _says_the_same(new, now)) for old, new in here]
        return (True, True) not in stayed and any(map(any, stayed))

    def expected(self, was: Phrase, now: Phrase) -> str | None:
        """Return what a recorded text says in the words of its live one, with its own values."""
        for listed in self.table.translations(was.text):
            if _reads_as(now, listed) and (text := with_values_of(listed, now.text, self.locales, in_order=True)):
                return text
        return with_values_of(was.text, now.text, self.locales)

    def translations(self, recorded: str) -> list[str]:
        """Return what a text is known to be in the live language, with its own values."""
        key = wording(recorded)
        seen = (
            with_values_of(recorded, new.text, self.locales) for old, new in self._seen.values() if old.wording == key
        )
        return [*self.table.translations(recorded), *filter(None, seen)]

    def sources(self, live: str) -> list[str]:
        """Return what a live text is known to be in the recorded language, with its own values."""
        key, backwards = wording(live), Locales(*self.locales[::-1])
        seen = (with_values_of(live, old.text, backwards) for old, new in self._seen.values() if new.wording == key)
        return [*self.back.translations(live), *filter(None, seen)]

    def _is_half_typed(self, was: Phrase, now: Phrase) -> bool:
        """Whether the recording caught the start of a line of dialogue that the live screen has whole."""
        sources = map(wording, self.back.translations(now.text))
        return was.node is None and any(len(it) >= _SENTENCE and is_being_typed(was.wording, it) for it in sources)

    def _lacks_an_entry(self, was: Phrase, now: Phrase) -> bool:
        """Whether the recorded text shows something that was typed, and the live one does not."""
        shown = (new for old, new in self.entered.items() if old in was.text and holds_phrase(was.text, old))
        return not was.in_list and any(wording(new) and compact(new) not in compact(now.text) for new in shown)


def _reads_as(phrase: Phrase, text: str) -> bool:
    """Whether a phrase has a text's words, whatever their values. OCR may get a letter wrong."""
    return phrase.wording == wording(text) or (phrase.node is None and says_the_same(phrase.wording, wording(text)))


def _is_the_start_of(phrase: Phrase, text: str) -> bool:
    """Whether a phrase is the text, cut short. A tree shows an ellipsis; in pixels it may stop within a letter."""
    shown, whole = phrase.wording, wording(text)
    if phrase.node:
        return bool(ELLIPSIS.search(phrase.text)) and whole.startswith(shown)
    return len(whole) > len(shown) >= (2 if has_han(shown) else 4) and whole.startswith(shown[:-1])


def _has_barely_begun(was: Phrase, now: Phrase) -> bool:
    """Whether a game has typed out only a sentence's first letter, which could be the start of any line."""
    return now.node is None and len(now.wording) == 1 and len(was.wording) >= _SENTENCE


def _says_the_same(earlier: Phrase, later: Phrase) -> bool:
    one, other = earlier.wording, later.wording
    if _reads_as(later, earlier.text) or (values(later.text) and fuzz.ratio(one, other) >= _SAME_PLURAL):
        return True
    is_a_sentence = max(len(one), len(other)) >= _SENTENCE / (3 if has_han(one) else 1)
    return later.node is None and is_a_sentence and is_being_typed(one, other)


def _share_a_place(one: Phrase, other: Phrase) -> bool:
    return one.kind == other.kind and max(one.box.share_inside(other.box), other.box.share_inside(one.box)) > 0.5
