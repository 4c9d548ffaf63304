"""Pair each screen of a run's step with the one that its flow expected there, for the console to show side by side."""

from __future__ import annotations

from urllib.parse import quote, urlencode

from pydantic import BaseModel

from agent.replay.popups import is_a_dismissal
from tasks.flows.model import FlowStep
from tasks.records import Compared, Expected, Step
from tasks.runs import Run


class Picture(BaseModel):
    url: str  # under /api/
    box: tuple[int, int, int, int] | None = None  # of the recorded target
    is_the_flows: bool = False  # as the flow has it now, rather than a copy from the time of the run


class Pair(BaseModel):
    expected: Picture | None
    actual: Picture | None


class StepView(BaseModel):
    record: Step
    title: str
    line: int | None  # in its flow's file
    before: Pair
    after: Pair


def view_of(run: Run, record: Step, step: FlowStep | None) -> StepView:
    """Build the view of a recorded step. `step` is the flow's step, if the flow still has it."""
    runs_url = f"console/runs/{quote(run.folder.name)}"

    def kept(image: str | None, box: tuple[int, int, int, int] | None = None) -> Picture | None:
        return Picture(url=f"{runs_url}/picture?{urlencode({'image': image})}", box=box) if image else None

    def recorded(key: str) -> Picture | None:
        if not (step and getattr(step, key)) or is_a_dismissal(record):
            return None
        url = f"{runs_url}/recorded?{urlencode({'step': record.flow_step, 'key': key})}"
        return Picture(url=url, box=step.box.rounded() if step.box and key == "screen" else None, is_the_flows=True)

    expected, compared = record.expected or Expected(image=None), record.compared or Compared()
    is_of_result = record.outcome == "failed" and not expected.box  # older runs kept that for a heal too
    following = run.steps[record.number] if record.number < len(run.steps) else run.ending
    is_last_of_its_step = not (isinstance(following, Step) and following.flow_step == record.flow_step)
    # If the app died or the phone was lost in the action, the run's last screen is still the one from before it.
    was_cut_off = record.outcome == "error" or (record.outcome == "failed" and set(record.ms) - {"find"} == {"act"})
    acted = record.action not in (None, "DONE") and not was_cut_off
    expected_after = kept(compared.recorded_image) or (kept(expected.image) if is_of_result else None)
    return StepView(
        record=record,
        title=record.filled_in(record.description or record.restated or record.reasoning or record.action or ""),
        line=step.line if step else None,
        before=Pair(
            expected=(None if is_of_result else kept(expected.image, expected.box)) or recorded("screen"),
            actual=kept(record.image),
        ),
        after=Pair(
            expected=expected_after or (recorded("after") if acted and is_last_of_its_step else None),
            actual=kept(compared.image or (following.image if acted and following else None)),
        ),
    )
