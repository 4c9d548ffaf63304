"""Whether a task is done. Every decider's DONE has to pass this."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from agent.exploration.goal import Words
from agent.interaction.app_names import AppNames
from agent.interaction.checks import is_shown
from agent.interaction.controls import read_switch
from agent.language import instructions as say
from agent.language.grammar import unquote
from agent.language.instructions import Clause, Instruction
from agent.planning.expectations import as_it_shows
from agent.planning.rows import REMOVING, rows_named
from agent.session import Session

_STATES = (say.Switch, say.ExpectSwitch, say.Avoid)


def objection(session: Session, clauses: Sequence[Clause], names: AppNames) -> str | None:
    """Return why the task is not done, or None if the phone shows nothing against it. Nothing is sent to the phone.

    Only the end of a task can be seen on its last screen, since a later step may undo an earlier one.
    """
    steps = [clause.instruction for clause in clauses]
    return next(itertools.chain(_missing_apps(session, steps, names), _unmet(session, steps)), None)


def _missing_apps(session: Session, steps: list[Instruction], names: AppNames) -> Iterator[str]:
    front = session.phone.front_app(session.screen)
    tapped = {step.description.casefold() for step in session.record.steps}
    for step in steps:
        name = step.name if isinstance(step, say.Go) and step.is_app else ""
        if names.is_known(name) and names.package(name, front) is None and name.casefold() not in tapped:
            yield f"the app {name} is not on this phone"


def _unmet(session: Session, steps: list[Instruction]) -> Iterator[str]:
    closing = itertools.takewhile(lambda step: isinstance(step, _STATES), reversed(steps))
    switches = [step for step in closing if isinstance(step, say.Switch | say.ExpectSwitch)]
    for target, wanted in {switch.target: switch for switch in reversed(switches)}.items():
        if isinstance(wanted, say.Switch) and wanted.may_mean_see:
            continue
        match = session.find(target).match
        toggle = read_switch(session, target) if match and Words(unquote(target)).are_all_in(match.label) else None
        if toggle and toggle.on != wanted.on:
            yield f'"{unquote(target)}" is {"on" if toggle.on else "off"}'
    match steps[-1] if steps else None:
        case say.Expect(text, present) if bool(as_it_shows(session, text)) != present:
            yield f'"{unquote(text)}" is {"not " if present else ""}on the screen'
        case say.Find(holding=held, reads=False) if held and not is_shown(session, unquote(held)):
            yield f'the screen does not show "{unquote(held)}"'
        case say.ActOn(action=action, row=row) if action in REMOVING:
            controls = session.grounder.screen_model(session.screen).controls
            if any(found.role != "text" for found in rows_named(controls, [], session.parameters.expand(row), action)):
                yield f"{row} is still in the list"
