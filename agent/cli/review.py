"""`agent review`: judge heals, refusals and changed results."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import options, terminal
from devices.errors import UsageError

if TYPE_CHECKING:
    from agent.repair.changed_results import ChangedResult
    from agent.repair.reviewing import ReviewItem
    from grounding.ranking.grounder import Grounder


def command(
    flow: Annotated[Path | None, typer.Argument(help="Only this flow.")] = None,
    accept: Annotated[str | None, typer.Option(metavar="ID", help="That heal, refusal or new result is right.")] = None,
    reject: Annotated[str | None, typer.Option(metavar="ID", help="It is wrong; a new result is a bug.")] = None,
    at: Annotated[str | None, typer.Option(metavar="PLACE", help="The right place: X,Y, a box, or words.")] = None,
    varies: Annotated[str | None, typer.Option(metavar="ID", help="What differs there varies from run to run.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Of what differs, only this varies.")] = None,
    as_json: options.Json = False,
) -> None:
    """Judge heals, refusals and changed results. Without a terminal, list them."""
    from agent.repair.changed_results import changed_results
    from agent.repair.evidence import damaged_runs, replayed_flow
    from agent.repair.reviewing import pending_reviews
    from agent.settings import load_settings
    from agent.wiring import make_grounder

    if at and not reject:
        raise UsageError("--at says where a rejected step's target is. Give it with --reject ID.")
    if only and not varies:
        raise UsageError("--only says which of a step's values varies. Give it with --varies ID.")
    if len(ids := [name for name in (accept, reject, varies) if name]) > 1:
        raise UsageError("Give either --accept, --reject or --varies one id from `agent review`, not several.")
    settings = load_settings()
    grounder = make_grounder(settings, terminal.progress)
    for damage in damaged_runs(settings.home):
        terminal.progress(f"Left out: {damage}", "yellow")
    flow_name = replayed_flow(settings.home, flow)
    targets, results = pending_reviews(settings.home, flow_name), changed_results(settings.home, flow_name)
    for named in ids:
        target = next((item for item in targets if any(attempt.id == named for attempt in item.attempts)), None)
        result = next((item for item in results if item.has_id(named)), None)
        if target and not varies:
            target.collect_votes(settings.voters, grounder)
            diff = target.accept() if accept else _reject(target, at, grounder)
        elif result and not at:
            diff = _settle(result, "right" if accept else "varies" if varies else "bug", only or [], grounder)
        elif target or result:
            raise UsageError(f"{named} takes no {'--varies' if varies else '--at'}. Give it --accept or --reject.")
        else:
            raise UsageError(f"Give either --accept, --reject or --varies one id from `agent review`, not {named}.")
        if not (diff or at):
            terminal.progress("Noted. The flow stays as it is.")
        return terminal.say_json({"id": named, "diff": diff}) if as_json else terminal.say_diff(diff)

    for bug in (item for item in results if item.is_known_bug):
        terminal.progress(f"Known bug: {bug.id}  {bug}")
    results = [item for item in results if not item.is_known_bug]
    console = terminal.Prompts.at_a_terminal() if not as_json else None
    for item in targets:
        item.collect_votes(settings.voters, grounder)
        if not as_json:
            _show(item)
        if console and not _ask(item, console, grounder):
            return None
    if as_json:
        return terminal.say_json([*map(_as_json, targets), *map(_result_as_json, results)])
    for result in results:
        # An earlier answer may have settled this one too.
        if console and not any(item.has_id(result.id) for item in changed_results(settings.home, flow_name)):
            continue
        _show_result(result)
        if console and not _ask_about_result(result, console, grounder):
            return None
    if results and not console:
        terminal.progress("Settle a changed result with --accept ID if it is right, --varies ID, or --reject ID.")
    return None if targets or results else terminal.say("There is nothing to review.")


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
    about = {
        "id": latest.id,
        "kind": "heal" if item.is_a_heal else "refusal",
        "flow": latest.flow,
        "runs": len(item.attempts),
    }
    return {**about, "votes": item.votes, "step": latest.record.model_dump(mode="json")}


def _show_result(item: ChangedResult) -> None:
    record, folder = item.latest.record, item.latest.run.folder
    terminal.say(f"{item.id}  {item}")
    for difference in record.differences:
        terminal.say(f"    {difference.message}", "red" if difference.fails else "yellow")
    pictures = {"was": record.compared.recorded_image, "now": record.compared.image} if record.compared else {}
    for when, image in pictures.items():
        if image:
            terminal.say(f"    {when}: {folder / image}")


def _ask_about_result(item: ChangedResult, console: terminal.Prompts, grounder: Grounder) -> bool:
    """Ask the user about one changed result, and apply the answer. Returns False if they want to quit."""
    choices = {"r": "right", **({"v": "varies"} if item.names else {}), "b": "bug", "s": "skip", "q": "quit"}
    while (choice := choices[console.ask("What about the new result", choices)]) not in ("skip", "quit"):
        names = item.names
        if choice == "varies" and len(names) > 1:
            names = [name for name in names if console.ask(f'Does "{name}" vary', {"y": "yes", "n": "no"}) == "y"]
            if not names:
                continue
        try:
            terminal.say_diff(_settle(item, choice, names, grounder))
            break
        except UsageError as error:
            console.say(str(error))
    return choice != "quit"


def _settle(item: ChangedResult, choice: str, names: list[str], grounder: Grounder) -> str:
    if choice == "varies":
        return item.mark_as_varying(names)
    if choice == "bug":
        item.reject()
        return ""
    diff = item.accept(grounder)
    for difference in item.latest.record.differences:
        terminal.progress(f"Accepted as right: {difference.message}", "yellow")
    return diff


def _result_as_json(item: ChangedResult) -> dict[str, object]:
    latest = item.latest
    about = {"id": item.id, "kind": "failure" if item.fails else "change", "flow": latest.flow, "runs": item.runs}
    return {**about, "votes": {}, "names": item.names, "step": latest.record.model_dump(mode="json")}
