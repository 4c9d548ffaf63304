"""How each flow fared in its last replay, which is what `--failed` goes by.

Runs cannot tell this: a flow that no phone took has none, and one may have passed on only some phones.
"""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, TypeAdapter, ValidationError

from agent.host.farm.suite import Suite
from agent.host.orders import Update
from devices.errors import UsageError
from tasks.files import write_whole
from tasks.flows.model import Flow
from tasks.flows.reading import files_of
from tasks.home import make_home
from tasks.verdicts import Verdict

_FILE = "last-replay.json"


class Outcome(BaseModel):
    passed_as: set[str] = set()  # the digests of the flow, set-up and tear-down that passed; empty without a pass
    began: bool = False  # or may have
    failed: bool = False  # by the app's fault


_OUTCOMES = TypeAdapter(dict[str, Outcome])


def choose_failed(suite: Suite, names: Sequence[str]) -> tuple[list[str], list[Verdict]]:
    """Of the flows that have not passed as they are now: those to play, and verdicts for those that must not be."""
    home = suite.settings.home
    outcomes = _read(home)
    if outcomes.keys().isdisjoint(names):
        raise UsageError(f"{home} holds no earlier replay of these flows. Run once without --failed.")
    to_play, withheld = [], []
    for name, digests in _digests(suite, names).items():
        outcome = outcomes.get(name, Outcome())
        if digests <= outcome.passed_as:
            continue
        if outcome.began and not suite.is_repeatable(name):
            withheld.append(_withheld(name, outcome))
        else:
            to_play.append(name)
    return to_play, withheld


class OutcomeRecorder:
    """Keeps the outcomes of one replay true at every moment, since it may be killed."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._digests: dict[str, set[str]] = {}
        self._started: set[str] = set()
        self._handed_over = False

    def start(self) -> None:
        """Withdraw the older passes."""
        self._write({name: Outcome() for name in self._suite.flows})
        self._digests = _digests(self._suite, self._suite.flows)

    def on_update(self, update: Update, remote: bool) -> None:
        """Note what begins. A remote host may begin any flow unheard, once it has the order."""
        if remote and not self._handed_over:
            self._handed_over = True
            self._note_begun(self._suite.flows)
        if update.kind == "started" and update.flow in self._suite.flows:
            self._started.add(update.flow)
            self._note_begun([update.flow])

    def finish(self, verdicts: Sequence[Verdict]) -> None:
        outcomes = {name: Outcome(passed_as=self._digests.get(name, set())) for name in self._suite.flows}
        for verdict in verdicts:
            if outcome := outcomes.get(verdict.flow):
                outcome.began |= self._may_have_begun(verdict)
                outcome.failed |= verdict.status == "failed"
            if not verdict.passed:
                for name in [verdict.flow] if outcome else self._flows_to_redo(verdict.device, verdicts):
                    outcomes[name].passed_as = set()
        self._write(outcomes)

    def _may_have_begun(self, verdict: Verdict) -> bool:
        if verdict.attempts:
            return any(attempt.began for attempt in verdict.attempts)
        return verdict.flow in self._started or (self._handed_over and verdict.cause in ("host", "internal"))

    def _flows_to_redo(self, phone: str | None, verdicts: Sequence[Verdict]) -> list[str]:
        """A set-up or tear-down is played only around flows, so one that went wrong costs its phone's their pass."""
        on_phone = {verdict.flow for verdict in verdicts for attempt in verdict.attempts if attempt.device == phone}
        names = [name for name in self._suite.flows if name in on_phone] or list(self._suite.flows)
        return [name for name in names if self._suite.is_repeatable(name)] or names

    def _note_begun(self, names: Iterable[str]) -> None:
        if unrepeatable := {name: Outcome(began=True) for name in names if not self._suite.is_repeatable(name)}:
            self._write(unrepeatable)

    def _write(self, outcomes: dict[str, Outcome]) -> None:
        home = self._suite.settings.home
        with contextlib.suppress(UsageError, OSError, ValueError):
            make_home(home)
            with FileLock(home / f".{_FILE}.lock", timeout=10):
                write_whole(home / _FILE, _OUTCOMES.dump_json(_read(home) | outcomes))


def _withheld(name: str, outcome: Outcome) -> Verdict:
    advice = "It is not repeatable, so it was not started again. To play it all the same, leave out --failed."
    if outcome.failed:
        return Verdict(flow=name, status="failed", reason=f"It failed the last time. {advice}")
    before = "It has been edited since it passed." if outcome.passed_as else "It began in a replay that did not pass."
    return Verdict(flow=name, status="error", reason=f"{before} {advice}", cause="host")


def _digests(suite: Suite, names: Iterable[str]) -> dict[str, set[str]]:
    """Only a flow that can be played again answers for edits to the set-up and tear-down."""
    around = {_digest(flow) for _, flow in suite.fixture_flows}
    return {name: {_digest(suite.flows[name]), *(around if suite.is_repeatable(name) else ())} for name in names}


def _digest(flow: Flow) -> str:
    digest = hashlib.sha256()
    for file in files_of(flow):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _read(home: Path) -> dict[str, Outcome]:
    try:
        return _OUTCOMES.validate_json((home / _FILE).read_bytes())
    except (OSError, ValidationError):
        return {}
