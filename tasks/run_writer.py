"""Write a run's folder step by step, with secrets masked."""

from __future__ import annotations

import secrets
import shutil
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from devices.geometry import Box
from devices.screen import Screen
from tasks.files import append_line, cannot_write, rename, save_screen, write_whole
from tasks.home import make_home
from tasks.masking.credentials import mask_credentials
from tasks.parameters import Parameters
from tasks.records import Compared, Ending, Expected, Header, Status, Step
from tasks.runs import Run
from tasks.shared_screens import SavedScreen, exact_key, share_screens, sharing_key

Record = TypeVar("Record", bound=BaseModel)
_FREE_TEXT = {
    "task", "app", "description", "reasoning", "label", "evidence", "problem", "reason", "restated",
    "toast", "message", "was", "now", "name", "title", "buttons",
}  # fmt: skip


class RunWriter:
    def __init__(self, home: Path, header: Header, parameters: Parameters, folder: Path | None = None) -> None:
        # Random, so that copying folders between machines never collides.
        self.folder = folder or home / "runs" / f"{header.started:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"
        self.header = header
        self.steps: list[Step] = []
        self._parameters = parameters
        self._expected: dict[str, Screen] = {}  # with their trees, which tell where a secret is
        self._saved: dict[str, SavedScreen] = {}  # of a replay, by name
        self._masked: set[str] = set()  # the names of the screens that showed a secret
        if folder is None:
            make_home(home)
        try:
            self._create()
        except OSError as error:
            raise cannot_write(self.folder, error) from error

    def save_header(self) -> None:
        write_whole(self.folder / "run.json", self._header_text())

    def begin(self, screen: Screen | None, **fields: Any) -> Step:
        """Save the screen, and return the record for the next step."""
        step = Step(number=len(self.steps) + 1, **fields)
        self.note_values(step, step.description)
        if screen:
            step.image, step.hierarchy = self._save(f"{step.number:03}", screen)
            step.package, step.size, step.flags = screen.package, screen.size, [*screen.gaps, *step.flags]
        return step

    def note_values(self, step: Step, text: str) -> None:
        """Keep with a step the values of the parameters in a text. Its problem is then told with them."""
        step.values = step.values | self._parameters.shareable_in(text)

    def keep_expected(self, step: Step, screen: Screen, box: Box | None) -> None:
        """Copy the flow's recorded screen into the run, so that the run can be shown without its flow."""
        if screen.image:
            name = f"{step.number:03}-expected"
            self._expected[name] = screen
            image = self._save_expected(name)
            step.expected = Expected(image=image, box=box.rounded() if box else None)

    def keep_compared(self, step: Step, recorded: Screen | None, live: Screen) -> None:
        """Keep the two screens between which a step's differences were found."""
        step.compared = Compared()
        step.compared.image, step.compared.hierarchy = self._save(f"{step.number:03}-after", live)
        if recorded and recorded.image:
            name = f"{step.number:03}-recorded"
            self._expected[name] = recorded
            step.compared.recorded_image = self._save_expected(name)

    def append(self, step: Step) -> Step:
        step.problem = step.filled_in(step.problem)
        step = self._scrubbed_step(step)
        append_line(self.folder / "steps.jsonl", step.model_dump_json())
        self.steps.append(step)
        return step

    def save_steps(self) -> None:
        """Write the steps again, after something was added to them."""
        self.steps = [self._scrubbed_step(step) for step in self.steps]
        self._rewrite()

    def add_toast(self, toast: str) -> None:
        """Give the last step that acted a toast that came after it was written."""
        if step := next(
            (step for step in reversed(self.steps) if not (step.action or "WAIT").startswith("WAIT")), None
        ):
            step.toast = self._parameters.scrub(toast)
            self._rewrite()

    def end(self, status: Status, reason: str, screen: Screen | None) -> Run:
        if status == "failed" and (blamed := next((step for step in reversed(self.steps) if step.problem), None)):
            reason = blamed.filled_in(reason)
        ending = self._scrubbed(Ending(status=status, reason=reason, steps=len(self.steps)))
        if screen:
            ending.image, ending.hierarchy = self._save("final", screen)
        if status == "passed" and self._saved:
            share_screens(self.folder, self.header, self._saved)
        write_whole(self.folder / "result.json", ending.model_dump_json(indent=2))
        return Run(self.folder, self._scrubbed(self.header), self.steps, ending)

    def retract(self) -> Step:
        """Remove the last step that acted, which the user has undone, and any notes that followed it."""
        while not (step := self.steps.pop()).action:
            pass
        self._rewrite()
        return step

    def attach_log(self, log: str) -> None:
        write_whole(self.folder / "logcat.txt", mask_credentials(self._parameters.scrub(log)))

    def scrub_again(self) -> None:
        """Mask the whole run again, after a text that was already written has turned out to be a secret."""
        self.save_header()
        self.steps = [self._scrubbed_step(step) for step in self.steps]
        written = Run(self.folder, self.header, self.steps, None)
        for step in self.steps:
            if screen := written.screen(step):
                self._remove_png(step.image)
                step.image, step.hierarchy = self._save(f"{step.number:03}", screen)
            if step.expected and (name := f"{step.number:03}-expected") in self._expected:
                self._remove_png(step.expected.image)
                step.expected.image = self._save_expected(name)
            if (compared := step.compared) and (live := written.screen(compared)):
                self._remove_png(compared.image)
                self._remove_png(compared.recorded_image)
                self.keep_compared(step, self._expected.get(f"{step.number:03}-recorded"), live)
        self._rewrite()

    def _remove_png(self, image: str | None) -> None:
        """Delete a PNG screenshot. Its masked copy is a JPEG, and so would not overwrite it."""
        if image and image.endswith(".png"):
            (self.folder / image).unlink(missing_ok=True)

    def _save_expected(self, name: str) -> str | None:
        return save_screen(self.folder, name, Screen(self._parameters.scrub_screen(self._expected[name]).image))[0]

    def _create(self) -> None:
        """Create the folder with its header in one move, so that a kill or a full disk leaves no unreadable run."""
        draft = self.folder.with_name(f".{self.folder.name}.part")
        try:
            draft.mkdir(parents=True, exist_ok=True)
            (draft / "steps.jsonl").touch()
            (draft / "run.json").write_bytes(self._header_text().encode())
            rename(draft, self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _header_text(self) -> str:
        return self._scrubbed(self.header).model_dump_json(indent=2)

    def _rewrite(self) -> None:
        write_whole(self.folder / "steps.jsonl", "".join(step.model_dump_json() + "\n" for step in self.steps))

    def _save(self, name: str, screen: Screen) -> tuple[str | None, str | None]:
        clean = self._parameters.scrub_screen(screen)
        paths = save_screen(self.folder, name, clean)
        if clean is not screen:
            self._masked.add(name)
        if self.header.kind == "replay":
            # The secret may be in the status bar, where another run may not have known to mask it.
            key = exact_key(clean) if name in self._masked else sharing_key(clean)
            self._saved[name] = SavedScreen(key, [self.folder / path for path in paths if path])
        return paths

    def _scrubbed_step(self, step: Step) -> Step:
        clean = self._scrubbed(step)
        clean.masked |= (clean.description, clean.restated) != (step.description, step.restated)
        if step.flow_target and self._parameters.holds_secret(step.flow_target):
            clean.flow_target = None
        return clean

    def _scrubbed(self, record: Record) -> Record:
        def scrub(key: str, value: Any) -> Any:
            if key == "values":
                return {name: text for name, text in value.items() if not self._parameters.holds_secret(text)}
            if isinstance(value, dict):
                return {name: scrub(name, inner) for name, inner in value.items()}
            if isinstance(value, list):
                return [scrub(key, inner) for inner in value]
            if key == "action" and value and value.startswith("INPUT "):
                return "INPUT " + self._parameters.scrub(value.removeprefix("INPUT "), misread=False)
            return self._parameters.scrub(value, misread=key != "task") if key in _FREE_TEXT and value else value

        return record.model_validate(scrub("", record.model_dump()))
