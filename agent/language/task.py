"""Parse a task into clauses, and check all that needs no phone."""

from __future__ import annotations

from collections.abc import Iterator

from agent.language import instructions as say
from agent.language.clauses import split_task
from agent.language.goal_parser import with_goals
from agent.language.grammar import unquote
from agent.language.instructions import Clause, Instruction
from agent.language.references import with_references
from agent.language.requests import names_and_values, with_requests
from devices.actions import Done
from devices.errors import UsageError
from devices.text import checked_text
from tasks.masking.names import SECRET_WORDS
from tasks.parameters import Parameters
from tasks.task_lists import LONGEST_TASK


def read_task(task: str, parameters: Parameters) -> list[Clause]:
    """Return a task's clauses, or raise `UsageError`. A password spelt out in the task is a secret from here on."""
    parameters.expand(checked_text(task, "The task", LONGEST_TASK))
    clauses = clauses_of(task)
    if all(isinstance(clause.instruction, say.Avoid) for clause in clauses):
        raise UsageError('The task has no step. Spell the steps out, such as "open Settings and tap Display".')
    for before, clause in zip([None, *clauses], clauses, strict=False):
        for name, text in _values(clause.instruction):
            if SECRET_WORDS.search(name or (before.words if before else "")):
                parameters.hide(parameters.expand(unquote(text)))
    return clauses


def clauses_of(task: str) -> list[Clause]:
    """Return the steps, requests and goals that a task is made of."""
    clauses = [clause for clause in split_task(task) if clause.instruction != say.Do(Done())]
    return with_goals(with_requests(with_references(clauses)))


def _values(instruction: Instruction) -> Iterator[tuple[str | None, str]]:
    """Yield each value that an instruction may type, after its name."""
    match instruction:
        case say.Type(text, name) | say.Choose(name, text):
            yield name, text
        case say.Fill(parts=parts, steps=steps):
            yield from (value for step in steps for value in _values(step))
            for part in parts:
                readings = [reading for reading in names_and_values(part) if SECRET_WORDS.search(reading[0])]
                yield from sorted(readings, key=lambda reading: len(reading[0]))[:1]
