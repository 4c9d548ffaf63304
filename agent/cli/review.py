"""`agent review`: judge heals, refusals, changed results and pop-ups."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import options, terminal
from devices.errors import UsageError

if TYPE_CHECKING:
    from agent.repair.cards import Card, Choice, Decision
    from agent.settings import Settings
    from grounding.healing import Healer

_FLAGS = "--accept, --reject, --varies, --dismiss or --undo"


def command(
    flow: Annotated[Path | None, typer.Argument(help="Only this flow.")] = None,
    accept: Annotated[str | None, typer.Option(metavar="ID", help="That heal, refusal or new result is right.")] = None,
    reject: Annotated[str | None, typer.Option(metavar="ID", help="It is wrong; a new result is a bug.")] = None,
    at: Annotated[str | None, typer.Option(metavar="PLACE", help="The right place: X,Y, a box, or words.")] = None,
    tap: Annotated[str | None, typer.Option(metavar="WORDS", help="What dismisses an accepted pop-up.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Teach that place even if it looks like a slip.")] = False,
    varies: Annotated[str | None, typer.Option(metavar="ID", help="What differs there varies from run to run.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Of what differs, only this varies.")] = None,
    dismiss: Annotated[str | None, typer.Option(metavar="ID", help="Clear it, and leave the flow as it is.")] = None,
    undo: Annotated[str | None, typer.Option(metavar="ID", help="Take back the verdict on it.")] = None,
    as_json: options.Json = False,
) -> None:
    """Judge heals, refusals, changed results and pop-ups. Without a terminal, list them."""
    from agent.repair import verdicts
    from agent.repair.cards import Backlog, Decision, NeedsConfirmation
    from agent.repair.evidence import replayed_flow
    from agent.repair.inbox import all_cards, find_card
    from agent.settings import load_settings
    from agent.wiring import make_grounder
    from grounding.healing import Healer
    from tasks.history import History

    if at and not reject:
        raise UsageError("--at says where a rejected step's target is. Give it with --reject ID.")
    if tap and not accept:
        raise UsageError("--tap says what dismisses a pop-up. Give it with --accept ID.")
    if only and not varies:
        raise UsageError("--only says which of a step's values varies. Give it with --varies ID.")
    flags: dict[Choice, str | None] = {"accept": accept, "reject": reject, "varies": varies, "dismiss": dismiss}
    given = {choice: name for choice, name in flags.items() if name}
    if len(given) + bool(undo) > 1:
        raise UsageError(f"Give either {_FLAGS} one id from `agent review`, not several.")
    settings = load_settings()
    if undo:
        return _say_diff(undo, verdicts.undo(settings.home, undo), as_json)
    healer = Healer(make_grounder(settings, terminal.progress), settings.profile)
    history, flow_name = History(settings.home), replayed_flow(settings.home, flow)
    cards = all_cards(Backlog.read(history, flow_name))
    for damage in history.skipped:
        terminal.progress(f"Left out: {damage}", "yellow")
    for choice, name in given.items():
        if not (card := find_card(cards, name)):
            raise UsageError(f"Give either {_FLAGS} one id from `agent review`, not {name}.")
        if card.kind == "refusal" and reject and not at:
            raise UsageError("To reject a refusal, say where the target is: --at X,Y, a box or a description.")
        _votes(card, settings, healer)
        try:
            decision = Decision(choice, at or "", only or (), force, tap or "")
            return _say_diff(card.id, _decide(card, decision, healer), as_json)
        except NeedsConfirmation as warning:
            raise UsageError(f"{warning} Nothing was changed. Add --force if you mean it.") from None

    for bug in (card for card in cards if card.is_known_bug):
        terminal.progress(f"Known bug: {bug.id}  {bug}")
    # Targets come first, since a result after a false heal is no question.
    cards = sorted((card for card in cards if not card.is_known_bug), key=lambda card: "varies" in card.choices)
    if as_json:
        return terminal.say_json([_as_json(card, _votes(card, settings, healer)) for card in cards])
    prompts = terminal.Prompts.at_a_terminal()
    for listed in cards:
        # An earlier answer may have settled this one too.
        if card := find_card(all_cards(Backlog.read(history, flow_name)), listed.id) if prompts else listed:
            _show(card, _votes(card, settings, healer))
            if prompts and not _ask(card, prompts, healer):
                return None
    if cards and not prompts:
        terminal.progress("Settle one with --accept ID if it is right, --reject ID, --varies ID or --dismiss ID.")
    return None if cards else terminal.say("There is nothing to review.")


def _votes(card: Card, settings: Settings, healer: Healer) -> dict[str, str]:
    from agent.repair.reviewing import TargetCard

    if not (settings.voters and isinstance(card, TargetCard)):
        return {}
    card.collect_votes(settings.voters, healer.grounder)
    return card.votes


def _show(card: Card, votes: dict[str, str]) -> None:
    record, folder = card.latest.record, card.latest.run.folder
    terminal.say(f"{card.id}  {card}")
    if "varies" in card.choices:
        for difference in record.differences:
            terminal.say(f"    {difference.message}", "red" if difference.fails else "yellow")
        lines = []
        pictures = {"was": record.compared.recorded_image, "now": record.compared.image} if record.compared else {}
    elif card.kind == "popup" and record.popup:
        lines = [f"button: {button}" for button in record.popup.buttons]
        lines.append(f"Add it to `popups` with --accept {card.id} --tap WORDS")
        pictures = {"now": record.compared.image if record.compared else record.image}
    else:
        lines = [f'near: "{place.label}" at {list(place.point)} ({place.evidence})' for place in record.nearest[:3]]
        lines += [f"model {voter} suggests, and may well name a neighbour: {vote}" for voter, vote in votes.items()]
        pictures = {"was": record.expected.image if record.expected else None, "now": record.image}
    lines += [f"{when}: {folder / image}" for when, image in pictures.items() if image]
    for line in (*lines, *([f"{gone} Clear it with --dismiss {card.id}"] if (gone := card.why_gone) else [])):
        terminal.say(f"    {line}")


def _ask(card: Card, prompts: terminal.Prompts, healer: Healer) -> bool:
    """Ask the user about one card, and apply the answer. Returns False if they want to quit."""
    from agent.repair.cards import Decision, NeedsConfirmation

    yes_or_no = {"y": "yes", "n": "no"}
    meanings: dict[str, Choice] = {"y": "accept", "r": "accept", "n": "reject", "b": "reject"}
    meanings |= {"v": "varies", "d": "dismiss"}
    question, menu = "Add it to `popups`" if card.kind == "popup" else "Was that right", yes_or_no
    if "varies" in card.choices:
        question, menu = (
            "What about the new result",
            {"r": "right", **({"v": "varies"} if card.names else {}), "b": "bug"},
        )
    while (key := prompts.ask(question, menu | {"d": "dismiss", "s": "skip", "q": "quit"})) in meanings:
        is_popup = card.kind == "popup"
        place = prompts.ask("The right place: X,Y, a box, words, or nothing") if key == "n" and not is_popup else ""
        button = prompts.ask("What to tap to dismiss it") if key == "y" and is_popup else ""
        names = card.names if key == "v" else []
        if len(names) > 1 and not (names := [it for it in names if prompts.ask(f'Does "{it}" vary', yes_or_no) == "y"]):
            continue
        decision = Decision(meanings[key], place, names, button=button)
        try:
            try:
                diff = _decide(card, decision, healer)
            except NeedsConfirmation as warning:
                if prompts.ask(f"{warning} Teach it all the same", yes_or_no) == "n":
                    continue
                diff = _decide(card, decision._replace(is_sure=True), healer)
            terminal.say_diff(diff)
            break
        except UsageError as error:
            prompts.say(str(error))
    return key != "q"


def _decide(card: Card, decision: Decision, healer: Healer) -> str:
    diff = card.decide(decision, healer)
    if decision.choice == "accept" and "varies" in card.choices:
        for difference in card.latest.record.differences:
            terminal.progress(f"Accepted as right: {difference.message}", "yellow")
    done = "The flow is amended." if diff else "Noted. The flow stays as it is."
    terminal.progress(f"{done} To take it back: agent review --undo {card.id}")
    return diff


def _say_diff(name: str, diff: str, as_json: bool) -> None:
    return terminal.say_json({"id": name, "diff": diff}) if as_json else terminal.say_diff(diff)


def _as_json(card: Card, votes: dict[str, str]) -> dict[str, object]:
    about = {"id": card.id, "kind": card.kind, "flow": card.newest.flow, "flows": card.flows, "runs": card.runs}
    step = card.latest.record.model_dump(mode="json")
    return {**about, "votes": votes, "names": card.names, "gone": card.why_gone, "step": step}
