"""What a person said of a run's steps afterwards. It is kept in the run's folder, and travels with it."""

from __future__ import annotations

import contextlib
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from tasks.files import append_line
from tasks.records import now

FILE = "reviews.jsonl"


class Review(BaseModel):
    step: int
    # A heal is accepted, or rejected as false. A refusal is upheld, or corrected with the right place.
    verdict: Literal["accepted", "rejected", "upheld", "corrected"]
    point: tuple[int, int] | None = None  # the right place, where one was given
    box: tuple[int, int, int, int] | None = None
    label: str = ""
    votes: dict[str, str] = {}  # what served models suggested
    at: datetime = Field(default_factory=now)


def add_review(run_folder: Path, review: Review) -> None:
    append_line(run_folder / FILE, review.model_dump_json())


def read_reviews(run_folder: Path) -> dict[int, Review]:
    """The latest for each step, by its number."""
    reviews = {}
    with contextlib.suppress(FileNotFoundError):
        for line in (run_folder / FILE).read_bytes().splitlines():
            with contextlib.suppress(ValidationError):
                review = Review.model_validate_json(line)
                reviews[review.step] = review
    return reviews
