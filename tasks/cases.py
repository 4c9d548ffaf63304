"""Read the case files that `agent eval` scores."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError, model_validator

from devices.errors import UsageError
from devices.geometry import WHOLE_SCREEN, Box, Point
from devices.screen import Screen
from devices.text import LONGEST_TEXT
from tasks.files import first_problem, read_text

Line = TypeVar("Line", bound=BaseModel)


class SavedScreen(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    image: Path | None = None
    hierarchy: Path | None = None
    node: NonNegativeInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, given: object) -> object:
        """Accept keys in any letter case. Unknown keys are ignored, so a `Box` would otherwise go unscored."""
        return {**{key.strip().lower(): given[key] for key in given}, **given} if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _has_a_screen(self) -> Self:
        if not (self.image or self.hierarchy):
            raise ValueError("give an image, a hierarchy or both")
        return self

    def load(self, folder: Path) -> Screen:
        screen = Screen.load_paired(*(path and _found(folder, path) for path in (self.image, self.hierarchy)))
        if self.node is not None and self.node >= len(screen.nodes):
            raise UsageError(f"There is no node {self.node}: the hierarchy has {len(screen.nodes)}, counted from 0.")
        return screen


class RecordedTarget(SavedScreen):
    """For a healing case, the target on the screen where it was recorded."""

    point: Point | None = None

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if self.point is None and self.node is None:
            raise ValueError("give a point or a node")
        if self.point and not WHOLE_SCREEN.contains(self.point):
            raise ValueError("the point runs from 0 to 1000; it is not in pixels")
        return self


class Case(SavedScreen):
    id: str
    description: Annotated[str, Field(max_length=LONGEST_TEXT)] | None = None
    was: RecordedTarget | None = None
    box: Box | None = None
    kind: str | None = None
    lang: str | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.description or self.was):
            raise ValueError("give a description, or `was`")
        if self.box and (self.box.x1 > self.box.x2 or self.box.y1 > self.box.y2):
            raise ValueError("the box is [x1, y1, x2, y2], the top left corner first")
        if self.box and not WHOLE_SCREEN.contains(self.box.center):
            raise ValueError("the box runs from 0 to 1000; it is not in pixels")
        return self

    @property
    def scored(self) -> bool:
        return bool({"box", "node"} & self.model_fields_set)

    @property
    def absent(self) -> bool:
        return self.box is None and self.node is None


class EarlierAnswer(BaseModel):
    """A line that `agent eval --answers` wrote."""

    id: str
    point: Point | None
    node: int | None = None


def read_cases(path: Path) -> list[Case]:
    return _read_lines(path, Case)


def read_answers(path: Path) -> dict[str, EarlierAnswer]:
    answers = _read_lines(path, EarlierAnswer)
    name, count = Counter(answer.id for answer in answers).most_common(1)[0]
    if count > 1:
        raise UsageError(f"{path} has {count} answers with the id {name}. Give each case its own id.")
    return {answer.id: answer for answer in answers}


def _found(folder: Path, path: Path) -> Path:
    """Resolve a case's path, which may be written with backslashes."""
    return folder / str(path).replace("\\", "/")


def _read_lines(path: Path, model: type[Line]) -> list[Line]:
    entries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                entries.append(model.model_validate_json(line))
        except ValidationError as error:
            fix = "Correct it" if error.errors()[0]["type"] == "value_error" else "Write one JSON object a line"
            raise UsageError(f"{path}, line {number}: {first_problem(error)}. {fix}.") from error
    if not entries:
        raise UsageError(f"{path} is empty. Write one JSON object a line.")
    return entries
