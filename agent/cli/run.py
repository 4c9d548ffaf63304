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
    allow: Annotated[
        list[str] | None, typer.Option(metavar="ACT", help="Consent to pay, delete, send or sign-out unasked.")
    ] = None,
    no_memory: Annotated[bool, typer.Option("--no-memory", help="Neither use nor add to what is remembered.")] = False,
    model_url: Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model, as its server calls it.")] = None,
    dialect: Annotated[str | None, typer.Option(metavar="NAME", help="The form of the model's answers.")] = None,
    max_steps: Annotated[int | None, typer.Option(metavar="N", help="Fail after this many actions.")] = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Do a task on a phone."""
    from agent.api import Agent

    settings = {"adb": adb, "allow": allow or None, "max_steps": max_steps, "timeout": timeout}
    served = {"url": model_url, "name": model, "dialect": dialect}
    with Agent(
        device, on_event=terminal.show_event, memory=False if no_memory else None, model=served, **settings
    ) as agent:
        result = agent.run(task, params=options.pairs(params), secrets=options.pairs(secrets), save=save)
    if as_json:
        terminal.say_json(terminal.result_json(result))
    else:
        terminal.say_result(result)
    raise typer.Exit(terminal.EXIT_CODES[result.status])
