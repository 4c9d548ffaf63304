"""Comparing a description's words with what a candidate says and shows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grounding.description import purposes
from grounding.description.model import Description
from grounding.perception.candidates import Candidate, side_by_side
from grounding.text.comparison import SYNONYM, agreement, contradicts, mentions, share
from grounding.text.dates import has_date
from grounding.text.vocabulary import terms
from grounding.text.words import compact, has_han, holds_phrase, words

CLAUSE_END = re.compile(r"[/|·•?？!！()（）《》“”\"\n]|(?<!\d)[:：]|[:：](?!\d)|\. |。| [-–—] ")
_LIST_ITEM_END = re.compile(r" & | and |[和与]")
_VALUE = re.compile(r"\d:\d\d|[$€£¥￥₹₩₽#] ?\d|\d ?[%€元]|\d[.,]\d\d\b|\d{4}|\b[A-Z]{1,3}-?\d+\b|\b\d+[A-Z]\b")
_PRESENT = 0.8  # a term that scores this much is certainly in the text
_LIKELY = 0.5  # and one that scores this much probably is
_FAINT = 0.3
_WHOLE_LABEL = 0.75


@dataclass(frozen=True)
class ModelScores:
    """The encoders' and the icon model's scores for one candidate, each from 0 to 1."""

    icon_by_term: Sequence[float]  # for each term of the phrase, how well its icon shows that
    meaning_by_term: Sequence[float]  # for each term, how close the nearest of its words is in meaning
    icon: float = 0.0  # how well its icon shows the phrase
    meaning: float = 0.0  # how close its labels are to the phrase
    translates: bool = False  # a label says the phrase in another language


@dataclass(frozen=True)
class TextMatch:
    """How one candidate's words compare with the description's. Each number is from 0 to 1."""

    words_found: float = 0.0  # how much of the description the candidate says
    label_explained: float = 0.0  # how much of the candidate's label the description says
    head_found: float = 0.0  # it has the main word, which the others only qualify
    words_nearby: float = 0.0  # how many of the missing words are near it, or elsewhere on the screen
    word_replaced: float = 0.0  # it says something else in place of a word
    head_missing: float = 0.0  # it lacks the main word
    other_label: float = 0.0  # it looks like a different label
    icon: float = 0.0
    name_in_other_row: bool = False  # what the description names is on the screen, but not in its row
    refused: bool = False


class TextMatcher:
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
        self._head = purposes.head_term(description)
        self._required_verb = purposes.required_verb(description)
        self._label = self._terms_of([description.label])
        self._names = self._terms_of(description.names)

    def names_are_on_screen(self) -> bool:
        return all(self._elsewhere[index] >= _PRESENT for index in self._label[:1] + self._names)

    def compare(self, candidate: Candidate, by_models: ModelScores) -> TextMatch:
        """Compare one candidate with the description."""
        if not self._terms:
            return TextMatch()
        phrase = self._asked.phrase
        by_label = {label: agreement(phrase, label) for label in candidate.labels}
        by_id = [0.9 * score for score in agreement(phrase, candidate.sort)]
        company = agreement(phrase, " | ".join(candidate.company))
        translated = [SYNONYM * by_models.translates] * len(self._terms)
        own = _best(by_id, by_models.icon_by_term, by_models.meaning_by_term, translated, *by_label.values())
        # The icon model may know the whole phrase, but can be swayed by one word of it.
        icon = by_models.icon if self._head is None else min(by_models.icon, own[self._head] + 0.2)

        explained = {label: self._label_explained(label, candidate) for label in by_label}
        label = max(by_label, key=lambda label: share(self._terms, by_label[label]) + explained[label], default="")
        # A sentence may hold a word and its opposite, as in "New here? Create a login".
        opposed = icon < _LIKELY and contradicts(phrase, label)
        if opposed and (self._asked.is_short or self._asked.label or len(terms(label)) <= 3):
            return TextMatch(refused=True)
        # A resource id confirms a name only where the control has no text of its own.
        by_sort = by_id if not candidate.text or candidate.kind == "field" else translated
        icon_by_term = [_PRESENT * (max(score, icon) >= _LIKELY) for score in by_models.icon_by_term]
        sure = _best(company, translated, icon_by_term, by_sort, *by_label.values())
        if explained.get(label, 0) >= 0.9 and candidate.control and not self._asked.quoted:
            sure = _best(sure, self._headings)  # "Sepia theme" is Sepia, where Theme is a heading
        if self._lacks_required_verb(candidate, own, by_models) or self._lacks_a_name(sure):
            return TextMatch(refused=True)

        whole = max(explained.get(label, 0.0), translated[0], self._best_by_weight(by_models.icon_by_term), icon)
        if _shows_no_word(candidate) or self._asked.role in ("field", "text"):  # its text may be only a value
            whole = max(whole, 0.8 * self._best_by_weight(by_id))
        head = max(self._best_by_weight(own) if self._head is None else own[self._head], icon)
        context = _best(company, [0.6 * score for score in self._elsewhere])
        in_row = agreement(phrase, " | ".join(self._row_of(candidate))) if self._names else ()
        missing = share(self._terms, [float(score < _LIKELY) for score in _best(own, company)])
        text_match = TextMatch(
            words_found=max(share(self._terms, own), icon),
            label_explained=whole,
            head_found=head,
            head_missing=float(self._head is not None and head < 0.3),
            words_nearby=head
            * share(self._terms, [max(0, far - mine) for mine, far in zip(own, context, strict=True)]),
            word_replaced=min(missing, 1 - whole)
            if _has_words(candidate) and max(own) >= _PRESENT and not self._is_the_value(candidate)
            else 0.0,
            icon=icon,
            name_in_other_row=any(max(sure[index], in_row[index]) < _PRESENT for index in self._names),
        )
        other_label = (
            opposed
            or any(sure[index] < _LIKELY for index in self._label)
            or self._is_another_label(candidate, text_match, label)
        )
        # Asked for by its shape, an icon with a related name must also have that shape.
        wrong_shape = (
            self._asked.role == "icon" and self._terms[-1].is_shape and head < _PRESENT and by_models.icon < 0.3
        )
        return replace(
            text_match,
            other_label=float(other_label or wrong_shape),
            refused=other_label and not opposed and _is_literal(self._asked),
        )

    def _lacks_required_verb(self, candidate: Candidate, own: list[float], by_models: ModelScores) -> bool:
        if self._required_verb is None or candidate.kind == "toggle":  # a switch both does and undoes
            return False
        return own[self._required_verb] < _LIKELY and by_models.icon_by_term[self._required_verb] < _FAINT

    def _lacks_a_name(self, sure: list[float]) -> bool:
        """Whether a capitalised word or proper name of the description is missing."""
        asked = self._asked
        # In "the Google sign-in button" only "Google" is certain to be spelt so.
        capitals = {first for word in asked.label.split() if not word.islower() for first in words(word)}
        spelt = [i for i in self._label if asked.quoted or asked.bare or words(self._terms[i].text)[0] in capitals]
        if any(sure[index] < _PRESENT for index in spelt):
            return True
        return any(max(sure[index], self._elsewhere[index]) < _PRESENT for index in self._names)

    def _is_another_label(self, candidate: Candidate, text_match: TextMatch, label: str) -> bool:
        """Whether the candidate only shares a word with the label asked for, as "Display size" does with "Display"."""
        asked = self._asked
        if not label or asked.order or self._is_the_value(candidate):
            return False
        if text_match.label_explained < _WHOLE_LABEL and candidate.kind != "field":
            if asked.bare and (asked.label or (asked.is_short and has_han(asked.phrase) and not asked.purpose)):
                return True
            if len(words(asked.label)) > 1 and not (mentions(label, asked.label) or _every_word_counts(asked.label)):
                return True
        if not asked.is_short:
            return False
        lacks_a_word = (
            not (asked.purpose or asked.label or "的" in asked.phrase)
            and text_match.words_found + text_match.words_nearby < 0.6
        )
        # "Add a note" is no more "Add a contact" when it is an icon's content description.
        acts_on_another = (
            asked.purpose
            and text_match.words_found < 0.6
            and len(terms(label)) > 1
            and _share_explained(label, asked.written) < 0.6
        )
        if asked.purpose and len(words(asked.phrase)) > (4 if has_han(asked.phrase) else 2):
            # A longer purpose may be put in other words, though Chinese has no capital to mark a label by.
            return (
                acts_on_another
                if text_match.head_found >= _PRESENT
                else has_han(asked.phrase) and text_match.head_found < _LIKELY
            )
        return (
            acts_on_another
            or text_match.word_replaced >= 0.3
            or text_match.head_found < _LIKELY
            or (lacks_a_word and _has_words(candidate))
        )

    def _row_of(self, candidate: Candidate) -> list[str]:
        return [text.text for text in self._texts if side_by_side(text.box, candidate.place)]

    def _is_the_value(self, candidate: Candidate) -> bool:
        """Whether the candidate is a value of the kind asked for, as "5:45" is for "the departure time"."""
        return self._asked.role == "text" and agreement(self._asked.phrase, candidate.sort)[-1] >= _PRESENT

    def _label_explained(self, label: str, candidate: Candidate) -> float:
        """Return how much of the label, or of its best clause, the description accounts for."""
        asked = self._asked
        if compact(label) in (compact(asked.phrase), compact(asked.written)):
            wraps = candidate.paragraph is not None and label == candidate.text and not asked.label
            return 0.6 if wraps else 1.0 if label == asked.phrase else 0.97
        best = _share_explained(label, asked.written)
        if self._is_named_by_value(label):
            return max(0.95 * best, 0.8)
        if best == 0 or (candidate.paragraph and label == candidate.text and not asked.label):
            return 0.6 * best
        clauses = [*CLAUSE_END.split(label), _LIST_ITEM_END.split(label)[0]]
        if label != candidate.text:  # a content description often goes on with a state or an instruction
            clauses += re.split("[,，]", label)
            if candidate.kind == "icon" and compact(label).startswith(compact(asked.phrase)):
                best = max(best, 0.8)
        saying = [c for c in clauses if c != label and share(self._terms, agreement(asked.phrase, c)) >= _LIKELY]
        best = max([best, *(0.88 * _share_explained(clause, asked.written) for clause in saying)])
        in_prose = len(self._terms) > 1 and len(terms(label)) > 5 and asked.phrase in label
        specific = asked.role == "link" or in_prose or len(self._terms) > 2
        return max(0.95 * best, 0.8 if specific and mentions(label, asked.phrase) else 0.0)

    def _is_named_by_value(self, label: str) -> bool:
        """Whether the phrase is a time, date, price, code or reference number that the label shows among other words.

        Such a value picks out its row, as "07:30" does "07:30 Weekdays", but not a command such as "Delete 07:30".
        """
        phrase = self._asked.phrase
        if not (_VALUE.search(phrase) or has_date(phrase)) or not holds_phrase(label, phrase):
            return False
        return not terms(label)[0].is_action or words(label)[0] == words(phrase)[0]

    def _best_by_weight(self, scores: Sequence[float]) -> float:
        heaviest = max(term.weight for term in self._terms)
        return max(score * term.weight / heaviest for score, term in zip(scores, self._terms, strict=True))

    def _terms_of(self, names: list[str]) -> list[int]:
        """Return the indexes of the phrase's terms that belong to these names."""
        named = [term for name in names for term in terms(name)]
        needed = {term.key for term in named if term.weight >= 0.5} or {term.key for term in named}
        return [index for index, term in enumerate(self._terms) if term.key in needed]


def _best(*scores: Sequence[float]) -> list[float]:
    return [max(of_term) for of_term in zip(*scores, strict=True)]


def _is_literal(asked: Description) -> bool:
    """Whether the description gives a label, which is either there or not, rather than describing the target."""
    labelled = asked.role in ("toggle", "field") or (bool(asked.label) and asked.role in ("button", "link", "tab"))
    return asked.bare or asked.quoted or labelled


def _every_word_counts(label: str) -> bool:
    """Whether the label has no filler word. "Use phone" has one."""
    return sum(len(words(term.text)) for term in terms(label) if term.weight > 0.5) == len(words(label))


def _has_words(candidate: Candidate) -> bool:
    named = candidate.names and candidate.kind in ("field", "area")
    return bool(not _shows_no_word(candidate) or candidate.caption or named)


def _shows_no_word(candidate: Candidate) -> bool:
    """Whether the candidate shows no text, or only a sign such as "C" or "<<"."""
    return not re.search(r"\w\w", candidate.text) and not has_han(candidate.text)


def _share_explained(label: str, by: str) -> float:
    """Return how much of a label the other text accounts for. Counts, prices and list numbers hardly matter."""
    weights = [0.1 if term.is_number else term.weight for term in terms(label)]
    return sum(w * s for w, s in zip(weights, agreement(label, by), strict=True)) / sum(weights) if weights else 0.0
