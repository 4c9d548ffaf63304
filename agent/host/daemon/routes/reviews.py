"""Routes that list the cards that await review, and take the reviewer's verdicts."""

from __future__ import annotations

import contextlib
import itertools
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from agent.host.daemon.routes.context import NotFound, ServiceArgument
from agent.host.daemon.routes.flows import readable
from agent.host.daemon.service import Service
from agent.host.daemon.step_views import StepView, view_of
from agent.repair import verdicts
from agent.repair.cards import Backlog, Card, Choice, Decision, NeedsConfirmation, group_questions
from agent.repair.inbox import all_cards, find_card
from agent.repair.pointing import pointed_at
from agent.wiring import make_grounder
from devices.errors import UsageError
from grounding.healing import Healer

router = APIRouter(prefix="/console/reviews", tags=["console"])

_PAGE = 10
_LISTED_VERDICTS = 10
Id = Annotated[str, Field(max_length=300)]
Place = Annotated[str, Field(max_length=500)]  # X,Y, a box, or words


class CardRow(BaseModel):
    id: str
    kind: str
    title: str
    flows: list[str]
    run: str
    runs: int
    view: StepView
    names: list[str]
    is_known_bug: bool
    problem: str | None  # why its flow cannot be amended


class VerdictRow(BaseModel):
    id: str
    title: str
    verdict: str
    at: datetime


class ReviewPage(BaseModel):
    cards: list[CardRow]
    total: int  # of those that were asked for
    waiting: int
    known_bugs: int
    given: list[VerdictRow]


class CardRequest(BaseModel):
    id: Id


class PlaceRequest(CardRequest):
    place: Place = ""


class VerdictRequest(PlaceRequest):
    choice: Choice
    names: list[str] = []
    is_sure: bool = False
    button: Place = ""
    shown: list[Id] = Field([], max_length=1000)  # the other cards on the page


class Effect(BaseModel):
    id: str  # by which it is undone
    diff: str = ""
    doubt: str | None = None  # nothing was done, and the reviewer is asked this first
    settled: list[str] = []  # of the shown cards, those that it settled too
    left_open: str | None = None  # the card of the runs that healed to another element


class PointedAt(BaseModel):
    label: str
    point: tuple[int, int]
    box: tuple[int, int, int, int] | None  # None for blank space


@router.get("")
def list_cards(
    service: ServiceArgument,
    card: str | None = None,
    run: str | None = None,
    bugs: bool = False,
    limit: Annotated[int, Query(ge=1, le=1000)] = _PAGE,
) -> ReviewPage:
    """List the cards that wait, newest first; or one card, those of one run, or the known bugs."""
    backlog = _backlog(service)
    cards = all_cards(backlog)
    if card:
        chosen = [it for it in cards if it.has_id(card)]
    elif run:
        chosen = [it for it in cards if any(occurrence.run == run for occurrence in it.occurrences)]
    else:
        chosen = [it for it in cards if it.is_known_bug == bugs]
    chosen.sort(key=lambda it: it.newest.question.number)
    chosen.sort(key=lambda it: it.newest.started, reverse=True)
    rows = []
    for it in chosen[:limit]:
        with contextlib.suppress(UsageError):  # its run has just been deleted or damaged
            rows.append(_row(backlog, it))
    known_bugs = sum(it.is_known_bug for it in cards)
    given = itertools.islice(verdicts.given_verdicts(backlog.home), _LISTED_VERDICTS)
    return ReviewPage(
        cards=rows,
        total=len(chosen),
        waiting=len(cards) - known_bugs,
        known_bugs=known_bugs,
        given=[VerdictRow(id=it.id, title=it.title, verdict=it.verdict, at=it.at) for it in given],
    )


@router.post("")
def judge(service: ServiceArgument, request: VerdictRequest) -> Effect:
    card = _card(service, request.id)
    decision = Decision(request.choice, request.place.strip(), request.names, request.is_sure, request.button)
    try:
        diff = card.decide(decision, _healer(service))
    except NeedsConfirmation as doubt:
        return Effect(id=card.id, doubt=str(doubt))
    left_open = card.set_aside[-1].id if card.set_aside else None
    return Effect(id=card.id, diff=diff, settled=_settled(service, request.shown), left_open=left_open)


@router.post("/place")
def describe_place(service: ServiceArgument, request: PlaceRequest) -> PointedAt:
    """Say what a place means on a card's screen, before a verdict is given with it."""
    attempt = _card(service, request.id).latest
    if attempt.screen is None:
        raise attempt.no_screens()
    found = pointed_at(request.place.strip(), attempt.screen, make_grounder(service.settings))
    return PointedAt(label=found.label, point=found.point.rounded(), box=found.box.rounded() if found.box else None)


@router.post("/clear")
def clear_flow(service: ServiceArgument, request: CardRequest) -> Effect:
    """Dismiss a card, and the others of its flow whose steps are gone too."""
    flow, healer = _card(service, request.id).newest.flow, _healer(service)
    for card in all_cards(_backlog(service)):
        if card.newest.flow == flow and card.why_gone:
            card.decide(Decision("dismiss"), healer)
    return Effect(id=request.id)


@router.post("/undo")
def undo_verdict(service: ServiceArgument, request: CardRequest) -> Effect:
    try:
        return Effect(id=request.id, diff=verdicts.undo(service.settings.home, request.id, service.project))
    except UsageError as error:
        raise UsageError(readable(service, str(error))) from error


def _backlog(service: Service) -> Backlog:
    history = service.history
    return Backlog(service.settings.home, history.runs(), history.derived(group_questions), service.project)


def _card(service: Service, name: str) -> Card:
    if card := find_card(all_cards(_backlog(service)), name):
        return card
    raise NotFound("That card is not waiting for a review. Somebody may have judged it: load the page again.")


def _settled(service: Service, names: list[str]) -> list[str]:
    still_open = {it.id for card in all_cards(_backlog(service)) for it in card.occurrences} if names else set()
    return [name for name in names if name not in still_open]


def _healer(service: Service) -> Healer:
    return Healer(make_grounder(service.settings), service.settings.profile)


def _row(backlog: Backlog, card: Card) -> CardRow:
    attempt, problem = card.latest, card.why_gone
    return CardRow(
        id=card.id,
        kind=card.kind,
        title=card.title,
        flows=card.flows,
        run=card.newest.run,
        runs=card.runs,
        view=view_of(attempt.run, attempt.record, None if problem else backlog.step(card.newest)),
        names=card.names,
        is_known_bug=card.is_known_bug,
        problem=problem,
    )
