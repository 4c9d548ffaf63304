"""Whether a live action did what the recorded one did."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from devices.change import changed, same_tree
from devices.screen import Screen
from grounding.healing.comparisons import Comparisons
from grounding.healing.values import Values
from grounding.outcomes.effect_comparison import EffectComparison, restless_slots, verdict
from grounding.outcomes.effects import Effects, shown, slot
from grounding.outcomes.redrawing import missing_redraw
from grounding.perception.elements import Element, ElementTree
from grounding.text.comparison import mentions
from grounding.text.labels import agree, label_key

ERROR_TEXT = re.compile(
    r"\b(?:errors?|fail(?:ed|ure|s)?|wrong|invalid|incorrect|unable|denied|declined|rejected|refused|expired|sorry|oops"
    r"|unavailable|unsuccessful|unexpected|timed out|try again|retry|can[’']?t|cannot|could(?: not|n[’']t)|problem"
    r"|not (?:found|allowed|available|valid|responding|saved|sent|match)|no (?:internet|network|connection)|required"
    r"|must be|out of stock|sold out|keeps stopping|has stopped|fehler|erreur|erro)\b"
    r"|失败|错误|出错|异常|无效|无法|超时|重试|不正确|不存在|不能为空|エラー|失敗|오류|실패|ошибк"
)


@dataclass(frozen=True)
class Outcome:
    """Needs trees on all four screens."""

    screens: Comparisons
    recorded_before: Screen
    recorded_after: Screen
    before: Screen
    after: Screen
    earlier: Screen | None
    values: Values

    def problem(self) -> str | None:
        if same_tree(self.recorded_after, self.after) and not same_tree(self.before, self.after):
            return None
        if complaint := self._complaint():
            return f'It shows "{complaint.node.label}", which the recording did not.'
        has_left = self.screens.difference(self.before, self.after) is not None
        should_leave = self.screens.difference(self.recorded_before, self.recorded_after) is not None
        if why := self._strayed():
            if should_leave and not has_left:
                return "It stayed on the same screen, where the recording went on to another."
            return f"It led to another screen than the recording did: {why}."
        if unfinished := self._unfinished():
            return unfinished
        return self._arrival() if should_leave and has_left else self._repetition()

    def _repetition(self) -> str | None:
        align = self.screens.alignment
        repetition = EffectComparison(
            Effects(align(self.recorded_before, self.recorded_after)),
            Effects(align(self.before, self.after)),
            align(self.recorded_before, self.before),
            align(self.recorded_after, self.after),
            restless_slots(Effects(align(self.earlier, self.before))) if self.earlier else set(),
            self.values,
        )
        if signs := repetition.signs():
            return verdict(signs)
        had_keyboard, has_keyboard = (
            s.hierarchy.keyboard is not None for s in (self.recorded_before, self.recorded_after)
        )
        if had_keyboard != has_keyboard:
            return "The keyboard did not close." if had_keyboard and self.after.hierarchy.keyboard else None
        has_only_moved = not repetition.recorded.touched and not same_tree(self.recorded_before, self.recorded_after)
        if has_only_moved and not changed(self.before, self.after, self.earlier):
            return "Nothing changed on the screen."
        return missing_redraw(repetition.recorded, repetition.live, repetition.start, self.earlier)

    def _arrival(self) -> str | None:
        """On the right screen, what was entered on the last one must show where it showed then."""
        recorded, live = self.screens.tree(self.recorded_after), self.screens.tree(self.after)
        entered = _entries(self.screens.tree(self.before))
        for entry in _entries(self.screens.tree(self.recorded_before)):
            echo = next((text for text in recorded.front_texts if text.label == entry and text.role != "field"), None)
            wanted = label_key(self.values.text(entry))
            if echo and wanted in entered and not any(mentions(shown(text), wanted) for text in live.front_texts):
                return "What was entered does not show, as it did when recorded."
        if choice := self._other_choice():
            return choice
        is_empty = not any(text.listed or text.row for text in live.front_texts)
        rows = {text.row for text in recorded.front_texts if text.row and text.listed}
        if (
            is_empty
            and len(rows) > 1
            and len(live.front_texts) < len(recorded.front_texts) / 2
            and not self.values.differ
        ):
            return "The list that the recording shows is empty."
        return None

    def _other_choice(self) -> str | None:
        """The recorded result shows one of the options that were offered, and the live one shows another."""
        start = self.screens.alignment(self.recorded_before, self.before)
        recorded, live = (
            {t.label for t in self.screens.tree(s).front_texts} for s in (self.recorded_after, self.after)
        )
        offered = [text for text in start.old.front_texts if text.row or text.role == "toggle"]
        chosen = [text for text in offered if text.label in recorded]
        if len(chosen) != 1 or (option := start.successors.get(chosen[0])) is None or option.label in live:
            return None
        others = (text for text in start.new.front_texts if slot(text) == slot(option) and text.label in live)
        other = next(others, None)
        return f'It shows "{other.node.label}" instead of "{option.node.label}".' if other else None

    def _unfinished(self) -> str | None:
        recorded, live = self.screens.tree(self.recorded_after), self.screens.tree(self.after)
        is_bare = len(live.front_texts) <= len(recorded.front_texts)
        is_loading = self.after.hierarchy.loading and not self.recorded_after.hierarchy.loading
        return "It is still loading." if is_bare and is_loading else None

    def _complaint(self) -> Element | None:
        recorded, before, after = map(self.screens.tree, (self.recorded_after, self.before, self.after))
        known = {text.label for text in before.front_texts}
        for text in _complaints(after):
            if text.label not in known and not any(agree(text.label, other.label) for other in recorded.front_texts):
                # A complaint that the recording made too may have been reworded.
                recorded_known = {each.label for each in self.screens.tree(self.recorded_before).front_texts}
                if all(each.label in recorded_known for each in _complaints(recorded)):
                    return text
        return None

    def _strayed(self) -> str | None:
        """Why the live result is another screen than the recorded one, even with today's values in its heading."""
        why = self.screens.difference(self.recorded_after, self.after)
        return why and self.screens.difference(self.values.screen(self.recorded_after), self.after)


def _complaints(tree: ElementTree) -> list[Element]:
    """The rows of a feed and the names of settings may speak of errors too."""
    rows = Counter(slot(text) for text in tree.front_texts if text.row)
    plain = (text for text in tree.front_texts if text.role in ("view", "field") and rows[slot(text)] < 3)
    return [text for text in plain if ERROR_TEXT.search(text.label)]


def _entries(tree: ElementTree) -> set[str]:
    fields = (e for e in tree.elements if e.in_front and e.role == "field" and not e.node.password)
    return {shown(field) for field in fields} - {label for e in tree.elements for label in e.labels} - {""}
