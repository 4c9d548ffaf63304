"""The three ways to a phone: an `Agent` that is kept, a daemon, and one `agent` process a run."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent import Agent
from agent.host.daemon.client import Client
from agent.host.daemon.server import serve
from agent.host.farm.suite import Suite
from agent.host.orders import ReplayOrder, TaskOrder, Update
from agent.settings import load_settings
from devices.errors import AgentError
from tools.benchmarks.soak.scenarios import SECRETS

Work = Path | str  # a flow, or a task in words


@dataclass
class Reported:
    """What the agent said of one run."""

    status: str = "error"  # or passed, failed, killed or crashed
    reason: str = ""
    steps: dict[Path, list[str]] = field(default_factory=dict)  # the lines that announced them, by run folder

    def note_line(self, line: str) -> None:
        if line.startswith("Recording to "):
            self.steps[Path(line.removeprefix("Recording to "))] = []
        elif re.match(r" *\d+  ", line):
            self.steps[next(reversed(self.steps))].append(line)


class Runner:
    """It runs in this process unless it says otherwise."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings, self.pid, self.reported = settings, os.getpid(), Reported()

    @contextlib.contextmanager
    def started(self) -> Iterator[None]:
        yield

    def prepare(self, work: Work) -> Callable[[], None]:
        """The call that does the work. From now on `pid` names who does it."""
        reported = self.reported = Reported()

        def do() -> None:
            try:
                reported.status, reported.reason = self._do(work)
            except Exception as error:
                reported.status, reported.reason = "error" if isinstance(error, AgentError) else "crashed", repr(error)

        return do

    def kill(self) -> None:
        raise NotImplementedError

    def _do(self, work: Work) -> tuple[str, str]:
        raise NotImplementedError


class KeptAgent(Runner):
    @contextlib.contextmanager
    def started(self) -> Iterator[None]:
        with Agent(on_event=lambda event: self.reported.note_line(event.message), **self.settings) as self._agent:
            yield

    def _do(self, work: Work) -> tuple[str, str]:
        result = (self._agent.replay if isinstance(work, Path) else self._agent.run)(work, secrets=SECRETS)
        return result.status, result.reason


class Daemon(Runner):
    @contextlib.contextmanager
    def started(self) -> Iterator[None]:
        self._settings = load_settings(**self.settings)
        with serve(self._settings, self._settings.home) as daemon:
            self._client = Client(daemon.url, daemon.token, self._settings.home)
            yield

    def _do(self, work: Work) -> tuple[str, str]:
        verdicts = []

        def tell(update: Update) -> None:
            self.reported.note_line(update.message)
            verdicts.extend(filter(None, [update.verdict]))

        if isinstance(work, str):
            result, _ = self._client.run(TaskOrder(task=work, secrets=SECRETS, device="soak"), tell)
            return result.status, result.reason
        self._client.replay(Suite(ReplayOrder(flows=[str(work)], secrets=SECRETS, device="soak"), self._settings), tell)
        return "passed" if verdicts[-1].passed else "error" if verdicts[-1].cause else "failed", verdicts[-1].reason


class Command(Runner):
    def prepare(self, work: Work) -> Callable[[], None]:
        words = ["replay" if isinstance(work, Path) else "run", str(work)]
        words += [f"--secret={name}={value}" for name, value in SECRETS.items()]
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-m", "agent", *words],
            env=os.environ | {f"AGENT_{name.upper()}": str(value) for name, value in self.settings.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.pid = self._process.pid
        return super().prepare(work)

    def kill(self) -> None:
        self._process.kill()

    def _do(self, work: Work) -> tuple[str, str]:
        said = []
        with self._process as process:
            for line in process.stdout:
                said.append(line.rstrip("\n"))
                self.reported.note_line(said[-1])
        statuses = {0: "passed", 1: "failed", 2: "error", 3: "error", -signal.SIGKILL: "killed"}
        if any(line.startswith("Traceback") for line in said) or process.returncode not in statuses:
            return "crashed", "\n".join(said[-30:])
        return statuses[process.returncode], "".join(said[-1:])


def ends_within(seconds: float, call: Callable[[], None]) -> bool:
    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    thread.join(seconds)
    return not thread.is_alive()
