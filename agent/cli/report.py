"""`agent report`: write the run history as one HTML page."""

from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, stats, terminal
from devices.errors import UsageError


def command(
    target: stats.Target = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")] = Path("report.html"),
    build: stats.Build = None,
    device: stats.OnDevice = None,
    threshold: stats.Threshold = 0.3,
    as_json: options.Json = False,
) -> None:
    """Write one HTML page of what broke, what healed and what is getting worse."""
    from tasks.files import write_whole
    from tasks.reports.numbers import counted
    from tasks.reports.page import render

    if out.is_dir():
        raise UsageError(f"{out} is a folder. Give --out a file, such as {out / 'report.html'}.")
    selection = stats.selected(target, build, device)
    write_whole(out, render(selection, threshold))
    if as_json:
        result = {"out": out, "runs": len(selection.runs), "bytes": out.stat().st_size, "skipped": selection.skipped}
        return terminal.say_json(result)
    return terminal.say(f"Wrote {out}, of {counted(len(selection.runs), 'run')}.")
