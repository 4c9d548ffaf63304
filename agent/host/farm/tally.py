"""Collect a replay's verdicts as they arrive, so that every case ends up with exactly one."""

from __future__ import annotations

import threading
from collections.abc import Iterable

from agent.host.orders import Update
from tasks.verdicts import Cause, Verdict


class Tally:
    def __init__(self, flows: Iterable[str]) -> None:
        self._order = {flow: place for place, flow in enumerate(flows)}
        self._cases: dict[tuple[str, str | None], Verdict | None] = {(flow, None): None for flow in self._order}
        self._lock = threading.Lock()

    def on_update(self, update: Update) -> None:
        with self._lock:
            if update.kind == "planned" and update.cases:
                self._cases = dict.fromkeys(update.cases)
            elif verdict := update.verdict:
                key = verdict.flow, verdict.device
                self._cases[key] = self._cases.get(key) or verdict

    def cut_short(self, reason: str, cause: Cause | None) -> list[Verdict]:
        """Return the verdicts of an interrupted replay. The interruption shows even if every flow had finished."""
        verdicts = self.close(reason, cause)
        shows = any(verdict.status in ("error", "cancelled") for verdict in verdicts)
        return verdicts if shows else [*verdicts, _undecided("the end of the replay", None, reason, cause)]

    def close(self, reason: str, cause: Cause | None) -> list[Verdict]:
        """Return the verdicts in the order of the flows.

        An undecided case is an error, or cancelled if there is no cause.
        """
        with self._lock:
            cases = sorted(self._cases.items(), key=lambda case: (self._order.get(case[0][0], -1), case[0][1] or ""))
        return [verdict or _undecided(flow, device, reason, cause) for (flow, device), verdict in cases]


def _undecided(flow: str, device: str | None, reason: str, cause: Cause | None) -> Verdict:
    return Verdict(flow=flow, device=device, status="error" if cause else "cancelled", reason=reason, cause=cause)
