from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Flows, or folders that hold flows.")],
    device: options.Device = None,
    adb: options.Adb = None,
    params: options.Set = None,
    secrets: options.Secret = None,
    install: Annotated[list[Path] | None, typer.Option(metavar="APK", help="Install this build first.")] = None,
    reinstall: Annotated[bool, typer.Option("--reinstall", help="Uninstall the old build, and its data.")] = False,
    profile: options.Profile = None,
    interactive: Annotated[bool, typer.Option("--interactive", help="Pause on Enter, and on a failure.")] = False,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Play flows, healing what moved and refusing what is gone."""
    from agent.api import Agent
    from agent.replay.player import flow_parameters
    from tasks.flows.reading import find_flows, read_flow
    from tasks.parameters import Parameters

    values, hidden = options.pairs(params), options.pairs(secrets)
    files = find_flows(paths)
    for file in files:  # a mistake in the last flow should not wait for all the others
        flow_parameters(read_flow(file), Parameters(values, hidden))

    console = terminal.Prompts.at_a_terminal() if interactive else None
    if interactive:
        terminal.progress("Press Enter to pause." if console else "There is no terminal, so nothing will pause.")
    results = []
    with Agent(device, on_event=terminal.show_event, adb=adb, profile=profile, timeout=timeout) as agent:
        if install:
            agent.install(*install, reinstall=reinstall)
        for file in files:
            results.append(result := agent._replay(file, Parameters(values, hidden), console))
            if not as_json:
                terminal.say_result(result, f"{file.parent}: ")
    passed = all(result.passed for result in results)
    if as_json:
        flows = [
            {"flow": file.parent, **terminal.result_json(result)} for file, result in zip(files, results, strict=True)
        ]
        terminal.say_json({"status": "passed" if passed else "failed", "flows": flows})
    raise typer.Exit(0 if passed else 1)
