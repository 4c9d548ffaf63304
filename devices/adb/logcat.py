"""Reads the phone's log for one run: the app's own lines, and its crashes and ANRs."""

from __future__ import annotations

import contextlib
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from devices.adb.link import Link
from devices.errors import DeviceError

_READ = ("logcat", "-d", "-v", "threadtime")
_LINE = re.compile(r"(\d\d-\d\d [\d:.]+) +(\d+) +(\d+) ([VDIWEFA]) (.*?) *:(?: |$)(.*)")
_KEPT_LINES = 2000
SERVER_TAGS = ("UIAutomatorStub", "UiObject2", "uidumper", "AccessibilityNodeInfoDumper")  # they hold what is typed

_REPORT_FILTERS = ("AndroidRuntime:E", "ActivityManager:E", "DEBUG:F", "libc:F", "CRASH:E")  # the last is Unity's
_REPORT_START = re.compile(r"FATAL EXCEPTION|ANR in |\*\*\* \*\*\*")
_FATAL_SIGNAL = re.compile(r"Fatal (signal \d+ \(\w+\))")  # all there is of a native crash that left no tombstone
_FAILURES = {
    "crashed": re.compile(r"(?:^Process: |>>> )([\w.]+)\S*?(?:, PID| <<<)", re.M),
    "stopped responding (ANR)": re.compile(r"^ANR in ([\w.]+)", re.M),
}
_CAUSE = re.compile(r"(?:\w+\.)+\w*(?:Exception|Error)\b.*|signal \d+ \(\w+\)")

# Log lines that name a process's package. Once the process has died, nothing else does.
_PROCESS_TAGS = {"ActivityManager", "AndroidRuntime", "DEBUG"}
_PROCESS_NOTES = (
    re.compile(r"(?:Start proc|Killing) (?P<pid>\d+):(?P<package>[\w.]+)"),
    re.compile(r"Process:? (?P<package>[\w.]+)\S*?(?:, PID:| \(pid) (?P<pid>\d+)"),
    re.compile(r"pid: (?P<pid>\d+),.*>>> (?P<package>[\w.]+)"),
)


class Line(NamedTuple):
    text: str
    time: str
    pid: str
    thread: str
    level: str
    tag: str
    message: str


class Failure(NamedTuple):
    """One crash or ANR, with the lines that report it."""

    package: str
    summary: str
    lines: list[Line]


class RunLog:
    """The log since this object was made. The phone's log is never cleared, because other tools may need it."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._old_reports = Counter(_report_lines(link))
        self._before = self._last_line()
        self._ahead = math.inf  # how far our clock is ahead of the log's, at most
        self._asked_the_time = False

    def crash(self, packages: Collection[str]) -> str | None:
        """A summary of the first crash or ANR of one of these apps, or None."""
        return next((failure.summary for failure in self._failures(packages)), None)

    def text(self, packages: Collection[str]) -> str:
        """The lines of these apps' processes, living or dead, and the reports of their crashes and ANRs."""
        lines = _parse(self._link.probe(*_READ))
        reports = [line for failure in self._failures(packages) for line in failure.lines]
        owners = self._owners(lines)

        def is_kept(line: Line) -> bool:
            note = _process_note(line)
            owner = note["package"] if note else owners.get(line.pid)
            return line in reports or (owner in packages and line.tag not in SERVER_TAGS)

        kept = [line for line in self._since_start(lines) if is_kept(line)][-_KEPT_LINES:]
        return "".join(f"{line.text}\n" for line in [*(line for line in reports if line not in kept), *kept])

    def matching(self, is_wanted: Callable[[Line], bool]) -> list[tuple[str, Line]]:
        """The wanted lines, each with the package whose process wrote it."""
        if self._before is None:
            raise DeviceError(f"Phone {self._link.serial} does not give its log, so `fail on log` cannot be checked.")
        lines = _parse(self._link.shell(*_READ))
        for last in lines[-1:]:
            self._note_past(last.time)
        found = [line for line in self._since_start(lines) if line.tag not in SERVER_TAGS and is_wanted(line)]
        owners = self._owners(lines) if found else {}
        return [(owners.get(line.pid, ""), line) for line in found]

    def our_time(self, line: Line) -> float:
        """When a line was written, on this machine's clock. It errs late, by about one call to the phone."""
        if not self._asked_the_time:
            self._asked_the_time = True
            self._note_past(self._link.probe("date", "+%m-%d %H:%M:%S.%N"))
        with contextlib.suppress(ValueError):
            return _seconds(line.time) + self._ahead
        return math.inf

    def _note_past(self, time: str) -> None:
        """Learn from a time on the phone's clock that has just passed."""
        with contextlib.suppress(ValueError):
            self._ahead = min(self._ahead, datetime.now(UTC).timestamp() - _seconds(time))

    def _owners(self, lines: list[Line]) -> dict[str, str]:
        """The package of each process, living or dead, by its id."""
        return {note["pid"]: note["package"] for note in map(_process_note, lines) if note} | self._running()

    def _failures(self, packages: Collection[str]) -> list[Failure]:
        old, new = self._old_reports.copy(), []
        for line in _report_lines(self._link):
            old[line] -= 1
            if old[line] < 0:
                new.append(line)
        failures = _failures_in(new)
        if signals := [(line, found[1]) for line in new if (found := _FATAL_SIGNAL.match(line.message))]:
            owners = self._owners(_parse(self._link.probe(*_READ)))
            crashed = [(owners.get(line.pid, ""), line, signal) for line, signal in signals]
            failures += [Failure(app, f"{app} crashed: {signal}.", [line]) for app, line, signal in crashed]
        return [failure for failure in failures if failure.package in packages]

    def _last_line(self) -> list[Line] | None:
        """The log's last line, as a list. Empty for an empty log, and None if the log cannot be read."""
        try:
            said = self._link.shell(*_READ, "-t", "1", timeout=5)
        except DeviceError:
            return None
        return _parse(said)[-1:] or ([] if not said or said.startswith("-----") else None)

    def _since_start(self, lines: list[Line]) -> list[Line]:
        if self._before is None:
            return []  # any of them may be an earlier run's
        if not self._before:
            return lines
        (last,) = self._before
        if last in lines:
            return lines[len(lines) - lines[::-1].index(last) :]
        return [line for line in lines if _is_later(line.time, last.time)]  # its buffer has rolled over

    def _running(self) -> dict[str, str]:
        """The package of each process, by its id. A further process of an app is named PACKAGE:NAME."""
        rows = (row.split() for row in self._link.probe("ps", "-A").splitlines())
        return {row[1]: row[-1].partition(":")[0] for row in rows if len(row) > 2 and row[1].isdecimal()}


def last_to_fail(link: Link) -> str | None:
    """The package of the latest crash or ANR in the log."""
    failures = _failures_in(_report_lines(link))
    return failures[-1].package if failures else None


def _parse(log: str) -> list[Line]:
    matches = (_LINE.fullmatch(text.rstrip("\r")) for text in log.split("\n"))
    return [Line(match[0], *match.groups()) for match in matches if match]


def _report_lines(link: Link) -> list[Line]:
    return _parse(link.probe(*_READ, "-s", *_REPORT_FILTERS))


def _failures_in(lines: Iterable[Line]) -> list[Failure]:
    """Group log lines into crash and ANR reports. Reports can interleave, but one thread writes each."""
    reports: list[list[Line]] = []
    latest: dict[tuple[str, str], list[Line]] = {}
    for line in lines:
        writer = line.thread, line.tag
        if writer not in latest or _REPORT_START.match(line.message):
            latest[writer] = []
            reports.append(latest[writer])
        latest[writer].append(line)

    failures = []
    for report in reports:
        text = "\n".join(line.message for line in report)
        for how, sign in _FAILURES.items():
            if named := sign.search(text):
                cause = _CAUSE.search(text)
                failures.append(
                    Failure(named[1], f"{named[1]} {how}{f': {cause[0].strip()}' if cause else ''}.", report)
                )
    return failures


def _process_note(line: Line) -> re.Match[str] | None:
    notes = (pattern.match(line.message) for pattern in _PROCESS_NOTES if line.tag in _PROCESS_TAGS)
    return next(filter(None, notes), None)


def _seconds(time: str) -> float:
    """Convert a log time, in the phone's time zone and with no year. An old `date` prints no fraction."""
    whole, _, fraction = time.partition(".")
    moment = datetime.strptime(f"2024-{whole}", "%Y-%m-%d %H:%M:%S").replace(tzinfo=UTC)  # a leap year has every day
    return moment.timestamp() + (float(f"0.{fraction}") if fraction.isdecimal() else 0)


def _is_later(time: str, other: str) -> bool:
    """Compare two log times. They have no year, so January comes after December."""
    months = (int(time[:2]) - int(other[:2])) % 12
    return time > other if months == 0 else months < 6
