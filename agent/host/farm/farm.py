"""Spread a suite's flows over a pool's phones, one thread for each phone, until every flow has a verdict."""

from __future__ import annotations

import threading
import time
from collections import Counter
from functools import partial

from agent.host.farm.cases import Case, cases_of, fixture_verdict, longest_first, require_phones
from agent.host.farm.phone_worker import PhoneWorker
from agent.host.farm.suite import Suite
from agent.host.orders import OnUpdate, Update
from agent.host.pool import Choice, Pool
from agent.host.slot import Lease
from agent.repair.pausing import Console
from tasks.flows.model import Flow
from tasks.verdicts import Attempt, Verdict

_MAX_FAILURES = 3  # in a row; a phone is then given up, even if it looks healthy
_TICK_SECONDS = 0.1
_SHUTDOWN_SECONDS = 5


class Farm:
    def __init__(
        self,
        pool: Pool,
        suite: Suite,
        choice: Choice,
        on_update: OnUpdate,
        cancel: threading.Event,
        job: str = "replay",
    ) -> None:
        self._pool, self._suite, self._choice = pool, suite, choice
        self._on_update, self._cancel, self._job = on_update, cancel, job
        self._changed = threading.Condition()
        self._waiting: list[Case] = []
        self._working: set[str] = set()
        # The phones to wait for. If only one was named, its problem is reported at once instead.
        self._expected: set[str] = set() if choice.is_one_phone else set(choice.names or ())
        self._failures: Counter[str] = Counter()
        self._last_problems: dict[str, Attempt] = {}  # by phone
        self._missing_since: dict[str, float] = {}
        self.console: Console | None = None  # for --interactive, which takes one phone

    def run(self, lease: Lease | None = None) -> None:
        """Play the whole suite. `lease` is a phone that the job holds already."""
        self._waiting = self._plan()
        self._on_update(Update(kind="planned", cases=[(case.flow, case.device) for case in self._waiting]))
        try:
            with self._changed:
                if lease and not self._dispatch(lease):
                    lease.release()
                while (self._waiting and not self._cancel.is_set()) or self._working:
                    self._lease_free_phones()
                    self._give_up_without_phone()
                    self._changed.wait(_TICK_SECONDS if self._waiting or self._working else 0)
                for case in self._waiting:
                    self._announce(case.give_up("The replay was cancelled.", None))
        except BaseException:
            self._cancel.set()
            with self._changed:
                self._changed.wait_for(lambda: not self._working, _SHUTDOWN_SECONDS)
            raise

    def _plan(self) -> list[Case]:
        choice, suite = self._choice, self._suite
        for name in choice.names or [phone.serial for phone in self._pool.chosen(choice)]:
            if problem := self._pool.problem(name):
                self._on_update(Update(kind="phone", device=name, message=problem))
        # One phone plays the flows in the order that they were given.
        flows = list(suite.flows) if choice.is_one_phone else longest_first(suite, suite.settings.home)
        if not suite.order.each:
            return cases_of(suite, flows)
        phones = sorted(self._pool.chosen(choice), key=lambda p: (p.job != self._job, p.state != "ready"))
        names = choice.names or [phone.serial for phone in phones][: choice.at_once]
        require_phones(names, choice.at_once)
        return cases_of(suite, flows, names)

    def _lease_free_phones(self) -> None:
        for phone in self._pool.chosen(self._choice):
            name, room = phone.serial, len(self._working) != self._choice.at_once
            wanted = room and name not in self._working and self._next_for(name)
            if wanted and (lease := self._pool.lease(name, self._job)) and not self._dispatch(lease):
                lease.release()

    def _dispatch(self, lease: Lease) -> bool:
        """Start a leased phone on its first case. Returns False if no waiting case suits it."""
        if (case := self._take(lease.name)) is None:
            return False
        self._working.add(lease.name)
        work = partial(self._work, lease, case)
        # Prompts and Ctrl-C work only on the main thread.
        work() if self.console else threading.Thread(target=work, daemon=True).start()
        return True

    def _work(self, lease: Lease, case: Case | None) -> None:
        """Set a phone up, play cases on it for as long as there are any, and tear it down."""
        name, suite = lease.name, self._suite
        try:
            # A phone that was asked for by name is used without a health check.
            phone_worker = PhoneWorker(
                lease, suite, self._on_update, self._cancel, not self._choice.is_one_phone, self.console
            )
            if problem := phone_worker.join():
                return self._record_problem(problem, suite.setup)
            with self._changed:
                self._expected.add(name)
            while case:
                attempt = phone_worker.play(case.flow)
                played, case = case, None
                self._record_attempt(played, attempt)
                if attempt.cause == "device":
                    return self._record_problem(attempt)
                self._failures[name] = 0
                case = self._take(name)
            if problem := phone_worker.leave():
                self._record_problem(problem, suite.teardown)
        finally:
            lease.release()
            with self._changed:
                self._waiting[:0] = [case] if case else []
                self._working.discard(name)
                self._changed.notify_all()
        return None

    def _next_for(self, phone: str) -> Case | None:
        healthy = self._failures[phone] < _MAX_FAILURES and not self._cancel.is_set()
        return next((case for case in self._waiting if case.suits(phone)), None) if healthy else None

    def _take(self, phone: str) -> Case | None:
        with self._changed:
            if case := self._next_for(phone):
                self._waiting.remove(case)
            return case

    def _record_attempt(self, case: Case, attempt: Attempt) -> None:
        with self._changed:
            if verdict := case.add(attempt):
                self._announce(verdict)
            else:
                self._waiting.insert(0, case)

    def _record_problem(self, problem: Attempt, fixture_flow: tuple[str, Flow] | None = None) -> None:
        with self._changed:
            self._last_problems[problem.device] = problem
            self._failures[problem.device] += 1 if problem.cause == "device" else _MAX_FAILURES
            if fixture_flow and (verdict := fixture_verdict(fixture_flow[0], problem)):
                self._announce(verdict)
        if problem.status != "cancelled":
            self._on_update(Update(kind="phone", device=problem.device, message=f"Set aside. {problem.reason}"))

    def _give_up_without_phone(self) -> None:
        """End the waiting cases that no usable phone, and none that may still come back, can play."""
        if self._cancel.is_set():
            return
        phones = self._pool.chosen(self._choice)
        usable = {phone.serial for phone in phones if phone.state == "ready" or phone.job}
        if self._choice.names is None:
            self._expected.update(phone.serial for phone in phones)
        now = time.monotonic()
        self._missing_since = {name: self._missing_since.get(name, now) for name in self._expected - usable}
        awaited = {name for name, since in self._missing_since.items() if now < since + self._suite.settings.phone_wait}
        candidates = [name for name in usable | awaited if self._failures[name] < _MAX_FAILURES] + list(self._working)
        for case in [case for case in self._waiting if not any(map(case.suits, candidates))]:
            self._waiting.remove(case)
            self._announce(self._abandon(case, [phone.serial for phone in phones]))

    def _abandon(self, case: Case, phones: list[str]) -> Verdict:
        if case.attempts:
            return case.give_up(case.attempts[-1].reason)
        names = [case.device] if case.device else [*reversed(self._last_problems), *phones, *(self._choice.names or ())]
        if names and (problem := self._last_problems.get(names[0])):
            return case.give_up(f"It was not played. {problem.reason}", problem.cause or "device")
        return case.give_up(f"It was not played. {self._pool.problem(names[0]) if names else 'No phone is left.'}")

    def _announce(self, verdict: Verdict) -> None:
        self._on_update(Update.announcing(verdict))
