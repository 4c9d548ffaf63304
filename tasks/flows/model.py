"""The schema of a flow.yaml."""

# ruff: noqa: RUF012, since ruff cannot tell that these are pydantic models, which copy their defaults

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from devices.actions import PACKAGE, Direction, Finger
from devices.errors import TaskFailed
from devices.geometry import Pixel, Point, Size
from devices.text import LONGEST_TEXT
from tasks.files import first_problem
from tasks.flows.budget import Budget
from tasks.flows.device import DeviceSettings
from tasks.flows.expressions import Expression
from tasks.flows.functions import argument_names
from tasks.flows.kinds import WITH_AN_EXPRESSION, Kind
from tasks.flows.log_patterns import LogPattern
from tasks.flows.recorded import StepRecording
from tasks.flows.selector import Selector, Target
from tasks.flows.strict_model import StrictModel
from tasks.parameters import Parameters, references

FORMAT = 2
FILE = "flow.yaml"
POPUPS_FILE = "popups.yaml"  # its pop-ups hold for every flow in or under its folder

Name = Annotated[str, StringConstraints(pattern=r"^[^\W\d]\w*$", max_length=100)]
Package = Annotated[str, StringConstraints(pattern=f"^{PACKAGE.pattern}$")]


class Updated(StrictModel):
    """An entry of `updated`: where the step's recorded screens or toast say `was`, the app now says `now`."""

    was: str
    now: str


class FlowStep(StepRecording):
    kind: Kind
    words: str = ""  # what follows the kind: a description, a text, a package, a path
    selector: Selector | None = None  # if a mapping follows it. `words` then spell that
    id: str = ""
    path: list[Point] = []
    fingers: tuple[Finger, Finger] | None = None
    ms: Annotated[int, Field(gt=0, le=600_000)] | None = None
    varies: list[str] = []  # what may differ from the recording
    updated: list[Updated] = []
    into: Target | None = None
    count: NonNegativeInt | None = None
    anywhere: bool = False
    optional: bool = False
    heal: bool = True
    timeout: PositiveFloat | None = None
    budget: Budget | None = None
    flagged: str | None = None
    learnt: bool = False  # its recording came from a run, so its words still name its target
    steps: list[FlowStep] = []  # of a block, or under `then`. Those of `first of` are `if` steps
    otherwise: list[FlowStep] = []  # under `else`
    until: Target | None = None
    at_most: PositiveInt = 20
    times: NonNegativeInt | None = None
    while_shown: Target | None = Field(None, alias="while")
    while_not: Target | None = None
    while_true: str | None = None
    source: Target | None = Field(None, alias="from")
    spot: Point | None = None  # where to touch the target, in 0-1000 of its own box
    pixels: bool = False  # `at` and `path` are in pixels
    direction: Direction = "down"
    centre: bool = False
    length: Annotated[int, Field(gt=0, le=1000)] = 8
    app: str | None = None  # the reader gives a step its flow's
    strict: bool = True  # likewise
    extras: dict[str, str] = {}
    arguments: dict[Name, str] = Field({}, alias="with")  # also what `set` sets
    result_name: Name | None = Field(None, alias="as")
    # Filled in by the reader
    device_settings: DeviceSettings | None = None
    unfilled: dict[str, Any] = {}  # the fields, other than texts, that have parameters in them
    module: Path | None = None  # the Python file of a `call`
    line: int = 0
    column: int = 0  # from 0
    included: Flow | None = None

    @field_validator("varies", mode="before")
    @classmethod
    def _one_or_many(cls, varies: object) -> object:
        return [varies] if isinstance(varies, str) else varies

    @property
    def target(self) -> Target:
        return self.selector or self.words

    @property
    def selectors(self) -> list[Selector]:
        return [target for target in (self.selector, *self._other_targets) if isinstance(target, Selector)]

    @property
    def result_names(self) -> list[str]:
        """The names that the step gives values to."""
        return list(self.arguments) if self.kind == "set" else [self.result_name] if self.result_name else []

    @property
    def _other_targets(self) -> list[Target | None]:
        return [self.into, self.until, self.source, self.while_shown, self.while_not]

    @property
    def expressions(self) -> list[str]:
        return list(filter(None, [self.words if self.kind in WITH_AN_EXPRESSION else None, self.while_true]))

    @property
    def children(self) -> list[FlowStep]:
        """The steps directly inside this one."""
        return self.included.own_steps if self.included else [*self.steps, *self.otherwise]

    @property
    def texts(self) -> list[str]:
        """The texts in which parameters are filled in."""
        words = "" if self.kind in WITH_AN_EXPRESSION else self.words
        others = (*self._other_targets, *self.arguments.values(), self.app, self.extras, self.unfilled)
        return [str(text) for text in (words, *others) if text]

    def filled_in(self, parameters: Parameters) -> FlowStep:
        """Return the step with values for the parameters in its numbers and its settings."""

        def filled(written: Any) -> Any:
            if isinstance(written, dict):
                return {key: filled(part) for key, part in written.items()}
            return list(map(filled, written)) if isinstance(written, list) else parameters.expand(written)

        values = {}
        for name, written in self.unfilled.items():
            try:
                values[name] = TypeAdapter(FlowStep.model_fields[name].rebuild_annotation()).validate_python(
                    filled(written)
                )
            except ValidationError as error:
                raise TaskFailed(f"{filled(written)} will not do here: {first_problem(error)}.") from None
        return self.model_copy(update=values) if values else self

    def scaled(self, size: Size) -> FlowStep:
        """Return the step with its pixels turned into 0-1000 of a screen."""
        points = [*filter(None, [self.at]), *self.path]
        if any(not (0 <= x <= size.width and 0 <= y <= size.height) for x, y in points):
            raise TaskFailed(f"That is off this screen, which has {size.width} by {size.height} pixels.")
        scaled = [size.point(Pixel(round(x), round(y))) for x, y in points]
        return self.model_copy(update={"at": scaled.pop(0) if self.at else None, "path": scaled, "pixels": False})

    def parameter_names(self) -> set[str]:
        in_expression = {name for source in self.expressions for name in Expression(source).names}
        return in_expression | {name for text in self.texts for name in references(text)}


class Parameter(StrictModel):
    default: str | None = None
    secret: bool = False


class Start(StrictModel):
    launch: bool = True
    reset: bool = False
    permissions: list[str] = []
    orientation: Literal["portrait", "landscape"] | None = None
    link: Annotated[str, Field(max_length=LONGEST_TEXT)] | None = None

    @field_validator("permissions")
    @classmethod
    def _are_names(cls, permissions: list[str]) -> list[str]:
        if not all(map(PACKAGE.fullmatch, permissions)):
            raise ValueError("give names such as camera or android.permission.READ_CONTACTS")
        return permissions

    @field_validator("orientation", mode="before")
    @classmethod
    def _in_any_case(cls, orientation: object) -> object:
        return orientation.lower() if isinstance(orientation, str) else orientation


class PopUp(StrictModel):
    when: Target
    tap: Target


class Flow(StrictModel):
    format: int = FORMAT
    task: str = ""
    app: str | None = None
    tags: list[str] = []
    repeatable: bool = True
    helper: bool = False  # a sub-flow that is no test of its own
    strict: bool = True  # whether its steps are judged, and scroll for their targets
    local: list[Name] = []  # the values that are put back when it ends as a sub-flow
    fail_on_log: list[LogPattern] = []
    budget: Budget | None = None
    rows: str | None = None  # a CSV file, relative to the flow's
    params: dict[str, Parameter] = {}
    start: Start = Start()
    popups: list[PopUp] = []
    steps: Annotated[list[FlowStep], Field(min_length=1)]
    final_steps: list[FlowStep] = Field([], alias="finally")
    # Filled in by the reader
    file: Path = Path()
    popup_files: list[Path] = []  # those that have added to `popups`, nearest first
    table: list[dict[str, str]] = []  # what `rows` holds
    row: dict[str, str] = {}  # the one that is being played

    @field_validator("fail_on_log", "local", mode="before")
    @classmethod
    def _one_or_many(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _names_its_app(self) -> Self:
        if self.app and not PACKAGE.fullmatch(self.app):
            raise ValueError("`app` takes a package, such as com.android.settings")
        if not self.app and (self.start.reset or self.start.permissions):
            raise ValueError("`reset` and `permissions` need the flow's `app`")
        return self

    @property
    def own_steps(self) -> list[FlowStep]:
        return [*self.steps, *self.final_steps]

    def walk(self) -> Iterator[FlowStep]:
        """Yield every step, including those inside blocks and sub-flows."""
        pending = self.own_steps[::-1]
        while pending:
            yield (step := pending.pop())
            pending += step.children[::-1]

    def step(self, path: str) -> FlowStep | None:
        """Find a step by its id, preceded by the ids of the blocks and sub-flows that hold it, as in `a1/b2`."""
        steps, step = self.own_steps, None
        for name in path.split("/"):
            if (step := next((step for step in steps if step.id == name), None)) is None:
                return None
            steps = step.children
        return step

    def with_included(self) -> list[Flow]:
        return [self, *(step.included for step in self.walk() if step.included)]

    def pictures(self) -> list[Path]:
        """The image files that the locators of the flow and its sub-flows name."""
        of_popups = (it for part in self.with_included() for popup in part.popups for it in (popup.when, popup.tap))
        targets = [*of_popups, *(selector for step in self.walk() for selector in step.selectors)]
        return [Path(part.picture) for it in targets if isinstance(it, Selector) for part in it.walk() if part.picture]

    def parameter_names(self) -> set[str]:
        """The names that the flow and its sub-flows refer to, wherever their values come from."""
        return {*references(self.start.link or ""), *(name for step in self.walk() for name in step.parameter_names())}

    def known_names(self) -> set[str]:
        """In lower case, every name that the flow or a sub-flow declares or uses."""
        parts = self.with_included()
        popups = [f"{popup.when} {popup.tap}" for part in parts for popup in part.popups]
        declared = (name for part in parts for name in part.params)
        taken = (name for step in self.walk() if step.module for name in argument_names(step.module, step.words))
        return {name.lower() for name in (*self.parameter_names(), *declared, *taken, *references(" ".join(popups)))}

    def names_with_a_default(self) -> set[str]:
        declared = (item for part in self.with_included() for item in part.params.items())
        return {name.lower() for name, parameter in declared if parameter.default is not None}
