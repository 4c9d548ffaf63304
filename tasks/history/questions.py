"""Find what a replay leaves for a person to judge. The index keeps these, so that a review need not read the runs."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from tasks.history.faults import reason_of
from tasks.records import Difference, Step
from tasks.reviews import Review, Subject
from tasks.runs import Run

Kind = Literal["heal", "refusal", "failure", "change", "popup"]
SUBJECTS: dict[Kind, Subject] = {
    "heal": "target",
    "refusal": "target",
    "failure": "result",
    "change": "result",
    "popup": "popup",
}


class Question(NamedTuple):
    kind: Kind
    number: int  # of the record in its run
    step: str  # the flow step's id, after those of the blocks and sub-flows that hold it
    change: str  # the same wherever the steps of one file met the same thing
    layout: str  # the same where a point on one screen holds for the other
    is_known_bug: bool = False
    target: str | None = None  # as the step had it then


def find_questions(
    run: Run, targets: Mapping[int, Review], results: Mapping[int, Review], popups: Mapping[int, Review]
) -> list[Question]:
    """Return what nobody has judged in a run, and its known bugs."""
    records = (record for record in run.steps if run.header.kind == "replay" and record.flow_step)
    return [
        it for record in records for it in _about(record, *(on.get(record.number) for on in (targets, results, popups)))
    ]


def deciding_differences(record: Step) -> list[Difference]:
    """Return the differences that failed a step, or all of them if it passed."""
    return [difference for difference in record.differences if difference.fails] or record.differences


def _about(
    record: Step, on_target: Review | None, on_result: Review | None, on_popup: Review | None
) -> Iterator[Question]:
    path = record.flow_step or ""
    step = path.rpartition("/")[2]

    def question(kind: Kind, *change: object, is_known_bug: bool = False) -> Question:
        places = [(place.label, place.box) for place in filter(None, (record.target, *record.nearest))]
        layout = _digest(step, record.size, record.values, places)
        return Question(kind, record.number, path, _digest(*change), layout, is_known_bug, record.flow_target)

    if record.resolution == "healed" and record.target and not on_target:
        # Steps that were recorded on the same element share a heal. Only a label tells it again in another place.
        recorded = (record.description, record.expected.box) if record.expected and record.expected.box else step
        yield question("heal", recorded, record.target.label or record.target.box)
    if record.popup and not (on_popup and on_popup.verdict == "rejected"):  # it explains the rest
        yield from () if on_popup else [question("popup", record.popup.title)]
        return
    if record.resolution == "refused" and not on_target:
        yield question("refusal", step, reason_of(record), [place.label for place in record.nearest[:1]])
    tapped_wrongly = on_target and on_target.verdict == "rejected"
    if record.differences and not tapped_wrongly and not (on_result and on_result.verdict != "bug"):
        deciding = deciding_differences(record)
        changes = sorted({(it.kind, it.was, it.now, it.message) for it in deciding})
        if deciding[0].fails:
            yield question("failure", step, changes, is_known_bug=bool(on_result))
        else:  # a reported change, such as a new banner, is the same one on every step that meets it
            yield question("change", changes, is_known_bug=bool(on_result))


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
