"""Group the open questions of the history into cards: one for each change, however many runs and steps met it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, TypeVar

from agent.repair.evidence import Attempt, read_attempts, read_replayed, step_of
from agent.repair.heal_names import healed_to
from agent.repair.verdicts import GivenVerdict, giving
from devices.errors import UsageError
from grounding.healing import Healer
from grounding.ranking.grounder import Grounder
from tasks.flows.cases import flow_of_case
from tasks.flows.model import Flow, FlowStep
from tasks.flows.reading import flow_name
from tasks.history import History
from tasks.history.questions import SUBJECTS, Kind, Question
from tasks.history.summary import Summary
from tasks.locks import locked
from tasks.reviews import Review, ReviewVerdict, read_reviews

Choice = Literal["accept", "reject", "varies", "dismiss"]
SomeCard = TypeVar("SomeCard", bound="Card")


class NeedsConfirmation(UsageError):
    """A verdict looks like a mistake. It is carried out only if the reviewer confirms it."""


class Decision(NamedTuple):
    choice: Choice
    place: str = ""  # with a rejected target, the right one: X,Y, a box, or words
    names: Sequence[str] = ()  # with `varies`, those that do; by default all
    is_sure: bool = False
    button: str = ""  # with an accepted pop-up, the one that dismisses it


class Occurrence(NamedTuple):
    """A question in one run. They sort from old to new."""

    started: str
    run: str
    flow: str
    question: Question

    @property
    def id(self) -> str:
        return question_id(self.run, self.question)


def question_id(run: str, question: Question) -> str:
    """Return a question's id. A step's heal and its result have different ids, so each gets its own verdict."""
    subject = SUBJECTS[question.kind]
    return f"{run}:{question.number}" + ("" if subject == "target" else f":{subject}")


def group_questions(runs: Sequence[Summary], flow: str | None = None) -> list[list[Occurrence]]:
    """Return the occurrences of each change at each step of each flow, oldest first. No file is read."""
    groups: dict[tuple[str, ...], list[Occurrence]] = {}
    for run in runs:
        if (questions := run.questions) and flow in (None, name := flow_of_case(run.flow or "")):
            for it in questions:
                groups.setdefault((name, it.step, it.kind, it.change), []).append(
                    Occurrence(run.started, run.name, name, it)
                )
    return list(groups.values())


@dataclass
class Backlog:
    """The open questions at one moment. A run or a flow is read only when a card needs it."""

    home: Path
    runs: Sequence[Summary]
    groups: Sequence[Sequence[Occurrence]]
    project: Path | None = None  # where flows are, if not in the working folder; none is then read outside it
    _flows: dict[str, Flow] = field(default_factory=dict)

    @classmethod
    def read(cls, history: History, flow: str | None, project: Path | None = None) -> Backlog:
        runs = history.runs()
        return cls(history.home, runs, group_questions(runs, flow), project)

    def cards(self, types: Mapping[Kind, type[SomeCard]]) -> list[SomeCard]:
        """Return the cards of these kinds, oldest first. The flows that share a sub-flow share its cards."""
        alike: dict[tuple[Kind, str, str], list[Sequence[Occurrence]]] = {}
        for group in (group for group in self.groups if group[0].question.kind in types):
            first = group[0]
            alike.setdefault((first.question.kind, self._file_of(first), first.question.change), []).append(group)
        return [types[kind](self, groups) for (kind, _, _), groups in alike.items()]

    def folder(self, run: str) -> Path:
        return self.home / "runs" / run

    def attempt(self, occurrence: Occurrence) -> Attempt:
        attempts = read_attempts(self.folder(occurrence.run), self.project)
        if found := next((it for it in attempts if it.record.number == occurrence.question.number), None):
            return found
        raise UsageError(f"The run {occurrence.run} no longer has its step {occurrence.question.number}.")

    def step(self, occurrence: Occurrence) -> FlowStep:
        if occurrence.flow not in self._flows:
            self._flows[occurrence.flow] = read_replayed(occurrence.flow, self.project)
        question = occurrence.question
        return step_of(self._flows[occurrence.flow], occurrence.flow, question.step, question.target)

    def why_gone(self, occurrence: Occurrence) -> str | None:
        """Say why the step cannot be amended, if its flow was renamed, recorded again or broken."""
        try:
            self.step(occurrence)
        except UsageError as error:
            return str(error)
        return None

    def _file_of(self, occurrence: Occurrence) -> str:
        if "/" not in occurrence.question.step or self.why_gone(occurrence):
            return occurrence.flow
        return flow_name(self.step(occurrence).file, self.project)


class Card:
    """One change to judge. Each kind of question has a subclass, which says what its verdicts do."""

    choices: ClassVar[tuple[Choice, ...]] = ("accept", "reject")

    def __init__(self, backlog: Backlog, groups: Sequence[Sequence[Occurrence]]) -> None:
        self._backlog, self._groups = backlog, groups
        self.newest = max(group[-1] for group in groups)
        self.kind, self.id = self.newest.question.kind, self.newest.id
        self.set_aside: list[Occurrence] = []  # those that its verdict has left open

    @property
    def occurrences(self) -> Iterator[Occurrence]:
        return (occurrence for group in self._groups for occurrence in group)

    @cached_property
    def latest(self) -> Attempt:
        """The attempt that is shown and judged."""
        return self._backlog.attempt(self.newest)

    @property
    def runs(self) -> int:
        return len({occurrence.run for occurrence in self.occurrences})

    @property
    def flows(self) -> list[str]:
        return list(dict.fromkeys(group[0].flow for group in self._groups))

    @property
    def names(self) -> list[str]:
        """What can be written under `varies`."""
        return []

    @property
    def is_known_bug(self) -> bool:
        return any(group[0].question.is_known_bug for group in self._groups)

    @property
    def why_gone(self) -> str | None:
        return self._backlog.why_gone(self.newest)

    @property
    def title(self) -> str:
        record = self.latest.record
        return record.filled_in(record.description or record.action or f"Step {record.number}")

    def has_id(self, name: str) -> bool:
        return any(name.startswith(it.run) and name == it.id for it in self.occurrences)

    def decide(self, decision: Decision, healer: Healer) -> str:
        """Carry out a verdict at once. Returns the diff of the flows."""
        if decision.choice == "dismiss":
            with self._giving("dismissed") as verdict:
                self._note(verdict, self.occurrences, "dismissed")
            return ""
        if decision.choice not in self.choices:
            raise UsageError(f"{self.id} is no value that can vary. Accept or reject it.")
        if decision.place and not (decision.choice == "reject" and SUBJECTS[self.kind] == "target"):
            raise UsageError("A place goes only with the rejection of a heal or a refusal.")
        if decision.button and not (decision.choice == "accept" and self.kind == "popup"):
            raise UsageError("A button goes only with the acceptance of a pop-up.")
        return self._decide(decision, healer)

    def _decide(self, decision: Decision, healer: Healer) -> str:
        raise NotImplementedError

    def _set_aside_other_heals(self, grounder: Grounder) -> None:
        """Keep a verdict from the runs that healed to another element than the shown one, which nobody has seen.

        The index knows a heal only by its label. Those runs are then a card of their own.
        """
        groups = (group for group in self._backlog.groups if group[0].question.kind == "heal")
        heals = {(it.run, it.question.number) for group in groups for it in group}
        healed = [it for it in self.occurrences if (it.run, it.question.number) in heals and it != self.newest]
        shown = healed_to(self.latest, grounder) if healed else None
        others = {it for it in healed if healed_to(self._backlog.attempt(it), grounder) != shown}
        self.set_aside += sorted(others)
        self._groups = [kept for group in self._groups if (kept := [it for it in group if it not in others])]

    def _latest_of_each_step(self) -> list[Attempt]:
        """Return the shown attempt, and then the latest at each other step that is still there."""
        others = sorted((group[-1] for group in self._groups if group[-1] != self.newest), reverse=True)
        return [self.latest, *(self._backlog.attempt(it) for it in others if not self._backlog.why_gone(it))]

    @contextlib.contextmanager
    def _giving(self, verdict: ReviewVerdict) -> Iterator[GivenVerdict]:
        """Lock the card for a verdict, and raise if somebody else has given one meanwhile."""
        folder, question = self._backlog.folder(self.newest.run), self.newest.question
        with locked(folder, "reviewing"):
            earlier = read_reviews(folder, SUBJECTS[self.kind]).get(question.number)
            if earlier and not (question.is_known_bug and earlier.verdict == "bug"):
                raise UsageError(f"{self.id} was settled meanwhile, as {earlier.verdict}.")
            title = f"{', '.join(self.flows)}: {self.title}"
            with giving(self._backlog.home, GivenVerdict(id=self.id, title=title, verdict=verdict)) as given:
                yield given

    def _note(self, given: GivenVerdict, occurrences: Iterable[Occurrence], verdict: ReviewVerdict) -> None:
        for run, number in {(it.run, it.question.number) for it in occurrences}:
            given.note(self._backlog.folder(run), Review(step=number, about=SUBJECTS[self.kind], verdict=verdict))
