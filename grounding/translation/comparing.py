"""The healer and the judge, given each recorded screen in the language of the live one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.healing.healer import Healer, has_trees
from grounding.healing.proposal import Proposal
from grounding.outcomes.differences import Difference
from grounding.outcomes.judge import Entered, Judge
from grounding.outcomes.transition import Transition
from grounding.outcomes.varies import is_marked
from grounding.text import negative_outcomes
from grounding.text.values import values
from grounding.translation.pairing import Pair
from grounding.translation.phrases import Phrase
from grounding.translation.plausibility import UNRELATED, closeness, is_a_message
from grounding.translation.translator import Translator


class TranslatingHealer(Healer):
    def __init__(self, healer: Healer, translator: Translator) -> None:
        self.profile, self.grounder = healer.profile, healer.grounder
        self.pixels, self.screens, self._translator = healer.pixels, healer.screens, translator

    def weigh(self, was: Screen, target: Point | Node, now: Screen) -> Proposal:
        found = super().weigh(self._translator.screen(was, now), target, now)
        is_direct = found.match and found.match.method == "direct"
        if is_direct or not (self._translator.glossary.table and has_trees(was, now)):
            return found
        # The rules on renames know English best, so they decide for a label that the table translates back.
        back = super().weigh(was, target, self._translator.in_recorded_words(now))
        if (match := back.answer(self.profile).match) and match.node:
            node = now.nodes[match.node.number]
            if self._is_listed(node):
                return replace(back, match=replace(match, node=node, label=node.label or match.label, method="healed"))
        elif found.match and found.match.node and self._is_listed(found.match.node):
            return found.refused("another string of the table")
        return found

    def _is_listed(self, node: Node) -> bool:
        labels = [part.label for part in node.walk() if part.label]
        return bool(labels) and self._translator.glossary.back.has_whole(labels[0])

    def same_screen(self, was: Screen, now: Screen) -> bool:
        return super().same_screen(self._translator.screen(was, now), now)

    def shows(self, was: Screen, box: Box, now: Screen) -> bool:
        return super().shows(self._translator.screen(was, now), box, now)


class TranslatingJudge(Judge):
    """Also reports untranslated, cut-off and unconfirmed texts. `healer` is a plain one."""

    def __init__(self, healer: Healer, translator: Translator) -> None:
        super().__init__(healer)
        self._translator, self._glossary = translator, translator.glossary

    def compare(self, recorded: Transition, live: Transition, entered: Entered = None) -> list[Difference]:
        self._glossary.entered |= entered or {}
        differences = super().compare(self._translated(recorded, live), live, entered)
        is_elsewhere = any(difference.kind == "screen" for difference in differences)
        if is_elsewhere and self._glossary.table and has_trees(live.before, live.after):
            # A tab or a title may have been renamed, which is told best in English.
            back = self._translator.in_recorded_words
            toast = live.toast and next(iter(self._glossary.sources(live.toast)), live.toast)
            in_recorded_words = Transition(back(live.before), back(live.after), toast, live.target)
            again = super().compare(recorded, in_recorded_words, entered)
            differences = differences if any(difference.fails for difference in again) else again
        if not any(difference.fails for difference in differences):
            differences += [each for each in self._unconfirmed(recorded, live) if not is_marked(each, recorded.varies)]
        if any(difference.fails for difference in differences):
            return differences
        self._translator.learn(recorded.after, live.after)
        faults: list[Difference] = []
        for was, now in ((recorded.before, live.before), (recorded.after, live.after)):
            faults = [
                *self._translator.findings.differences(self._translator.translation(was, now).pairs, now, live.before)
            ]
        return [*differences, *(fault for fault in faults if not is_marked(fault, recorded.varies))]

    def compare_screens(self, recorded: Transition, live: Screen, entered: Entered = None) -> list[Difference]:
        self._glossary.entered |= entered or {}
        translation = self._translator.translation(recorded.after, live)
        updated, varies = translation.unpainted | self._updated(recorded.updated), self._marks(recorded.varies)
        page = Transition(translation.screen, translation.screen, updated=updated, varies=varies)
        return super().compare_screens(page, live, entered)

    def chosen_values(self, recorded: Transition, live: Transition) -> dict[str, str]:
        return super().chosen_values(self._translated(recorded, live), live)

    def is_left_over(self, difference: Difference, steps: Sequence[tuple[Screen, Screen]]) -> bool:
        """The steps are still to come, so the amount's name is put into their language."""
        names = [*self._glossary.sources(difference.name), difference.name]
        return any(Judge.is_left_over(self, replace(difference, name=name), steps) for name in names)

    def _translated(self, recorded: Transition, live: Transition) -> Transition:
        translator = self._translator
        translator.learn(recorded.before, live.before)  # first, so that a text which should have changed is not paired
        before, after = (
            translator.translation(recorded.before, live.before),
            translator.translation(recorded.after, live.after),
        )
        toast = translator.toast(recorded.toast, live.toast) if recorded.toast and live.toast else recorded.toast
        updated = before.unpainted | after.unpainted | self._updated(recorded.updated)
        varies = self._marks(recorded.varies)
        return replace(recorded, before=before.screen, after=after.screen, toast=toast, updated=updated, varies=varies)

    def _unconfirmed(self, recorded: Transition, live: Transition) -> Iterator[Difference]:
        """Yield a difference for each message that the action brought, if nothing but its place confirms it.

        It fails unless the two are related by their words or values, and lists could rule out the usual other outcomes.
        """
        translator = self._translator
        earlier = {phrase.wording for phrase in translator.translation(recorded.before, live.before).pairs}
        pairs = translator.translation(recorded.after, live.after).pairs.items()
        messages: list[tuple[Phrase, Pair | None]] = [
            (was, pair) for was, pair in pairs if was.wording not in earlier and _may_be_a_message(was)
        ]
        if recorded.toast and live.toast:
            messages.append(translator.toast_pair(recorded.toast, live.toast))
        locale = self._glossary.locales.live
        is_unread = not negative_outcomes.LANGUAGES.fullmatch(locale.partition("-")[0].lower())
        for was, pair in messages:
            if pair and not pair.is_vouched_for:
                doubt = f"No message in {locale} can be judged" if is_unread else "Its meaning is not confirmed"
                message = f'"{pair.live.text}" is where "{was.text}" was. {doubt} without a string table.'
                is_related = bool(values(was.text)) or closeness(was.text, pair.live.text) >= UNRELATED
                fails = is_unread or not is_related
                yield Difference(fails, "unconfirmed", message, "", pair.live.text, was.text)

    def _marks(self, varies: Sequence[str]) -> list[str]:
        return [*varies, *(text for mark in varies for text in self._glossary.translations(mark))]

    def _updated(self, updated: Mapping[str, str]) -> dict[str, str]:
        """Translate what a review accepted."""
        translations = self._glossary.translations
        return {
            old: (translations(now) or [now])[0] for was, now in updated.items() for old in (was, *translations(was))
        }


def _may_be_a_message(phrase: Phrase) -> bool:
    is_a_button = phrase.node is not None and phrase.node.clickable
    return not (phrase.in_list or is_a_button) and is_a_message(phrase.text)
