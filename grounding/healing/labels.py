"""Whether two labels name the same thing, across builds."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from grounding.models.encoder import encoder
from grounding.text import SYNONYM, agreement, contradicts, share, similarity
from grounding.vocabulary import Term, terms
from grounding.words import compact, normalise

_NUMBER = re.compile(r"(?:(?<!\w)[-+−])?\d+(?:[.,:/-]\d+)*")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(rf"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?(?:{_MONTH} #|# {_MONTH})|# ?[ap]m\b")
_LONGEST = 120
_WIDENING = frozenset(
    ["all", "every", "everything", "everyone", "forever", "permanently", "always", "全部", "所有", "永久"]
)

Relation = Literal["same", "renumbered", "synonym", "extended", "qualified", "reworded", "opposed"]


class Likeness(NamedTuple):
    relation: Relation
    grade: float  # 0 to 1


@lru_cache(maxsize=32768)
def label_key(text: str) -> str:
    """The same for labels that differ in case, spacing or a closing colon or ellipsis."""
    plain = normalise(text[:_LONGEST].replace("\ufffc", ""))
    return plain.rstrip(".: ") or plain


def unnumbered(label: str) -> str:
    """With a mark for each number, date and time of day."""
    return _DATE.sub("#", _NUMBER.sub("#", label))


def numbers(label: str) -> list[str]:
    return _NUMBER.findall(label)


def has_digits(label: str) -> bool:
    return _NUMBER.search(label) is not None


def has_letters(label: str) -> bool:
    return any(character.isalpha() for character in label)


@lru_cache(maxsize=32768)
def likeness(one: str, other: str) -> Likeness:
    """`extended` adds or drops words of user interfaces ("Dark", "Dark theme"); `qualified`, any others."""
    if one == other or (compact(one) == compact(other) and numbers(one) == numbers(other)):
        return Likeness("same", 1.0)
    if unnumbered(one) == unnumbered(other):
        return Likeness("renumbered", 0.5)
    if contradicts(one, other):
        return Likeness("opposed", 0.0)
    ours, theirs = _unsaid(one, other), _unsaid(other, one)
    if any(term.text in _WIDENING for term in ours + theirs):
        return Likeness("opposed", 0.0)
    kept = sorted((share(terms(one), agreement(one, other)), share(terms(other), agreement(other, one))))
    short, long = sorted((one, other), key=len)
    if kept[0] >= SYNONYM:
        return Likeness("synonym", kept[0])
    if kept[1] >= SYNONYM or long.startswith(f"{short} "):
        is_plain = all(term.senses or term.weight <= 0.5 or term.is_number for term in ours + theirs)
        return Likeness("extended" if is_plain else "qualified", kept[0])
    if any(term.is_action for term in ours) and any(term.is_action for term in theirs):
        return Likeness("opposed", 0.0)
    vectors = encoder().encode([one, other])
    return Likeness("reworded", max(similarity(one, other), float(vectors[0] @ vectors[1])))


def agree(one: str, other: str) -> bool:
    return likeness(one, other).relation in ("same", "synonym", "extended")


def _unsaid(label: str, other: str) -> list[Term]:
    return [term for term, said in zip(terms(label), agreement(label, other), strict=True) if said < 0.5]
