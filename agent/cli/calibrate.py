"""`agent calibrate`: recommend a healing profile from an app's own screens."""

import json
from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal
from devices.errors import UsageError


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="XML files, screenshots, folders, flows or runs. Default: all runs.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write calibration.md and calibration.json here.")] = Path(),
    targets: Annotated[int, typer.Option(min=1, metavar="N", help="The most targets tried in a tier.")] = 200,
    as_json: options.Json = False,
) -> None:
    """Recommend a healing profile from an app's own screens."""
    from agent.evaluation.calibration import plan_scenarios
    from agent.settings import load_settings
    from agent.wiring import make_grounder
    from grounding.healing import Healer
    from grounding.healing.calibration import report
    from grounding.healing.calibration.figures import attempt, recommend
    from grounding.healing.calibration.pixel_tiers import attempt_pixels
    from grounding.healing.calibration.tiers import Scenario
    from tasks.files import write_whole

    settings = load_settings()
    if not paths and not (settings.home / "runs").is_dir():
        raise UsageError("No run is kept yet. Give uiautomator XML files, a flow or runs.")
    planned, screens = plan_scenarios(paths or [settings.home / "runs"], targets)
    healer = Healer(make_grounder(settings, terminal.progress))
    shown = terminal.with_progress(planned)
    trials = [attempt(healer, each) if isinstance(each, Scenario) else attempt_pixels(healer, each) for each in shown]

    result = report.as_json(trials, screens)
    write_whole(out / "calibration.md", report.as_markdown(trials, screens))
    write_whole(out / "calibration.json", json.dumps(result, indent=2) + "\n")
    terminal.progress(f"Wrote {out / 'calibration.md'} and {out / 'calibration.json'}")
    if as_json:
        return terminal.say_json(result)
    terminal.say_table(report.rows("profile", report.by_profile(trials)))
    return terminal.say("Recommended: {}. {}".format(*recommend(trials)))
