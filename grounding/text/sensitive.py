"""What a tap on a control does, judged by the meaning of its label in every language that the encoder reads."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from grounding.models.phrases import classifier
from grounding.text.sensitive_words import unknown_words
from grounding.text.values import values
from grounding.text.words import has_letters

SENSITIVE_ACTIONS = ("pay", "delete", "send", "sign-out")
_LONGEST_LABEL = 60  # more than this is prose, which may speak of anything, so only its start counts
_WORDS_OF_PROSE = 4
_LIKELY = 0.5
_SURE = 0.9
_SURELY_HARMLESS = 0.8  # `python -m tools.training.fit_sensitive` prints what this lets through
_SURE_DESPITE_A_VERB = 0.97  # for "Purchase history", one of whose words is an action by itself
_NUMBER = re.compile(r"\d+")
_CLAUSE_END = re.compile(r"[.?!:;\n](?=\s|$)|[。？！؟]")


@lru_cache(maxsize=4096)
def purposes(label: str) -> Mapping[str, float]:
    """Return the probability of each thing that a control may do. tools/training/sensitive_labels.txt lists them."""
    return classifier("sensitive").chances(_NUMBER.sub(" ", _start_of(label)))


def purpose_of(label: str) -> str:
    """Return the likeliest of the `purposes`. A label with no words is taken to navigate."""
    chances = purposes(label)
    return max(chances, key=chances.__getitem__) if has_letters(label) else "navigate"


def action_of(label: str) -> str | None:
    """Return the sensitive action that a label names, if any. Any action with a price on it pays."""
    if has_price(label) and purpose_of(label) != "navigate":
        return "pay"
    return likely_action(purposes(label)) if has_letters(label) else None


def acting_text(texts: Sequence[str]) -> str | None:
    """Return the one of a control's texts, title first, that names a sensitive action, if any does.

    The others mostly describe a row's content, with its price and the like, so they count only beyond doubt.
    """
    if texts and action_of(texts[0]):
        return texts[0]
    read = (text for text in texts[1:] if has_letters(text) and is_readable(text))
    return next((text for text in read if max(map(purposes(text).__getitem__, SENSITIVE_ACTIONS)) >= _SURE), None)


def actions_in(prose: str) -> set[str]:
    """Return the sensitive actions that a question or a message speaks of. One that names a price may pay."""
    clauses = filter(has_letters, _CLAUSE_END.split(prose))
    actions = {likely_action(classifier("sensitive").chances(clause)) for clause in clauses}
    return {action for action in actions if action} or ({"pay"} if has_price(prose) else set())


def only_navigates(label: str, known: str = "") -> bool:
    """Whether there is reason to believe that a tap on the label changes nothing.

    There is none if a word cannot be read, unless the text `known` has that word too.
    """
    if has_price(label) or not is_readable(label, known):
        return False
    if not has_letters(label):
        return True
    has_a_verb = any(map(action_of, _start_of(label).split()))
    return is_surely_harmless(purposes(label), _SURE_DESPITE_A_VERB if has_a_verb else _SURELY_HARMLESS)


def is_readable(label: str, known: str = "") -> bool:
    """Whether the encoder knows the label's words, apart from those in `known`."""
    return set(unknown_words(_start_of(label))) <= set(unknown_words(known.lower()))


def has_price(text: str) -> bool:
    return any(value.kind == "money" for value in values(text))


def likely_action(chances: Mapping[str, float]) -> str | None:
    is_sensitive = sum(chances[action] for action in SENSITIVE_ACTIONS) >= _LIKELY
    return max(SENSITIVE_ACTIONS, key=chances.__getitem__) if is_sensitive else None


def is_surely_harmless(chances: Mapping[str, float], least: float = _SURELY_HARMLESS) -> bool:
    return chances["navigate"] + chances["decline"] >= least


def _start_of(label: str) -> str:
    """Return a label whole, or the first words of prose."""
    return label if len(label) <= _LONGEST_LABEL else " ".join(label.split()[:_WORDS_OF_PROSE])
