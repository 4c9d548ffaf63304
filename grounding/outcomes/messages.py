"""Compares words: errors and broken text that came up, messages, what was entered, and labels that changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from devices.caching import cached_property
from grounding.healing.renames import rename_chance
from grounding.outcomes.comparison import Comparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.entries import is_money
from grounding.outcomes.message_kinds import is_surely_a_message, kind_of_text
from grounding.outcomes.parties import is_masked_otherwise
from grounding.outcomes.receipts import is_the_same_total
from grounding.outcomes.texts import HEADER, MASKED, ScreenText, differ_in_a_code
from grounding.text.broken import broken_part
from grounding.text.errors import is_error
from grounding.text.labels import agree, likeness
from grounding.text.meaning import Meaning
from grounding.text.opposites import are_opposites
from grounding.text.rewording import judge_by_words
from grounding.text.words import compact, holds_phrase

_FEW = 3  # texts; more are a section or a new design, and not one message
_SENTENCE_WORDS = 4
_SHORTEST_READ = 4  # letters; OCR reads shorter scraps in pictures and in lines that are cut off
_GLYPH_NAME = re.compile(r"[a-z\d]+(?:_[a-z\d]+)+")
_WIDEST_ICON = 160  # screen units
_NO_RENAME = 0.1  # a probability
_TRIED = 4  # how many new texts are asked whether they are a message that moved


def fault_in(text: ScreenText, may_be_an_error: bool) -> tuple[str, str] | None:
    """Return the kind of difference and its message, if a text is broken or is an error."""
    if text.role != "field" and not MASKED.fullmatch(text.text) and broken_part(text.text) and not _is_an_icon(text):
        return "broken text", f'It shows the broken text "{text.text}".'
    if may_be_an_error and text.role != "field" and not _is_button(text) and text.has_words and is_error(text.text):
        return "error", f'It shows the error "{text.text}".'
    return None


class WordCheck:
    def __init__(self, step: Comparison, meaning: Meaning) -> None:
        self._step, self._meaning = step, meaning
        self._moved: set[ScreenText] = set()  # live texts that turned out to be a recorded message in another place

    def faults(self) -> Iterator[Difference]:
        """List the errors and broken texts that the recorded result did not have."""
        step = self._step
        for live in step.end.came:
            recorded = step.end.predecessors.get(live)
            if step.is_secret(recorded) or (recorded and recorded.wording == live.wording):
                continue
            is_new = live not in step.live.kept and not self._is_entered(live)
            # A whole form may be a list, and then an error is its only new line.
            is_feed = step.is_content(live) or (live in step.end.rows_gained and len(step.end.rows_gained) > 1)
            fault = fault_in(live, is_new and not is_feed)
            if fault and not self._was_recorded(fault[0], live, recorded):
                kind, message = fault
                name = step.recorded_texts.after.name(recorded) if recorded and recorded.values else ""
                if recorded and name:
                    message = f'{name} was "{recorded.text}", now "{live.text}".'
                yield step.difference(True, kind, message, recorded, live)

    def differences(self) -> Iterator[Difference]:
        step = self._step
        for recorded in step.end.went:
            live = step.end.successors.get(recorded)
            if not recorded.has_words or step.is_secret(recorded) or (live and _reads_alike(recorded, live)):
                continue
            if step.differed_at_start(recorded, live) or (live is None and step.is_out_of_sight(recorded)):
                continue
            found = self._other_entry(recorded, live) or self._other_words(recorded, live)
            if found and not (live and step.is_volatile(live)):
                yield found
        for live in self._arrivals:
            if live not in self._moved and not live.in_list and not step.differed_at_start(None, live):
                yield step.difference(False, "control", f'"{live.text}" is new.', None, live)

    def _was_recorded(self, kind: str, live: ScreenText, recorded: ScreenText | None) -> bool:
        """Whether the recording has that fault too. Its own error is compared as a message."""
        if kind == "broken text":
            return self._is_entered(live) or bool(recorded and broken_part(recorded.text))
        if recorded and is_error(recorded.text) and likeness(recorded.key, live.key) == "synonym":
            return True  # as a link's "Try again" is to "Retry"
        gone = (text for text in self._step.end.went if not text.in_list and text.role in ("text", "toast"))
        return any(is_error(text.text) for text in gone)

    def _is_entered(self, live: ScreenText) -> bool:
        return any(compact(phrase) == compact(live.text) for phrase in self._step.entries.phrases.values())

    def _other_entry(self, recorded: ScreenText, live: ScreenText | None) -> Difference | None:
        """Fail if the recorded text repeats what was typed or chosen, and the live result does not."""
        step = self._step
        if not step.is_brought_up(recorded) or step.is_in_other_rows(recorded):
            return None
        for entry in step.entries.phrases.values():
            is_whole = compact(entry) == compact(recorded.text)
            if not is_whole and (step.is_content(recorded) or not holds_phrase(recorded.text, entry)):
                continue
            shown = (
                text for text in step.live.came + step.end.came if text.role != "field" or recorded.role == "field"
            )
            if any(_holds(text, entry) for text in ([live] if live and not recorded.in_list else [*shown])):
                continue
            if any(_holds(text, entry) for text in step.end.came) or (live and is_whole and agree(entry, live.key)):
                continue
            if (
                live
                and is_whole
                and live.key not in step.live_texts.before.keys
                and self._was_renamed(entry, recorded, live)
            ):
                continue
            message = f'It shows "{live.text}" instead of "{recorded.text}".' if live else f'"{entry}" does not show.'
            return step.difference(True, "entry", message, recorded, live)
        if live and self._is_another_option(recorded, live):
            return step.difference(
                True, "entry", f'It shows "{live.text}" instead of "{recorded.text}".', recorded, live
            )
        return None

    def _was_renamed(self, entry: str, recorded: ScreenText, live: ScreenText) -> bool:
        """Whether a page's title or a button only has a new name. They repeat the menu item that led there."""
        is_typed = any(text.role == "field" and _holds(text, entry) for text in self._step.recorded_texts.before)
        return not is_typed and recorded.box.y1 < HEADER and not recorded.in_list

    def _is_another_option(self, recorded: ScreenText, live: ScreenText) -> bool:
        """Whether the recorded result names one of the options that a screen offered, and the live result another."""
        step = self._step
        for offered in chain([step.start], () if step.is_content(recorded) else step.earlier_screens()):
            options = [(old, new) for old, new in offered.successors.items() if _is_an_option(old)]
            for old, option in options:
                alike = [pair for pair in options if _sort_of(pair[0]) == _sort_of(old)]
                is_only_one = sum(each.key in step.recorded_texts.after.keys for each, _ in alike) <= 1
                if is_only_one and _holds(recorded, old.text) and option.key not in step.live_texts.after.keys:
                    swaps = (recorded.key.replace(old.key, other.key) for _, other in alike if other is not option)
                    if live.key in swaps:
                        return True
        return False

    def _other_words(self, recorded: ScreenText, live: ScreenText | None) -> Difference | None:
        step = self._step
        if recorded.role == "field" or step.is_content(recorded) or (live and differ_in_a_code(recorded, live)):
            return None
        is_in_its_row = live is not None and step.end.is_same_row(recorded)
        is_only_line_gone = step.end.rows_lost == [recorded] and is_surely_a_message(recorded)
        if recorded.in_list and not ((is_in_its_row or is_only_line_gone) and self._is_message(recorded)):
            return None
        if recorded.role == "toast" and step.live_step.toast is None:
            return None
        if live and (is_masked_otherwise(recorded.text, live.text) or self._is_a_renamed_total(recorded, live)):
            return step.difference(False, "rewording", f'"{recorded.text}" is now "{live.text}".', recorded, live)
        if self._is_message(recorded):
            return self._compare_message(recorded, live)
        if live is None:
            return step.difference(False, "control", f'"{recorded.text}" is gone.', recorded, None)
        fails = self._is_another_fact(recorded, live)
        if not fails and recorded.role == "control" and rename_chance(recorded.key, live.key) < _NO_RENAME:
            message = f'"{recorded.text}" is gone, and "{live.text}" is in its place.'
            return step.difference(False, "control", message, recorded, live)
        kind = "message" if fails else "rewording"
        return step.difference(fails, kind, f'"{recorded.text}" is now "{live.text}".', recorded, live)

    def _is_a_renamed_total(self, recorded: ScreenText, live: ScreenText) -> bool:
        is_its_name = any(line.label is recorded for line in self._step.receipt[-1:])
        return is_its_name and bool(is_the_same_total(recorded.text, live.text))

    def _is_message(self, recorded: ScreenText) -> bool:
        """Whether a text says how the action went: by its words, or by being all that the action brought up."""
        step = self._step
        if recorded.role == "control":  # a message may lie on a card that takes taps
            return not _is_button(recorded) and " " in recorded.key and is_surely_a_message(recorded)
        is_scrap = recorded.element is None and recorded.role != "toast" and len(recorded.key) < _SHORTEST_READ
        if self._is_redesigned or is_scrap:
            return is_surely_a_message(recorded)
        kind = kind_of_text(recorded)
        brought = [text for text in step.recorded.came if text.has_words and text.role == "text" and not text.in_list]
        is_answer = not step.leaves and recorded in brought and len(brought) <= _FEW
        replaced = step.recorded.rewritten.get(recorded)
        is_count = replaced is not None and bool(replaced.values) and bool(recorded.values)
        return not is_count and (kind == "message" or (is_answer and kind != "banner"))

    def _compare_message(self, recorded: ScreenText, live: ScreenText | None) -> Difference:
        step = self._step
        new = [text for text in self._arrivals if text not in step.live.kept and text.role in ("text", "toast")]
        new.sort(key=lambda text: text.box.center.distance(recorded.box.center))
        for text in filter(None, (live, *new[:_TRIED])):
            if self._meaning.same_meaning(recorded.text, text.text):
                self._moved.add(text)
                return step.difference(False, "rewording", f'"{recorded.text}" is now "{text.text}".', recorded, text)
        if live:
            message = f'It shows "{live.text}" instead of "{recorded.text}".'
            return step.difference(True, "message", message, recorded, live)
        return step.difference(
            step.is_brought_up(recorded), "message", f'"{recorded.text}" did not appear.', recorded, None
        )

    def _is_another_fact(self, recorded: ScreenText, live: ScreenText) -> bool:
        """Whether a text that is no message now says something else, and is not just a label with a new name."""
        step = self._step
        is_alike = agree(recorded.wording, live.wording)
        if not is_alike and are_opposites(recorded.text, live.text):
            return True
        if recorded.role != "text" or self._is_redesigned or "banner" in (kind_of_text(recorded), kind_of_text(live)):
            return False
        if any(map(is_money, recorded.values)) and judge_by_words(recorded.text, live.text) is False:
            return True  # "You owe" and "You are owed" agree as labels
        if is_alike:
            return False
        caption = step.recorded_texts.after.caption(recorded)
        is_value = caption is not None and caption.role == "text" and step.end.successors.get(caption) in step.end.kept
        name, colon, _ = recorded.wording.partition(": ")
        is_value = is_value or (bool(colon) and live.wording.startswith(name + colon))
        is_sentence = len(recorded.wording.split()) >= _SENTENCE_WORDS and recorded.text.rstrip().endswith(
            (".", "!", "?")
        )
        states_a_fact = is_value or is_sentence or kind_of_text(live) == "message"
        return states_a_fact and not self._meaning.same_meaning(recorded.text, live.text)

    @cached_property
    def _arrivals(self) -> list[ScreenText]:
        """The live texts that stand for no recorded one."""
        end = self._step.end
        return [text for text in end.came if text not in end.predecessors and text.has_words and text.role != "field"]

    @cached_property
    def _is_redesigned(self) -> bool:
        end = self._step.end
        gone = [text for text in end.went if text.has_words and not text.in_list]
        return sum((live := end.successors.get(text)) is None or live.wording != text.wording for text in gone) > _FEW


def _is_button(text: ScreenText) -> bool:
    """Whether the tree says that a text is a button's label. From pixels, a banner may look like one too."""
    return text.role == "control" and text.element is not None and text.element.node.kind != "TextView"


def _is_an_icon(text: ScreenText) -> bool:
    """Whether a text is an icon font's name for a glyph, as "chevron_right" is, in a view too small to spell it."""
    if text.element is None or not _GLYPH_NAME.fullmatch(text.text):
        return False
    left, top, right, bottom = text.element.node.bounds
    return text.box.width <= _WIDEST_ICON and right - left <= 1.5 * (bottom - top)


def _sort_of(option: ScreenText) -> tuple[str, str]:
    """Return a key that the options of one choice share. Rows share an id, but buttons each have their own."""
    return option.role, option.id if option.role == "text" else ""


def _is_an_option(text: ScreenText) -> bool:
    """Whether a text may be an option to choose. Without a tree, any text may be."""
    return text.has_words and (text.in_list or text.role == "control" or not text.element or bool(text.element.row))


def _reads_alike(recorded: ScreenText, live: ScreenText) -> bool:
    return compact(recorded.wording) == compact(live.wording)


def _holds(text: ScreenText, phrase: str) -> bool:
    return holds_phrase(text.text, phrase, loose_spacing=text.element is None) or compact(text.text) == compact(phrase)
