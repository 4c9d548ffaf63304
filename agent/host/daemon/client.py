"""Run a command's task or replay on a daemon, and copy the runs back into the command's own home."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from agent.events import Result
from agent.host.archives import pack_suite
from agent.host.daemon.connection import Connection
from agent.host.daemon.job_follower import JobFollower
from agent.host.daemon.registry import running_daemons
from agent.host.errors import HostError
from agent.host.farm.suite import Suite
from agent.host.orders import OnUpdate, Order, TaskOrder
from agent.host.slot import PhoneState
from agent.settings import Settings
from devices.adb.server import Address
from devices.errors import DeviceError, ModelError, UsageError
from tasks.jobs import Job
from tasks.runs import read_run

_ERRORS = {"input": UsageError, "model": ModelError, "device": DeviceError}
_HOST_ONLY_SETTINGS = {"ocr_language", "onnx_provider", "grounder_model", "guidance", "adb_keyboard"}


def find_daemon(settings: Settings) -> Client | None:
    """Return the daemon that a command should use, if any.

    That is the one that the settings name, or else a local one with the same phones. A local one is not used if the
    settings ask for something that cannot be sent with a job, such as a model.
    """
    if settings.server:
        return Client(settings.server, settings.token.get_secret_value() if settings.token else "", settings.home)
    if settings.demo_builds or settings.endpoints() or settings.model_fields_set & _HOST_ONLY_SETTINGS:
        return None
    wanted = {str(address) for address in Address.parse_all(settings.adb)}
    named = settings.adb or any(map(os.environ.get, ("ANDROID_ADB_SERVER_HOST", "ANDROID_ADB_SERVER_PORT")))
    for record in running_daemons():
        if wanted == set(record.adb) or (not named and record.home == settings.home.resolve()):
            return Client(record.url, record.token, settings.home, local=True)
    return None


class Client:
    def __init__(self, url: str, token: str, home: Path, local: bool = False) -> None:
        self._daemon, self._home = Connection(url, token, local), home

    def phones(self) -> list[PhoneState]:
        return [PhoneState.model_validate(phone) for phone in self._daemon.json("GET", "devices")]

    def run(self, order: TaskOrder, on_update: OnUpdate) -> tuple[Result, list[str]]:
        """Run a task. Returns its result, and the names of the parameters that turned out to be secret."""
        job = self._submit_and_follow(order, on_update)
        attempt = job.verdicts[0].deciding if job.verdicts else None
        if attempt is None or attempt.status == "error" or attempt.run is None:
            raise _error_for(job)
        run = read_run(self._home / "runs" / attempt.run)
        return Result(attempt.status, attempt.reason, run.folder, tuple(run.steps)), job.secret_names

    def replay(self, suite: Suite, on_update: OnUpdate) -> None:
        """Upload a suite and replay it. Raises if the job ended for a reason that no verdict gives."""
        try:
            with tempfile.TemporaryFile() as archive:
                order = pack_suite(suite, archive)
                order.upload = self._daemon.json("POST", "uploads", data=archive)["upload"]
        except OSError as error:
            raise UsageError(
                f"Cannot pack the flows for the daemon: {error}. Make room in the temporary folder, or set TMPDIR."
            ) from error
        job = self._submit_and_follow(order, on_update)
        if job.state != "passed" and all(verdict.reason != job.reason for verdict in job.verdicts):
            raise _error_for(job)

    def _submit_and_follow(self, order: Order, on_update: OnUpdate) -> Job:
        order.device = order.device or os.environ.get("ANDROID_SERIAL") or None
        job = self._daemon.json("POST", "jobs", params={"attended": True}, json=order.model_dump(mode="json"))["id"]
        return JobFollower(self._daemon, job, self._home, on_update).follow()


def _error_for(job: Job) -> BaseException:
    """Return the error to raise for a job that did not finish. A cancelled job counts as Ctrl-C."""
    return KeyboardInterrupt() if job.state == "cancelled" else _ERRORS.get(job.cause or "", HostError)(job.reason)
