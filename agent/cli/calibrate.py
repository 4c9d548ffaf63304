import json
from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal
from devices.errors import UsageError

_MOST_IN_PIXELS = 40  # a trial on screenshots takes far longer than one on trees


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="XML files, screenshots, folders, flows or runs. Default: all runs.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write calibration.md and calibration.json here.")] = Path(),
    targets: Annotated[int, typer.Option(min=1, metavar="N", help="The most targets tried in a tier.")] = 200,
    as_json: options.Json = False,
) -> None:
    """Recommend a healing profile from an app's own screens."""
    from rich.console import Console
    from rich.progress import track

    from agent.calibration import read_screens, read_screenshots
    from agent.settings import load_settings
    from agent.wiring import make_grounder
    from grounding.healing import Healer
    from grounding.healing.calibration import report
    from grounding.healing.calibration.figures import attempt, recommend
    from grounding.healing.calibration.pixel_tiers import PixelScenario, attempt_pixels, pixel_scenarios
    from grounding.healing.calibration.tiers import HARDER, PUBLISHED, Scenario, scenarios
    from tasks.files import write_whole

    settings, stderr = load_settings(), Console(stderr=True)
    if not paths and not (settings.home / "runs").is_dir():
        raise UsageError("No run is kept yet. Give uiautomator XML files, a flow or runs.")
    screens, shots = (read(paths or [settings.home / "runs"]) for read in (read_screens, read_screenshots))
    planned: list[Scenario | PixelScenario] = list(scenarios(screens, PUBLISHED + HARDER, targets))
    planned += pixel_scenarios(shots, min(targets, _MOST_IN_PIXELS))
    screens += shots
    if not planned:
        raise UsageError("These screens have no control and no node with an id. Give screens that have a view tree.")
    healer = Healer(make_grounder(settings, terminal.progress))
    shown = track(planned, "", console=stderr, transient=True, disable=not stderr.is_terminal)
    trials = [attempt(healer, each) if isinstance(each, Scenario) else attempt_pixels(healer, each) for each in shown]

    result = report.as_json(trials, len(screens))
    write_whole(out / "calibration.md", report.as_markdown(trials, len(screens)))
    write_whole(out / "calibration.json", json.dumps(result, indent=2) + "\n")
    terminal.progress(f"Wrote {out / 'calibration.md'} and {out / 'calibration.json'}")
    if as_json:
        return terminal.say_json(result)
    terminal.say_table(report.rows("profile", report.by_profile(trials)))
    return terminal.say("Recommended: {}. {}".format(*recommend(trials)))
