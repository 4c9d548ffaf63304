"""`agent eval`: score finding and healing on saved cases."""

import json
from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal


def command(
    cases: Annotated[Path, typer.Argument(help="A file with one JSON case a line.")],
    pixels: Annotated[bool, typer.Option("--pixels", help="Ignore the hierarchies.")] = False,
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each answer here.")] = None,
    against: Annotated[Path | None, typer.Option(metavar="ANSWERS", help="List the cases lost since these.")] = None,
    profile: options.Profile = None,
    as_json: options.Json = False,
) -> None:
    """Score finding and healing on saved cases."""

    from agent.evaluation import attempt_cases, lost_cases, scores
    from agent.settings import load_settings
    from agent.wiring import make_grounder
    from tasks.cases import read_answers, read_cases
    from tasks.files import write_whole

    listed = read_cases(cases)
    earlier, settings = read_answers(against) if against else {}, load_settings(profile=profile)
    grounder = make_grounder(settings, terminal.progress)
    attempting = attempt_cases(listed, cases.parent, grounder, pixels, settings.profile)
    attempts = list(terminal.with_progress(attempting, len(listed)))
    if answers:
        write_whole(answers, "".join(json.dumps(attempt.as_json()) + "\n" for attempt in attempts))
    groups = scores(attempts)
    lost = {attempt.case.id: attempt.verdict for attempt in lost_cases(attempts, cases.parent, earlier)}
    if as_json:
        return terminal.say_json({**groups, "lost": lost} if against else groups)
    for name, verdict in lost.items():
        terminal.say(f"Lost case {name}: {verdict}", "red")
    shares = [("found", "present"), ("wrong", "present"), ("false", "absent")]
    rows = [
        [name, *(_share(g[part], g[whole]) for part, whole in shares), g["median_ms"]] for name, g in groups.items()
    ]
    return terminal.say_table([["", "found", "wrong place", "false taps", "median ms"], *rows])


def _share(part: float, whole: float) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"
