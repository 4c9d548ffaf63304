"""Routes that list the heals and refusals that await review, and take the reviewer's decisions."""

from __future__ import annotations

from fastapi import APIRouter
from pydantic import BaseModel, Field

from agent.host.daemon.routes.context import NotFound, ServiceArgument
from agent.repair.pointing import pointed_at
from agent.repair.reviewing import pending_reviews
from agent.wiring import make_grounder
from tasks.records import Step

router = APIRouter(prefix="/console/reviews", tags=["console"])


class ReviewRow(BaseModel):
    id: str
    flow: str
    run: str
    runs: int
    step: Step


class ReviewRequest(BaseModel):
    id: str
    accept: bool
    place: str = Field("", max_length=500)  # with a rejection, the right one: X,Y, a box, or words


class FlowDiff(BaseModel):
    diff: str


@router.get("")
def list_reviews(service: ServiceArgument) -> list[ReviewRow]:
    """List what awaits review, newest first."""
    latest = [(item.latest, len(item.attempts)) for item in pending_reviews(service.settings.home, None)]
    latest.sort(key=lambda pair: pair[0].run.header.started.timestamp(), reverse=True)
    return [
        ReviewRow(id=attempt.id, flow=attempt.flow, run=attempt.run.folder.name, runs=runs, step=attempt.record)
        for attempt, runs in latest
    ]


@router.post("")
def judge(service: ServiceArgument, review: ReviewRequest) -> FlowDiff:
    pending = pending_reviews(service.settings.home, None, service.project)
    item = next((q for q in pending if any(attempt.id == review.id for attempt in q.attempts)), None)
    if item is None:
        raise NotFound("That step is not waiting for a review. Somebody may have judged it: load the page again.")
    if review.accept:
        return FlowDiff(diff=item.accept())
    place = review.place.strip()
    right = pointed_at(place, item.screen(), make_grounder(service.settings)) if place else None
    return FlowDiff(diff=item.reject(right))
