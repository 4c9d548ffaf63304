"""Watch for crashes during a task or a flow. A crash fails the run, and is named as the cause of any other failure."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from agent.interaction.log_watch import LogWatch
from agent.moves import Move
from agent.session import Session
from devices.actions import Done
from devices.adb.error_dialogs import is_system
from devices.adb.injection import InputRefused
from devices.errors import DeviceError, TaskFailed

_REPORT_SECONDS = 1.0  # for Android to log why an app did not take an input
_LATE_SECONDS = 1.0  # after the last action, for an error or a toast


def conclude(session: Session, work: Callable[[], str], app: str | None = None, fail_on_log: Sequence[str] = ()) -> str:
    """Call `work` while watching the phone's log, and then record DONE with the evidence that it returns."""
    log = session.phone.start_log(app)
    watch = LogWatch(log, [*session.settings.fail_on_log, *fail_on_log])
    evidence = ""
    failure: TaskFailed | DeviceError | None = None
    try:
        with watch:
            evidence = work()
            _wait_for_late_answer(session)
    except (TaskFailed, DeviceError) as error:  # a frozen or dying app makes calls to the phone fail too
        failure = error
    if isinstance(failure, InputRefused):
        time.sleep(_REPORT_SECONDS)
    apps = _apps_under_test(session, app)
    crash = log.crash(apps)
    line = None if isinstance(failure, DeviceError) and not crash else _report_errors(session, watch, apps)
    if crash:
        failure = TaskFailed(crash)
    elif line:
        failure = TaskFailed(
            f"The app logged what `fail on log` forbids: {line}" + (f" | {failure}" if failure else "")
        )
    errors = sum(finding.kind == "logged error" for step in session.record.steps for finding in step.findings)
    if errors:
        evidence += f" The app logged {errors} unhandled {'error' if errors == 1 else 'errors'}."
    if errors or isinstance(failure, TaskFailed):
        session.record.attach_log(log.text(apps))
    if failure:
        raise failure
    session.step(Move(Done(), evidence))
    return evidence


def _report_errors(session: Session, watch: LogWatch, apps: set[str]) -> str | None:
    """Record and announce the errors in the log. Returns the first that `fail on log` forbids."""
    line = watch.report(apps, session.record.steps)
    if found := [(step, it) for step in session.record.steps for it in step.findings if it.kind == "logged error"]:
        session.record.save_steps()
    for step, finding in found:
        session.notify(f"Step {step.number}: {finding.message}")
    return line


def _wait_for_late_answer(session: Session) -> None:
    """Give the app a moment to finish answering the last action, since no later step would see an error."""
    if not (passed := session.judging.last_verdict):
        return
    was_loading = (passed.recorded or session.last_action.before).hierarchy.loading
    for screen in session.poll(session.settings.step_timeout):
        if was_loading or not screen.hierarchy.loading:
            break
    if (remaining := session.last_action.sent + _LATE_SECONDS - time.monotonic()) > 0:
        session.limits.cancel.wait(remaining)
        session.observe()
    session.judging.fail_on_late_error()


def _apps_under_test(session: Session, app: str | None) -> set[str]:
    """The apps that the run opened, used or ended in, but not one that it only found in front and left."""
    packages = {app or "", session.phone.last_front}
    for step in session.record.steps:
        verb, _, target = (step.action or "").partition(" ")
        if verb != "HOME":
            packages.add(target.partition(" ")[0] if verb == "OPEN" else step.package)
    return {package for package in packages if package == app or (package and not is_system(package))}
