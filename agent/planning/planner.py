"""Split a task into the apps that it visits and what to do in each."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field

from agent.interaction.app_names import AppNames, resembles
from agent.language import instructions as say
from agent.language.grammar import unquote
from agent.language.instructions import Clause
from agent.language.task import clauses_of
from devices.hierarchy import is_launcher

_APP_LAST = re.compile(
    r"(?P<rest>.*[^,]),? (?P<by>in|on|from|using) (?:the |my )?(?!(?:the|this|my) app$)"
    r"(?P<app>(?!(?:the|this|my) |app$)\w+(?: \w+){0,2}?)(?P<sure> app)?"
)
_APP_THEN_QUERY = re.compile(
    r"(?:search(?: in| on)? (?!for )(?=.+ for )|use (?=.+ to search for ))"
    r"(?P<app>(?:the )?(?-i:[A-Z])\w*(?: \w+){0,2}?)(?: to search)? for (?P<query>.+)",
    re.IGNORECASE,
)
_APP_INSIDE = re.compile(
    r"(?P<verb>(?:帮我|请)?(?:[把将]|打开|开启|关闭|关掉|查看|看看|删除|删掉|收藏|播放))(?P<app>\w{2,12}?) ?"
    r"(?P<sure>应用|软件)?[里中]面?的(?P<rest>.+)"
)
_GOALS = (say.Switch, say.Choose, say.Find, say.ActOn, say.Fill, say.ExpectSwitch)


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


def plan(clauses: list[Clause], names: AppNames, front: str, in_a_flow: bool = False) -> list[Subtask]:
    subtasks: list[Subtask] = []
    # A flow has opened its app, so its "search for hotels in Paris" names no other.
    has_its_app = in_a_flow and not is_launcher(front)
    starts_with_a_search = bool(clauses) and isinstance(clauses[0].instruction, say.Search)
    is_free = not has_its_app if starts_with_a_search else len(clauses) == 1
    parts = [_app_first(clause, names, front, is_free and not at) for at, clause in enumerate(clauses)]
    for clause in itertools.chain(*parts):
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


def _app_first(clause: Clause, names: AppNames, front: str, is_free: bool) -> list[Clause]:
    """Move an app that a clause names, as in "search for tea in Shop", into a clause of its own in front.

    If the clause `is_free` to choose the task's app, a name that may be an app's is moved too: the launcher will tell.
    """
    step, words = clause.instruction, clause.words
    is_a_search = isinstance(step, say.Search)
    if is_free and (asked := _APP_THEN_QUERY.fullmatch(words)):
        words, is_a_search = f"search for {asked['query']} in {asked['app']}", True
    if found := _APP_LAST.fullmatch(words):
        name, rest = found["app"], found["rest"]
        is_where_to_search = is_free and is_a_search and found["by"] != "from"
        is_a_name = name[0].isupper() and found["by"] == "in"
        if is_where_to_search:
            is_a_name = name[0].isupper() or names.is_known(name) or bool(names.package(name, front))
    elif found := _APP_INSIDE.fullmatch(words):
        name, rest, is_a_name = found["app"], found["verb"] + found["rest"], True
    else:
        return [clause]
    is_a_goal = isinstance(step, _GOALS) or (isinstance(step, say.Go) and step.may_switch_on)
    if isinstance(step, say.Go) and step.is_app and not re.search(r" (?:in|on) ", words):
        return [clause]
    is_named = names.package(name, front) and (is_a_name or (is_a_goal and found.groupdict().get("by") == "in"))
    is_sure = found["sure"] or (is_named and not isinstance(step, say.Type))
    if is_free and is_a_search:
        # A search "in Spotify" must not be typed into whichever app is open, but one for "hotels in Paris" is for it.
        is_sure = is_sure or (name[0].isupper() and is_launcher(front)) or (is_a_name and names.is_known(name))
        is_sure = is_sure or not isinstance(step, say.Search)
    may_be = is_free and is_a_name and (is_a_goal or is_a_search)
    may_be = may_be and (is_launcher(front) or not isinstance(step, say.Fill))
    if not (is_sure or may_be):
        return [clause]
    read = clauses_of(rest)
    if not is_sure and any(isinstance(each.instruction, say.Named) for each in read):
        return [clause]
    return [Clause(f"in {name}", say.Within(name, otherwise=None if is_sure else step)), *read]
