"""Score finding and healing on saved cases, with the same code that runs use."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Literal

from devices.errors import UsageError
from devices.geometry import Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.healing import DEFAULT_PROFILE, Healer
from grounding.perception.answer import Match
from grounding.ranking.grounder import Grounder
from tasks.cases import Case, EarlierAnswer, RecordedTarget

Verdict = Literal["found", "wrong", "missed", "false", "refused"]


@dataclass(frozen=True)
class Attempt:
    case: Case
    match: Match | None
    verdict: Verdict | None  # None for a case with no right answer
    ms: float

    def as_json(self) -> dict[str, object]:
        match = self.match
        return {
            "id": self.case.id,
            "point": match and match.point.rounded(),
            "node": match and match.node and match.node.number,
            "confidence": round(match.confidence, 3) if match else 0.0,
            "ms": round(self.ms, 1),
        }


def attempt_cases(
    cases: Sequence[Case], folder: Path, grounder: Grounder, pixels: bool, profile: str = DEFAULT_PROFILE
) -> Iterator[Attempt]:
    healer = Healer(grounder, profile)
    for case in cases:
        try:
            screen = case.load(folder)
            recorded = case.was and _recorded(case.was, folder, pixels)
            start = time.perf_counter()
            if recorded:
                match = healer.heal(*recorded, _seen(screen, pixels)).match
            else:
                match = grounder.locate(_seen(screen, pixels), case.description or "").match
        except UsageError as error:
            raise UsageError(f"Case {case.id}: {error}") from error
        ms = (time.perf_counter() - start) * 1000
        yield Attempt(case, match, _verdict(case, screen, match) if case.scored else None, ms)


def scores(attempts: Sequence[Attempt]) -> dict[str, dict[str, float]]:
    """Count the verdicts over all cases, and for each kind and language."""
    groups: dict[str, list[Attempt]] = defaultdict(list, all=list(attempts))
    for key in ("kind", "lang"):
        for attempt in attempts:
            if value := getattr(attempt.case, key):
                groups[f"{key}={value}"].append(attempt)
    return {name: _counts(group) for name, group in groups.items()}


def lost_cases(attempts: Sequence[Attempt], folder: Path, earlier: Mapping[str, EarlierAnswer]) -> list[Attempt]:
    """Return the cases that the earlier answers got right and these attempts do not."""

    def was_right(case: Case, answer: EarlierAnswer) -> bool:
        if case.absent or answer.point is None:
            return case.absent and answer.point is None
        if case.box is None and answer.node is not None:
            return answer.node == case.node
        return (case.box or case.load(folder).nodes[case.node or 0].box).contains(answer.point)

    failing = [attempt for attempt in attempts if attempt.verdict in ("wrong", "missed", "false")]
    return [a for a in failing if a.case.id in earlier and was_right(a.case, earlier[a.case.id])]


def _recorded(was: RecordedTarget, folder: Path, pixels: bool) -> tuple[Screen, Point | Node]:
    screen = was.load(folder)
    if was.node is None:
        assert was.point is not None
        return _seen(screen, pixels), was.point
    node = screen.nodes[was.node]
    return _seen(screen, pixels), (was.point or node.box.center) if pixels else node


def _seen(screen: Screen, pixels: bool) -> Screen:
    if pixels and screen.image is None:
        raise UsageError("--pixels needs an image. Add one, or leave the flag out.")
    return screen.without_tree() if pixels else screen


def _verdict(case: Case, screen: Screen, match: Match | None) -> Verdict:
    if case.absent:
        return "false" if match else "refused"
    if match is None:
        return "missed"
    if case.box is not None:
        return "found" if case.box.contains(match.point) else "wrong"
    node = screen.nodes[case.node or 0]
    right = match.node is node if match.node else node.box.contains(match.point)
    return "found" if right else "wrong"


def _counts(attempts: list[Attempt]) -> dict[str, float]:
    verdicts = [attempt.verdict for attempt in attempts]
    count = {name: verdicts.count(name) for name in ("found", "wrong", "missed", "false", "refused")}
    return {
        "cases": len(attempts),
        "present": count["found"] + count["wrong"] + count["missed"],
        "absent": count["false"] + count["refused"],
        **count,
        "median_ms": round(median(attempt.ms for attempt in attempts), 1),
    }
