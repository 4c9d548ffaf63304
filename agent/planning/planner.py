"""Split a task into the apps that it visits and what to do in each."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from agent.interaction.app_names import AppNames, resembles
from agent.language import instructions as say
from agent.language.grammar import parse, unquote
from agent.language.instructions import Clause


@dataclass
class Subtask:
    """What to do in one app. With no package, that is the open app, or one to look for in the launcher."""

    entry: say.Go | say.Within | None
    package: str | None
    clauses: list[Clause] = field(default_factory=list)

    @property
    def app(self) -> str | None:
        return unquote(self.entry.name) if self.entry else None

    @property
    def task(self) -> str:
        return "; ".join(clause.words for clause in self.clauses)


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
    """Move an app that is named last, as in "search for tea in Shop", into a clause of its own in front."""
    ending = re.fullmatch(r"(.+) in (?:the )?([A-Z][\w ]*?)(?: app)?", clause.words)
    step = parse(ending[1]) if ending and not isinstance(clause.instruction, say.Type) else None
    if ending and isinstance(goal := clause.instruction, say.Find):
        step = replace(goal, what=goal.what.rpartition(" in ")[0] or goal.what)
    if ending and step and names.package(ending[2], front):
        return [Clause(f"in {ending[2]}", say.Within(ending[2])), Clause(ending[1], step)]
    return [clause]
