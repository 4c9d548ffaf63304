"""Split a task into the apps that it visits and what to do in each."""

from __future__ import annotations

from dataclasses import dataclass, field

from agent.planning import instructions as say
from agent.planning.app_names import AppNames, resembles
from agent.planning.clauses import split_task
from agent.planning.grammar import unquote
from agent.planning.instructions import Clause
from devices.actions import Done
from devices.errors import UsageError
from tasks.parameters import SECRET_WORDS, Parameters


@dataclass
class Subtask:
    """With no package, the app is the open one, or one that only the launcher can name."""

    entry: say.Go | say.Within | None
    package: str | None
    clauses: list[Clause] = field(default_factory=list)

    @property
    def app(self) -> str | None:
        return unquote(self.entry.name) if self.entry else None

    @property
    def task(self) -> str:
        return "; ".join(clause.words for clause in self.clauses)


def read_task(task: str, parameters: Parameters) -> list[Clause]:
    """All that can be checked without a phone. A password spelt out in the task is a secret from here on."""
    parameters.expand(task)
    clauses = [clause for clause in split_task(task) if clause.instruction != say.Do(Done())]
    if all(isinstance(clause.instruction, say.Avoid) for clause in clauses):
        raise UsageError('The task has no step. Spell the steps out, such as "open Settings and tap Display".')
    for clause in clauses:
        match clause.instruction:
            case say.Type(text, str(name)) | say.Choose(str(name), text) if SECRET_WORDS.search(name):
                parameters.hide(parameters.expand(unquote(text)))
    return clauses


def plan(clauses: list[Clause], names: AppNames, front: str) -> list[Subtask]:
    subtasks: list[Subtask] = []
    for clause in clauses:
        entry = clause.instruction
        if isinstance(entry, say.Go | say.Within):
            name = unquote(entry.name)
            package = names.package(name, front)
            if package is None and (isinstance(entry, say.Within) or entry.is_app) and resembles(name, front):
                package = front
            if package or not subtasks or isinstance(entry, say.Within) or entry.is_app:
                subtasks.append(Subtask(entry, package))
                front = package or front
                continue
        if not subtasks:
            subtasks.append(Subtask(None, front or None))
        subtasks[-1].clauses.append(clause)
    return subtasks
