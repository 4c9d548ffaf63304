"""The dataset card: a README.md with the counts of what an export holds and what it left out."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from agent.datasets.options import ExportOptions


@dataclass
class ExportCounts:
    entries: Counter[str] = field(default_factory=Counter)
    traces: int = 0
    sources: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    broken: list[str] = field(default_factory=list)

    def left_out(self) -> Counter[str]:
        return self.dropped + Counter({"broken traces": len(self.broken)})


def card(tally: ExportCounts, options: ExportOptions, in_pixels: bool) -> str:
    lines = [
        "# Android steps\n",
        f"{tally.traces} traces in the {options.format} format, from android-agent with the seed {options.seed}.",
        f"Places are in {'pixels of the picture' if in_pixels else '0-1000'} from its top left.",
        "Boxes are [x1, y1, x2, y2]. A swipe's direction is the finger's. Secrets appear as ${name}.",
    ]
    if options.format == "alpaca":
        together = "an app" if options.split_by == "app" else "a task"
        lines.append(f"The traces of {together} are on one side of the split.")
        lines.append(f"Late training steps have a weight of {options.late_weight}.")
    tables = {"Entries": tally.entries, "Source of the labels": tally.sources, "Dropped": tally.left_out()}
    for title, counts in tables.items():
        rows = (f"| {name.replace('|', ' ')} | {count} |" for name, count in sorted(counts.items()))
        lines += [f"\n| {title} | Count |\n|---|---|", *rows] if counts else []
    return "\n".join(lines) + "\n"
