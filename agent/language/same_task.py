"""Deciding whether two tasks ask for the same thing. Sounding alike is not enough: every word that matters must
agree.
"""

from __future__ import annotations

import re
from collections.abc import Hashable

from agent.language import instructions as say
from agent.language.clauses import split_task
from agent.language.grammar import unquote
from agent.language.instructions import Instruction
from grounding.text.vocabulary import terms

# Small words and signs that change what a task asks for.
_CHANGES_THE_MEANING = re.compile(
    r"\b(?:on|off|in|out|up|down|from|not|no|never|without|only|all|before|after|or|this|that|these|those)\b|n[’']t\b|[不别没无未从上下或]|[^\w\s,.?!'’\"，。？！“”-]",
    re.IGNORECASE,
)
_ASKING_TO_SEE = re.compile(
    r"^(?:(?:can|could) you |i (?:want|need|would like) to |i[’']d like to )?"
    r"(?:show(?: me)?|see|view|find|display|bring up|take me to|go to|open|给我看一?下?|看看|看一下|查看|显示)\s*",
    re.IGNORECASE,
)


def values_for(task: str, known_task: str, known_values: list[str]) -> list[str] | None:
    """Return the values that `task` types in place of `known_values`, or None if it is a different task."""
    wanted = _meaning(task)
    for values in (known_values, _typed(task), _by_template(task, known_task, known_values)):
        if values is None or len(values) != len(known_values):
            continue
        filled = _swapped(known_task, dict(zip(known_values, values, strict=True)))
        if _meaning(filled) == wanted and all(re.search(whole(value), task) for value in values):
            return values
    return None


def whole(value: str) -> str:
    """Return a pattern that matches the value, but not inside a longer word or number."""
    return rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])"


def _swapped(task: str, swaps: dict[str, str]) -> str:
    return re.sub("|".join(map(whole, swaps)), lambda found: swaps[found[0]], task) if swaps else task


def _typed(task: str) -> list[str]:
    return [text for clause in split_task(task) if (text := _text_of(clause.instruction))]


def _text_of(instruction: Instruction) -> str | None:
    match instruction:
        case say.Search(text) | say.Type(text) | say.Choose(value=text):
            return unquote(text)
    return None


def _by_template(task: str, known_task: str, known_values: list[str]) -> list[str] | None:
    """Read the values off `task`, using the known task as a template.

    A value is replaced only by one of its own form, or "find coffee" would pass for "find my orders".
    """
    if not known_values:
        return None
    pieces = re.split(f"({'|'.join(map(whole, known_values))})", known_task)
    slots = [_value_pattern(value, before) for before, value in zip(pieces[::2], pieces[1::2], strict=False)]
    template = "".join(re.escape(words) + slot for words, slot in zip(pieces[::2], [*slots, ""], strict=True))
    found = re.fullmatch(template, task, re.IGNORECASE)
    swaps = dict(zip(pieces[1::2], found.groups(), strict=True)) if found else {}
    is_a_ui_word = any(term.senses for old, new in swaps.items() if new != old for term in terms(new))
    return [swaps.get(value, value) for value in known_values] if found and not is_a_ui_word else None


def _value_pattern(value: str, before: str) -> str:
    if before.endswith(('"', "“", "「")):
        return r"([^\"”」]+)"
    if value.isdecimal():
        return r"(\d+)"
    return r"([A-Za-z]+|\$\{\w+\})" if value.isascii() and value.isalpha() else f"({re.escape(value)})"


def _meaning(task: str) -> list[Hashable]:
    return [_of_clause(clause.words, clause.instruction) for clause in split_task(task)]


def _of_clause(words: str, instruction: Instruction) -> Hashable:
    match instruction:
        case say.Go(name, may_switch_on=True):
            return "go or switch on", _comparable_form(name)
        case say.Go(name) | say.Within(name):
            return "go", _comparable_form(name)
        case say.Named() if _ASKING_TO_SEE.match(words):
            return "go", _comparable_form(_ASKING_TO_SEE.sub("", words))
        case say.Named() | say.Avoid():
            return "words", _comparable_form(words)
        case say.Tap(target, long):
            return "tap", long, _comparable_form(target)
        case say.Switch(target, on):
            return "switch", on, _comparable_form(target)
    return instruction


def _comparable_form(words: str) -> Hashable:
    """Reduce words to a form that is equal for synonyms, but not for other plurals, letters or signs."""
    said = tuple((term.senses or term.key, term.text.endswith("s")) for term in terms(words))
    return (
        said,
        tuple(_CHANGES_THE_MEANING.findall(words.lower())),
        tuple(re.findall(r"(?<=\w )[A-Z]\b|-(?=\d)", words)),
    )
