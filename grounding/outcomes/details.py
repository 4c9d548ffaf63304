"""Compares the details of a result that the flow did not choose: a seat, a room type, a person's name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from devices.caching import cached_property
from grounding.outcomes.comparison import Comparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.message_kinds import is_surely_a_message, kind_of_text
from grounding.outcomes.parties import is_masked_otherwise
from grounding.outcomes.receipts import priced_lines
from grounding.outcomes.texts import HEADER, ScreenText, differ_in_a_code
from grounding.perception.candidates import side_by_side
from grounding.text.dates import is_weekday
from grounding.text.details import detail_numbers, is_a_person, is_another_person, is_another_sort
from grounding.text.labels import agree, label_key
from grounding.text.meaning import Meaning
from grounding.text.words import compact

_LONGEST_VALUE = 4  # words
_SUMMARY_TITLE = re.compile(
    r"\b(?:summary|confirm\w*|receipt|invoice|itinerary|checkout|boarding pass|(?:review|check) (?:your|and) \w+"
    r"|zusammenfassung|bestätig\w*|resum(?:en|o)|récapitulatif|riepilogo|подтвержд\w*)\b|确认|確認|확인"
)


class DetailCheck:
    def __init__(self, step: Comparison, meaning: Meaning) -> None:
        self._step, self._meaning = step, meaning

    def differences(self) -> Iterator[Difference]:
        step = self._step
        if step.entries.differ:  # another destination has another gate
            return
        for recorded, live in step.end.successors.items():
            if compact(recorded.text) == compact(live.text) or recorded.role == "field" or step.is_secret(recorded):
                continue
            if self._is_comparable(recorded) and self._differs(recorded, live) and not step.is_volatile(live):
                yield self._difference(recorded, live)

    def _difference(self, recorded: ScreenText, live: ScreenText) -> Difference:
        message = f'It shows "{live.text}" instead of "{recorded.text}".'
        found, label = self._step.difference(True, "detail", message, recorded, live), self._label(recorded)
        if label is None or ": " in recorded.text or (recorded.values and not side_by_side(label.box, recorded.box)):
            return found
        name = label.text.strip(" :")
        return replace(found, name=name, message=f'{name} was "{recorded.text}", now "{live.text}".')

    def _is_comparable(self, recorded: ScreenText) -> bool:
        """Whether the action brought a text up, and not in a feed. A summary whose rows all stay is no feed."""
        step = self._step
        if not step.is_brought_up(recorded):
            return False
        is_split = ": " in recorded.text and _name_of(recorded) == _name_of(step.end.successors[recorded])
        if not (is_split or step.end.is_same_row(recorded)):
            return self._is_the_one_other_row(recorded)
        return not step.is_content(recorded) or (not step.end.rows_lost and self._is_summary)

    def _is_the_one_other_row(self, recorded: ScreenText) -> bool:
        """Whether a text is all that has changed in a list that holds a total."""
        end = self._step.end
        totals = (line.text for line in priced_lines(end.old) if line.purpose == "total")
        return end.rows_lost == [recorded] and any(t.in_list and t.list_name == recorded.list_name for t in totals)

    def _differs(self, recorded: ScreenText, live: ScreenText) -> bool:
        was, now = self._step.end.old.with_caption(recorded), self._step.end.new.with_caption(live)
        ours, theirs = detail_numbers(was), detail_numbers(now)
        if ours and len(ours) == len(theirs) and sorted(ours) != sorted(theirs):
            return not self._started_elsewhere(recorded)
        if recorded.role != "text" or not recorded.has_words or recorded.wording == live.wording:
            return False
        if recorded.box.y1 < HEADER and not recorded.in_list:
            return False
        if differ_in_a_code(recorded, live) or is_masked_otherwise(recorded.text, live.text):
            return False
        if any(_is_several_words(text) and kind_of_text(text) == "banner" for text in (recorded, live)):
            return False
        if self._is_a_value(recorded, live) or (self._is_summary and is_another_sort(recorded.wording, live.wording)):
            return self._say_other_things(recorded.text.rpartition(": ")[2], live.text.rpartition(": ")[2])
        is_about_someone = self._is_summary or (not recorded.in_list and bool(priced_lines(self._step.end.old)))
        return is_about_someone and is_another_person(recorded.text, live.text)

    def _started_elsewhere(self, recorded: ScreenText) -> bool:
        """Whether a number differed before the action too. Then only its move counts, which `AmountCheck` compares."""
        start = self._step.recorded.predecessors.get(recorded)
        live_start = start and self._step.start.successors.get(start)
        return bool(start and live_start and start.wording == recorded.wording and start.key != live_start.key)

    def _is_a_value(self, recorded: ScreenText, live: ScreenText) -> bool:
        """Whether two texts are values of one label, and not a feed's subtitles or a column of states."""
        end = self._step.end
        if ": " in recorded.text:
            return _name_of(recorded) == _name_of(live)
        label = self._label(recorded)
        if label is None or label.values or end.successors.get(label) not in end.kept:
            return False
        is_column = any(text.key in (recorded.key, live.key) for text in end.kept)
        if is_column or is_weekday(label.key) or is_a_person(label.text):
            return False
        is_beside = label.role == "text" and side_by_side(label.box, recorded.box)
        return (is_beside and (recorded.in_list or not _is_several_words(recorded))) or self._is_summary

    def _say_other_things(self, was: str, now: str) -> bool:
        if max(len(was.split()), len(now.split())) > _LONGEST_VALUE or is_weekday(label_key(was)):
            return False
        return not (agree(label_key(was), label_key(now)) or self._meaning.same_meaning(was, now))

    def _label(self, text: ScreenText) -> ScreenText | None:
        """A text's caption, or the line above it if those two are closer to each other than to their neighbours."""
        texts = self._step.end.old
        if caption := texts.caption(text):
            return caption
        column = [each for each in texts if abs(each.box.x1 - text.box.x1) < text.box.height / 2 or each is text]
        column.sort(key=lambda each: each.box.y1)
        place = column.index(text)
        gaps = {row: column[row].box.y1 - column[row - 1].box.y2 for row in range(1, len(column))}
        around = [gaps[row] for row in (place - 1, place + 1) if row in gaps]
        is_pair = place > 0 and gaps[place] < min([text.box.height, *(gap - text.box.height / 4 for gap in around)])
        return column[place - 1] if is_pair and column[place - 1].box.y1 >= HEADER else None

    @cached_property
    def _is_summary(self) -> bool:
        return is_a_summary(self._step)


def is_a_summary(step: Comparison) -> bool:
    """Whether the recorded result sums something up: by its title, a total, a message or an entry."""
    texts = step.end.old
    if step.receipt or any(line.purpose == "total" for line in priced_lines(texts)):
        return True
    if any(text.box.y1 < HEADER and text.role == "text" and _SUMMARY_TITLE.search(text.key) for text in texts):
        return True
    entered = {compact(phrase) for phrase in step.entries.phrases.values()}
    return any(
        (compact(text.text) in entered and texts.caption(text)) or (not text.in_list and is_surely_a_message(text))
        for text in texts
        if text.role == "text" and text.has_words and step.is_brought_up(text)
    )


def _name_of(text: ScreenText) -> str:
    return text.key.rpartition(": ")[0]


def _is_several_words(text: ScreenText) -> bool:
    """Whether a text's value has several words. One word, such as "Premium", only sounds like a banner."""
    return " " in text.key.rpartition(": ")[2]
