"""Run the project's own Python functions for a flow's `call` steps."""

from __future__ import annotations

import asyncio
import hashlib
import importlib
import inspect
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, cast

from pydantic_core import to_jsonable_python

from agent.session import Session
from devices.errors import TaskFailed
from tasks.flows.model import FlowStep

_POLL_SECONDS = 0.1
_Job = tuple[Callable[[], object], Future[object]]


class Calls:
    """The calls of one run. They share a thread of their own, so that one that hangs cannot hold the phone."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._jobs: queue.SimpleQueue[_Job | None] | None = None
        self._returned: dict[str, object] = {}  # as the functions gave them, for later functions

    def call(self, step: FlowStep) -> object:
        """Call a step's function, and return its result as plain values."""
        parameters = self._session.parameters
        given = {name: parameters.expand(text) for name, text in step.arguments.items()}
        known = parameters.all_values() | self._returned
        future = self._submit(lambda: _run(_load(cast(Path, step.module), step.words), given, known))
        started = time.monotonic()
        try:
            while not wait([future], _POLL_SECONDS).done:
                self._session.limits.check()
                if step.timeout and time.monotonic() - started > step.timeout:
                    raise TaskFailed(f"It has not returned after {step.timeout:g} s.")
        finally:
            if not future.done():
                self.close()  # later calls get a new thread
        if error := future.exception():
            raise TaskFailed(_explain(error, cast(Path, step.module)))
        if not step.result_name:
            return None
        self._returned[step.result_name.lower()] = future.result()
        try:
            return to_jsonable_python(future.result(), fallback=_public_parts)
        except ValueError as error:
            raise TaskFailed(f"Its result cannot be kept: {error}. Return text, a number or a dictionary.") from None

    def forget(self, name: str) -> None:
        """Note that another step has given this name a new value."""
        self._returned.pop(name.lower(), None)

    def close(self) -> None:
        if self._jobs:
            self._jobs.put(None)
        self._jobs = None

    def _submit(self, work: Callable[[], object]) -> Future[object]:
        if self._jobs is None:
            self._jobs = queue.SimpleQueue()
            threading.Thread(target=_serve, args=(self._jobs,), daemon=True).start()
        future: Future[object] = Future()
        self._jobs.put((work, future))
        return future


def _serve(jobs: queue.SimpleQueue[_Job | None]) -> None:
    for work, future in iter(jobs.get, None):
        try:
            future.set_result(work())
        except BaseException as error:  # `sys.exit` and `pytest.fail` too
            future.set_exception(error)


def _load(file: Path, name: str) -> Callable[..., Any]:
    """Import `module.function` under a name of its own, since two folders may each have a hooks.py."""
    *module, function = name.split(".")
    folder = file.parents[len(module) - (file.name != "__init__.py")]
    package = "_flow_calls_" + hashlib.sha256(bytes(file) + file.read_bytes()).hexdigest()[:12]
    spec = ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules.setdefault(package, module_from_spec(spec))
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # for the modules beside it. Last, so that they hide none of ours
    return cast(Callable[..., Any], getattr(importlib.import_module(".".join([package, *module])), function))


def _run(function: Callable[..., Any], given: Mapping[str, object], known: Mapping[str, object]) -> object:
    """Call a function with the step's values, and with the flow's for its other arguments."""
    wanted = inspect.signature(function).parameters.values()
    named = (
        argument.name for argument in wanted if argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL)
    )
    result = function(**{name: known[name.lower()] for name in named if name.lower() in known} | dict(given))
    if inspect.isgenerator(result) or inspect.isasyncgen(result):
        raise TypeError("a function that yields is never run. Return its result, and clean up in the flow's `finally`")
    return asyncio.run(result) if inspect.iscoroutine(result) else result


def _public_parts(value: object) -> object:
    parts = {name: part for name, part in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
    return parts or str(value)


def _explain(error: BaseException, file: Path) -> str:
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) == file]
    where = f" at line {own[-1].lineno} of {file.name}" if own else ""
    return f"It raised {type(error).__name__}{where}: {str(error).removesuffix('.') or 'no message'}."
