import json
from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal


def command(
    cases: Annotated[Path, typer.Argument(help="A file with one JSON case a line.")],
    pixels: Annotated[bool, typer.Option("--pixels", help="Ignore the hierarchies.")] = False,
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each answer here.")] = None,
    as_json: options.Json = False,
) -> None:
    """Score finding and healing on saved cases."""
    from rich.console import Console
    from rich.progress import track

    from agent.evaluation import attempt_cases, scores
    from agent.settings import load_settings
    from agent.wiring import make_grounder
    from tasks.cases import read_cases
    from tasks.files import write_whole

    listed, stderr = read_cases(cases), Console(stderr=True)
    attempting = attempt_cases(listed, cases.parent, make_grounder(load_settings(), terminal.progress), pixels)
    attempts = list(track(attempting, "", len(listed), console=stderr, transient=True, disable=not stderr.is_terminal))
    if answers:
        write_whole(answers, "".join(json.dumps(attempt.as_json()) + "\n" for attempt in attempts))
    groups = scores(attempts)
    if as_json:
        return terminal.say_json(groups)
    shares = [("found", "present"), ("wrong", "present"), ("false", "absent")]
    rows = [
        [name, *(_share(g[part], g[whole]) for part, whole in shares), g["median_ms"]] for name, g in groups.items()
    ]
    return terminal.say_table([["", "found", "wrong place", "false taps", "median ms"], *rows])


def _share(part: float, whole: float) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"
