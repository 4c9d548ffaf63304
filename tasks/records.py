"""The schema of a run's folder: its header, one line for each step, and its ending."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

FORMAT = 2
Status = Literal["passed", "failed", "error", "cancelled"]
Source = Literal["steps", "exploration", "model", "demonstration"]  # of a run's decisions
Outcome = Literal["ok", "unchanged", "failed", "refused", "skipped", "error", "cancelled"]
_REFERENCE = re.compile(r"(?<!\$)\$\{([\w.]+)\}")


def now() -> datetime:
    return datetime.now(UTC)


def fill_in(text: str, values: dict[str, str]) -> str:
    """Put values in place of their `${names}`, and leave other names as they are."""
    return _REFERENCE.sub(lambda found: values.get(found[1].lower(), found[0]), text)


class Device(BaseModel):
    serial: str
    model: str = ""
    android: str = ""


class AppBuild(BaseModel):
    package: str
    version: str | None = None
    version_code: int | None = None


class Subtask(BaseModel):
    app: str | None
    package: str | None
    task: str


class Dismissal(BaseModel):
    """A tap on Wait or Close in Android's error dialog about another app. It is no step of the task."""

    at: datetime = Field(default_factory=now)
    title: str
    point: tuple[int, int]


class Measures(BaseModel):
    """Frame times and memory. What the phone did not give is None."""

    frames: int = 0
    median_ms: float | None = None
    p95_ms: float | None = None
    long_frames: int | None = None
    memory_mb: float | None = None


class Measuring(BaseModel):
    """How far a run's measures can be trusted."""

    gaps: list[str] = []  # what could not be measured or checked
    during_captures: Measures = Measures()  # the frames that began while we captured the screen
    between_captures: Measures = Measures()


class Video(BaseModel):
    file: str
    seconds: float
    steps: dict[int, float] = {}  # the second at which each begins, by its number
    note: str = ""


class Finding(BaseModel):
    """Something amiss with a step that its screens do not show."""

    kind: Literal["logged error", "over budget"]
    message: str
    fails: bool  # otherwise it is only reported


class Header(BaseModel):
    format: int = FORMAT
    kind: Literal["run", "replay", "collect", "import"]
    task: str
    rewordings: list[str] = []
    task_type: str | None = None
    device: Device
    apps: list[AppBuild] = []  # each app that was acted in, in order
    plan: list[Subtask] = []
    source: Source | None = None  # of a task that passed
    flow: str | None = None
    translated_to: str | None = None  # the locale of a replay that was not in its flow's language
    dismissals: list[Dismissal] = []
    measuring: Measuring | None = None
    video: Video | None = None
    started: datetime = Field(default_factory=now)


class Place(BaseModel):
    """Something on a screen, and how it was found."""

    label: str
    point: tuple[int, int]
    box: tuple[int, int, int, int]
    method: str
    confidence: float
    evidence: str = ""


class Expected(BaseModel):
    """The flow's recorded screen: from before a step that was healed or refused, or else from after one that failed."""

    image: str | None
    box: tuple[int, int, int, int] | None = None  # of the recorded target


class Difference(BaseModel):
    """One way in which what a step did differs from what it should have done."""

    fails: bool  # otherwise it is only reported
    kind: str
    message: str
    was: str = ""
    now: str = ""
    name: str = ""  # what to write under the step's `varies` to ignore it; empty if it cannot be ignored
    was_box: tuple[int, int, int, int] | None = None  # on `Compared.recorded_image`
    now_box: tuple[int, int, int, int] | None = None  # on `Compared.image`


class Compared(BaseModel):
    """The two screens after the action, between which a step's differences were found."""

    recorded_image: str | None = None  # None for a step with no recording
    image: str | None = None
    hierarchy: str | None = None


class SeenPopUp(BaseModel):
    """A pop-up that the flow does not declare, and that was in front when a step failed."""

    title: str
    buttons: list[str] = []  # that may dismiss it; none that pays, deletes or sends


class Step(BaseModel):
    number: int
    at: datetime = Field(default_factory=now)
    action: str | None  # None when nothing was sent
    description: str = ""
    reasoning: str = ""
    target: Place | None = None
    nearest: list[Place] = []
    outcome: Outcome = "ok"
    problem: str = ""
    check: Literal["verified", "unverified"] | None = None  # of a step that passed: was its result the expected one?
    differences: list[Difference] = []
    compared: Compared | None = None  # kept when there are differences
    findings: list[Finding] = []
    measures: Measures | None = None  # from its start to that of the next step
    toast: str = ""  # the toast that the action brought up
    restated: str = ""  # words that would redo it, where coordinates would not
    masked: bool = False  # whether a secret was masked in `description` or `restated`
    values: dict[str, str] = {}  # of the parameters that it used, but for secrets
    package: str = ""
    # In a replay
    flow_step: str | None = None
    flow_target: str | None = None  # that step's target as it was written, unless it holds a secret
    resolution: Literal["direct", "healed", "manual", "refused"] | None = None
    displacement: int | None = None
    expected: Expected | None = None
    popup: SeenPopUp | None = None
    # The screen from before the action
    image: str | None = None
    hierarchy: str | None = None
    size: tuple[int, int] | None = None
    flags: list[str] = []  # what is amiss with that screen
    ms: dict[str, int] = {}  # spent to find, act and settle
    usage: dict[str, int] = {}  # of served models: calls, prompt_tokens, completion_tokens, ms

    def filled_in(self, text: str) -> str:
        """Return a text with the step's values in place of their `${names}`."""
        return fill_in(text, self.values)


class Ending(BaseModel):
    status: Status
    reason: str
    ended: datetime = Field(default_factory=now)
    steps: int = 0  # how many were recorded, so that lost lines are noticed
    image: str | None = None
    hierarchy: str | None = None
