"""The case files that `agent eval` scores."""

from __future__ import annotations

from pathlib import Path
from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError, model_validator

from devices.errors import UsageError
from devices.geometry import Box, Point
from devices.screen import Screen
from tasks.files import first_problem, read_text

Line = TypeVar("Line", bound=BaseModel)


class SavedScreen(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    image: Path | None = None
    hierarchy: Path | None = None
    node: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _has_a_screen(self) -> Self:
        if not (self.image or self.hierarchy):
            raise ValueError("give an image, a hierarchy or both")
        return self

    def load(self, folder: Path) -> Screen:
        screen = Screen.load(self.image and folder / self.image, self.hierarchy and folder / self.hierarchy)
        if self.node is not None and self.node >= len(screen.nodes):
            raise UsageError(f"There is no node {self.node}: the hierarchy has {len(screen.nodes)}, counted from 0.")
        return screen


class Was(SavedScreen):
    point: Point | None = None

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if self.point is None and self.node is None:
            raise ValueError("give a point or a node")
        return self


class Case(SavedScreen):
    id: str
    description: str | None = None
    was: Was | None = None
    box: Box | None = None
    kind: str | None = None
    lang: str | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.description or self.was):
            raise ValueError("give a description, or `was`")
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
    return {answer.id: answer for answer in _read_lines(path, EarlierAnswer)}


def _read_lines(path: Path, model: type[Line]) -> list[Line]:
    entries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                entries.append(model.model_validate_json(line))
        except ValidationError as error:
            raise UsageError(f"{path}, line {number}: {first_problem(error)}. Write one JSON object a line.") from error
    if not entries:
        raise UsageError(f"{path} is empty. Write one JSON object a line.")
    return entries
