"""Write a dataset, one trace at a time, so that its size is bounded by the disk and not by memory."""

from __future__ import annotations

import contextlib
import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal

from agent.datasets.examples import Entry, Examples, Picture, decision_of
from agent.datasets.redacting import Redactor
from agent.datasets.sources import read_traces
from devices.errors import UsageError
from devices.screen import Screen
from grounding.served import Endpoint
from grounding.served.dialects.own import OWN, write_decision
from grounding.served.prompts import Prompts
from tasks.files import cannot_write, write_whole
from tasks.mobiagent import write_mobiagent
from tasks.traces import Trace


@dataclass(frozen=True)
class Recipe:
    format: Literal["alpaca", "mobiagent"] = "alpaca"
    seed: int = 0
    test_share: float = 0.1
    split_by: Literal["trace", "app"] = "trace"
    late_weight: int = 1
    with_failed: bool = False
    with_unreviewed: bool = False


@dataclass
class Tally:
    entries: Counter[str] = field(default_factory=Counter)
    traces: int = 0
    sources: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    broken: list[str] = field(default_factory=list)


class Exporter:
    def __init__(
        self, out: Path, recipe: Recipe, endpoint: Endpoint, redactor: Redactor, notify: Callable[[str], None]
    ):
        if out.is_file() or (out.is_dir() and any(out.iterdir())):
            raise UsageError(f"{out} is not empty. Choose another --out, or remove it.")
        self._out, self._recipe, self._redactor, self._notify = out, recipe, redactor, notify
        self._endpoint = endpoint.model_copy(update={"dialect": "agent"})
        self._prompts = Prompts(self._endpoint)
        self._arrays: dict[str, IO[str]] = {}
        self._packages: dict[str, None] = {}
        self._tally = Tally()

    def export(self, folders: Sequence[Path]) -> Tally:
        seen = set()
        try:
            with contextlib.ExitStack() as self._open:
                for trace in read_traces(folders, self._skip):
                    if (key := (trace.digest, trace.passed)) in seen and not any(
                        m.source == "corrected" for m in trace.moments
                    ):
                        self._tally.dropped["duplicate traces"] += 1
                        continue
                    try:
                        self._add(self._redactor.trace(trace))
                        seen.add(key)
                    except UsageError as error:
                        self._skip(trace.folder, error)
                for array in self._arrays.values():
                    array.write("\n]\n")
        except OSError as error:
            raise cannot_write(self._out, error) from error
        if self._recipe.format == "alpaca":
            write_whole(
                self._out / "dataset_info.json", json.dumps({n: _info(n) for n in sorted(self._arrays)}, indent=2)
            )
        write_whole(self._out / "README.md", self._card())
        return self._tally

    def _add(self, trace: Trace) -> None:
        recipe, tally = self._recipe, self._tally
        usable = bool(trace.task) and (trace.passed or recipe.with_failed)
        if not usable:
            tally.dropped["failed runs" if trace.task else "traces with no task"] += 1
        elif recipe.format == "mobiagent":
            if not recipe.with_unreviewed and any(moment.unreviewed for moment in trace.moments):
                tally.dropped["traces with unreviewed heals"] += 1
                return
            screens = [self._redactor.screen(moment.screen()) for moment in trace.moments]
            frame = OWN.frame(screens[0].size if screens else Screen().size, self._endpoint)
            write_mobiagent(
                trace, screens, [write_decision(decision_of(m), frame) for m in trace.moments], self._out / trace.digest
            )
        tally.traces += usable
        if recipe.format == "mobiagent":
            return

        # The split is settled by the trace alone, before any entry is copied or paired.
        group = trace.app if recipe.split_by == "app" else trace.digest
        split = "test" if random.Random(f"{recipe.seed} split {group}").random() < recipe.test_share else "train"
        examples = Examples(
            self._prompts, trace, self._pictures(trace, usable), random.Random(f"{recipe.seed} {trace.digest}")
        )
        self._write(f"grounder_box_{split}", examples.grounder(boxes=True))
        self._write(f"grounder_point_{split}", examples.grounder(boxes=False))
        self._write(f"preference_{split}", examples.corrections())
        if usable:
            self._packages |= dict.fromkeys(part.package for part in trace.plan if part.package)
            self._write(f"decider_{split}", examples.decider(recipe.late_weight if split == "train" else 1))
            self._write(f"planner_{split}", examples.planner(list(self._packages)))
            self._write(f"preference_{split}", examples.preferences())

    def _pictures(self, trace: Trace, usable: bool) -> dict[int, Picture]:
        """A person's correction holds even in a run that failed."""
        pictures = {}
        for index, moment in enumerate(trace.moments):
            if not usable and moment.source != "corrected":
                continue
            unvouched = moment.unreviewed and not self._recipe.with_unreviewed
            if unvouched or moment.image is None:
                self._tally.dropped["unreviewed heals" if unvouched else "steps with no screenshot"] += 1
                continue
            screen = self._redactor.screen(moment.screen())
            assert screen.pixels is not None and screen.image is not None
            frame = OWN.frame(screen.size, self._endpoint)
            path = f"images/{hashlib.sha256(screen.image).hexdigest()[:20]}.jpg"
            if not (self._out / path).exists():
                write_whole(self._out / path, frame.jpeg(screen.pixels))
            pictures[index] = Picture(path, frame)
            self._tally.sources[moment.source] += 1
            self._tally.dropped["bad boxes (the point is kept)"] += bool(moment.box and not moment.good_box)
        return pictures

    def _write(self, name: str, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if name not in self._arrays:
                self._out.mkdir(parents=True, exist_ok=True)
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

    def _card(self) -> str:
        tally, recipe = self._tally, self._recipe
        pixels = recipe.format == "mobiagent" or self._endpoint.coordinates == "pixels"
        lines = [
            "# Android steps\n",
            f"{tally.traces} traces in the {recipe.format} format, from android-agent with the seed {recipe.seed}.",
            f"Places are in {'pixels of the picture' if pixels else '0-1000'} from its top left.",
            "Boxes are [x1, y1, x2, y2]. A swipe's direction is the finger's. Secrets appear as ${name}.",
        ]
        if recipe.format == "alpaca":
            lines.append(
                f"The split is by {recipe.split_by}, and late training steps count {recipe.late_weight} times."
            )
        dropped = +tally.dropped + Counter({"broken traces": len(tally.broken)})
        for title, counts in (
            ("Entries", tally.entries),
            ("Source of the labels", tally.sources),
            ("Dropped", dropped),
        ):
            rows = (f"| {name.replace('|', ' ')} | {count} |" for name, count in sorted(counts.items()))
            lines += [f"\n| {title} | Count |\n|---|---|", *rows] if counts else []
        return "\n".join(lines) + "\n"


def _info(name: str) -> dict[str, object]:
    """In LLaMA-Factory's schema."""
    ranking = name.startswith("preference")
    columns = {"prompt": "instruction", "query": "input"}
    columns |= {"chosen": "chosen", "rejected": "rejected"} if ranking else {"response": "output"}
    columns |= {} if name.startswith("planner") else {"images": "images"}
    return {"file_name": f"{name}.json", "formatting": "alpaca", "ranking": ranking, "columns": columns}
