"""Whether a label or a question asks for more than the one that a flow's author saw or wrote."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grounding.models.encoder import encoder
from grounding.text.comparison import agreement
from grounding.text.labels import label_key, likeness
from grounding.text.meaning import Meaning
from grounding.text.opposites import are_opposites
from grounding.text.sensitive import action_of, actions_in, purpose_of, purposes
from grounding.text.values import Value, values, without_values
from grounding.text.vocabulary import Term, terms
from grounding.text.words import compact, has_han, has_letters

_AMOUNTS = ("money", "percent", "quantity", "number")
_UNLIKELY = 0.25
_SURE = 0.7
_BEYOND_DOUBT = 0.95
_URGING = re.compile(r" (?:right )?now!?$|^(?:立即|马上)")
_CLOSE = 0.55  # cosine of two words that mean about the same
_IDLE_WORDS = ("now", "right now", "immediately", "here", "please", "my", "your", "changes", "continue")
_TOKENS = ("coins", "gems", "diamonds", "gold", "credits", "tokens", "points")
_WIDER = re.compile(r"\b(?:all|every\w*|always|forever|and|then)\b|[&并]|全部|所有|永久")
_ANOTHER_WAY = re.compile(r"(?:\b(?:with|using|via|through|by|as)\b|用)(.+)")


def label_change(agreed: str, label: str) -> str | None:
    """Say how `label` differs from `agreed`, as in "another price than", or return None for a fair rename."""
    agreed, label = label_key(agreed), label_key(label)
    if agreed == label:
        return None
    if adds_a_price(agreed, label):
        return "another price than"
    was, now = (" ".join(without_values(text).replace("#", " ").split()) for text in (agreed, label))
    if compact(was) == compact(now) or not has_letters(now):
        return None
    if _only_urges(was, now):
        return None
    if are_opposites(was, now):
        return "the opposite of"
    return "another action than" if adds_a_sensitive_action(was, now) or _goes_further(was, now) else None


def adds_a_price(agreed: str, label: str) -> bool:
    """Whether the label has a new sum of money, or pays a new amount of anything, such as a game's gems."""
    new = _new_amounts(agreed, label)
    return any(value.kind == "money" for value in new) or (bool(new) and _spends(label))


def adds_a_sensitive_action(agreed: str, label: str) -> bool:
    action = action_of(label)
    return action is not None and action != action_of(agreed) and purposes(agreed)[action] < _UNLIKELY


def question_change(was: Sequence[str], now: Sequence[str], meaning: Meaning) -> str | None:
    """Say how a question, given as its lines, asks for something else than it did. None if it is only reworded."""
    before, after = " ".join(was), " ".join(now)
    if _new_amounts(before, after):
        return "another amount than"
    old, new = ({compact(without_values(line)): line for line in lines} for lines in (was, now))
    gone, came = (
        " ".join(line for key, line in ours.items() if key not in theirs) for ours, theirs in ((old, new), (new, old))
    )
    if not came or "".join(old) == "".join(new):
        return None
    if actions_in(came) - actions_in(before):
        return "another action than"
    return None if not gone or meaning.same_meaning(gone, came) else "something other than"


def _only_urges(agreed: str, label: str) -> bool:
    """Whether the label only adds a "now". That makes any word sound like an action, so only a sure one counts."""
    action = action_of(label)
    return _URGING.sub("", label) == agreed and (action is None or purposes(label)[action] < _BEYOND_DOUBT)


def _new_amounts(was: str, now: str) -> list[Value]:
    """Return the amounts that only `now` has. One that was written without its currency is not new."""
    old = [value for value in values(was) if value.kind in _AMOUNTS]
    plain = [value.amount for value in old if value.kind == "number"]
    return [value for value in values(now) if value.kind in _AMOUNTS and value not in old and value.amount not in plain]


def _spends(label: str) -> bool:
    """Whether a label with a number pays it. A count in brackets, as in "Buy (3)", is no price."""
    if not re.search(r"\d", re.sub(r"[(（]\d+[)）]", "", label)):
        return False
    if action_of(label) == "pay":
        return True
    counts_tokens = any(_is_close(term, _TOKENS) for term in terms(label) if not term.is_number)
    return counts_tokens and not _is_close(terms(label)[0], _TOKENS)  # "Coins 90" is a purse


def _goes_further(agreed: str, label: str) -> bool:
    """Whether the label keeps some of the agreed words, and adds an action, another way to do it or another object.

    A place may gain words freely ("Cart", "My cart"). An action may gain only those that say nothing new.
    """
    is_an_action = purpose_of(agreed) not in ("navigate", "decline")
    if is_an_action and _WIDER.search(label) and not _WIDER.search(agreed):
        return True
    added, lost = _missing(label, agreed), _missing(agreed, label)
    if len(lost) == len([term for term in terms(agreed) if _counts(term)]) and lost:
        return False  # it has other words altogether, which finding has judged
    added = [term for term in added if not _is_close(term, [*_IDLE_WORDS, *(each.text for each in lost)])]
    if not added:
        return False
    extra = ("" if has_han(label) else " ").join(term.text for term in added)
    if not lost and (adds_a_sensitive_action(agreed, extra) or purposes(extra)["change"] >= _SURE):
        return True
    if not lost and any(term.is_action for term in added) and likeness(agreed, label) == "opposed":
        return True
    if not is_an_action:
        return False
    if (way := _ANOTHER_WAY.search(label)) and any(term.text in way[1] for term in added):
        return True
    if lost and any(term.is_action for term in added):
        return False  # another verb, which is neither the opposite nor sensitive
    puts_the_way_first = has_han(label) and label.endswith(agreed)  # Chinese and Japanese do, with no "with"
    return puts_the_way_first or action_of(label) in ("delete", "pay") or not all(term.senses for term in added)


def _missing(text: str, other: str) -> list[Term]:
    """Return the terms of a text that the other does not have, even as a synonym."""
    return [
        term for term, said in zip(terms(text), agreement(text, other), strict=True) if said < 0.5 and _counts(term)
    ]


def _counts(term: Term) -> bool:
    return term.weight >= 0.5


def _is_close(term: Term, words: Sequence[str]) -> bool:
    vectors = encoder().encode([term.text, *words])
    return bool((vectors[1:] @ vectors[0]).max() >= _CLOSE)
