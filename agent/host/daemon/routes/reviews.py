"""Heals and refusals that nobody has judged, and the verdicts on them."""

from __future__ import annotations

from fastapi import APIRouter
from pydantic import BaseModel, Field

from agent.host.daemon.routes.context import NotFound, Served
from agent.repair.pointing import pointed_at
from agent.repair.reviewing import questions
from agent.wiring import make_grounder
from tasks.records import Step

router = APIRouter(prefix="/console/reviews", tags=["console"])


class OpenQuestion(BaseModel):
    id: str
    flow: str
    run: str
    runs: int
    step: Step


class Judgement(BaseModel):
    id: str
    accept: bool
    place: str = Field("", max_length=500)  # with a rejection, the right one: X,Y, a box, or words


class Amended(BaseModel):
    diff: str


@router.get("")
def list_questions(service: Served) -> list[OpenQuestion]:
    """Newest first."""
    latest = [(question.latest, len(question.attempts)) for question in questions(service.settings.home, None)]
    latest.sort(key=lambda pair: pair[0].run.header.started.timestamp(), reverse=True)
    return [
        OpenQuestion(id=attempt.id, flow=attempt.flow, run=attempt.run.folder.name, runs=runs, step=attempt.record)
        for attempt, runs in latest
    ]


@router.post("")
def judge(service: Served, judgement: Judgement) -> Amended:
    open_ones = questions(service.settings.home, None, service.project)
    question = next((q for q in open_ones if any(attempt.id == judgement.id for attempt in q.attempts)), None)
    if question is None:
        raise NotFound("That step is not waiting for a review. Somebody may have judged it: load the page again.")
    if judgement.accept:
        return Amended(diff=question.accept())
    place = judgement.place.strip()
    right = pointed_at(place, question.screen(), make_grounder(service.settings)) if place else None
    return Amended(diff=question.reject(right))
