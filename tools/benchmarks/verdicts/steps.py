"""The real steps of the captures, split by app into a development half and a test half."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from devices.geometry import Box, Point
from devices.screen import Screen
from tools.benchmarks.setting import data

PARTS = ("dev", "test")
_SEED = "verdicts"


@dataclass(frozen=True)
class Step:
    """A tap, with the screens before and after it."""

    app: str
    before: Screen
    after: Screen
    point: Point


def part_of(app: str) -> str:
    return PARTS[hashlib.sha256(f"{_SEED} {app}".encode()).digest()[0] % 2]


def real_steps(part: str) -> list[Step]:
    """The steps of one half that have both trees, and that changed the words on the screen."""
    load = cache(Screen.load)
    steps = (
        Step(app, load(*before), load(*after), point)
        for app, before, after, point in (*_captured_apps(), *_corpus())
        if part_of(app) == part and before[1] and after[1]
    )
    return [step for step in steps if _is_usable(step)]


def _is_usable(step: Step) -> bool:
    was, now = ({node.text for node in screen.hierarchy.app_nodes} - {""} for screen in (step.before, step.after))
    return bool(was and now) and was != now and step.before.size == step.after.size


def _captured_apps() -> Iterator[tuple]:
    for path in sorted([*data("apps").glob("*.json"), *data("flows").glob("*.json")]):
        app = json.loads(path.read_text("utf-8"))
        files = {name: _files(path.parent, screen) for name, screen in app["screens"].items()}
        package = app["package"].removesuffix(".dev")  # a developer's build is the same app
        for name, screen in app["screens"].items():
            for tap in screen["taps"]:
                yield package, files[name], files[tap["to"]], Box(*tap["box"]).center


def _corpus() -> Iterator[tuple]:
    path = data("corpus.jsonl")
    screens = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    files = {screen["image"]: _files(path.parent, screen) for screen in screens}
    for screen in screens:
        for tap in screen.get("taps", ()):
            if tap["to"] in files:
                yield screen["app"], files[screen["image"]], files[tap["to"]], Point(*tap["point"])


def _files(folder: Path, screen: dict) -> tuple[Path, Path | None]:
    return folder / screen["image"], folder / screen["hierarchy"] if screen.get("hierarchy") else None
