"""Learn from a run's record which control leads to which screen of an app."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from agent.exploration.signatures import signature_of
from agent.session import Session
from devices.actions import Click, Swipe, parse_action
from devices.errors import UsageError
from devices.geometry import Point
from devices.hierarchy import is_launcher
from devices.screen import Screen
from grounding.perception.controls import Control
from grounding.perception.screen_model import ScreenModel
from tasks.memory.maps import AppMap, Maps, Transition
from tasks.records import Ending, Step
from tasks.runs import Run, read_run


class _Visit(NamedTuple):
    number: int  # in the run
    screen_model: ScreenModel
    action: str  # what was done there, where it worked


def learn_map(session: Session) -> None:
    """Add an ended run to its apps' maps. Reads the record, whose secrets are masked, and never fails the run."""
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
            visits[screen.package].append(_Visit(number, session.grounder.screen_model(screen), action or ""))
    return visits


def _learn(app_map: AppMap, visits: list[_Visit]) -> None:
    here = 0
    for before, visit in zip([None, *visits], visits, strict=False):
        if app_map.is_full:
            return
        led_here = before and before.number + 1 == visit.number and before.action.startswith(("CLICK", "SWIPE"))
        action = parse_action(before.action) if before and led_here else None
        source, here = (
            here,
            app_map.place(signature_of(visit.screen_model), here if isinstance(action, Swipe) else None),
        )
        link = _link_at(before.screen_model, action.point) if before and isinstance(action, Click) else None
        if link and source != here:
            label = f"{link.row} {link.label}".strip()
            app_map.link(Transition(source=source, control=link.key, label=label, target=here))


def _link_at(screen_model: ScreenModel, point: Point) -> Control | None:
    """The link or drop-down that a tap at the point reached."""
    hit = screen_model.hit(point)
    links = (control for control in screen_model.controls_in_front.items if control.role in ("link", "chooser"))
    return next((link for link in links if hit and hit.control and link.control is hit.control), None)
