"""Split a task into the apps that it visits and what to do in each."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from agent.interaction.app_names import AppNames, resembles
from agent.language import instructions as say
from agent.language.clauses import split_task
from agent.language.goal_parser import with_goals
from agent.language.grammar import parse, unquote
from agent.language.instructions import Clause
from devices.actions import Done
from devices.errors import UsageError
from devices.text import checked_text
from tasks.masking.names import SECRET_WORDS
from tasks.parameters import Parameters
from tasks.task_lists import LONGEST_TASK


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
    parameters.expand(checked_text(task, "The task", LONGEST_TASK))
    clauses = with_goals([clause for clause in split_task(task) if clause.instruction != say.Do(Done())])
    if all(isinstance(clause.instruction, say.Avoid) for clause in clauses):
        raise UsageError('The task has no step. Spell the steps out, such as "open Settings and tap Display".')
    for before, clause in zip([None, *clauses], clauses, strict=False):
        match clause.instruction:
            case say.Type(text, name) | say.Choose(name, text):
                if SECRET_WORDS.search(name or (before.words if before else "")):
                    parameters.hide(parameters.expand(unquote(text)))
    return clauses


def plan(clauses: list[Clause], names: AppNames, front: str) -> list[Subtask]:
    subtasks: list[Subtask] = []
    for clause in (part for written in clauses for part in _app_first(written, names, front)):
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


def _app_first(clause: Clause, names: AppNames, front: str) -> list[Clause]:
    """The app may be named last, as in "search for tea in Shop"."""
    ending = re.fullmatch(r"(.+) in (?:the )?([A-Z][\w ]*?)(?: app)?", clause.words)
    step = parse(ending[1]) if ending and not isinstance(clause.instruction, say.Type) else None
    if ending and isinstance(goal := clause.instruction, say.Find):
        step = replace(goal, what=goal.what.rpartition(" in ")[0] or goal.what)
    if ending and step and names.package(ending[2], front):
        return [Clause(f"in {ending[2]}", say.Within(ending[2])), Clause(ending[1], step)]
    return [clause]
