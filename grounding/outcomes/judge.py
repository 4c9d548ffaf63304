"""The judge: lists how a live action's result differs from the recorded one, and says which differences fail."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from devices.change import changed, same_tree
from devices.screen import Screen
from grounding.healing.healer import Healer, has_trees
from grounding.outcomes.amounts import AmountCheck, is_a_balance, is_same_name
from grounding.outcomes.charges import charge_differences
from grounding.outcomes.choices import chosen_option, held_in_both, set_values, value_part
from grounding.outcomes.comparison import BeforeAndAfter, Change, Comparison
from grounding.outcomes.details import DetailCheck
from grounding.outcomes.differences import Difference
from grounding.outcomes.drawn_switches import drawn_switch_differences
from grounding.outcomes.effects import missing_effects, text_effects
from grounding.outcomes.entries import Entries, amount_of
from grounding.outcomes.from_pixels import PixelJudge
from grounding.outcomes.harmless_redraws import is_harmless
from grounding.outcomes.messages import WordCheck
from grounding.outcomes.moved import moved_controls
from grounding.outcomes.navigation import not_loaded, wrong_screen
from grounding.outcomes.pairing import Pairing
from grounding.outcomes.parties import party_differences
from grounding.outcomes.reactions import Reactions
from grounding.outcomes.reading import Reader
from grounding.outcomes.states import state_effects
from grounding.outcomes.texts import Texts, tree_texts
from grounding.outcomes.times import time_differences
from grounding.outcomes.transition import Transition
from grounding.outcomes.varies import is_marked
from grounding.text.values import values

Entered = Mapping[str, str] | None  # from each text that the recording typed or chose to the live one
_VALUE_KINDS = ("amount", "broken text", "error", "entry")
_REMEMBERED = 8  # screens


class Judge:
    """Compares results. It shares the healer's screen models and alignments, since both look at the same screens."""

    def __init__(self, healer: Healer) -> None:
        self._screens, self._meaning = healer.screens, healer.grounder.meaning
        self._is_same_screen = healer.same_screen
        self._reader, self._pixels = Reader(healer.grounder.screen_model), PixelJudge(healer)
        self._reactions = Reactions(self._screens, self._reader, self._pixels)
        self._has_left_over = False  # then a screen that is as recorded may be wrong
        self._drawn_switches = partial(drawn_switch_differences, healer.grounder.screen_model)
        self._passed: deque[Callable[[], Pairing]] = deque(maxlen=_REMEMBERED)  # read when first needed

    def compare(self, recorded: Transition, live: Transition, entered: Entered = None) -> list[Difference]:
        """List how the live result differs from the recorded one, the failures first."""
        entries, varies = Entries(entered or {}), recorded.varies
        if not entries.differ and self._is_unchanged(recorded, live) and not self._has_left_over:
            redrew = _only_redrew(recorded, self._reader)
            missing = self._missing_redraws(recorded, live) if redrew else []
            switches = self._drawn_switches(recorded, live) if redrew or not has_trees(recorded.after) else []
            return _sorted([*switches, *missing, *moved_controls(self._screens, recorded, live)], varies)
        step = self._comparison(recorded, live, Entries({**held_in_both(recorded, live), **(entered or {})}))
        words = WordCheck(step, self._meaning)
        faults = list(words.faults())
        if (wrong := self._wrong_screen(step)) and wrong.kind != "no effect" and not self.had_effect(recorded):
            return _sorted([*faults, replace(wrong, fails=False)], varies)
        if wrong and (wrong.kind != "no effect" or step.leaves):
            return _sorted([*faults, wrong], varies)
        facts = [*AmountCheck(step).differences(), *self._other_facts(step)]
        moved = moved_controls(self._screens, recorded, live)
        effects = [] if step.leaves else [wrong] if wrong else self._missing_effects(step)
        switches = [] if step.leaves else self._drawn_switches(recorded, live)
        return _sorted([*faults, *facts, *words.differences(), *switches, *effects, *moved], varies)

    def compare_screens(self, recorded: Transition, live: Screen, entered: Entered = None) -> list[Difference]:
        """List the wrong values on a page that no compared action led to, as after a launch or a scroll.

        `recorded` stays on that page. An app keeps state between runs, so other differences are only reported.
        """
        entries, varies = Entries(entered or {}), recorded.varies
        if not (entries.differ or recorded.updated) and self._reader.say_the_same(recorded.after, live):
            return []
        step = self._comparison(recorded, Transition(live, live), entries, arrives=True)
        is_same_screen = self._is_same_screen(recorded.after, live)
        if not is_same_screen and not (entries.differ and self._wrong_screen(step) is None):
            return []
        words = WordCheck(step, self._meaning)
        amounts = [each for each in AmountCheck(step).differences() if each.now]
        found = [*words.faults(), *amounts, *self._other_facts(step), *words.differences()]
        wrong = [each for each in found if each.kind in _VALUE_KINDS and each.now]
        return _sorted([*wrong, *(replace(each, fails=False) for each in found if each not in wrong)], varies)

    def chosen_values(self, recorded: Transition, live: Transition) -> dict[str, str]:
        """Return what a step that passed chose or set, from the recorded text to the live one, for `entered`.

        Its first screens are remembered too, so that a number which comes back later is compared by how far it moved.
        """
        self._passed.appendleft(cache(lambda: Pairing(*map(Texts, self._reader.pair(recorded.before, live.before)))))
        is_unchanged = self._is_unchanged(recorded, live)
        if is_unchanged and not has_trees(recorded.before, recorded.after):
            return {}  # reading them would load OCR
        step = None if is_unchanged else self._comparison(recorded, live, Entries({}))
        screens = recorded.before, recorded.after
        before, after = step.recorded_texts if step else (Texts(tree_texts(self._screens.tree(s))) for s in screens)
        found = {}
        option = chosen_option(recorded, before)
        if option and (now := step.start.successors.get(option) if step else option):
            found[option.text] = now.text
        for text in set_values(before, after):
            # A number that started elsewhere is left out: as an entry, it would explain other amounts.
            if (now := step.end.successors.get(text) if step else text) and value_part(now) == value_part(text):
                found[value_part(text)] = value_part(now)
        return found

    def is_left_over(self, difference: Difference, steps: Sequence[tuple[Screen, Screen]]) -> bool:
        """Whether an amount on a flow's first screen may be what an earlier run left, so that only its moves count.

        It is if the first of the recorded `steps` changes it in place, or if it is a balance that any of them changes.
        """
        was, now = ([(v.unit, amount_of(v) < 0) for v in values(text)] for text in (difference.was, difference.now))
        if difference.kind != "amount" or was != now:
            return False
        if not is_a_balance(difference.name):
            steps = [step for step in steps[:1] if self._is_same_screen(*step)]
        named = (
            [text.values for text in texts if text.values and is_same_name(difference.name, texts.name(text))]
            for texts in (Texts(self._reader.pair(*step)[1]) for step in steps)
        )
        is_moved = any(shown and values(difference.was) not in shown for shown in named)
        self._has_left_over |= is_moved and is_a_balance(difference.name)
        return is_moved

    def new_errors(self, live: Transition) -> list[Difference]:
        """List the errors and broken texts that an action with no recording brought up."""
        return self._reactions.new_errors(live)

    def reacted(self, live: Transition, later: Screen | None = None) -> bool:
        """Whether the screen answered an action at all. What changes in `earlier` or `later` too is no answer."""
        return self._reactions.reacted(replace(live, later=later or live.later))

    def needs_watching(self, live: Transition) -> bool:
        """Whether all that changed could be a ticker or a carousel, which only a later capture can show."""
        return self._reactions.needs_watching(live)

    def reads_as_an_answer(self, live: Transition) -> bool:
        """Whether the words that came are a message, or go on from those that were there or from the tapped label."""
        return self._reactions.reads_as_an_answer(live)

    def had_effect(self, step: Transition) -> bool:
        """Whether an action changed anything."""
        return bool(step.toast) or self._pixels.had_effect(step)

    def _is_unchanged(self, recorded: Transition, live: Transition) -> bool:
        if recorded.updated:
            return False
        same_toast = live.toast is None or live.toast == (recorded.toast or "")
        say_the_same = self._reader.say_the_same
        return same_toast and say_the_same(recorded.after, live.after) and say_the_same(recorded.before, live.before)

    def _comparison(
        self, recorded: Transition, live: Transition, entries: Entries, arrives: bool = False
    ) -> Comparison:
        """Pair a step's texts. With `arrives`, the screens before the action are left out, so every text is new."""
        was_before, was, now_before, now = self._reader.step(recorded, live)
        if arrives:
            was_before, now_before = [], []

        def expected(text: str) -> str:
            return entries.with_live_phrases(recorded.updated.get(text, text))

        was, was_before = ([replace(text, text=expected(text.text)) for text in texts] for texts in (was, was_before))
        toast = recorded.toast and expected(recorded.toast)

        def idle_changes() -> list[Change]:
            idle = [(live.before, live.earlier), (live.after, live.later)]
            moved = [(one, other) for one, other in idle if other and not self._reader.say_the_same(one, other)]
            return [Change(*map(Texts, self._reader.pair(one, other)[::-1])) for one, other in moved]

        return Comparison(
            recorded,
            live,
            BeforeAndAfter(Texts(was_before), Texts(was, toast)),
            BeforeAndAfter(Texts(now_before), Texts(now, live.toast)),
            entries,
            arrives or not self._is_same_screen(recorded.before, recorded.after),
            idle_changes,
            lambda: (pairing() for pairing in self._passed),
        )

    def _other_facts(self, step: Comparison) -> list[Difference]:
        charges, details = charge_differences(step, self._meaning), DetailCheck(step, self._meaning).differences()
        return [*time_differences(step), *charges, *party_differences(step), *details]

    def _wrong_screen(self, step: Comparison) -> Difference | None:
        recorded, live = step.recorded_step, step.live_step
        if has_trees(recorded.after, live.after):
            return wrong_screen(step, self._screens, self._meaning) or not_loaded(step) or self._stayed(step)
        found = self._pixels.differences(recorded, live)
        return next((each for each in found if not is_harmless(each, step, self._meaning)), None)

    def _stayed(self, step: Comparison) -> Difference | None:
        """Catch a dead button between two screens that are alike."""
        live = step.live_step
        if step.leaves and not step.live.came and not changed(live.before, live.after, live.earlier):
            return Difference(
                True, "no effect", "It stayed on the same screen, where the recording went on to another."
            )
        return None

    def _missing_effects(self, step: Comparison) -> list[Difference]:
        recorded, live = step.recorded_step, step.live_step
        if not has_trees(recorded.before, recorded.after, live.before, live.after):
            return []  # the pixels were asked already
        if effects := [*state_effects(self._screens, recorded, live), *text_effects(step)]:
            return missing_effects(effects)
        had_keyboard, has_keyboard = (s.hierarchy.keyboard is not None for s in (recorded.before, recorded.after))
        if had_keyboard != has_keyboard:
            is_still_up = had_keyboard and live.after.hierarchy.keyboard is not None
            return [Difference(True, "no effect", "The keyboard did not close.")] if is_still_up else []
        has_only_moved = not (step.recorded.came or step.recorded.went or same_tree(recorded.before, recorded.after))
        if has_only_moved and not changed(live.before, live.after, live.earlier):
            return [Difference(True, "no effect", "Nothing changed on the screen.")]
        ignore, live_ignore = ([text.box for text in each.came + each.went] for each in (step.recorded, step.live))
        lists = [t.element.scroller.box for t in step.recorded.came if t.in_list and t.element and t.element.scroller]
        return self._pixels.redraw_differences(recorded, live, ignore + lists, live_ignore)

    def _missing_redraws(self, recorded: Transition, live: Transition) -> list[Difference]:
        """List the missing effects of a step that changed no text, so that only layout or pixels show what it did."""
        if not same_tree(recorded.before, recorded.after) and not changed(live.before, live.after, live.earlier):
            return [Difference(True, "no effect", "Nothing changed on the screen.")]
        return self._pixels.redraw_differences(recorded, live) if same_tree(recorded.before, recorded.after) else []


def _only_redrew(recorded: Transition, reader: Reader) -> bool:
    return has_trees(recorded.before, recorded.after) and reader.say_the_same(recorded.before, recorded.after)


def _sorted(differences: Iterable[Difference], varies: Sequence[str]) -> list[Difference]:
    """Put the failures first, with one difference for each text, and leave out what is marked as varying."""
    found: list[Difference] = []
    for new in sorted(differences, key=lambda each: not each.fails):
        is_repeat = any(
            (new.was and (new.was, new.was_box) == (old.was, old.was_box))
            or (new.now and (new.now, new.now_box) == (old.now, old.now_box))
            or new.message == old.message
            for old in found
        )
        if not is_repeat and not is_marked(new, varies):
            found.append(new)
    return found
