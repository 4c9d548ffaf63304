"""Whether two tasks ask for the same thing. Sounding alike is not enough: every word that matters has to agree."""

from __future__ import annotations

import re
from collections.abc import Hashable

from agent.planning import instructions as say
from agent.planning.clauses import split_task
from agent.planning.grammar import unquote
from agent.planning.instructions import Instruction
from grounding.vocabulary import terms

# Small words that turn a task round.
_TURNING = re.compile(
    r"\b(?:on|off|in|out|up|down|from|not|no|never|without|only|all|before|after|or)\b|n[’']t\b|[不别没无未从上下或]|[^\w\s,.?!'’\"，。？！“”-]",
    re.IGNORECASE,
)
_ASKING_TO_SEE = re.compile(
    r"^(?:(?:can|could) you |i (?:want|need|would like) to |i[’']d like to )?"
    r"(?:show(?: me)?|see|view|find|display|bring up|take me to|go to|open|给我看一?下?|看看|看一下|查看|显示|打开)\s*",
    re.IGNORECASE,
)


def values_for(task: str, known_task: str, known_values: list[str]) -> list[str] | None:
    """What the task has in place of the known one's typed values, or None when it asks for something else."""
    wanted = _meaning(task)
    for values in (known_values, _typed(task), _by_template(task, known_task, known_values)):
        if values is None or len(values) != len(known_values):
            continue
        filled = _swapped(known_task, dict(zip(known_values, values, strict=True)))
        if _meaning(filled) == wanted and all(re.search(whole(value), task) for value in values):
            return values
    return None


def whole(value: str) -> str:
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
    """A value never holds a joint, or "buy tea" would match "buy coffee and delete my account"."""
    template = re.escape(known_task)
    for number, value in enumerate(known_values):
        template = re.sub(whole(re.escape(value)), f"(?P<v{number}>.+)", template, count=1)
    found = re.fullmatch(template, task, re.IGNORECASE)
    values = [found[name] for name in sorted(found.re.groupindex)] if found else []
    plain = all(
        len(value.split()) <= 3 and not re.search(r",|，|\b(?:and|then|to|in|on|with|for)\b|并|再", value)
        for value in values
    )
    return values if found and plain else None


def _meaning(task: str) -> list[Hashable]:
    return [_of_clause(clause.words, clause.instruction) for clause in split_task(task)]


def _of_clause(words: str, instruction: Instruction) -> Hashable:
    match instruction:
        case say.Go(name) | say.Within(name):
            return "go", _gist(name)
        case say.Named() if _ASKING_TO_SEE.match(words):
            return "go", _gist(_ASKING_TO_SEE.sub("", words))
        case say.Named() | say.Avoid():
            return "words", _gist(words)
        case say.Tap(target, long):
            return "tap", long, _gist(target)
        case say.Switch(target, on):
            return "switch", on, _gist(target)
    return instruction


def _gist(words: str) -> Hashable:
    return tuple(term.senses or term.key for term in terms(words)), tuple(_TURNING.findall(words.lower()))
