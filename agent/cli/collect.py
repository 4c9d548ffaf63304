"""`agent collect`: record a person's use of the phone as a flow, or as one flow for each task of a list."""

from __future__ import annotations

import contextlib
import os
import signal
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import options, terminal

if TYPE_CHECKING:
    from agent.api import Agent
    from agent.events import Result
    from tasks.task_lists import ListedTask

_HOW_TO_GO_ON = "Type n and Enter when it is done, or at once to skip it. Ctrl-C stops, to go on later."


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The flow's folder; with --tasks, the one for all.")],
    task: Annotated[str, typer.Option(metavar="TEXT", help="What the flow does, in words.")] = "",
    tasks: options.Tasks = None,
    device: options.Device = None,
    adb: options.Adb = None,
    app: Annotated[str | None, typer.Option(metavar="NAME", help="Start this app first, as replay will.")] = None,
    append: Annotated[bool, typer.Option("--append", help="Play the flow that is there, and add steps.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Clear the app's data first, now and in replays.")] = False,
    trial: Annotated[bool, typer.Option("--trial", help="Replay the flow once it is saved.")] = False,
    params: options.Set = None,
    secrets: options.Secret = None,
    as_json: options.Json = False,
) -> None:
    """Record a person using the phone, until Ctrl-C."""
    from agent.api import Agent
    from agent.events import Event
    from devices.errors import UsageError
    from tasks.task_lists import read_task_list

    if tasks and trial:
        raise UsageError("--trial replays one flow. For a list, run agent replay on its folder afterwards.")
    listed = read_task_list(tasks) if tasks else []
    values, hidden = options.pairs(params), options.pairs(secrets)

    def stop(*_: object) -> None:
        agent.cancel()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait

    def listen(event: Event) -> None:
        if event.kind == "ready":
            # In a list, `n` ends a task. Ctrl-C abandons it, so that its run is no pass either.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.default_int_handler if tasks else stop)
        terminal.show_event(event)

    with Agent(device, on_event=listen, adb=adb) as agent:
        commands = {
            b"u": agent.undo,
            b"undo": agent.undo,
            b"r": agent.redo,
            b"redo": agent.redo,
            b"discard": agent.discard,
            **({b"n": agent.cancel, b"next": agent.cancel} if tasks else {}),
        }
        threading.Thread(target=_read_commands, args=(commands,), daemon=True).start()
        if not tasks:
            result = agent.collect(out, task, app=app, append=append, reset=reset, params=values, secrets=hidden)
            is_saved = result.passed and bool(result.steps)
            tried = agent.replay(out, params=values, secrets=hidden) if trial and is_saved else None
            return _report(result, tried, out, as_json)
        outcomes = _work_through(listed, agent, out, app, reset)
    left = sum(item.name not in outcomes for item in listed)
    summary = f"{left} of {len(listed)} tasks are left."
    return terminal.say_json({"left": left, "tasks": outcomes}) if as_json else terminal.say(summary)


def _report(result: Result, trial: Result | None, out: Path, as_json: bool) -> None:
    if as_json:
        tried = {"trial": terminal.result_json(trial)} if trial else {}
        terminal.say_json({**terminal.result_json(result), "flow": out, **tried})
    elif trial:
        terminal.say(result.reason)
        terminal.say_result(trial, "Trial replay. ")
    elif result.passed:
        terminal.say(f"{result.reason} To replay: agent replay {out}" if result.steps else "Nothing was recorded.")
    else:
        terminal.say(result.reason)
    if result.status == "failed" or (trial and not trial.passed):
        raise typer.Exit(terminal.EXIT_CODES["failed"])


def _work_through(listed: list[ListedTask], agent: Agent, out: Path, app: str | None, reset: bool) -> dict[str, str]:
    """Record each unfinished task of a list. Each is a draft until it ends, so half a task is never used."""
    from tasks.flows.model import FILE
    from tasks.flows.writing import put_aside
    from tasks.locks import locked
    from tasks.task_lists import Progress

    with locked(out, "recording a list into", timeout=0):
        progress = Progress(out)
        with contextlib.suppress(KeyboardInterrupt):
            for number, item in enumerate(listed, 1):
                if item.name in progress.outcomes:
                    continue
                put_aside(out / item.name / FILE)
                terminal.progress(f"Task {number} of {len(listed)}: {item.task}", "cyan")
                terminal.progress(_HOW_TO_GO_ON)
                start = item.app or app
                result = agent.collect(
                    out / item.name, item.task, app=start, draft=True, reset=reset, from_home=not start
                )
                if result.passed:
                    progress.finish(item, "recorded" if (out / item.name / FILE).exists() else "skipped")
    return progress.outcomes


def _read_commands(commands: dict[bytes, Callable[[], None]]) -> None:
    # Not sys.stdin, whose lock a blocked daemon thread would still hold at exit.
    with contextlib.suppress(OSError):
        while typed := os.read(0, 1024):
            for word in typed.lower().split():
                commands.get(word, lambda: None)()
