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
    out: Annotated[Path, typer.Option(metavar="DIR", help="The flow's folder.")],
    task: Annotated[str, typer.Option(metavar="TEXT", help="What the flow does, in words.")] = "",
    device: options.Device = None,
    adb: options.Adb = None,
    app: Annotated[str | None, typer.Option(metavar="PACKAGE", help="Start this app first, as replay will.")] = None,
    append: Annotated[bool, typer.Option("--append", help="Add steps to the flow that is there.")] = False,
    as_json: options.Json = False,
) -> None:
    """Record a person using the phone, until Ctrl-C."""
    from agent.api import Agent
    from agent.events import Event

    def stop(*_: object) -> None:
        agent.cancel()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait

    def listen(event: Event) -> None:
        if event.kind == "ready":
            signal.signal(signal.SIGINT, stop)
            signal.signal(signal.SIGTERM, stop)
            threading.Thread(target=_read_commands, args=(agent.undo,), daemon=True).start()
        terminal.show_event(event)

    with Agent(device, on_event=listen, adb=adb) as agent:
        result = agent.collect(out, task, app=app, append=append)
    if as_json:
        terminal.say_json({**terminal.result_json(result), "flow": out})
    else:
        terminal.say(f"{result.reason} Play them with: agent replay {out}" if result.steps else "Nothing was recorded.")
    raise typer.Exit(terminal.EXIT_CODES[result.status])


def _read_commands(undo: Callable[[], None]) -> None:
    # Not sys.stdin, whose lock a blocked daemon thread would still hold at exit.
    with contextlib.suppress(OSError):
        while typed := os.read(0, 1024):
            for word in typed.lower().split():
                if word in (b"u", b"undo"):
                    undo()
