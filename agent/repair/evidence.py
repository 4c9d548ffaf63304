"""Read what the recorded runs and their reviews say about a flow's steps."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agent.replay.retargeting import has_same_target
from devices.errors import UsageError
from devices.geometry import Box, Point
from devices.screen import Screen
from tasks.files import inside, is_cut_short
from tasks.flows.cases import flow_of_case
from tasks.flows.model import FILE, Flow, FlowStep
from tasks.flows.reading import flow_name, read_flow
from tasks.flows.recorded import RecordedTap
from tasks.history import History
from tasks.records import Ending, Step
from tasks.reviews import Review, read_reviews
from tasks.runs import Run, read_run


@dataclass(frozen=True)
class Attempt:
    """One record of a flow's step, in one run."""

    run: Run
    record: Step
    review: Review | None  # of its target
    project: Path | None = None  # where flows are, if not in the working folder; none is then read outside it
    result_review: Review | None = None

    @property
    def id(self) -> str:
        return f"{self.run.folder.name}:{self.record.number}"

    @property
    def flow(self) -> str:
        return flow_of_case(self.run.header.flow or "")

    @property
    def fails(self) -> bool:
        """Whether one of its differences failed the step."""
        return any(difference.fails for difference in self.record.differences)

    @cached_property
    def screen(self) -> Screen | None:
        """The screen that was searched. None if it was dropped or is damaged."""
        return None if self.damage else self.run.screen(self.record)

    @cached_property
    def damage(self) -> str | None:
        """What is wrong with the screens from before and after the step, if anything."""
        try:
            for record in filter(None, (self.record, self.record.compared, self._following)):
                if (screen := self.run.screen(record)) and screen.xml and is_cut_short(screen.xml):
                    return f"{self.run.folder / (record.hierarchy or '')} is cut short."
        except UsageError as error:
            return str(error)
        return None

    @property
    def _following(self) -> Step | Ending | None:
        return next((step for step in self.run.steps if step.number > self.record.number), self.run.ending)

    def no_screens(self) -> UsageError:
        cause = f"are damaged ({self.damage})" if self.damage else "are gone"
        return UsageError(f"The screens of {self.id} {cause}. Replay the flow, and review that run.")

    def check_language(self) -> None:
        """Raise if the run was in another language than its flow, whose labels and screens it must not replace."""
        if locale := self.run.header.translated_to:
            raise UsageError(
                f"{self.id} was played in {locale}, and would put that language into the flow. Replay without "
                "--locale and review that run, or dismiss this."
            )

    def step(self) -> FlowStep:
        return self.read()[1]

    def read(self) -> tuple[Flow, FlowStep]:
        """Read the flow as it is now, and find the step in it."""
        flow = read_replayed(self.flow, self.project)
        return flow, step_of(flow, self.flow, self.record.flow_step or "", self.record.flow_target)

    def tapped(self) -> RecordedTap | None:
        """Return what was tapped. The screen that followed is included only if the result was right."""
        target, following = self.record.target, self._following
        if not (target and self.screen):
            return None
        after = self.run.screen(following) if following and self._had_the_right_result else None
        return RecordedTap(self.screen, Point(*target.point), Box(*target.box), target.label, after)

    @property
    def _had_the_right_result(self) -> bool:
        """Whether the step passed with no difference and nobody objects. A difference is settled on its own."""
        records = [record for record in self.run.steps if record.flow_step == self.record.flow_step]
        differs = any(record.differences or record.outcome == "failed" for record in records)
        objected = self.result_review or (self.review and self.review.verdict == "rejected")
        return self.record.outcome == "ok" and not (differs or objected)

    def right(self) -> RecordedTap | None:
        """Return where the target really was, if a review or a successful tap shows that."""
        review = self.review
        if review and review.point and self.screen:
            return RecordedTap(
                self.screen, Point(*review.point), Box(*review.box) if review.box else None, review.label
            )
        vouched = review.verdict == "accepted" if review else self.record.outcome == "ok"
        return self.tapped() if vouched else None

    def wrong(self) -> RecordedTap | None:
        """Return what was tapped, if a reviewer rejected it."""
        return self.tapped() if self.review and self.review.verdict == "rejected" else None

    @property
    def absent(self) -> bool:
        """Whether a reviewer said that the target was not there."""
        review = self.review
        if review is None or review.point or review.is_elsewhere:
            return False
        return review.verdict in ("upheld", "rejected")


def read_replayed(name: str, project: Path | None) -> Flow:
    """Read the flow that the history knows by this name, as it is now."""
    path = inside(project, name) if project else Path(name)
    if not (os.path.isfile(path) or os.path.isfile(path / FILE)):  # noqa: PTH113 - `is_file` raises for a long name
        raise UsageError(f"There is no flow at {name} any more.")
    return read_flow(path, project)


def step_of(flow: Flow, name: str, step_id: str, target: str | None) -> FlowStep:
    """Find the step that a run played, given its id and the `target` that it had then."""
    if (step := flow.step(step_id)) and has_same_target(step, target):
        return step
    raise UsageError(f"{name} no longer has this step. Replay it, and review that run.")


def replayed_flow(home: Path, path: Path | None) -> str | None:
    """Return a flow's name in the history. A mistyped path raises, so it cannot pass for a flow with no problems."""
    if path and not (path.is_file() or (path / FILE).is_file() or History(home).runs(flow_name(path), "replay")):
        raise UsageError(f"There is no flow at {path}. Name one flow's folder, or none for all.")
    return flow_name(path) if path else None


def damaged_runs(home: Path) -> list[str]:
    """Return a message for each run that `attempts` has to leave out."""
    history = History(home)
    history.runs()
    return history.skipped


def attempts(folders: Iterable[Path], project: Path | None = None) -> Iterator[Attempt]:
    """Yield every search for a target in these runs."""
    for folder in folders:
        with contextlib.suppress(UsageError):
            yield from (attempt for attempt in read_attempts(folder, project) if attempt.record.resolution)


def read_attempts(folder: Path, project: Path | None) -> list[Attempt]:
    """Return every record of a run, with its reviews."""
    run, targets, results = read_run(folder), read_reviews(folder), read_reviews(folder, "result")
    return [Attempt(run, step, targets.get(step.number), project, results.get(step.number)) for step in run.steps]
