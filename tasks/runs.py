"""Read a run's folder, whatever state a kill left it in."""

from __future__ import annotations

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from devices.errors import UsageError
from devices.geometry import Size
from devices.screen import Screen
from tasks.files import read_text
from tasks.records import FORMAT, Ending, Header, Step


@dataclass(frozen=True)
class Run:
    folder: Path
    header: Header
    steps: list[Step]
    ending: Ending | None  # None while it runs, and after a kill

    def screen(self, record: Step | Ending) -> Screen | None:
        """The screen before a step, or at the end."""
        files = (self.folder / (name or "none") for name in (record.image, record.hierarchy))
        image, xml = (file.read_bytes() if file.is_file() else None for file in files)  # the disk budget drops screens
        size = next(
            (Size(*step.size) for step in [record, *self.steps[::-1]] if isinstance(step, Step) and step.size), None
        )
        return Screen(image or None, xml or None, size) if image or xml else None


def read_run(folder: Path) -> Run:
    try:
        header = json.loads(read_text(folder / "run.json"))
        if header["format"] > FORMAT:
            raise UsageError(
                f"{folder} is a run of format {header['format']}, newer than {FORMAT}. Upgrade android-agent."
            )
        ended = (folder / "result.json").exists()
        ending = Ending.model_validate_json(read_text(folder / "result.json")) if ended else None
        steps = []
        for line in (folder / "steps.jsonl").read_bytes().splitlines():
            with contextlib.suppress(ValidationError):  # the line that a kill cut short
                steps.append(Step.model_validate_json(line))
        return Run(folder, Header.model_validate(header), steps, ending)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{folder} is not a run that can be read. Give a folder from under runs/.") from error
