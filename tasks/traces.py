"""The common form of a flow, a run or a MobiAgent folder, from which datasets are made."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from devices.actions import Action, Back, Click, Done, Input, LongPress, Open
from devices.geometry import SCALE, Box, Point, Size
from devices.hierarchy import is_launcher
from devices.screen import Screen
from tasks.masking.names import SECRET_WORDS
from tasks.parameters import Parameters
from tasks.records import Subtask

CORRECTED = "corrected"
_LARGEST_BOX = 0.4 * SCALE**2


@dataclass
class TraceStep:
    """One action, and the screen on which it was taken."""

    action: Action | None  # None opens the app called `app`, whose package is not known
    image: Path | None = None
    hierarchy: Path | None = None
    size: Size | None = None
    app: str = ""
    package: str = ""  # of the app in front, if it is known
    box: Box | None = None
    description: str = ""
    reasoning: str = ""
    source: str = "recorded"  # of the description and the reasoning
    outcome: Literal["ok", "unchanged", "failed"] = "ok"
    toast: str = ""  # that it brought up
    gap: int = 0  # how many steps came just before it that have no recorded action, as written ones have none
    missing: str = ""  # for the DONE of a failed run: the target that was not found
    stale: bool = False  # its screen had not come to rest
    flagged: bool = False  # the recorder doubted it
    unreviewed: bool = False  # a heal that nobody has accepted
    mistaken: Point | None = None  # where the agent tapped, before a person corrected it to `action`
    secrets: Parameters | None = None  # to keep out of its screen

    @property
    def corrected(self) -> bool:
        return self.source == CORRECTED

    @property
    def point(self) -> Point | None:
        return self.action.point if isinstance(self.action, Click | LongPress) else None

    @property
    def good_box(self) -> Box | None:
        """The target's box, if it holds the tapped point and is not huge. A view tree's box is often wrong."""
        box, point = self.box, self.point
        return box if box and point and box.contains(point) and 0 < box.area <= _LARGEST_BOX else None

    @property
    def closes_the_keyboard(self) -> bool:
        """Whether it is a Back that stays on its page, since the keyboard is up."""
        return isinstance(self.action, Back) and bool(Screen.load(None, self.hierarchy).hierarchy.keyboard)

    def screen(self) -> Screen:
        screen = Screen.load(self.image, self.hierarchy)
        return self.secrets.scrub_screen(screen) if self.secrets else screen


@dataclass
class Trace:
    folder: Path
    task: str
    steps: list[TraceStep]
    app: str = ""  # its name, or else its package
    plan: list[Subtask] = field(default_factory=list)
    rewordings: list[str] = field(default_factory=list)
    task_type: str | None = None
    passed: bool = True
    verified: bool = True  # whether a check, a goal's evidence or a person confirmed its ending
    expected: list[str] = field(default_factory=list)  # the texts by which it was confirmed
    template: str = ""  # a flow's task, before its defaults were filled in

    @property
    def packages(self) -> list[str]:
        """The apps that it was done in, in order and without the launcher."""
        used = (step.action.package if isinstance(step.action, Open) else step.package for step in self.steps)
        named = [*used, *(part.package for part in self.plan)]
        return list(dict.fromkeys(package for package in named if package and not is_launcher(package)))

    @property
    def main_app(self) -> str:
        return next(iter(self.packages), self.app)

    @property
    def ends_with_done(self) -> bool:
        return bool(self.steps) and isinstance(self.steps[-1].action, Done)

    @property
    def digest(self) -> str:
        """A hash that is equal for traces with the same task and the same actions."""
        lines = [self.task, *(_digest_line(step) for step in self.steps)]
        return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]

    def rewritten(self, clean: Callable[[str], str]) -> Trace:
        """Return a copy with each of its texts passed through `clean`."""
        steps = [
            replace(
                step,
                action=Input(clean(step.action.text)) if isinstance(step.action, Input) else step.action,
                description=clean(step.description),
                reasoning=clean(step.reasoning),
                toast=clean(step.toast),
                missing=clean(step.missing),
            )
            for step in self.steps
        ]
        plan = [part.model_copy(update={"task": clean(part.task)}) for part in self.plan]
        task, template, *rewordings = map(clean, [self.task, self.template, *self.rewordings])
        expected = list(map(clean, self.expected))
        return replace(
            self, task=task, template=template, steps=steps, plan=plan, rewordings=rewordings, expected=expected
        )

    def without_passwords(self) -> Trace:
        """Return a copy in which whatever was typed into a password field is ${password}.

        Where no view tree shows the field, the words of the step, or of the tap before it, have to name it.
        """
        secrets = Parameters()
        for before, step in zip([None, *self.steps], self.steps, strict=False):
            if isinstance(step.action, Input) and "${" not in step.action.text:
                field = Screen.load(None, step.hierarchy).hierarchy.focused_field if step.hierarchy else None
                words = f"{step.description} {before.description if before and before.point else ''}"
                if field.password if field else SECRET_WORDS.search(words.replace(step.action.text, "")):
                    secrets.hide(step.action.text)
        guarded = [replace(step, secrets=secrets) for step in self.steps]
        return replace(self, steps=guarded).rewritten(secrets.scrub)


def _digest_line(step: TraceStep) -> str:
    """Describe a step for the digest. It leaves out whether an app was started afresh, which a flow does not say."""
    action = step.action
    return str(Open(action.package) if isinstance(action, Open) else action or step.app)


def existing(path: Path | None) -> Path | None:
    return path if path and path.is_file() else None
