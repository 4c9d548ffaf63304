"""How well a candidate's words, and its icon, say what a description says."""

from __future__ import annotations

import re
from dataclasses import dataclass

from grounding.candidates import Candidate
from grounding.description import Description
from grounding.text import SYNONYM, agreement, contradicts, mentions, share
from grounding.vocabulary import Term, terms
from grounding.words import compact, has_han

_NEAR = 0.5
_WHOLE_LABEL = 0.75
_CLAUSE_END = re.compile(r"[/|·•?？!！:：()（）《》“”\"\n]|[.。] | [-–—] ")
_LIST_ITEM_END = re.compile(r" & | and |[和与]")


@dataclass(frozen=True)
class Hints:
    """What the models make of one candidate."""

    terms: list[float]  # for each term of the phrase, how well its icon shows that
    related: list[float]  # for each term, how close the nearest of its words is in meaning
    icon: float = 0.0  # how well its icon shows the phrase
    meaning: float = 0.0  # how close its labels are to the phrase
    translates: bool = False  # a label says the phrase in another language


@dataclass(frozen=True)
class Wording:
    said: float = 0.0  # how much of the description the candidate says
    whole: float = 0.0  # how much of the candidate's label the description says
    head: float = 0.0  # whether it says the word that the rest only qualifies
    around: float = 0.0  # how much of the rest stands near it, or elsewhere on the screen
    swapped: float = 0.0  # it says something else in place of a word
    refused: bool = False


class Reader:
    """Compares the candidates of one screen with one description."""

    def __init__(self, description: Description, screen_text: str) -> None:
        self._asked = description
        self._terms = terms(description.phrase)
        self._elsewhere = agreement(description.phrase, screen_text)
        self._head = _head(description, self._terms)
        self._label = self._terms_of([description.label])
        self._names = self._terms_of(description.names)

    def names_are_on_screen(self) -> bool:
        return all(self._elsewhere[index] >= SYNONYM for index in self._label + self._names)

    def compare(self, candidate: Candidate, hints: Hints) -> Wording:
        asked = self._asked
        if not self._terms:
            return Wording()
        by_label = {label: agreement(asked.phrase, label) for label in candidate.labels}
        by_id = [0.9 * score for score in agreement(asked.phrase, candidate.identifier)]
        spelt = [max(scores) for scores in zip(by_id, *by_label.values(), strict=True)]
        own = [max(scores) for scores in zip(spelt, hints.terms, hints.related, strict=True)]
        if hints.translates:
            own = [max(score, SYNONYM) for score in own]
        company = agreement(asked.phrase, " | ".join(candidate.company))
        label = max(by_label, key=lambda label: share(self._terms, by_label[label]) + self._whole(label), default="")
        whole = self._whole(label, hidden=label != candidate.text) if label else 0.0
        if not candidate.text:
            whole = max(whole, hints.icon, 0.8 * self._whole(candidate.identifier, hidden=True))
        whole = max(whole, SYNONYM * hints.translates)
        head = (
            own[self._head]
            if self._head is not None
            else max(s * t.weight for s, t in zip(own, self._terms, strict=True))
        )
        rest = [
            max(0, max(near, 0.6 * far) - mine) for mine, near, far in zip(own, company, self._elsewhere, strict=True)
        ]
        missing = 1 - share(self._terms, [float(max(pair) >= _NEAR) for pair in zip(own, company, strict=True)])
        swapped = min(missing, 1 - whole) if candidate.text and max(spelt) >= SYNONYM else 0.0
        wording = Wording(
            max(share(self._terms, own), hints.icon), whole, head, head * share(self._terms, rest), swapped
        )

        pictured = [SYNONYM if max(score, hints.icon) >= _NEAR else 0.0 for score in hints.terms]
        # An id is too unsure to vouch for a label that the control's own text does not bear out.
        worded = [max(scores) for scores in zip(company, *by_label.values(), strict=True)] if candidate.text else spelt
        sure = [max(*scores, SYNONYM * hints.translates) for scores in zip(worded, pictured, company, strict=True)]
        refused = contradicts(asked.phrase, label) or self._breaks_a_name(sure) or self._is_another(candidate, wording)
        return Wording(refused=True) if refused else wording

    def _breaks_a_name(self, sure: list[float]) -> bool:
        if any(sure[index] < 0.8 for index in self._label):
            return True
        return any(max(sure[index], self._elsewhere[index]) < 0.8 for index in self._names)

    def _is_another(self, candidate: Candidate, wording: Wording) -> bool:
        """A few words typed as a label mean that label, not one that shares a word with it."""
        asked = self._asked
        if not candidate.text or not (asked.terse or asked.label):
            return False
        as_label = bool(asked.label) or (has_han(asked.phrase) and not asked.purpose)
        if as_label and asked.bare and wording.whole < _WHOLE_LABEL and candidate.kind != "field":
            return True
        if asked.label or asked.order:
            return False
        return (
            wording.swapped >= 0.3 or wording.head < _NEAR or (asked.bare and not asked.purpose and wording.said < 0.6)
        )

    def _whole(self, label: str, hidden: bool = False) -> float:
        asked = self._asked
        if compact(label) in (compact(asked.phrase), compact(asked.written)):
            return 1.0
        best = _explained(label, asked.written)
        if best == 0:
            return 0.0
        clauses = [*_CLAUSE_END.split(label), _LIST_ITEM_END.split(label)[0]]
        if hidden:  # spoken names trail off into state and instructions
            clauses += re.split("[,，]", label)
            if asked.label and compact(label).startswith(compact(asked.label)):
                best = max(best, _WHOLE_LABEL)
        if len(clauses) > 2 or clauses[-1] != label:
            saying = [c for c in clauses if share(self._terms, agreement(asked.phrase, c)) > _NEAR]
            best = max([best, *(0.85 * _explained(clause, asked.written) for clause in saying)])
        is_link = asked.role == "link" or (len(self._terms) > 1 and len(terms(label)) > 5 and asked.phrase in label)
        return max(best, 0.8) if is_link and mentions(label, asked.phrase) else 0.97 * best

    def _terms_of(self, names: list[str]) -> list[int]:
        """Which terms of the phrase belong to these names."""
        named = [term for name in names for term in terms(name)]
        needed = {term.key for term in named if term.weight >= 0.5} or {term.key for term in named}
        return [index for index, term in enumerate(self._terms) if term.key in needed]


def _explained(label: str, by: str) -> float:
    """How much of a label the other text accounts for. Counts, prices and list numbers hardly matter."""
    weights = [0.1 if term.is_number else term.weight for term in terms(label)]
    return sum(w * s for w, s in zip(weights, agreement(label, by), strict=True)) / sum(weights) if weights else 0.0


def _head(description: Description, said: tuple[Term, ...]) -> int | None:
    """The verb of a purpose, or the shape that ends a noun phrase."""
    strong = [index for index, term in enumerate(said) if term.weight == 1]
    if not strong or description.label:
        return None
    if said[strong[-1]].is_shape and (not description.purpose or "的" in description.phrase):
        return strong[-1]
    generic = {"change", "set", "open"}
    if description.purpose and said[strong[0]].is_action and not said[strong[0]].senses & generic:
        return strong[0]
    return None
