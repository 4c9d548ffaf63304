"""Make a live result the recorded one, in the step that gave it and in the later steps that show the same value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from agent.repair.evidence import Attempt
from agent.repair.new_values import NewValues, texts_of
from devices.actions import Swipe, parse_action
from devices.errors import UsageError
from devices.geometry import Box, Point
from devices.screen import Screen
from grounding.healing import Values
from grounding.ranking.grounder import Grounder
from tasks.flows.amending import Amendment, NewResult
from tasks.flows.model import FlowStep
from tasks.flows.recorded import RecordedOutcome
from tasks.records import Compared, Step

_WITHOUT_TARGET = ("BACK", "ENTER", "INPUT", "SWIPE", "TWO_FINGERS", "PINCH")


def new_results(attempts: Sequence[Attempt], grounder: Grounder) -> list[tuple[FlowStep, Amendment]]:
    """Return the amendments that record what these attempts did as what their steps should do.

    Everything is read before anything is written, so that a missing screen leaves the flows as they are.
    """
    amendments = [amendment for attempt in attempts for amendment in _amendments(attempt, grounder)]
    once_each = {(step.file.resolve(), step.id): (step, amendment) for step, amendment in amendments}
    return list(once_each.values())


def _amendments(attempt: Attempt, grounder: Grounder) -> Iterator[tuple[FlowStep, Amendment]]:
    attempt.check_language()
    flow, step = attempt.read()
    steps, read_texts = list(flow.walk()), partial(texts_of, ocr=grounder.ocr)
    acted = _acting_record(attempt)
    is_first = step is next((other for other in steps if other.screen), None)
    if not ((step.screen and step.after) if acted else is_first):
        raise UsageError(
            f"Line {step.line} of {step.file} has no recorded result to replace. If this result is right, add an "
            "`expect` for it as the next step, or say that it varies."
        )
    live = _screen(attempt, attempt.record.compared)
    values = NewValues(attempt.record.differences, read_texts(live) if attempt.fails else [])
    if acted:
        yield step, Amendment(result=_result(attempt, acted, live))
    else:  # the app's first screen differs, and the step has not acted on it yet
        updated, words = values.updates_for(step, read_texts), values.new_words(step)
        is_explained = attempt.fails and values.explain_all
        yield step, Amendment(first_screen=None if is_explained else live, updated=updated, words=words)
    later = steps[next(place for place, other in enumerate(steps) if other is step) + 1 :]
    for other in later if values else ():
        amendment = Amendment(updated=values.updates_for(other, read_texts), words=values.new_words(other))
        if amendment != Amendment() and other is not step:
            yield other, amendment


def _screen(attempt: Attempt, record: Step | Compared | None) -> Screen:
    if attempt.damage or not (screen := attempt.run.screen(record) if record else None):
        raise attempt.no_screens()
    return screen


def _result(attempt: Attempt, acted: Step, after: Screen) -> NewResult:
    """Return what a step did in a run, as it would have been recorded."""
    record, before = attempt.record, _screen(attempt, acted)
    typed = Values(dict(_typed_texts(attempt)))
    toast = record.toast or acted.toast
    outcome = RecordedOutcome(typed.screen(before), typed.screen(after), typed.text(toast) if typed.differ else toast)
    action, target = parse_action(acted.action or "DONE"), acted.target
    return NewResult(
        outcome,
        at=Point(*target.point) if target else None,
        box=Box(*target.box) if target else None,
        path=action.path if isinstance(action, Swipe) else (),
        keeps_old_target=acted.resolution == "healed",
        overrules_others=attempt.fails,
    )


def _acting_record(attempt: Attempt) -> Step | None:
    """Return the record of the step's own action, if it was sent. A pop-up and a wait may come before its verdict."""
    judged = attempt.record
    if not (judged.action or "WAIT").startswith("WAIT"):
        return judged
    earlier = (it for it in reversed(attempt.run.steps[: judged.number]) if it.flow_step == judged.flow_step)
    return next((it for it in earlier if it.action and (it.resolution or it.action.startswith(_WITHOUT_TARGET))), None)


def _typed_texts(attempt: Attempt) -> Iterator[tuple[str, str]]:
    """Yield each text that the run typed, with the recording's. A flow's screens all have to show the recording's."""
    run, (flow, _) = attempt.run, attempt.read()
    for record, following in zip(run.steps[: attempt.record.number - 1], run.steps[1:], strict=False):
        if (record.action or "").startswith("INPUT ") and (step := flow.step(record.flow_step or "")):
            live, recorded = _field_text(run.screen(following)), _field_text(step.recorded().after)
            if live and recorded:
                yield live, recorded


def _field_text(screen: Screen | None) -> str:
    field = screen.hierarchy.focused_field if screen else None
    return field.text if field and not field.password else ""
