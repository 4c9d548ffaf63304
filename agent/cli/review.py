"""`agent review`: accept or correct heals and refusals."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import options, terminal
from devices.errors import UsageError

if TYPE_CHECKING:
    from agent.repair.reviewing import ReviewItem
    from grounding.ranking.grounder import Grounder


def command(
    flow: Annotated[Path | None, typer.Argument(help="Only this flow.")] = None,
    accept: Annotated[str | None, typer.Option(metavar="ID", help="That heal, or that refusal, was right.")] = None,
    reject: Annotated[str | None, typer.Option(metavar="ID", help="It was wrong.")] = None,
    at: Annotated[str | None, typer.Option(metavar="PLACE", help="The right place: X,Y, a box, or words.")] = None,
    as_json: options.Json = False,
) -> None:
    """Accept or correct heals and refusals. Without a terminal, list them."""
    from agent.repair.evidence import damaged_runs, replayed_flow
    from agent.repair.reviewing import pending_reviews
    from agent.settings import load_settings
    from agent.wiring import make_grounder

    if at and not reject:
        raise UsageError("--at says where a rejected step's target is. Give it with --reject ID.")
    settings = load_settings()
    grounder = make_grounder(settings, terminal.progress)
    for damage in damaged_runs(settings.home):
        terminal.progress(f"Left out: {damage}", "yellow")
    pending = pending_reviews(settings.home, replayed_flow(settings.home, flow))
    if named := accept or reject:
        item = next((q for q in pending if any(attempt.id == named for attempt in q.attempts)), None)
        if item is None or (accept and reject):
            raise UsageError(f"Give either --accept or --reject one id from `agent review`, not {named}.")
        item.collect_votes(settings.voters, grounder)
        diff = item.accept() if accept else _reject(item, at, grounder)
        if not (diff or at):
            terminal.progress("Noted. The flow stays as it is.")
        return terminal.say_json({"id": named, "diff": diff}) if as_json else terminal.say_diff(diff)

    console = terminal.Prompts.at_a_terminal() if not as_json else None
    for item in pending:
        item.collect_votes(settings.voters, grounder)
        if not as_json:
            _show(item)
        if console and not _ask(item, console, grounder):
            break
    if as_json:
        return terminal.say_json([_as_json(item) for item in pending])
    return None if pending else terminal.say("There is nothing to review.")


def _show(item: ReviewItem) -> None:
    record, folder = item.latest.record, item.latest.run.folder
    terminal.say(f"{item.latest.id}  {item}")
    lines = [f'near: "{place.label}" at {list(place.point)} ({place.evidence})' for place in record.nearest[:3]]
    lines += [f"model {voter} suggests, and may well name a neighbour: {vote}" for voter, vote in item.votes.items()]
    pictures = {"was": record.expected.image if record.expected else None, "now": record.image}
    for line in (*lines, *(f"{when}: {folder / image}" for when, image in pictures.items() if image)):
        terminal.say(f"    {line}")


def _ask(item: ReviewItem, console: terminal.Prompts, grounder: Grounder) -> bool:
    """Ask the user about one item, and apply the answer. Returns False if they want to quit."""
    while (choice := console.ask("Was that right", {"y": "yes", "n": "no", "s": "skip", "q": "quit"})) in "yn":
        try:
            place = console.ask("The right place: X,Y, a box, words, or nothing") if choice == "n" else None
            terminal.say_diff(item.accept() if choice == "y" else _reject(item, place, grounder))
            break
        except UsageError as error:
            console.say(str(error))
    return choice != "q"


def _reject(item: ReviewItem, place: str | None, grounder: Grounder) -> str:
    from agent.repair.pointing import pointed_at

    diff = item.reject(pointed_at(place, item.screen(), grounder) if place else None)
    if place:
        terminal.progress("Noted. `agent retrain` teaches it to the flow.")
    return diff


def _as_json(item: ReviewItem) -> dict[str, object]:
    latest = item.latest
    about = {"id": latest.id, "flow": latest.flow, "runs": len(item.attempts), "votes": item.votes}
    return {**about, "step": latest.record.model_dump(mode="json")}
