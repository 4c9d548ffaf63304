import json
from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal
from devices.errors import UsageError


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="XML files, folders of them, flows or runs. Default: every kept run.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write calibration.md and calibration.json here.")] = Path(),
    targets: Annotated[int, typer.Option(min=1, metavar="N", help="The most targets tried in a tier.")] = 200,
    as_json: options.Json = False,
) -> None:
    """Recommend a healing profile from an app's own screens."""
    from rich.console import Console
    from rich.progress import track

    from agent.calibration import read_screens
    from agent.settings import load_settings
    from agent.wiring import make_grounder
    from grounding.healing import Healer
    from grounding.healing.calibration import report
    from grounding.healing.calibration.figures import attempt, recommend
    from grounding.healing.calibration.tiers import HARDER, PUBLISHED, scenarios
    from tasks.files import write_whole

    settings, stderr = load_settings(), Console(stderr=True)
    if not paths and not (settings.home / "runs").is_dir():
        raise UsageError("No run is kept yet. Give uiautomator XML files, a flow or runs.")
    screens = read_screens(paths or [settings.home / "runs"])
    planned = list(scenarios(screens, PUBLISHED + HARDER, targets))
    if not planned:
        raise UsageError("These screens have no control and no node with an id. Give screens that have a view tree.")
    healer = Healer(make_grounder(settings, terminal.progress))
    shown = track(planned, "", console=stderr, transient=True, disable=not stderr.is_terminal)
    trials = [attempt(healer, scenario) for scenario in shown]

    result = report.as_json(trials, len(screens))
    write_whole(out / "calibration.md", report.as_markdown(trials, len(screens)))
    write_whole(out / "calibration.json", json.dumps(result, indent=2) + "\n")
    terminal.progress(f"Wrote {out / 'calibration.md'} and {out / 'calibration.json'}")
    if as_json:
        return terminal.say_json(result)
    terminal.say_table(report.rows("profile", report.by_profile(trials)))
    return terminal.say("Recommended: {}. {}".format(*recommend(trials)))
