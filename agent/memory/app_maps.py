"""What a run's record says about how its apps' screens hang together."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from agent.exploration.view import View, read_tree
from agent.session import Session
from devices.actions import Click, Swipe, parse_action
from devices.errors import UsageError
from devices.geometry import Point
from devices.hierarchy import is_launcher
from devices.screen import Screen
from tasks.memory.maps import AppMap, Maps, Transition
from tasks.records import Ending, Step
from tasks.runs import Run, read_run


class _Visit(NamedTuple):
    number: int  # in the run
    view: View
    action: str  # what was done there, where it worked


def learn_map(session: Session) -> None:
    """Call it when the run has ended. It goes by the record, whose secrets are scrubbed, and never fails a run."""
    if not session.settings.memory:
        return
    maps = Maps(session.settings.home, session.notify)
    try:
        for package, visits in _visits(read_run(session.record.folder), session).items():
            with maps.editing(package) as app_map:
                _learn(app_map, visits)
    except (UsageError, OSError) as error:
        session.notify(f"The app's map was not kept. {error}")


def _visits(run: Run, session: Session) -> dict[str, list[_Visit]]:
    visits = defaultdict(list)
    records: list[Step | Ending] = [*run.steps, *([run.ending] if run.ending else [])]
    for number, record in enumerate(records):
        saved = run.screen(record)
        if saved and saved.hierarchy.has_usable_tree and not saved.hierarchy.loading and not is_launcher(saved.package):
            screen = session.parameters.scrub_screen(Screen(None, saved.xml, saved.size))
            action = record.action if isinstance(record, Step) and record.outcome == "ok" else None
            visits[screen.package].append(_Visit(number, read_tree(screen), action or ""))
    return visits


def _learn(app_map: AppMap, visits: list[_Visit]) -> None:
    here = 0
    for before, visit in zip([None, *visits], visits, strict=False):
        if app_map.is_full:
            return
        led_here = before and before.number + 1 == visit.number and before.action.startswith(("CLICK", "SWIPE"))
        action = parse_action(before.action) if before and led_here else None
        source, here = here, app_map.place(visit.view.face, here if isinstance(action, Swipe) else None)
        if before and isinstance(action, Click) and source != here and (door := _door_at(before.view, action.point)):
            app_map.link(Transition(source=source, control=door[0], label=door[1], target=here))


def _door_at(view: View, point: Point) -> tuple[str, str] | None:
    under = [item for item in view.items if item.role in ("link", "chooser") and item.box.contains(point)]
    door = min(under, key=lambda item: item.box.area, default=None)
    return (door.key, f"{door.row} {door.label}".strip()) if door else None
