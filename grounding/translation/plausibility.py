"""Judge by the words alone whether a live text can be the translation of a recorded one."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from devices.normalise import normalise
from grounding.models.encoder import encoder
from grounding.outcomes.message_kinds import kind_of_words
from grounding.text.broken import broken_part
from grounding.text.errors import error_chance, is_error
from grounding.text.negation import has_negation, without_negation
from grounding.text.negative_outcomes import UNDER_WAY, negative_outcomes_in
from grounding.text.opposites import are_opposites, is_translated_as_opposite
from grounding.text.sensitive import SENSITIVE_ACTIONS, is_readable, purposes
from grounding.text.values import without_values
from grounding.text.words import has_han
from grounding.translation.amounts import wording

SURE = 0.8  # a closeness from which two texts say the same
UNRELATED = 0.25  # nine in ten translations of a message are closer than this, and nine in ten other messages are not
_RELATED, _NO_CLOSER = 0.5, 0.02
_COGNATE = 80  # of 100, as "Tomato" and "Tomate" are
_UNLIKE_AN_ERROR = 0.3
_SURELY_SENSITIVE, _HARDLY_SENSITIVE = 0.9, 0.25
_SHORT = 5  # words; a longer sentence that is no message may well be negated in one language only
_DENIAL = re.compile(r"\b(?:not|never|cannot)\b|n't\b")
_NO_NEGATORS = {"pt": "no", "pl": "tak", "nl": "pas"}  # words that deny only in other languages
_ADDRESS = re.compile(r"[\w.+-]+@[a-z\d.-]*[a-z\d]", re.ASCII)


def closeness(recorded: str, live: str) -> float:
    """Return how alike two texts are in meaning or spelling, up to 1. Many words are unknown, so 0 says little."""
    letters = fuzz.ratio(wording(recorded), wording(live))
    return max(float(_vector(recorded) @ _vector(live)), letters / 125 if letters >= _COGNATE else 0)


@lru_cache(maxsize=4096)
def cannot_translate(recorded: str, live: str, locale: str = "") -> bool:
    """Whether the live text says something else: an error, the opposite, another outcome or a sensitive action."""
    if look_alike := _NO_NEGATORS.get(locale.partition("-")[0].lower()):
        live = re.sub(rf"(?i)\b{look_alike} ", "", live)
    ours, theirs = normalise(recorded), normalise(live)
    if _ADDRESS.findall(ours) != _ADDRESS.findall(theirs):
        return True
    if broken_part(live) or are_opposites(recorded, live):
        return True
    if is_error(live) and error_chance(recorded) < _UNLIKE_AN_ERROR:
        return True
    is_short = len(ours.split()) <= _SHORT
    contradictions = (_is_denied, is_translated_as_opposite, _is_another_outcome)
    if (is_short or is_a_message(recorded)) and any(applies(recorded, live) for applies in contradictions):
        return True
    return is_short and _adds_a_sensitive_action(recorded, live)


def is_a_message(text: str) -> bool:
    """Whether a text says how something went, or what state it is in."""
    return kind_of_words(normalise(without_values(text, "#"))) == "message"


@lru_cache(maxsize=2048)
def _vector(text: str) -> NDArray[np.float32]:
    return encoder().encode([without_values(text, " ")]).ravel()


def _is_denied(recorded: str, live: str) -> bool:
    """Whether only one is negated. "Upload failed" may be "not uploaded", and "wireless" has a "not" in Chinese."""
    ours, theirs = normalise(recorded), normalise(live)
    if has_negation(theirs) == has_negation(ours) or is_error(recorded):
        return False
    if has_negation(ours):
        return _DENIAL.search(ours) is not None
    whole, rest = closeness(recorded, live), closeness(recorded, without_negation(theirs))
    return not (has_han(live) and whole >= _RELATED and rest - whole < _NO_CLOSER)


def _is_another_outcome(recorded: str, live: str) -> bool:
    """Whether they name different outcomes. An error or a negation may stand for any: "Not in stock" is sold out."""
    ours, theirs = negative_outcomes_in(recorded), negative_outcomes_in(live)
    if (ours & theirs) - {UNDER_WAY} or ours == theirs:
        return False
    if ours - {UNDER_WAY} and is_a_message(recorded):
        is_waiting = "pending" in ours and UNDER_WAY in theirs
        return not (is_waiting or (not theirs and _is_negative(live)))
    if theirs == {UNDER_WAY} and not is_a_message(recorded):
        return False
    return bool(theirs) and not _is_negative(recorded)


def _is_negative(text: str) -> bool:
    return is_error(text) or has_negation(normalise(text))


def _adds_a_sensitive_action(recorded: str, live: str) -> bool:
    was, now = (sum(map(purposes(text).__getitem__, SENSITIVE_ACTIONS)) for text in (recorded, live))
    is_new = now >= _SURELY_SENSITIVE and was < _HARDLY_SENSITIVE and is_readable(live)
    return is_new and closeness(recorded, live) < SURE
