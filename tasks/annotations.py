"""Read and write a trace's labels. They are kept beside the trace, which is never changed."""

from __future__ import annotations

from pydantic import BaseModel

from devices.errors import UsageError
from tasks.files import read_text, write_whole
from tasks.traces import Trace

FILE = "annotations.json"


class Label(BaseModel):
    description: str = ""
    reasoning: str = ""
    source: str


class Annotations(BaseModel):
    format: int = 1
    digest: str  # of the trace that they were made for
    labels: dict[int, Label] = {}  # by the step's number, from 1
    rewordings: list[str] = []
    set_aside: dict[int, str] = {}  # why a chunk got no usable answer, by its first step

    def save(self, trace: Trace) -> None:
        write_whole(trace.folder / FILE, self.model_dump_json(indent=2))

    def apply(self, trace: Trace) -> None:
        trace.rewordings = list(dict.fromkeys([*trace.rewordings, *self.rewordings]))
        for number, step in enumerate(trace.steps, 1):
            if label := self.labels.get(number):
                step.description = label.description or step.description
                step.reasoning = label.reasoning or step.reasoning
                step.source = step.source if step.corrected else label.source


def read_annotations(trace: Trace) -> Annotations:
    """Read a trace's annotations. If the trace has been edited since they were made, return empty ones."""
    file = trace.folder / FILE
    try:
        annotations = Annotations.model_validate_json(read_text(file)) if file.exists() else None
    except ValueError as error:
        raise UsageError(f"{file} is damaged. Restore it, or remove it and annotate again.") from error
    return annotations if annotations and annotations.digest == trace.digest else Annotations(digest=trace.digest)
