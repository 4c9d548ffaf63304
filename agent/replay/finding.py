"""Find a step's target on one screen, by its recorded screens, description and labels. Retraining uses this too."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent.replay.switches import heal_tap
from devices.normalise import normalise
from devices.screen import Screen
from grounding.healing import Healer, Values
from grounding.perception.answer import Answer, Match
from grounding.ranking.grounder import Grounder
from tasks.flows.amending import Amendment
from tasks.flows.kinds import TYPING
from tasks.flows.model import FlowStep
from tasks.flows.recorded import RecordedTap
from tasks.flows.selector import Selector
from tasks.parameters import references


@dataclass(frozen=True)
class KnownTarget:
    """All that a flow knows about the element that a step acts on."""

    recorded_taps: tuple[RecordedTap, ...] = ()
    words: str = ""  # a description, where no recording stands for it
    labels: tuple[str, ...] = ()
    never: tuple[RecordedTap, ...] = ()
    may_heal: bool = True
    was_taught: bool = False  # one of its recorded taps comes from a repair

    @classmethod
    def of(cls, step: FlowStep, expand: Callable[[str], str] = str) -> KnownTarget:
        """Return what a step taps, or the field that it types into. `expand` fills in parameters."""
        written, types = target_words(step), step.kind in TYPING
        # With a parameter in its words, a step may mean another element than the recorded one.
        words, varies = expand(written), bool(references(written))
        also = [other for other in step.also if other.meant == words or not (other.meant or varies)]
        never = [other for other in step.never if other.meant in (None, words)]
        own = step.model_copy(update={"also": also, "never": never, "at": None if varies or types else step.at})
        described = step.learnt or not (own.screen and own.at)
        return cls(
            (*(_recorded_field(step) if types and not step.into else ()), *own.recorded_taps()),
            words if described and not isinstance(step.into if types else step.selector, Selector) else "",
            tuple(expand(other.label) if varies else other.label for other in step.also if other.label),
            tuple(own.forbidden_taps()),
            step.heal or (types and bool(step.into)),
            any(other.at for other in also),
        )

    def amended(self, amendment: Amendment) -> KnownTarget:
        return replace(
            self,
            recorded_taps=(*self.recorded_taps, *filter(None, [amendment.look])),
            labels=(*self.labels, *filter(None, [amendment.label])),
            never=(*self.never, *filter(None, [amendment.never])),
        )

    def find(self, now: Screen, healer: Healer, grounder: Grounder, values: Values | None = None) -> Answer:
        """Take an exact match by a recorded screen or a label. Failing that, heal, if all ways of finding agree."""
        answers = []
        for tap in self.recorded_taps:
            answers.append(heal_tap(healer, values.screen(tap.screen) if values else tap.screen, tap.point, now))
            if (match := answers[-1].match) and match.method == "direct":
                answers[-1] = self._unless_rejected(answers[-1], now, healer)
                if answers[-1].match:
                    return answers[-1]
        for words in filter(None, (self.words, *self.labels)):
            answer = grounder.locate(now, words)
            if answer.match and self._is_exact(answer.match, words) and self._may_be_here(now, healer):
                exact = replace(answer, match=replace(answer.match, method="direct"))
                if (answer := self._unless_rejected(exact, now, healer)).match or not self.labels:
                    return answer
            if words == self.words:
                answers.append(answer)

        found = [answer for answer in answers if answer.match]
        matches = tuple(answer.match for answer in found if answer.match)
        if not found:
            return answers[0] if answers else Answer(None, "not here")
        if not self.may_heal:
            return Answer(None, "not here", (*matches, *found[0].nearest))
        if not all(matches[0].box.contains(match.point) for match in matches):
            return Answer(None, "ambiguous", matches)
        return self._unless_rejected(found[0], now, healer)

    def _is_exact(self, match: Match, words: str) -> bool:
        """Whether a match needs no healing. Once a whole label is recorded, "Checkout" in "Go to checkout" does."""
        whole, part = normalise(match.node.text if match.node else ""), normalise(match.label)
        is_named = _is_named(match, words) or (bool(self.labels) and _is_named(match, words.partition(" next to ")[0]))
        return is_named and not (self.recorded_taps and part != whole and part in whole)

    def _may_be_here(self, now: Screen, healer: Healer) -> bool:
        return bool(self.words) or any(healer.same_screen(tap.screen, now) for tap in self.recorded_taps)

    def _unless_rejected(self, answer: Answer, now: Screen, healer: Healer) -> Answer:
        assert answer.match is not None
        for wrong in self.never:
            again = healer.heal(wrong.screen, wrong.point, now).match
            if again and again.method == "direct" and again.box.contains(answer.match.point):
                return Answer(None, "not here", (replace(answer.match, evidence="rejected in review"), *answer.nearest))
        return answer


def target_words(step: FlowStep) -> str:
    """Return the words that name a step's target, as they are written."""
    return str(step.into or "") if step.kind in TYPING else step.words


def _recorded_field(step: FlowStep) -> list[RecordedTap]:
    was = step.recorded().before
    field = was.hierarchy.focused_field if was else None
    return [RecordedTap(was, field.box.center)] if was and field else []


def _is_named(match: Match, words: str) -> bool:
    """Whether the words are the match's own label, and at most say what kind of control it is."""
    label = re.sub(r"^the | (?:button|tab|link|switch|icon|field)$", "", words, flags=re.IGNORECASE)
    return normalise(match.label) in (normalise(words), normalise(label))
