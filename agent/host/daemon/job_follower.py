"""Follow a command's job on a daemon. Each verdict is reported once, after its runs have been downloaded."""

from __future__ import annotations

import contextlib
import io
import math
import threading
import time
from pathlib import Path

from agent.host.archives import unpack_run
from agent.host.daemon.connection import Connection, Unreachable
from agent.host.errors import HostError
from agent.host.orders import OnUpdate, Update
from devices.errors import AgentError, UsageError
from tasks.jobs import Job
from tasks.verdicts import Verdict

_POLL_SECONDS = 2
_SHUTDOWN_SECONDS = 10
_ABANDONED_SECONDS = 60
_HEARTBEATS = 6  # sent within that time


class JobFollower:
    def __init__(self, daemon: Connection, job: str, home: Path, on_update: OnUpdate) -> None:
        self._daemon, self._job, self._home, self._on_update = daemon, job, home, on_update
        self._seen = 0
        self._announced: set[str] = set()
        self._said_waiting = False
        self._stopped = threading.Event()

    def follow(self) -> Job:
        """Report the job's updates until it is over. If the command is interrupted first, cancel the job."""
        threading.Thread(target=self._send_heartbeats, daemon=True).start()
        try:
            self._notify(f"This is job {self._job} of the daemon at {self._daemon.url}.")
            return self._wait_for_end(math.inf)
        except (Unreachable, UsageError) as error:  # a restarted daemon may refuse the old token
            fate = "the next daemon runs it only if it is a replay of repeatable flows"
            raise HostError(f"{error} If job {self._job} was still waiting, {fate}.") from None
        except BaseException:
            with contextlib.suppress(AgentError):
                self._daemon.request("POST", f"jobs/{self._job}/cancel", _SHUTDOWN_SECONDS)
                self._wait_for_end(time.monotonic() + _SHUTDOWN_SECONDS)
            raise
        finally:
            self._stopped.set()

    def _send_heartbeats(self) -> None:
        """Keep postponing a delayed cancel, so that the daemon cancels the job if this command is killed."""
        pause, delay = _ABANDONED_SECONDS / _HEARTBEATS, {"delay": _ABANDONED_SECONDS}
        while not self._stopped.is_set():
            with contextlib.suppress(AgentError):
                self._daemon.request("POST", f"jobs/{self._job}/cancel", pause, params=delay)
            self._stopped.wait(pause)

    def _wait_for_end(self, deadline: float) -> Job:
        while self._poll_updates() and time.monotonic() < deadline:
            pass
        job = Job.model_validate_json(self._daemon.read(f"jobs/{self._job}").content)
        for verdict in job.verdicts:  # the updates may have left some out
            self._announce(verdict)
        return job

    def _poll_updates(self) -> bool:
        """Report the new updates. Returns whether the job is still queued or running."""
        reply = self._daemon.read(f"jobs/{self._job}/updates", after=self._seen, wait=_POLL_SECONDS).json()
        self._seen = reply["next"]
        for update in map(Update.model_validate, reply["updates"]):
            self._announce(update.verdict) if update.verdict else self._on_update(update)
        if reply["state"] == "queued" and not self._said_waiting:
            self._said_waiting = True
            self._notify("Waiting for a phone to be free.")
        return reply["state"] in ("queued", "running")

    def _announce(self, verdict: Verdict) -> None:
        if verdict.name not in self._announced:
            for run in filter(None, (attempt.run for attempt in verdict.attempts)):
                self._fetch(run)
            self._announced.add(verdict.name)
            self._on_update(Update.announcing(verdict))

    def _fetch(self, run: str) -> None:
        """Download a run. If the daemon no longer has it, say so: the verdict still counts."""
        try:
            if not (self._home / "runs" / run).is_dir():
                unpack_run(io.BytesIO(self._daemon.read(f"runs/{run}/archive").content), self._home, run)
        except UsageError as error:
            self._notify(f"Run {run} was not brought back. {error}")

    def _notify(self, message: str) -> None:
        self._on_update(Update(kind="notice", message=message))
