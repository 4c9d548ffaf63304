from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal


def command(
    task: Annotated[str, typer.Argument(help='The steps in words, such as "open Settings and tap Display".')],
    device: options.Device = None,
    adb: options.Adb = None,
    params: options.Set = None,
    secrets: options.Secret = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep a passed run as a flow.")] = None,
    max_steps: Annotated[int | None, typer.Option(metavar="N", help="Fail after this many actions.")] = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Do a task on a phone."""
    from agent.api import Agent

    with Agent(device, on_event=terminal.show_event, adb=adb, max_steps=max_steps, timeout=timeout) as agent:
        result = agent.run(task, params=options.pairs(params), secrets=options.pairs(secrets), save=save)
    if as_json:
        terminal.say_json(terminal.result_json(result))
    else:
        terminal.say_result(result)
    raise typer.Exit(terminal.EXIT_CODES[result.status])
