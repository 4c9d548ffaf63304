"""Store reviewers' decisions about a run's steps. They are kept in the run's folder, and travel with it."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from tasks.files import read_records, write_whole
from tasks.locks import locked
from tasks.records import now

FILE = "reviews.jsonl"
Subject = Literal["target", "result"]  # what a step acted on, or what the action did
# A heal is accepted, or rejected as false. A refusal is upheld, or corrected with the right place.
# A changed result is accepted, varies, or is a bug. It is outdated once another result of the step is accepted.
ReviewVerdict = Literal["accepted", "rejected", "upheld", "corrected", "varies", "bug", "outdated"]


class Review(BaseModel):
    step: int
    about: Subject = "target"
    verdict: ReviewVerdict
    point: tuple[int, int] | None = None  # the right place, where one was given
    box: tuple[int, int, int, int] | None = None
    label: str = ""
    votes: dict[str, str] = {}  # what served models suggested
    at: datetime = Field(default_factory=now)


def add_review(run_folder: Path, review: Review) -> None:
    with locked(run_folder / FILE, "editing"):
        reviews = [*_all_reviews(run_folder), review]
        write_whole(run_folder / FILE, "".join(each.model_dump_json() + "\n" for each in reviews))


def read_reviews(run_folder: Path, about: Subject = "target") -> dict[int, Review]:
    """Return the latest review of each step's target, or of its result, by the step's number."""
    return {review.step: review for review in _all_reviews(run_folder) if review.about == about}


def _all_reviews(run_folder: Path) -> list[Review]:
    try:
        return read_records(run_folder / FILE, Review)
    except FileNotFoundError:
        return []
