"""Show a replay's progress and result: each step on one phone, or one line for each phone on many."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Self

from agent.cli import terminal
from devices.errors import UsageError
from devices.text import plain

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table

    from agent.host.orders import Update
    from tasks.verdicts import Verdict

_COLOURS = {"passed": "green", "flaky": "yellow"}


class ReplayDisplay:
    def __init__(self, device: str | None, cluster: bool, as_json: bool) -> None:
        device = device or ""
        self._many_phones = cluster or device == "all" or "," in device or (device.isdecimal() and len(device) < 5)
        self._as_json = as_json
        self._doing: dict[str, str] = {}
        self._played: Counter[str] = Counter()
        self._planned = self._decided = 0
        self._live: Live | None = None
        self._saw_differences = False

    def __enter__(self) -> Self:
        """Start the live table if stderr is a terminal.

        A log gets a line when a phone starts a flow or is set aside.
        """
        from rich.console import Console
        from rich.live import Live

        if self._many_phones and (stderr := Console(stderr=True)).is_terminal:
            self._live = Live(console=stderr, get_renderable=self._table, redirect_stdout=False)
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._live:
            self._live.stop()

    def on_update(self, update: Update) -> None:
        self._saw_differences |= bool(update.step and update.step.differences)
        if update.kind == "planned":
            self._planned = len(update.cases)
        elif update.verdict:
            self._decided += 1
            self._planned = max(self._planned, self._decided)  # a set-up that fails was not in the plan
            self._played[update.device] += bool(update.verdict.attempts)
            if update.verdict.attempts and not update.verdict.cause:  # else its line says what is wrong with it
                self._note(update.device, "", log=False)
            if not (self._many_phones or self._as_json):
                _say_verdict(update.verdict)
        elif self._live and not update.device:
            self._live.console.out(plain(update.message), highlight=False)
        elif not (self._many_phones and update.device):
            terminal.show_event(update)
        elif update.kind in ("started", "step", "phone", "notice"):
            doing = update.flow if update.kind == "started" else f"{update.flow} {update.message}".strip()
            self._note(update.device, doing, log=update.kind != "step")

    def print_summary(self, verdicts: list[Verdict], home: Path) -> None:
        if self._many_phones and not self._as_json and any(it.attempts or not it.cause for it in verdicts):
            for verdict in sorted(verdicts, key=lambda verdict: not verdict.passed):
                _say_verdict(verdict)
        for problem in dict.fromkeys(verdict.reason for verdict in verdicts if verdict.cause):
            terminal.progress(f"Error: {problem}", "red")
        if self._saw_differences:
            terminal.progress("Some results were not as expected. Say which are right with `agent review`.")
        if self._as_json:
            terminal.say_json(_result_json(verdicts, home))
        elif not verdicts:
            terminal.say("Every flow passed the last time, so none was played.")
        elif len(verdicts) > 1:
            _say_totals(verdicts)

    def _note(self, phone: str, doing: str, log: bool) -> None:
        self._doing[phone] = doing
        if log and not self._live:
            terminal.progress(f"[{self._decided}/{self._planned}] {phone}: {doing}")

    def _table(self) -> Table:
        from rich.table import Table
        from rich.text import Text

        table = Table.grid(padding=(0, 2))
        for phone, doing in sorted(self._doing.copy().items()):
            cells = phone, f"{self._played[phone]} played", doing[:100]
            table.add_row(*(Text(plain(cell), no_wrap=True, overflow="ellipsis") for cell in cells))
        table.add_row("", f"{self._decided} of {self._planned}")
        return table


def _say_verdict(verdict: Verdict) -> None:
    terminal.say(
        f"{verdict.name}: {verdict.status.capitalize()}: {verdict.reason}", _COLOURS.get(verdict.status, "red")
    )
    for change in verdict.deciding.changes if verdict.deciding else ():
        terminal.say(f"    {change}", "yellow")


def _say_totals(verdicts: list[Verdict]) -> None:
    counts: Counter[str] = Counter(verdict.status for verdict in verdicts)
    counts.update({"healed": sum(bool(verdict.deciding and verdict.deciding.heals) for verdict in verdicts)})
    counts.update({"changed": sum(bool(verdict.deciding and verdict.deciding.changes) for verdict in verdicts)})
    words = {"error": "errors"} if counts["error"] > 1 else {}
    terminal.say(", ".join(f"{count} {words.get(status, status)}" for status, count in counts.items() if count) + ".")


def _result_json(verdicts: list[Verdict], home: Path) -> dict[str, object]:
    from tasks.verdicts import worst

    bad = [verdict for verdict in verdicts if not verdict.passed]
    status, reason = (worst(bad).status, worst(bad).reason) if bad else ("passed", "Every flow passed.")
    return {"status": status, "reason": reason, "flows": [_verdict_json(verdict, home) for verdict in verdicts]}


def _verdict_json(verdict: Verdict, home: Path) -> dict[str, object]:
    from tasks.runs import read_run

    deciding = verdict.deciding
    folder = home / "runs" / deciding.run if deciding and deciding.run else None
    try:
        steps = [step.model_dump(mode="json") for step in read_run(folder).steps] if folder else []
    except UsageError:
        steps = []
    about = verdict.model_dump(mode="json", exclude={"attempts": {"__all__": {"began"}}})
    return {**about, "device": deciding.device if deciding else verdict.device, "folder": folder, "steps": steps}
