"""How well a candidate's words, and its icon, say what a description says."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grounding.description import purposes
from grounding.description.model import Description
from grounding.perception.candidates import Candidate, side_by_side
from grounding.text.comparison import SYNONYM, agreement, contradicts, mentions, share
from grounding.text.vocabulary import terms
from grounding.text.words import compact, has_han, words

CLAUSE_END = re.compile(r"[/|·•?？!！:：()（）《》“”\"\n]|\. |。| [-–—] ")
_LIST_ITEM_END = re.compile(r" & | and |[和与]")
_THERE = 0.8  # a term that scores this is there
_HINTED = 0.5  # and this, at least hinted at
_GLIMPSED = 0.3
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
    headless: float = 0.0  # it lacks the word that the rest only qualifies
    unlike: float = 0.0  # it looks like a different label
    icon: float = 0.0
    apart: bool = False  # what the description names is on the screen, but not in its row
    refused: bool = False


class Reader:
    """Compares the candidates of one screen with one description."""

    def __init__(self, description: Description, candidates: list[Candidate], package: str) -> None:
        self._asked = description
        self._terms = terms(description.phrase)
        labels = [label for candidate in candidates for label in candidate.labels]
        self._elsewhere = agreement(description.phrase, " | ".join([package, *labels]))
        self._texts = [candidate for candidate in candidates if candidate.text]
        headings = {compact(c.text) for c in candidates if c.control is None}
        self._headings = [float(compact(term.text) in headings and index > 0) for index, term in enumerate(self._terms)]
        self.is_a_heading = compact(description.phrase) in headings
        self._head = purposes.head(description)
        self._deed = purposes.deed(description)
        self._label = self._terms_of([description.label])
        self._names = self._terms_of(description.names)

    def names_are_on_screen(self) -> bool:
        return all(self._elsewhere[index] >= _THERE for index in self._label[:1] + self._names)

    def compare(self, candidate: Candidate, hints: Hints) -> Wording:
        if not self._terms:
            return Wording()
        phrase = self._asked.phrase
        by_label = {label: agreement(phrase, label) for label in candidate.labels}
        by_id = [0.9 * score for score in agreement(phrase, candidate.sort)]
        company = agreement(phrase, " | ".join(candidate.company))
        translated = [SYNONYM * hints.translates] * len(self._terms)
        own = _best(by_id, hints.pictured, hints.related, translated, *by_label.values())
        # The icon model may know the whole phrase, but can be swayed by one word of it.
        icon = hints.icon if self._head is None else min(hints.icon, own[self._head] + 0.2)

        wholes = {label: self._whole(label, candidate) for label in by_label}
        label = max(by_label, key=lambda label: share(self._terms, by_label[label]) + wholes[label], default="")
        # A sentence may hold a word and its opposite, as in "New here? Create a login".
        opposed = icon < _HINTED and contradicts(phrase, label)
        if opposed and (self._asked.terse or self._asked.label or len(terms(label)) <= 3):
            return Wording(refused=True)
        # An id is too unsure to vouch for a name that the control's own text does not bear out.
        by_sort = by_id if not candidate.text or candidate.kind == "field" else translated
        pictured = [_THERE * (max(score, icon) >= _HINTED) for score in hints.pictured]
        sure = _best(company, translated, pictured, by_sort, *by_label.values())
        if wholes.get(label, 0) >= 0.9 and candidate.control and not self._asked.quoted:
            sure = _best(sure, self._headings)  # "Sepia theme" is Sepia, where Theme is a heading
        if self._lacks_the_deed(candidate, own, hints) or self._lacks_a_name(sure):
            return Wording(refused=True)

        whole = max(wholes.get(label, 0.0), translated[0], self._weighiest(hints.pictured), icon)
        if _is_a_sign(candidate) or self._asked.role in ("field", "text"):  # its text may be only a value
            whole = max(whole, 0.8 * self._weighiest(by_id))
        head = max(self._weighiest(own) if self._head is None else own[self._head], icon)
        context = _best(company, [0.6 * score for score in self._elsewhere])
        in_row = agreement(phrase, " | ".join(self._row_of(candidate))) if self._names else ()
        missing = share(self._terms, [float(score < _HINTED) for score in _best(own, company)])
        wording = Wording(
            said=max(share(self._terms, own), icon),
            whole=whole,
            head=head,
            headless=float(self._head is not None and head < 0.3),
            around=head * share(self._terms, [max(0, far - mine) for mine, far in zip(own, context, strict=True)]),
            swapped=min(missing, 1 - whole)
            if _is_worded(candidate) and max(own) >= _THERE and not self._is_the_value(candidate)
            else 0.0,
            icon=icon,
            apart=any(max(sure[index], in_row[index]) < _THERE for index in self._names),
        )
        unlike = (
            opposed
            or any(sure[index] < _HINTED for index in self._label)
            or self._is_another(candidate, wording, label)
        )
        # Asked for by its shape, an icon with a related name must also look the part.
        misshapen = self._asked.role == "icon" and self._terms[-1].is_shape and head < _THERE and hints.icon < 0.3
        return replace(
            wording, unlike=float(unlike or misshapen), refused=unlike and not opposed and _is_literal(self._asked)
        )

    def _lacks_the_deed(self, candidate: Candidate, own: list[float], hints: Hints) -> bool:
        if self._deed is None or candidate.kind == "toggle":  # a switch both does and undoes
            return False
        return own[self._deed] < _HINTED and hints.pictured[self._deed] < _GLIMPSED

    def _lacks_a_name(self, sure: list[float]) -> bool:
        asked = self._asked
        # In "the Google sign-in button" only "Google" is certain to be spelt so.
        capitals = {first for word in asked.label.split() if not word.islower() for first in words(word)}
        spelt = [i for i in self._label if asked.quoted or asked.bare or words(self._terms[i].text)[0] in capitals]
        if any(sure[index] < _THERE for index in spelt):
            return True
        return any(max(sure[index], self._elsewhere[index]) < _THERE for index in self._names)

    def _is_another(self, candidate: Candidate, wording: Wording, label: str) -> bool:
        """A few words typed as a label mean that label, not one that shares a word with it."""
        asked = self._asked
        if not label or asked.order or self._is_the_value(candidate):
            return False
        if wording.whole < _WHOLE_LABEL and candidate.kind != "field":
            if asked.bare and (asked.label or (asked.terse and has_han(asked.phrase) and not asked.purpose)):
                return True
            if len(words(asked.label)) > 1 and not (mentions(label, asked.label) or _has_only_terms(asked.label)):
                return True
        if not asked.terse:
            return False
        lacks_a_word = (
            not (asked.purpose or asked.label or "的" in asked.phrase) and wording.said + wording.around < 0.6
        )
        # "Add a note" is no more "Add a contact" for being the unseen name of an icon.
        acts_on_another = (
            asked.purpose and wording.said < 0.6 and len(terms(label)) > 1 and _explained(label, asked.written) < 0.6
        )
        if asked.purpose and len(words(asked.phrase)) > (4 if has_han(asked.phrase) else 2):
            # A longer purpose may be put in other words, though Chinese has no capital to mark a label by.
            return acts_on_another if wording.head >= _THERE else has_han(asked.phrase) and wording.head < _HINTED
        return (
            acts_on_another
            or wording.swapped >= 0.3
            or wording.head < _HINTED
            or (lacks_a_word and _is_worded(candidate))
        )

    def _row_of(self, candidate: Candidate) -> list[str]:
        return [text.text for text in self._texts if side_by_side(text.box, candidate.place)]

    def _is_the_value(self, candidate: Candidate) -> bool:
        """As "5:45" is for "the departure time", though it says neither word."""
        return self._asked.role == "text" and agreement(self._asked.phrase, candidate.sort)[-1] >= _THERE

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


def _is_literal(asked: Description) -> bool:
    """Whether the words are a label that is either there or not, rather than an account of the thing."""
    labelled = asked.role in ("toggle", "field") or (bool(asked.label) and asked.role in ("button", "link", "tab"))
    return asked.bare or asked.quoted or labelled


def _has_only_terms(label: str) -> bool:
    """Whether no small word of it was let off, as "Use" would be in "Use phone"."""
    return sum(len(words(term.text)) for term in terms(label) if term.weight > 0.5) == len(words(label))


def _is_worded(candidate: Candidate) -> bool:
    named = candidate.names and candidate.kind in ("field", "area")
    return bool(not _is_a_sign(candidate) or candidate.caption or named)


def _is_a_sign(candidate: Candidate) -> bool:
    """Whether it shows no word: nothing, or only the likes of "C" and "<<"."""
    return not re.search(r"\w\w", candidate.text) and not has_han(candidate.text)


def _explained(label: str, by: str) -> float:
    """How much of a label the other text accounts for. Counts, prices and list numbers hardly matter."""
    weights = [0.1 if term.is_number else term.weight for term in terms(label)]
    return sum(w * s for w, s in zip(weights, agreement(label, by), strict=True)) / sum(weights) if weights else 0.0
