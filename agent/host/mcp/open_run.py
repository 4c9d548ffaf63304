"""One run that many calls add to. Its record is whole after each, as no call knows that it is the last."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from agent.events import Result
from agent.session import Session
from tasks.runs import read_run

_NAMED_CALLS = 30


class OpenRun:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._tasks: list[str] = []

    @property
    def exists(self) -> bool:
        """False if its folder was removed between two calls."""
        return self._session.record.folder.is_dir()

    def add(self, task: str, work: Callable[[Session], str]) -> Result:
        """Do one call's work, and return the result of that call alone."""
        record = self._session.record
        first, is_resumed = len(record.steps), bool(self._tasks)
        self._tasks.append(task)
        if is_resumed:
            self._reopen()

        def resumed(session: Session) -> str:
            if is_resumed:
                session.resume()
            return work(session)

        result = self._session.run(resumed)
        # A refusal sent nothing, and the caller may get past it. A step that went wrong fails the run for good.
        wrong = next((step for step in result.steps if step.outcome in ("failed", "error", "cancelled")), None)
        if result.passed and wrong:
            record.end("failed", f"Step {wrong.number} did not pass. {wrong.problem}", self._session.screen)
        return replace(result, steps=result.steps[first:])

    def _reopen(self) -> None:
        """Take back the ending, and name the run for its calls."""
        record = self._session.record
        if ending := read_run(record.folder).ending:
            for name in filter(None, ("result.json", ending.image, ending.hierarchy)):
                (record.folder / name).unlink(missing_ok=True)
        more = len(self._tasks) - _NAMED_CALLS
        record.header.task = ", ".join(self._tasks[:_NAMED_CALLS]) + (f", and {more} more" if more > 0 else "")
        record.save_header()
