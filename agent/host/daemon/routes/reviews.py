"""Routes that list the heals, refusals and changed results that await review, and take the reviewer's decisions."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from agent.host.daemon.routes.context import NotFound, ServiceArgument
from agent.repair.changed_results import ChangedResult, changed_results
from agent.repair.evidence import Attempt
from agent.repair.pointing import pointed_at
from agent.repair.reviewing import pending_reviews
from agent.wiring import make_grounder
from tasks.records import Step

router = APIRouter(prefix="/console/reviews", tags=["console"])

_NOT_WAITING = "That step is not waiting for a review. Somebody may have judged it: load the page again."


class ReviewRow(BaseModel):
    id: str
    flow: str
    run: str
    runs: int
    step: Step
    names: list[str] | None = None  # of a changed result: what can be marked as varying

    @classmethod
    def of(cls, name: str, attempt: Attempt, runs: int, names: list[str] | None = None) -> ReviewRow:
        return cls(id=name, flow=attempt.flow, run=attempt.run.folder.name, runs=runs, step=attempt.record, names=names)


class ReviewRequest(BaseModel):
    id: str
    accept: bool
    place: str = Field("", max_length=500)  # with a rejection, the right one: X,Y, a box, or words


class ResultRequest(BaseModel):
    id: str
    verdict: Literal["accepted", "varies", "bug"]
    names: list[str] = []  # with `varies`, those that do; by default all


class FlowDiff(BaseModel):
    diff: str


@router.get("")
def list_reviews(service: ServiceArgument) -> list[ReviewRow]:
    """List what awaits review, newest first."""
    targets, results = pending_reviews(service.settings.home, None), _changed_results(service)
    rows = [(it.latest, ReviewRow.of(it.latest.id, it.latest, len(it.attempts))) for it in targets]
    rows += [(it.latest, ReviewRow.of(it.id, it.latest, it.runs, it.names)) for it in results if not it.is_known_bug]
    rows.sort(key=lambda pair: pair[0].run.header.started.timestamp(), reverse=True)
    return [row for _, row in rows]


@router.post("")
def judge(service: ServiceArgument, review: ReviewRequest) -> FlowDiff:
    pending = pending_reviews(service.settings.home, None, service.project)
    item = next((q for q in pending if any(attempt.id == review.id for attempt in q.attempts)), None)
    if item is None:
        raise NotFound(_NOT_WAITING)
    if review.accept:
        return FlowDiff(diff=item.accept())
    place = review.place.strip()
    right = pointed_at(place, item.screen(), make_grounder(service.settings)) if place else None
    return FlowDiff(diff=item.reject(right))


@router.post("/results")
def settle(service: ServiceArgument, review: ResultRequest) -> FlowDiff:
    item = next((item for item in _changed_results(service) if item.has_id(review.id)), None)
    if item is None:
        raise NotFound(_NOT_WAITING)
    if review.verdict == "accepted":
        return FlowDiff(diff=item.accept(make_grounder(service.settings)))
    if review.verdict == "varies":
        return FlowDiff(diff=item.mark_as_varying(review.names))
    item.reject()
    return FlowDiff(diff="")


def _changed_results(service: ServiceArgument) -> list[ChangedResult]:
    return changed_results(service.settings.home, None, service.project)
