"""Write a dataset one trace at a time, so that its size is limited by the disk and not by memory."""

from __future__ import annotations

import contextlib
import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from agent.datasets.card import ExportCounts, card
from agent.datasets.detours import wrong_turns
from agent.datasets.examples import Entry, Examples, Picture, decision_of
from agent.datasets.options import ExportOptions
from agent.datasets.redacting import Redactor
from agent.datasets.sources import read_traces
from agent.datasets.staging import staged
from devices.errors import UsageError
from devices.screen import Screen
from grounding.served import Endpoint
from grounding.served.dialects.own import OWN, write_decision
from grounding.served.prompts import Prompts
from tasks.annotations import FILE as ANNOTATIONS
from tasks.files import write_whole
from tasks.mobiagent import write_mobiagent
from tasks.traces import Trace, TraceStep


class Exporter:
    def __init__(
        self, out: Path, options: ExportOptions, endpoint: Endpoint, redactor: Redactor, notify: Callable[[str], None]
    ):
        self._destination, self._options, self._redactor, self._notify = out, options, redactor, notify
        self._endpoint = endpoint.model_copy(update={"dialect": "agent"})
        self._prompts = Prompts(self._endpoint)
        self._arrays: dict[str, IO[str]] = {}
        self._packages: dict[str, None] = {}
        self._taken: dict[tuple[str, bool, bool], set[int]] = {}  # the steps exported so far, by trace
        self._tally = ExportCounts()

    def export(self, folders: Sequence[Path]) -> ExportCounts:
        """Export the traces in these folders. The dataset appears only once it is complete."""
        with staged(self._destination) as self._out:
            self._write_all(folders)
        return self._tally

    def _write_all(self, folders: Sequence[Path]) -> None:
        # Of duplicates the first is taken, so those that were annotated go first.
        folders = sorted(folders, key=lambda folder: not (folder / ANNOTATIONS).exists())
        with contextlib.ExitStack() as self._open:
            for trace in read_traces(folders, self._skip):
                try:
                    self._add(self._redactor.trace(trace))
                except UsageError as error:
                    self._skip(trace.folder, error)
            for array in self._arrays.values():
                array.write("\n]\n")
        if self._options.format == "alpaca":
            info = {name: _info(name) for name in sorted(self._arrays)}
            write_whole(self._out / "dataset_info.json", json.dumps(info, indent=2))
        in_pixels = self._options.format == "mobiagent" or self._endpoint.coordinates == "pixels"
        write_whole(self._out / "README.md", card(self._tally, self._options, in_pixels))

    def _add(self, trace: Trace) -> None:
        """Export one trace.

        A duplicate adds only the steps that earlier copies lacked, as when their screens are gone.
        """
        options, reason_to_skip = self._options, self._options.reason_to_skip(trace)
        # A person's correction holds even in a run that failed.
        offered = [index for index, step in enumerate(trace.steps) if step.corrected or not reason_to_skip]
        reasons = {index: options.reason_to_skip_step(trace, trace.steps[index]) for index in offered}
        key = (trace.digest, trace.passed, any(step.corrected for step in trace.steps))
        steps = [index for index in offered if not reasons[index] and index not in self._taken.get(key, ())]
        if reason_to_skip or (key in self._taken and not steps):
            self._tally.dropped[reason_to_skip or "duplicate traces"] += 1
            if options.format == "mobiagent" or not steps:
                return
        if options.format == "mobiagent":
            self._add_folder(trace)
        else:
            self._add_entries(
                trace, steps, decides=not reason_to_skip, plans=not reason_to_skip and key not in self._taken
            )
            self._tally.dropped.update(filter(None, reasons.values()))
        self._taken.setdefault(key, set()).update(steps)

    def _add_folder(self, trace: Trace) -> None:
        screens = [self._redactor.screen(step.screen()) for step in trace.steps]
        frame = OWN.frame(screens[0].size if screens else Screen().size, self._endpoint)
        react = [write_decision(decision_of(step), frame) for step in trace.steps]
        folder = self._out / trace.digest
        if folder.exists():
            folder = self._out / f"{trace.digest}-{self._tally.traces}"
        write_mobiagent(trace, screens, react, folder)
        self._tally.traces += 1

    def _add_entries(self, trace: Trace, steps: list[int], decides: bool, plans: bool) -> None:
        options, tally, side = self._options, self._tally, self._options.side(trace)
        # Whatever may find the trace broken comes before anything is counted.
        pictures, off_route = {index: self._picture(trace.steps[index]) for index in steps}, wrong_turns(trace)
        examples = Examples(self._prompts, trace, pictures, off_route, random.Random(f"{options.seed} {trace.digest}"))
        written = tally.entries.total()
        self._write(f"grounder_box_{side}", examples.grounder(boxes=True))
        self._write(f"grounder_point_{side}", examples.grounder(boxes=False))
        self._write(f"preference_{side}", examples.corrections())
        if decides:
            self._write(f"decider_{side}", examples.decider(options.late_weight if side == "train" else 1))
            self._write(f"preference_{side}", examples.preferences())
        if plans:
            self._packages |= dict.fromkeys(part.package for part in trace.plan if part.package)
            self._write(f"planner_{side}", examples.planner(list(self._packages)))
        trace_steps = [trace.steps[index] for index in steps]
        tally.traces += decides and tally.entries.total() > written
        tally.sources.update(step.source for step in trace_steps)
        tally.dropped += Counter(
            {
                "wrong turns (the grounder keeps them)": len(off_route.intersection(steps)),
                "bad boxes (the point is kept)": sum(bool(step.box and not step.good_box) for step in trace_steps),
            }
        )

    def _picture(self, step: TraceStep) -> Picture:
        screen = self._redactor.screen(step.screen())
        assert screen.pixels is not None and screen.image is not None
        frame = OWN.frame(screen.size, self._endpoint)
        path = f"images/{hashlib.sha256(screen.image).hexdigest()[:20]}.jpg"
        if not (self._out / path).exists():
            write_whole(self._out / path, frame.jpeg(screen.pixels))
        return Picture(path, frame)

    def _write(self, name: str, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if name not in self._arrays:
                file = self._out / f"{name}.json"
                self._arrays[name] = self._open.enter_context(
                    file.open("w", encoding="utf-8", newline="\n", errors="replace")
                )
            self._arrays[name].write(
                (",\n" if self._tally.entries[name] else "[\n") + json.dumps(entry, ensure_ascii=False)
            )
            self._tally.entries[name] += 1

    def _skip(self, folder: Path, error: UsageError) -> None:
        self._tally.broken.append(folder.name)
        self._notify(f"Skipped {folder}: {error}")


def _info(name: str) -> dict[str, object]:
    """Return a file's entry for dataset_info.json, in LLaMA-Factory's schema."""
    ranking = name.startswith("preference")
    columns = {"prompt": "instruction", "query": "input"}
    columns |= {"chosen": "chosen", "rejected": "rejected"} if ranking else {"response": "output"}
    columns |= {} if name.startswith("planner") else {"images": "images"}
    return {"file_name": f"{name}.json", "formatting": "alpaca", "ranking": ranking, "columns": columns}
