"""Put the words of a written step into the language of the live screen."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from grounding.description.model import Description
from grounding.description.parser import parse
from grounding.text.values import plain, values
from grounding.text.words import compact, holds_phrase
from grounding.translation.amounts import are_equal, with_values_of, wording
from grounding.translation.plausibility import SURE, cannot_translate, closeness
from grounding.translation.translator import Translator

_LEAD = 0.15


class WrittenWords:
    """Translates for one screen, whose `lines` include its toasts. Words that it cannot translate stay as they are."""

    def __init__(self, translator: Translator, lines: Sequence[str], by_ocr: bool = False) -> None:
        self._by_ocr = by_ocr
        self._glossary, self._findings, self._lines = translator.glossary, translator.findings, lines

    def text(self, words: str) -> str:
        """Translate the whole text of an element."""
        return self._whole(words) or words

    def description(self, words: str, in_part: bool = False) -> str:
        """Translate a text, or the labels in a description such as "Add next to Cocoa".

        With `in_part`, words of a line stand for that line. That suits a check, but would consent to a longer label.
        """
        if found := self._whole(words) or (in_part and self._line_with(words)) or self._label_and_value(words):
            return found
        for label in dict.fromkeys(_labels(parse(words))):
            if (found := self._whole(label)) and found != label:
                spelt = found if len(found.split()) == 1 else f'"{found}"'  # or it may be read as a description
                words = re.sub(
                    rf"""["“]?(?<!\w){re.escape(label)}(?!\w)["”]?""",
                    spelt.replace("\\", r"\\"),
                    words,
                    flags=re.IGNORECASE,
                )
        return words

    def lines_matching(self, matches: Callable[[str], bool]) -> list[str]:
        """Return the lines that pass a test in the recorded language."""
        return [line for line in self._lines if any(map(matches, self._glossary.sources(line)))]

    def knows(self, words: str) -> bool:
        """Whether the words would be recognised if they showed. With a table, all that it lacks is left as it is."""
        glossary = self._glossary
        is_entered = compact(words) in map(compact, glossary.entered.values())
        return bool(glossary.table or glossary.translations(words) or is_entered or not wording(words))

    def note_by_table(self) -> None:
        """Count each line that the string table has, in either language, as translated or not."""
        for line in self._lines:
            if self._glossary.back.has_whole(line):
                self._findings.note(next(iter(self._glossary.back.translations(line)), line), line)
            elif self._glossary.table.has_whole(line):
                self._findings.note(line, line)

    def _whole(self, words: str) -> str | None:
        if not wording(words):
            return self._value(words)
        known = self._glossary.translations(words)
        for text in (*known, words):
            for line in (line for line in self._lines if self._has_words_of(line, text)):
                self._findings.note(words, line)
                if with_values_of(text, line, self._glossary.locales, in_order=True) == line:
                    return line
        return known[0] if known else self._by_meaning(words)

    def _has_words_of(self, line: str, text: str) -> bool:
        return wording(line) == wording(text) or (self._by_ocr and self._glossary.is_misread(line, text))

    def _by_meaning(self, words: str) -> str | None:
        """Return the one line that clearly means the words, by the encoder.

        Only used where there is no string table.
        """
        unknown = {line for line in self._lines if wording(line) and not self._glossary.sources(line)}
        ranked = sorted(((closeness(words, line), line) for line in unknown), reverse=True)
        if self._glossary.table or not ranked:
            return None
        best, line = ranked[0]
        if best < SURE or cannot_translate(words, line, self._glossary.locales.live):
            return None
        if any(best - other < _LEAD for other, rival in ranked if wording(rival) != wording(line)):
            return None
        if any(holds_phrase(each, words) for each in self._lines):
            return None  # they are there as written
        self._findings.note(words, line)
        return with_values_of(words, line, self._glossary.locales)

    def _line_with(self, words: str) -> str | None:
        line = next(iter(self.lines_matching(lambda source: holds_phrase(source, words, affirmed=True))), None)
        if line or any(holds_phrase(each, words) for each in self._lines):
            self._findings.note(words, line or words)
        return line

    def _value(self, words: str) -> str | None:
        """Spell a lone value as the screen does: $7.00 as 7,00 $."""
        written, locales = values(words), self._glossary.locales
        shown = (value for line in self._lines for value in values(line))
        is_alone = len(written) == 1 and written[0].text == plain(words)
        return (
            next((value.text for value in shown if are_equal(written[0], value, locales)), None) if is_alone else None
        )

    def _label_and_value(self, words: str) -> str | None:
        """Translate "Total $7.00", whose parts may be two views."""
        last = values(words)[-1] if values(words) else None
        if last is None or last.span[1] < len(plain(words)):
            return None
        label = self._whole(plain(words)[: last.span[0]].rstrip(": "))
        return f"{label} {self._value(last.text) or last.text}" if label else None


def _labels(description: Description) -> Iterator[str]:
    yield from filter(None, [description.phrase])
    for relation in description.relations:
        yield from _labels(relation.anchor)
