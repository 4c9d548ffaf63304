"""`agent dataset`: import, annotate, check and export training data."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

from agent.cli import options, terminal
from devices.errors import UsageError

app = typer.Typer(no_args_is_help=True, help="Import, annotate, check and export training data.", rich_markup_mode=None)
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Flows, runs or traces, or folders of them.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")]


@app.command("import")
def import_(
    paths: Paths,
    out: Out = Path("imported"),
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The screen, for traces with no screenshots.")] = None,
    as_json: options.Json = False,
) -> None:
    """Make MobiAgent traces into runs and flows."""
    from agent.datasets.importing import import_trace
    from agent.datasets.sources import find_traces
    from tasks.mobiagent import read_mobiagent

    folders, screen = find_traces(paths), options.size(size) if size else None
    imported, skipped = [], _Skipped()
    for folder in terminal.with_progress(folders):
        try:
            imported.append(import_trace(read_mobiagent(folder, screen), out))
        except UsageError as error:
            skipped(folder, error)
    _report({"imported": imported, "skipped": skipped}, f"Imported {len(imported)} traces into {out}.", as_json)
    raise typer.Exit(0 if imported else 2)


@app.command("annotate")
def annotate(
    paths: Paths,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Traces that a model is asked about at once.")] = 4,
    as_json: options.Json = False,
) -> None:
    """Draw each step and label it, with the served model if one is set. It goes on where it stopped."""
    from concurrent.futures import ThreadPoolExecutor

    from agent.datasets.annotating import annotate_locally, annotate_with_model
    from agent.datasets.sources import find_traces, read_traces
    from agent.settings import load_settings
    from agent.wiring import make_grounder

    settings, folders, skipped = load_settings(), find_traces(paths), _Skipped()
    endpoint, grounder = settings.endpoint("annotator", shared=True), make_grounder(settings, terminal.progress)
    set_aside: dict[str, list[str]] = {}

    def work(folder: Path) -> int:
        try:
            for trace in read_traces([folder], skipped):
                made = (
                    annotate_with_model(trace, endpoint, settings.guidance)
                    if endpoint
                    else annotate_locally(trace, grounder)
                )
                set_aside.update({str(folder): list(made.set_aside.values())} if made.set_aside else {})
                return len(made.labels)
        except UsageError as error:
            skipped(folder, error)
        return 0

    pool = ThreadPoolExecutor(jobs if endpoint else 1)  # the local grounder is for one thread
    try:
        labels = sum(terminal.with_progress(pool.map(work, folders), len(folders)))
    finally:
        pool.shutdown(cancel_futures=True)
    for folder, reasons in set_aside.items():
        terminal.progress(f"Set aside in {folder}: {reasons[0]}", "yellow")
    _report({"labels": labels, "set_aside": set_aside, "skipped": skipped}, f"{labels} steps have labels.", as_json)


@app.command("check")
def check(paths: Paths, as_json: options.Json = False) -> None:
    """List what is wrong with traces. Exit 1 if anything is."""
    from agent.datasets.checking import Checker, Problem
    from agent.datasets.sources import find_traces, read_traces
    from agent.settings import load_settings
    from agent.wiring import make_grounder

    checker, folders = Checker(make_grounder(load_settings(), terminal.progress)), find_traces(paths)
    problems: list[Problem] = []
    traces = read_traces(
        folders, lambda folder, error: problems.append(Problem(str(folder), None, "broken", str(error)))
    )
    for trace in terminal.with_progress(traces, len(folders)):
        problems.extend(checker.problems(trace))
    if problems and not as_json:
        terminal.say_table([[p.trace, p.step or "", p.kind, p.detail] for p in problems])
    _report([problem._asdict() for problem in problems], f"{len(problems)} problems in {len(folders)} traces.", as_json)
    raise typer.Exit(1 if problems else 0)


@app.command("export")
def export(
    paths: Paths,
    out: Out,
    format: Annotated[Literal["alpaca", "mobiagent"], typer.Option()] = "alpaca",
    seed: int = 0,
    test_share: Annotated[float, typer.Option(min=0, max=1, help="Of the tasks or apps.")] = 0.1,
    split_by: Annotated[Literal["trace", "app"], typer.Option()] = "trace",
    late_weight: Annotated[int, typer.Option(min=1, max=20, help="Copies of each late step of a long trace.")] = 1,
    with_failed: Annotated[bool, typer.Option("--with-failed", help="Take runs that did not pass.")] = False,
    with_unreviewed: Annotated[
        bool, typer.Option("--with-unreviewed", help="Take heals that nobody accepted.")
    ] = False,
    redact: Annotated[list[str] | None, typer.Option(metavar="REGEX", help="Remove from text and pixels.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write training sets for a decider, a grounder and a planner."""
    from agent.datasets.exporting import Exporter
    from agent.datasets.options import ExportOptions
    from agent.datasets.redacting import Redactor
    from agent.datasets.sources import find_traces
    from agent.settings import load_settings
    from agent.wiring import make_grounder
    from tasks.reports import numbers

    settings = load_settings()
    chosen = ExportOptions(format, seed, test_share, split_by, late_weight, with_failed, with_unreviewed)
    redactor = Redactor(redact or [], make_grounder(settings, terminal.progress))
    tally = Exporter(out, chosen, settings.model, redactor, terminal.progress).export(find_traces(paths))
    if left_out := tally.left_out():
        terminal.progress(f"Left out: {numbers.tally(left_out)}.")
    exported = numbers.counted(tally.traces, "trace")
    _report(vars(tally), f"Exported {exported} to {out}; its README.md has the counts.", as_json)
    raise typer.Exit(0 if tally.traces or tally.entries else 1)


class _Skipped(list[str]):
    """The folders that were skipped. Calling it adds one and prints why."""

    def __call__(self, folder: Path, error: UsageError) -> None:
        self.append(str(folder))
        terminal.progress(f"Skipped {folder}: {error}", "yellow")


def _report(result: object, summary: str, as_json: bool) -> None:
    return terminal.say_json(result) if as_json else terminal.say(summary)
