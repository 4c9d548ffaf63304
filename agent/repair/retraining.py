"""Repair steps from their history. A change is kept only if it helps, and breaks nothing that worked."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agent.repair.evidence import Attempt, attempts
from agent.repair.teaching import amendment_for, box_of, distinct, got_right
from agent.replay.retargeting import has_same_target
from devices.errors import UsageError
from grounding.healing import Healer
from tasks.files import save_screen, write_whole
from tasks.flows.amending import Amendment, amend
from tasks.flows.cases import flow_of_case
from tasks.flows.recorded import RecordedTap
from tasks.history import History
from tasks.locks import locked

_LONGER = 3  # multiplies the time-out of a step that was refused while its screen was loading


@dataclass(frozen=True)
class Repair:
    """What retraining did to one step."""

    flow: str
    step: str
    description: str
    screens: int  # the different screens that it was tried on
    before: int  # of which it got this many right
    after: int
    kept: list[str]
    dropped: list[str]
    diff: str


class Retrainer:
    def __init__(self, home: Path, healer: Healer, step_timeout: float) -> None:
        self._home, self._healer, self._step_timeout = home, healer, step_timeout

    def repairs(self, flow: str | None, threshold: float, dry_run: bool) -> Iterator[Repair]:
        """Repair each step that is weak or that a reviewer corrected."""
        weak = {(flow_of_case(step.flow), step.step) for step in History(self._home).weak_steps(flow, threshold)}
        by_step: dict[tuple[str, str], list[Attempt]] = defaultdict(list)
        for attempt in attempts(History(self._home).run_folders(flow, "replay")):
            by_step[attempt.flow, attempt.record.flow_step or ""].append(attempt)
        for key, history in by_step.items():
            if key in weak or any(attempt.review and attempt.review.point for attempt in history):
                try:
                    step = history[-1].step()
                except UsageError:
                    continue  # the step is no longer in the flow
                history = [attempt for attempt in history if has_same_target(step, attempt.record.flow_target)]
                with locked(Path(history[-1].flow), "retraining"):  # or two at once would both add each look
                    repair = self._repair(distinct(history), history[-1], dry_run)
                repair.dropped.extend(f"{attempt.id}: {attempt.damage}" for attempt in history if attempt.damage)
                yield repair

    def _repair(self, history: list[Attempt], latest: Attempt, dry_run: bool) -> Repair:
        step = latest.step()
        first = right = got_right(step, [], history, self._healer)
        kept: list[Amendment] = []
        dropped: list[str] = []
        for attempt, look, never in _proposals(history):
            try:
                amendment = amendment_for(step, attempt, self._healer, look, never)
            except UsageError as error:
                dropped.append(f"{attempt.id}: {error}")
                continue
            now = got_right(step, [*kept, amendment], history, self._healer)
            if now > right:
                right = now
                kept.append(amendment)
            elif right - now:
                dropped.append(f"{amendment}: it breaks {len(right - now)} that worked")
        stalled = any(a.record.outcome == "refused" and a.screen and a.screen.hierarchy.loading for a in history)
        if stalled and step.timeout is None:
            kept.append(Amendment(timeout=self._step_timeout * _LONGER))
        diffs = [] if dry_run else [amend(latest.step(), amendment) for amendment in kept]
        counts = len(history), len(first), len(right)
        return Repair(latest.flow, step.id, step.words, *counts, list(map(str, kept)), dropped, "\n".join(diffs))


def export_cases(home: Path, flow: str | None, file: Path) -> int:
    """Write what people decided as cases for `agent eval`, with their screens. Returns how many."""
    cases = []
    for attempt in distinct(attempts(History(home).run_folders(flow, "replay"))):
        right = attempt.right()
        if not (attempt.review or attempt.record.resolution == "manual") or not (right or attempt.absent):
            continue
        assert attempt.screen is not None
        name = attempt.id.replace(":", "-")
        image, xml = save_screen(file.parent, name, attempt.screen)
        case: dict[str, object] = {
            "id": name,
            "kind": "corrected",
            "description": attempt.record.description,
            "image": image,
            "hierarchy": xml,
        }
        try:
            oldest = attempt.step().recorded_taps()
        except UsageError:
            oldest = []
        if was := next((look for look in oldest if look.screen.image != attempt.screen.image), None):
            image, xml = save_screen(file.parent, f"{name}-was", was.screen)
            case["was"] = {"image": image, "hierarchy": xml, "point": was.point.rounded()}
        cases.append({**case, "box": box_of(right).rounded() if right else None})
    write_whole(file, "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases))
    return len(cases)


def _proposals(history: list[Attempt]) -> Iterator[tuple[Attempt, RecordedTap | None, RecordedTap | None]]:
    """Yield the right and the wrong places to try, those from reviews first.

    A heal that passed is proposed too: it may match a later build that the recording no longer does.
    """
    for attempt in sorted(history, key=lambda attempt: attempt.review is None):
        if wrong := attempt.wrong():
            yield attempt, None, wrong
        if attempt.record.resolution != "direct" and (right := attempt.right()):
            yield attempt, right, None
