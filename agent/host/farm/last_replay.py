"""Remember how each flow did in its last replay, for `--failed`.

The recorded runs cannot tell this: a flow that no phone took has no run, and one may have passed on only some phones.
"""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, TypeAdapter, ValidationError

from agent.host.farm.suite import Suite
from agent.host.orders import Update
from devices.errors import UsageError
from tasks.files import write_whole
from tasks.flows.model import Flow
from tasks.flows.reading import files_of
from tasks.home import make_home
from tasks.masking.known import known_secrets
from tasks.verdicts import Verdict

_FILE = "last-replay.json"


class Outcome(BaseModel):
    passed_as: set[str] = set()  # the digests of the flow, set-up and tear-down that passed; empty without a pass
    began: bool = False  # it began, or may have
    failed: bool = False  # the app failed, rather than the phone or the host


# The format's number, then the outcomes. Format 1 was a bare mapping, and its reader takes any entry for a pass.
_CONTENT: TypeAdapter[tuple[Literal[2], dict[str, Outcome]]] = TypeAdapter(tuple[Literal[2], dict[str, Outcome]])


def choose_failed(suite: Suite, names: Sequence[str]) -> tuple[list[str], list[Verdict]]:
    """Pick the flows that have not passed in their current form.

    Returns those to play, and verdicts for those that must not be played again because they are not repeatable.
    """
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
    """Writes a replay's outcomes as it goes, so that they are right even if it is killed."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._digests: dict[str, set[str]] = {}
        self._unsettled: dict[str, Outcome] = {}
        self._started: set[str] = set()
        self._handed_over = False

    def start(self) -> None:
        """Clear the earlier passes of the flows that are about to be played."""
        # An unrepeatable flow that began and did not pass stays so until it begins again.
        earlier = _read(self._suite.settings.home)
        self._unsettled = {name: was for name, was in earlier.items() if was.began and not was.passed_as}
        self._write({name: self._unsettled.get(name, Outcome()) for name in self._suite.flows})
        self._digests = _digests(self._suite, self._suite.flows)

    def on_update(self, update: Update, remote: bool) -> None:
        """Note which flows have begun. Once a remote host has the order, any of them may begin without our knowing."""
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
        self._write({name: now if now.began else self._unsettled.get(name, now) for name, now in outcomes.items()})

    def _may_have_begun(self, verdict: Verdict) -> bool:
        if verdict.attempts:
            return any(attempt.began for attempt in verdict.attempts)
        return verdict.flow in self._started or (self._handed_over and verdict.cause in ("host", "internal"))

    def _flows_to_redo(self, phone: str | None, verdicts: Sequence[Verdict]) -> list[str]:
        """Return the flows that lose their pass because the set-up or tear-down went wrong on this phone.

        Those two are played only around other flows, so `--failed` needs some to play.
        """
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
                write_whole(home / _FILE, _CONTENT.dump_json((2, _read(home) | outcomes)))


def _withheld(name: str, outcome: Outcome) -> Verdict:
    advice = "It is not repeatable, so it was not started again. To play it all the same, leave out --failed."
    if outcome.failed:
        return Verdict(flow=name, status="failed", reason=f"It failed the last time. {advice}")
    before = "It has been edited since it passed." if outcome.passed_as else "It began in a replay that did not pass."
    return Verdict(flow=name, status="error", reason=f"{before} {advice}", cause="host")


def _digests(suite: Suite, names: Iterable[str]) -> dict[str, set[str]]:
    """Hash each flow's files. For a repeatable flow, how it is played counts too.

    A pass stands for a replay whose set is part of its own. So a stricter flag adds an entry, while the locale changes
    the flow's: a pass in one language says nothing of another.
    """
    mask, order = known_secrets(suite.settings.home).mask, suite.order
    locale = order.language.locale if order.language else ""
    around = {_digest(flow) for _, flow in suite.fixture_flows}
    around |= {flag for flag in ("fail_on_heal", "fail_on_change") if getattr(order, flag)}
    around |= {
        hashlib.sha256(f"{name}={mask(value)}".encode(errors="replace")).hexdigest()
        for name, value in order.params.items()
    }
    own = {name: _digest(suite.flows[name]) for name in names}
    return {name: {digest + locale, *around} if suite.is_repeatable(name) else {digest} for name, digest in own.items()}


def _digest(flow: Flow) -> str:
    digest = hashlib.sha256()
    for file in files_of(flow):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _read(home: Path) -> dict[str, Outcome]:
    try:
        return _CONTENT.validate_json((home / _FILE).read_bytes())[1]
    except (OSError, ValidationError):
        return {}
