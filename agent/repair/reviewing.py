"""Judge heals and refusals. A verdict amends the flow at once, a right place included."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from agent.repair.cards import Backlog, Card, Decision, NeedsConfirmation
from agent.repair.evidence import Attempt, attempts
from agent.repair.pointing import pointed_at
from agent.repair.teaching import amendment_for, box_of, check_teachable, distinct, found, got_right
from agent.repair.verdicts import GivenVerdict
from agent.replay.retargeting import has_same_target
from devices.errors import ModelError, TaskFailed, UsageError
from devices.screen import Screen
from devices.text import quoted
from grounding.healing import Healer
from grounding.ranking.grounder import Grounder
from grounding.served import Endpoint, ServedModel
from grounding.served.frame import middle
from tasks.flows.amending import Amendment
from tasks.flows.cases import flow_of_case
from tasks.flows.model import FlowStep
from tasks.flows.recorded import RecordedTap
from tasks.history import History
from tasks.reviews import Review

_RECENT_RUNS = 20  # of its flow, on whose screens a right place is tried before it is taught


class TargetCard(Card):
    """A heal or a refusal."""

    @cached_property
    def votes(self) -> dict[str, str]:
        return {}

    @property
    def is_a_heal(self) -> bool:
        return self.kind == "heal"

    def __str__(self) -> str:
        target = self.latest.record.target
        label = f' "{target.label}" at' if target and target.label else ""
        what = f"healed to{label} {list(target.point)} ({target.evidence})" if target else "was refused"
        return f"{', '.join(self.flows)}: {quoted(self.title)} {what}, in {self.runs} of its runs"

    def screen(self) -> Screen:
        """The screen on which the target was looked for."""
        if screen := self.latest.screen:
            return screen
        raise self.latest.no_screens()

    def accept(self, healer: Healer | None = None) -> str:
        """Record that the heal or the refusal was right. Returns the diff of the flow."""
        healer = healer or Healer(Grounder())
        self._set_aside_other_heals(healer.grounder)
        with self._giving("accepted" if self.is_a_heal else "upheld") as given:
            for step, attempt in self._steps() if self.is_a_heal else ():
                given.amend(step, amendment_for(step, attempt, healer, _tapped(attempt)))
            self._note_place(given, None)
        return given.diff

    def reject(self, right: RecordedTap | None = None, healer: Healer | None = None, is_sure: bool = False) -> str:
        """Forbid a false heal, and teach the `right` place, which a refusal needs. Returns the diff of the flow."""
        if not (self.is_a_heal or right):
            raise UsageError("To reject a refusal, say where its target is.")
        healer = healer or Healer(Grounder())
        self._set_aside_other_heals(healer.grounder)
        with self._giving("rejected" if self.is_a_heal else "corrected") as given:
            for step, attempt in self._steps():
                taught = right if attempt is self.latest else None
                amendment = amendment_for(step, attempt, healer, taught, _tapped(attempt) if self.is_a_heal else None)
                if taught:
                    self._try_out(step, amendment, taught, healer, is_sure)
                given.amend(step, amendment)
            self._note_place(given, right)
        return given.diff

    def collect_votes(self, voters: Sequence[Endpoint], grounder: Grounder) -> None:
        """Ask served models where a refused target is.

        The votes are only suggestions, since models often agree on a neighbour when the element is gone.
        """
        screen = self.latest.screen
        if self.is_a_heal or len(voters) < 2 or screen is None:
            return
        for number, voter in enumerate(voters, 1):
            try:
                vote = "not there"
                if place := ServedModel(voter).ground(screen, self.latest.record.description):
                    under = grounder.describe(screen, middle(place))
                    vote = f"{list(middle(place).rounded())} {under.label if under else ''}".strip()
            except (ModelError, TaskFailed) as error:
                vote = f"no vote: {error}"
            self.votes[f"{number} {voter.name or ''}".strip()] = vote

    def _decide(self, decision: Decision, healer: Healer) -> str:
        if decision.choice == "accept":
            return self.accept(healer)
        right = pointed_at(decision.place, self.screen(), healer.grounder) if decision.place else None
        return self.reject(right, healer, decision.is_sure)

    def _steps(self) -> list[tuple[FlowStep, Attempt]]:
        """Return each step that met this once, though several flows may share it."""
        steps: dict[tuple[Path, str], tuple[FlowStep, Attempt]] = {}
        for attempt in self._latest_of_each_step():
            step = attempt.step()
            if attempt is self.latest or attempt.screen:
                steps.setdefault((step.file.resolve(), step.id), (step, attempt))
        return list(steps.values())

    def _try_out(self, step: FlowStep, amendment: Amendment, right: RecordedTap, healer: Healer, is_sure: bool) -> None:
        """Raise unless the amended step finds the right place, and the reviewer can be taken to mean it."""
        check_teachable(self.latest)
        if amendment.never and box_of(amendment.never).contains(right.point):
            raise UsageError("That is the place that the step healed to. If it is right, accept the heal.")
        if not (is_sure or right.box):
            raise NeedsConfirmation(
                f"Nothing can be made out at {list(right.point.rounded())}: it looks like blank space."
            )
        match = found(step, [amendment], self.latest, healer)
        if not (match and box_of(right).contains(match.point)):
            raise UsageError("The step would not find that place again, so nothing was changed. Choose the control.")
        history = [] if is_sure else self._recent_attempts(step)
        if broken := got_right(step, [], history, healer) - got_right(step, [amendment], history, healer):
            raise NeedsConfirmation(
                f"With that place, the step would go wrong where it worked in {max(broken).partition(':')[0]}."
            )

    def _recent_attempts(self, step: FlowStep) -> list[Attempt]:
        """Return the other attempts at the step in its flow's latest runs, one for each screen."""
        backlog, newest = self._backlog, self.newest
        runs = [run for run in backlog.runs if run.kind == "replay" and flow_of_case(run.flow or "") == newest.flow]
        ours = {occurrence.id for occurrence in self.occurrences}
        recent = attempts((backlog.folder(run.name) for run in runs[-_RECENT_RUNS:]), backlog.project)
        others = (it for it in recent if it.record.flow_step == newest.question.step and it.id not in ours)
        return distinct(it for it in others if has_same_target(step, it.record.flow_target))

    def _note_place(self, given: GivenVerdict, right: RecordedTap | None) -> None:
        """Note the verdict in every run. A place goes only to those whose screen was laid out like the shown one."""
        for it in self.occurrences:
            review = Review(step=it.question.number, verdict=given.verdict, votes=self.votes)
            if right and it.question.layout == self.newest.question.layout:
                review.point, review.label = right.point.rounded(), right.label
                review.box = right.box and right.box.rounded()
            review.is_elsewhere = bool(right) and not review.point
            given.note(self._backlog.folder(it.run), review)


def pending_reviews(home: Path, flow: str | None, project: Path | None = None) -> list[TargetCard]:
    """Return the heals and refusals that nobody has reviewed."""
    return Backlog.read(History(home), flow, project).cards({"heal": TargetCard, "refusal": TargetCard})


def _tapped(attempt: Attempt) -> RecordedTap:
    if tapped := attempt.tapped():
        return tapped
    raise attempt.no_screens()
