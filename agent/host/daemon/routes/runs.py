"""Routes that browse the run history for the console."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from agent.host.daemon.routes.context import NotFound, ServiceArgument, run_folder
from tasks.history import History
from tasks.history.summary import Summary
from tasks.records import Ending, Header, Step
from tasks.reports.pictures import file_within
from tasks.reviews import read_reviews
from tasks.runs import read_run

router = APIRouter(prefix="/console/runs", tags=["console"])

_PAGE = 50
_PICTURES = {".jpg": "image/jpeg", ".png": "image/png"}


class RunRow(BaseModel):
    name: str
    started: datetime
    kind: str
    task: str
    flow: str | None
    device: str
    status: str
    seconds: float
    healed: int
    changes: int

    @classmethod
    def of(cls, run: Summary) -> RunRow:
        return cls(**run._asdict() | {"started": datetime.fromisoformat(run.started).replace(tzinfo=UTC)})


class RunPage(BaseModel):
    runs: list[RunRow]
    more: bool


class RunDetail(BaseModel):
    header: Header
    steps: list[Step]
    ending: Ending | None
    verdicts: dict[int, str]  # of reviews, by the step's number
    result_verdicts: dict[int, str]


@router.get("")
def list_runs(
    service: ServiceArgument,
    flow: str | None = None,
    only: Literal["failed", "healed"] | None = None,
    page: Annotated[int, Query(ge=0)] = 0,
) -> RunPage:
    """List one page of runs, newest first."""
    runs = History(service.settings.home).runs(flow)[::-1]
    if only:
        runs = [run for run in runs if (run.healed if only == "healed" else run.status in ("failed", "error"))]
    rest = runs[page * _PAGE :]
    return RunPage(runs=[RunRow.of(run) for run in rest[:_PAGE]], more=len(rest) > _PAGE)


@router.get("/{name}")
def show_run(service: ServiceArgument, name: str) -> RunDetail:
    run = read_run(run_folder(service, name))
    verdicts: dict[int, str] = {number: review.verdict for number, review in read_reviews(run.folder).items()}
    settled: dict[int, str] = {number: review.verdict for number, review in read_reviews(run.folder, "result").items()}
    return RunDetail(header=run.header, steps=run.steps, ending=run.ending, verdicts=verdicts, result_verdicts=settled)


@router.get("/{name}/picture", response_class=Response)
def show_picture(service: ServiceArgument, name: str, image: str) -> Response:
    file = file_within(run_folder(service, name), image)
    if file is None or file.suffix not in _PICTURES:
        raise NotFound("That run has no such picture. The disk budget may have dropped it.")
    return Response(file.read_bytes(), media_type=_PICTURES[file.suffix])
