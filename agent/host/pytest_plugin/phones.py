"""The part of the pytest plugin that gives phones to tests and reports on them. It is imported on first use."""

from __future__ import annotations

import contextlib
import hashlib
import os
import time
import warnings
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import pytest
from filelock import FileLock, Timeout

from agent.api import Agent
from agent.events import Event, Result
from agent.host.pytest_plugin.results import WatchedResult, watch
from agent.settings import Settings, load_settings
from agent.wiring import adb_servers
from devices.adb.server import Address, list_phones, phone_identity, select_serial
from devices.errors import AgentError, DeviceError, TaskFailed, UsageError
from devices.text import plain
from tasks.history.holds import hold_new_failures
from tasks.runs import read_run
from tasks.verdicts import reported_changes

_POLL_SECONDS = 0.05


@dataclass
class _PhoneUse:
    """What one test did with its phone."""

    test: pytest.Item
    run: Path | None = None
    heals: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)


class _PhoneAddress(NamedTuple):
    server: Address
    serial: str


class _HeldPhone(NamedTuple):
    address: _PhoneAddress
    agent: Agent


class PhoneProvider:
    """Gives a phone to each test of one pytest process.

    It keeps the phone from test to test, until an xdist worker that has none asks for it.
    """

    def __init__(self, config: pytest.Config, temporary: Path) -> None:
        self._config = config
        worker = getattr(config, "workerinput", {}).get("workerid")
        self._number = int(worker.removeprefix("gw")) if worker and worker.removeprefix("gw").isdecimal() else 0
        self._locks = temporary.parent if worker else temporary  # a worker's folder lies within the whole run's
        self._queue = FileLock(self._locks / "phone-queue.lock")  # held by the worker that is next
        self._served, self._held = contextlib.ExitStack(), contextlib.ExitStack()
        self._current: _HeldPhone | None = None
        self._failed_phones: set[_PhoneAddress] = set()
        self._missed: set[str] = set()
        self._use: _PhoneUse | None = None
        self._failures: list[WatchedResult] = []  # of the test in progress

    def __enter__(self) -> Self:
        self._config.pluginmanager.register(self)
        return self

    def __exit__(self, *exception: object) -> None:
        self._release()
        self._served.close()
        self._config.pluginmanager.unregister(self)

    def phone_for(self, test: pytest.Item) -> Agent:
        self._use = _PhoneUse(test)
        test.addfinalizer(self._fail_for_ignored_failures)  # for the runs that fixtures clean up with
        with contextlib.chdir(self._config.invocation_params.dir):  # whatever folder the test has moved to
            return self._take()

    @pytest.hookimpl(trylast=True)  # reached only if the test passed
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        self._fail_for_ignored_failures()
        if (use := self._use) is None or use.test is not item:
            return
        lines = []
        if use.heals and item.config.getoption("agent_fail_on_heal"):
            lines += ["Steps healed, and --agent-fail-on-heal is set.", *use.heals]
        if use.changes and item.config.getoption("agent_fail_on_change"):
            lines += ["Results differ from the recording, and --agent-fail-on-change is set.", *use.changes]
        if lines:
            pytest.fail("\n".join([*lines, *_evidence(use.run)]), pytrace=False)

    # Outermost, so that xfail cannot excuse a dead phone. pytest 7 may come with a pluggy that has no `wrapper`.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any]:
        report = (yield).get_result()
        if self._use is None or self._use.test is not item:
            return
        if call.when != "setup" or not report.passed:
            self._failures.clear()  # the test has failed for these, or ended in another way
            with contextlib.suppress(TaskFailed):
                self._fail_for_ignored_failures()
        if call.when == "call":
            # On the report, which xdist carries to the summary.
            vars(report).update(agent_heals=self._use.heals, agent_changes=self._use.changes)
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, AgentError) and not isinstance(error, TaskFailed):
            report.outcome, report.longrepr = "failed", "\n".join([plain(str(error)), *_evidence(self._use.run)])
            vars(report).pop("wasxfail", None)
            if call.when == "call":
                report.when = "setup"  # pytest and its JUnit file report an error, not a failure, only for this phase
        if isinstance(error, DeviceError) and self._current:
            self._failed_phones.add(self._current.address)

    def pytest_runtest_logfinish(self) -> None:
        self._use = None
        if self._current and (self._current.address in self._failed_phones or self._someone_waits()):
            self._release()

    @cached_property
    def _settings(self) -> Settings:
        return load_settings(**{name: self._config.getoption(f"agent_{name}") for name in ("device", "adb")})

    @cached_property
    def _servers(self) -> list[Address]:
        if self._config.getoption("xmlpath", None):
            self._served.enter_context(hold_new_failures(self._settings.home.resolve()))
        return self._served.enter_context(adb_servers(self._settings))

    def _fail_for_ignored_failures(self) -> None:
        if self._current:
            self._current.agent._caller.raise_held_failure()
        if ignored := [result for result in self._failures if not result.was_read]:
            advice = "A run failed, and the test never looked at its result. Assert on its `passed`."
            pytest.fail("\n".join([advice, *map(explain, ignored)]), pytrace=False)

    def _take(self) -> Agent:
        if self._current and self._current.address in self._usable() and _is_open(self._current.agent):
            return self._current.agent
        refusals: dict[_PhoneAddress, DeviceError] = {}
        while True:
            self._release()
            address = self._lock_one(refusals)
            agent = Agent(
                address.serial, on_event=self._on_event, adb=str(address.server), home=self._settings.home.resolve()
            )
            watch(agent, self._failures)
            try:
                self._held.enter_context(agent)._held.phone()  # connects now, while another can still be tried
            except DeviceError as error:
                refusals[address] = error
                self._failed_phones.add(address)
            else:
                self._failed_phones.discard(address)
                self._current = _HeldPhone(address, agent)
                return agent

    def _lock_one(self, refusals: dict[_PhoneAddress, DeviceError]) -> _PhoneAddress:
        """Lock a phone for this process, waiting while all are in use. One that has failed is tried last."""
        identity = cache(phone_identity)  # adb can list one phone under two names
        with self._queue:
            while addresses := [address for address in self._usable() if address not in refusals]:
                own = self._number % len(addresses)
                addresses = addresses[own:] + addresses[:own]
                for address in [address for address in addresses if address not in self._failed_phones] or addresses:
                    name = hashlib.sha256(str(identity(*address) or address).encode()).hexdigest()[:16]
                    with contextlib.suppress(Timeout):
                        self._held.enter_context(FileLock(self._locks / f"phone-{name}.lock", timeout=0))
                        return address
                time.sleep(_POLL_SECONDS)
        raise DeviceError(" ".join(map(str, refusals.values())))

    def _usable(self) -> list[_PhoneAddress]:
        """Return the phones that tests may use. If there is none, raise with the reason."""
        wanted = self._settings.device or os.environ.get("ANDROID_SERIAL")
        listed = [(server, phone) for server in self._servers for phone in list_phones(server)]
        problems = {phone.serial: phone.problem for _, phone in listed}
        if not wanted and len(listed) > 1:
            raise UsageError(f"Several phones are attached ({', '.join(problems)}). Pass --agent-device SERIAL or all.")
        named = (
            [part.strip() for part in wanted.strip(", ").split(",")] if wanted and wanted != "all" else sorted(problems)
        )
        usable = [
            _PhoneAddress(at, it.serial) for name in named for at, it in listed if it.serial == name and not it.problem
        ]
        if not usable:
            select_serial(problems, next(iter(named), None), ", ".join(map(str, self._servers)))
        if missing := sorted({*named} - {address.serial for address in usable} - self._missed):
            self._missed.update(missing)
            warnings.warn(pytest.PytestWarning(f"Going on without {', '.join(missing)}: not ready."), stacklevel=1)
        return usable

    def _someone_waits(self) -> bool:
        with contextlib.suppress(Timeout), self._queue.acquire(timeout=0):
            return False
        return True

    def _release(self) -> None:
        self._current = None
        self._held.close()

    def _on_event(self, event: Event) -> None:
        print(plain(event.message))  # pytest shows it with a failure, and live with -s
        if self._use and event.kind == "started":
            self._use.run = Path(event.message.removeprefix("Recording to "))
        if self._use and event.step and event.step.resolution == "healed":
            self._use.heals.append(plain(event.message.strip().partition("\n")[0]))
        if self._use and event.step:
            self._use.changes += map(plain, reported_changes(event.step))


def _is_open(agent: Agent) -> bool:
    """Whether the phone is awake and unlocked. If not, the caller reconnects, which wakes it or says why it cannot."""
    with contextlib.suppress(DeviceError):
        return not agent._held.phone().is_asleep_or_locked()
    return False


def explain(result: Result) -> str:
    """Return a failed run's reason, with the paths of its folder, last screenshot and log."""
    return "\n".join([plain(result.reason), *_evidence(result.folder)])


def _evidence(folder: Path | None) -> list[str]:
    if folder is None:
        return []
    files = {"Run": folder}
    with contextlib.suppress(UsageError):
        run = read_run(folder)
        images = [*(step.image for step in run.steps), run.ending.image if run.ending else None]
        if last := next(filter(None, reversed(images)), None):
            files["Screenshot"] = folder / last
    files["Logcat"] = folder / "logcat.txt"
    return [f"{title}: {path}" for title, path in files.items() if path.exists()]
