"""The virtual phone's log, and the processes that write to it."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta

SYSTEM_PID = 600
SERVER_PID = 900
_LEVELS = "VDIWEF"
_KEPT_LINES = 3000


class Log:
    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self.clock_ahead = timedelta()  # of the host's, as in another time zone
        self.levels: dict[str, str] = {}  # the `log.tag.TAG` properties
        self._pids: dict[str, int] = {}
        self._next_pids = itertools.count(4000)

    def __iter__(self) -> Iterator[str]:
        return iter(list(self.lines))

    def clear(self) -> None:
        self.lines.clear()

    def now(self) -> datetime:
        return datetime.now() + self.clock_ahead

    def is_silenced(self, tag: str) -> bool:
        return self.levels.get(f"log.tag.{tag}") == "S"

    def write(self, pid: int, level: str, tag: str, message: str) -> None:
        if self.is_silenced(tag):
            return
        time = self.now().strftime("%m-%d %H:%M:%S.%f")[:-3]
        self.lines.extend(f"{time} {pid:5} {pid:5} {level} {tag:<8}: {line}" for line in message.splitlines())

    def write_native_crash(self, process: str) -> None:
        """Write the dying process's last line, and the tombstone that another process adds."""
        pid, signal = self.pid_of(process), "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0"
        self.write(pid, "F", "libc", f"Fatal {signal} in tid {pid} (main), pid {pid} ({process[-15:]})")
        tombstone = f"{'*** ' * 16}\npid: {pid}, tid: {pid}, name: main  >>> {process} <<<\n{signal}"
        self.write(next(self._next_pids), "F", "DEBUG", tombstone)

    def is_running(self, process: str) -> bool:
        return process in self._pids

    def pid_of(self, process: str) -> int:
        """The id of a package's process, which is started if it is not running."""
        if process not in self._pids:
            pid = self._pids[process] = next(self._next_pids)
            self.write(SYSTEM_PID, "I", "ActivityManager", f"Start proc {pid}:{process}/u0a150 for top-activity")
        return self._pids[process]

    def end_process(self, process: str) -> None:
        if pid := self._pids.pop(process, None):
            self.write(SYSTEM_PID, "I", "ActivityManager", f"Process {process} (pid {pid}) has died: fg  TOP")

    def ps(self) -> str:
        processes = {"system_server": SYSTEM_PID, "app_process": SERVER_PID, **self._pids}
        rows = (f"u0_a150 {pid:5} 1 14000000 90000 0 0 S {name}" for name, pid in processes.items())
        return "\n".join(["USER PID PPID VSZ RSS WCHAN ADDR S NAME", *rows])

    def read(self, options: list[str]) -> str:
        """What `logcat -d` prints, with `-t COUNT` and `-s TAG:LEVEL...`."""
        lines = list(self.lines)
        if "-t" in options:
            lines = lines[-int(options[options.index("-t") + 1]) :]
        if "-s" in options:
            filters = (word.partition(":") for word in options[options.index("-s") + 1 :])
            wanted = tuple(
                f"{level} {tag:<8}:" for tag, _, least in filters for level in _LEVELS[_LEVELS.index(least) :]
            )
            lines = [line for line in lines if line.split(maxsplit=4)[4].startswith(wanted)]
        return "\n".join(lines)
