"""How well a candidate's words, and its icon, say what a description says."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grounding.candidates import Candidate
from grounding.description import Description
from grounding.text import SYNONYM, agreement, contradicts, mentions, share
from grounding.vocabulary import Term, terms
from grounding.words import compact, has_han, words

CLAUSE_END = re.compile(r"[/|·•?？!！:：()（）《》“”\"\n]|\. |。| [-–—] ")
_LIST_ITEM_END = re.compile(r" & | and |[和与]")
_THERE = 0.8  # a term that scores this is there
_HINTED = 0.5  # and this, at least hinted at
_WHOLE_LABEL = 0.75


@dataclass(frozen=True)
class Hints:
    """What the models make of one candidate."""

    pictured: Sequence[float]  # for each term of the phrase, how well its icon shows that
    related: Sequence[float]  # for each term, how close the nearest of its words is in meaning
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

    def is_on_screen(self, only_names: bool) -> bool:
        needed = self._label + self._names if only_names else self._terms_of([self._asked.phrase])
        return all(self._elsewhere[index] >= _THERE for index in needed)

    def compare(self, candidate: Candidate, hints: Hints) -> Wording:
        if not self._terms:
            return Wording()
        phrase = self._asked.phrase
        by_label = {label: agreement(phrase, label) for label in candidate.labels}
        by_id = [0.9 * score for score in agreement(phrase, candidate.identifier)]
        company = agreement(phrase, " | ".join(candidate.company))
        translated = [SYNONYM * hints.translates] * len(self._terms)
        own = _best(by_id, hints.pictured, hints.related, translated, *by_label.values())

        wholes = {label: self._whole(label, candidate) for label in by_label}
        label = max(by_label, key=lambda label: share(self._terms, by_label[label]) + wholes[label], default="")
        whole = max(wholes.get(label, 0.0), translated[0], self._weighiest(hints.pictured), hints.icon)
        if not candidate.text or self._asked.role == "field":  # a field's text is only what it holds
            whole = max(whole, 0.8 * self._weighiest(by_id))
        head = max(self._weighiest(own) if self._head is None else own[self._head], hints.icon)
        context = _best(company, [0.6 * score for score in self._elsewhere])
        around = head * share(self._terms, [max(0, far - mine) for mine, far in zip(own, context, strict=True)])
        missing = share(self._terms, [float(score < _HINTED) for score in _best(own, company)])
        swapped = min(missing, 1 - whole) if _is_worded(candidate) and max(own) >= _THERE else 0.0
        wording = Wording(max(share(self._terms, own), hints.icon), whole, head, around, swapped)

        # An id is too unsure to vouch for a name that the control's own text does not bear out.
        pictured = [_THERE * (max(score, hints.icon) >= _HINTED) for score in hints.pictured]
        sure = _best(company, translated, pictured, *by_label.values(), *([] if candidate.text else [by_id]))
        refused = self._lacks_a_name(sure) or self._is_another(candidate, wording, label)
        return (
            Wording(refused=True) if refused or (not hints.icon >= _HINTED and contradicts(phrase, label)) else wording
        )

    def _lacks_a_name(self, sure: list[float]) -> bool:
        asked = self._asked
        # In "the Google sign-in button" only "Google" is certain to be spelt so.
        capitals = self._terms_of([word for word in asked.label.split() if not word.islower()])
        exact = self._label if asked.quoted or asked.bare else capitals
        if any(sure[index] < (_THERE if index in exact else _HINTED) for index in self._label):
            return True
        return any(max(sure[index], self._elsewhere[index]) < _THERE for index in self._names)

    def _is_another(self, candidate: Candidate, wording: Wording, label: str) -> bool:
        """A few words typed as a label mean that label, not one that shares a word with it."""
        asked = self._asked
        as_label = bool(asked.label) or (asked.terse and has_han(asked.phrase) and not asked.purpose)
        if label and as_label and wording.whole < _WHOLE_LABEL and candidate.kind != "field":
            loosely_there = len(words(asked.phrase)) == 1 or mentions(label, asked.phrase) or not asked.label
            if asked.bare or not (
                loosely_there or (wording.whole >= _HINTED and not asked.quoted and _names_all(asked))
            ):
                return True
        if not (label or candidate.caption) or not asked.terse or asked.label or asked.order:
            return False
        lacks_a_word = not asked.purpose and "的" not in asked.phrase and wording.said + wording.around < 0.6
        return wording.swapped >= 0.3 or wording.head < _HINTED or (lacks_a_word and _is_worded(candidate))

    def _whole(self, label: str, candidate: Candidate) -> float:
        asked = self._asked
        if compact(label) in (compact(asked.phrase), compact(asked.written)):
            wraps = candidate.paragraph is not None and label == candidate.text and not asked.label
            return 0.6 if wraps else 1.0 if label == asked.phrase else 0.97
        best = _explained(label, asked.written)
        if best == 0 or (candidate.paragraph and label == candidate.text and not asked.label):
            return 0.6 * best
        clauses = [*CLAUSE_END.split(label), _LIST_ITEM_END.split(label)[0]]
        if label != candidate.text:  # spoken names trail off into state and instructions
            clauses += re.split("[,，]", label)
            if candidate.kind == "icon" and compact(label).startswith(compact(asked.phrase)):
                best = max(best, 0.8)
        saying = [c for c in clauses if c != label and share(self._terms, agreement(asked.phrase, c)) >= _HINTED]
        best = max([best, *(0.88 * _explained(clause, asked.written) for clause in saying)])
        in_prose = len(self._terms) > 1 and len(terms(label)) > 5 and asked.phrase in label
        specific = asked.role == "link" or in_prose or len(self._terms) > 2
        return max(0.95 * best, 0.8 if specific and mentions(label, asked.phrase) else 0.0)

    def _weighiest(self, scores: Sequence[float]) -> float:
        heaviest = max(term.weight for term in self._terms)
        return max(score * term.weight / heaviest for score, term in zip(scores, self._terms, strict=True))

    def _terms_of(self, names: list[str]) -> list[int]:
        """Which terms of the phrase belong to these names."""
        named = [term for name in names for term in terms(name)]
        needed = {term.key for term in named if term.weight >= 0.5} or {term.key for term in named}
        return [index for index, term in enumerate(self._terms) if term.key in needed]


def _best(*scores: Sequence[float]) -> list[float]:
    return [max(of_term) for of_term in zip(*scores, strict=True)]


def _names_all(asked: Description) -> bool:
    """Whether every word of the label is a term, so that none was let off."""
    return sum(len(words(term.text)) for term in terms(asked.label) if term.weight == 1) == len(words(asked.label))


def _is_worded(candidate: Candidate) -> bool:
    return bool(candidate.text or candidate.caption or (candidate.names and candidate.kind in ("field", "area")))


def _explained(label: str, by: str) -> float:
    """How much of a label the other text accounts for. Counts, prices and list numbers hardly matter."""
    weights = [0.1 if term.is_number else term.weight for term in terms(label)]
    return sum(w * s for w, s in zip(weights, agreement(label, by), strict=True)) / sum(weights) if weights else 0.0


def _head(description: Description, said: tuple[Term, ...]) -> int | None:
    """The verb of a purpose, or the shape that ends a noun phrase."""
    strong = [index for index, term in enumerate(said) if term.weight == 1]
    if not strong or description.label:
        return None
    first, last = said[strong[0]], said[strong[-1]]
    if last.is_shape and (not description.purpose or "的" in description.phrase):
        return strong[-1]
    if description.purpose and first.is_action and first.senses.isdisjoint(("change", "set", "open")):
        return strong[0]
    return None
