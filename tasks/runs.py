"""Read a run's folder, whatever state a kill left it in. Any other damage is an error."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path

from devices.errors import UsageError
from devices.geometry import Size
from devices.screen import Screen
from tasks.files import read_records, read_text
from tasks.records import FORMAT, Compared, Ending, Header, Step


@dataclass(frozen=True)
class Run:
    folder: Path
    header: Header
    steps: list[Step]
    ending: Ending | None  # None while it runs, and after a kill

    def screen(self, record: Step | Ending | Compared) -> Screen | None:
        """Load the screen before a step, or at the end. Returns None if it was dropped, and raises if it is damaged."""
        files = (self.folder / (name or "none") for name in (record.image, record.hierarchy))
        image, xml = (file if file.is_file() else None for file in files)
        size = next(
            (Size(*step.size) for step in [record, *self.steps[::-1]] if isinstance(step, Step) and step.size), None
        )
        return replace(Screen.load(image, xml), display=size) if image or xml else None


def read_run(folder: Path) -> Run:
    try:
        header = json.loads(read_text(folder / "run.json"))
        if header["format"] > FORMAT:
            raise UsageError(
                f"{folder} is a run of format {header['format']}, newer than {FORMAT}. Upgrade android-agent."
            )
        ended = (folder / "result.json").exists()
        ending = Ending.model_validate_json(read_text(folder / "result.json")) if ended else None
        steps = _read_steps(folder / "steps.jsonl", ending)
        return Run(folder, Header.model_validate(header), steps, ending)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{folder} is not a run that can be read. Give a folder from under runs/.") from error


def _read_steps(file: Path, ending: Ending | None) -> list[Step]:
    """Read the steps. A cut-off last line is accepted only after a kill or an error, such as a full disk."""
    steps = read_records(file, Step, may_be_cut=ending is None or ending.status == "error")
    expected = max([ending.steps if ending else 0, *(step.number for step in steps)])
    if len(steps) < expected:
        raise UsageError(f"{file} is damaged: it has {len(steps)} of {expected} steps. Restore it, or remove the run.")
    return steps
