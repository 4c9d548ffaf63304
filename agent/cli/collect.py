import contextlib
import os
import signal
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The flow's folder; with --tasks, the one for all.")],
    task: Annotated[str, typer.Option(metavar="TEXT", help="What the flow does, in words.")] = "",
    tasks: options.Tasks = None,
    device: options.Device = None,
    adb: options.Adb = None,
    app: Annotated[str | None, typer.Option(metavar="PACKAGE", help="Start this app first, as replay will.")] = None,
    append: Annotated[bool, typer.Option("--append", help="Add steps to the flow that is there.")] = False,
    as_json: options.Json = False,
) -> None:
    """Record a person using the phone, until Ctrl-C."""
    from agent.api import Agent
    from agent.events import Event
    from tasks.task_lists import Progress, read_task_list

    listed, progress = read_task_list(tasks) if tasks else [], Progress(out) if tasks else None
    interrupted = threading.Event()

    def stop(*_: object) -> None:
        interrupted.set()
        agent.cancel()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait

    def listen(event: Event) -> None:
        if event.kind == "ready":
            signal.signal(signal.SIGINT, stop)
            signal.signal(signal.SIGTERM, stop)
        terminal.show_event(event)

    with Agent(device, on_event=listen, adb=adb) as agent:
        commands = {
            b"u": agent.undo,
            b"undo": agent.undo,
            **({b"n": agent.cancel, b"next": agent.cancel} if tasks else {}),
        }
        threading.Thread(target=_read_commands, args=(commands,), daemon=True).start()
        if progress is None:
            result = agent.collect(out, task, app=app, append=append)
            summary = f"{result.reason} Play them with: agent replay {out}" if result.steps else "Nothing was recorded."
            return (
                terminal.say_json({**terminal.result_json(result), "flow": out}) if as_json else terminal.say(summary)
            )
        for number, item in enumerate(listed, 1):
            if item.name in progress.outcomes or interrupted.is_set():
                continue
            _put_aside(out / item.name)
            terminal.progress(f"Task {number} of {len(listed)}: {item.task}", "cyan")
            terminal.progress("Type n and Enter when it is done, or at once to skip it. Ctrl-C stops, to go on later.")
            result = agent.collect(out / item.name, item.task, app=item.app or app)
            if interrupted.is_set():
                _put_aside(out / item.name)
            else:
                progress.finish(item, "recorded" if result.steps else "skipped")
    left = sum(item.name not in progress.outcomes for item in listed)
    return (
        terminal.say_json({"left": left, "tasks": progress.outcomes})
        if as_json
        else terminal.say(f"{left} of {len(listed)} tasks are left.")
    )


def _put_aside(folder: Path) -> None:
    """Half a task must not pass for a whole one, in a replay or in a dataset."""
    with contextlib.suppress(FileNotFoundError):
        (folder / "flow.yaml").replace(folder / "unfinished.yaml")


def _read_commands(commands: dict[bytes, Callable[[], None]]) -> None:
    # Not sys.stdin, whose lock a blocked daemon thread would still hold at exit.
    with contextlib.suppress(OSError):
        while typed := os.read(0, 1024):
            for word in typed.lower().split():
                commands.get(word, lambda: None)()
