"""Do a task with whatever is at hand: a remembered route, served models, or the built-in parts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Protocol

from agent.interaction.app_names import AppNames
from agent.interaction.crashes import conclude
from agent.language.instructions import Clause, Copy, Find
from agent.moves import Forbidden, Refused
from agent.planning.decider import StepFollower
from agent.planning.guard import Guard
from agent.planning.loop import Decider, drive
from agent.planning.planner import plan
from agent.planning.served import ServedDecider, served_plan
from agent.session import Session
from devices.errors import TaskFailed
from devices.screen import Screen
from grounding.perception.answer import Answer
from grounding.served import ServedGrounder, ServedModel
from grounding.served.endpoint import Role
from tasks.records import Source

_LONGEST_TITLE = 5  # words


class KnownRoute(Protocol):
    """The steps that did this task before."""

    @property
    def source(self) -> Source: ...

    def replay(self) -> str: ...

    def find(self, screen: Screen, description: str) -> Answer | None: ...


class Task:
    def __init__(
        self,
        session: Session,
        clauses: list[Clause],
        recall: Callable[[], KnownRoute | None],
        models: Mapping[Role, ServedModel],
    ):
        self._session, self._clauses, self._recall, self._models = session, clauses, recall, models
        self._cached_route: KnownRoute | None = None
        self.source: Source | None = None  # who found the way; None when memory did

    def do(self) -> str:
        """Do the task, and return the evidence that it is done."""
        session = self._session
        task, models = session.record.header.task, list(self._models.values())
        guard = Guard(session, task, spelt_out="decider" not in self._models)
        # A screen that repeats the task, as a tutorial does, would match every word of it. A short task may be a title.
        is_a_sentence = task.endswith((".", "。")) or len(task.split()) > _LONGEST_TITLE
        with (
            session.using(check_allowed=guard.check_allowed, locate=self._locate, models=models),
            session.grounder.overlooking(session.parameters.expand(task) if is_a_sentence else ""),
        ):
            try:
                return conclude(session, lambda: self._from_memory() or self._decide())
            except Refused as refusal:
                session.record_refusal(refusal)  # here, so that the record gets the models' usage
                raise

    def _from_memory(self) -> str | None:
        session = self._session
        cached_route = self._cached_route = self._recall() if session.settings.memory else None
        if cached_route is None or self._is_better_done_afresh(cached_route.source):
            return None
        try:
            return cached_route.replay()
        except TaskFailed as failure:
            acted = any(step.action and not step.action.startswith("OPEN") for step in session.record.steps)
            # The built-in decider would start a list of steps over, and so do some of them twice.
            can_go_on = "decider" in self._models or cached_route.source == "exploration"
            if isinstance(failure, Forbidden) or (acted and not can_go_on):
                raise
            session.notify(f"The remembered route no longer holds, so the decider takes over. {failure}")
            return None

    def _is_better_done_afresh(self, source: Source) -> bool:
        """Whether to skip a cached route: spelt-out steps cost nothing to follow, and a question needs a new answer."""
        if any(isinstance(clause.instruction, Copy) for clause in self._clauses):
            return True  # the route holds the text that was there last time
        asks = any(isinstance(clause.instruction, Find) and clause.instruction.reads for clause in self._clauses)
        return not self._models.keys() - {"grounder"} and (source == "steps" or (source == "exploration" and asks))

    def _decide(self) -> str:
        session, planner = self._session, self._models.get("planner")
        names = AppNames(session.phone.apps, session.settings.apps)
        front = session.phone.front_app(session.screen)
        asked = plan(self._clauses, names, front)
        subtasks = served_plan(session, planner) if planner else asked
        follower, model = StepFollower(session, names), self._models.get("decider")
        decider: Decider = ServedDecider(session, names, model, asked, bool(planner)) if model else follower
        evidence = drive(session, decider, subtasks)
        self.source = "model" if model or planner else "exploration" if follower.explored else "steps"
        return evidence

    def _locate(self, screen: Screen, description: str) -> Answer:
        session, served = self._session, self._models.get("grounder")
        if self._cached_route or not served:
            answer = session.grounder.locate(screen, description)
            remembered = (
                self._cached_route and answer.refusal == "not here" and self._cached_route.find(screen, description)
            )
            if remembered or answer.match or not served:
                return remembered or answer
        scrubbed = session.parameters.scrub_screen(screen)
        return ServedGrounder(session.grounder, served).locate(scrubbed, session.parameters.scrub(description))
