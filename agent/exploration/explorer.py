"""Best-first search of an app's screens for a goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from agent.exploration import lexicon
from agent.exploration.evidence import Evidence, weigh
from agent.exploration.goal import Goal
from agent.exploration.priority import LIKELY, priorities, remembered_ways
from agent.exploration.safe_to_tap import is_a_search_box, is_safe_to_tap, tab_bar
from agent.exploration.states import control_for, put_in_state
from agent.exploration.walker import BACK, Page, Walker
from agent.interaction.checks import wait_for_loading
from agent.moves import Script
from agent.session import Session
from devices.actions import Direction
from devices.errors import TaskFailed
from grounding.perception.controls import Control, Controls
from grounding.text.comparison import mentions
from tasks.memory.maps import AppMap, Maps
from tasks.records import now

_SCROLLS: dict[Direction, float] = {
    "up": 0.5,
    "down": 0.05,
    "left": 0.3,
}  # the priority of a swipe, by the finger's way
_REST_OF_A_SECTION = 0.9  # of a tab or a page of settings, which is cheaper to see now than to come back for
_SEARCH = 0.2  # of a search box, which may hide the rest of its list
_BACK = 0.1  # from a screen that the run did not open, there may be more of the app behind
_COST_OF_A_HOP = 0.04
_COST_OF_A_LEVEL = 0.03
_COST_OF_A_MISS = 0.015  # each fruitless try on a screen makes the rest of it less likely
_COST_OF_A_SCROLL = 0.07
_SEEN_ELSEWHERE = 0.4
_TIE_BREAK = 0.05  # what the best screen's own control led to wins a tie
_SECOND_OPINION = 10  # tries spent looking for better than a fair match
_LONG_SHOTS = 45
_LONG_SHOTS_FOR_A_WISH = 12  # its words may be no request that an app has a control for
_RESERVE = 8  # steps, for the way back to the best screen
_SHARE_OF_TIME = 0.85

Lead = tuple[Page, str]  # a control's key, a swipe's direction, or BACK
T = TypeVar("T")
Spot = Callable[[Controls, list[Control]], T | None]  # given a screen's controls, and those that led to it


class NotFound(TaskFailed):
    """Exploring ended without what it looked for."""


@dataclass(frozen=True)
class _BestScreen:
    page: Page
    evidence: Evidence
    tries: int


class Explorer:
    def __init__(self, session: Session, goal: Goal, on_move: Callable[[], None]) -> None:
        self._session, self._goal, self._on_move = session, goal, on_move
        self._open: dict[Lead, float] = {}
        self._tried: list[Lead] = []
        self._seen: set[Lead] = set()
        self._best: _BestScreen | None = None
        self._long_shots = 0
        self._weighs = not goal.is_state  # whether a screen may be the goal by itself
        self._tabs: dict[Lead, str] = {}  # those of the bottom bar, with their labels
        self._search_boxes: set[str] = set()
        self._searched = False

    def look_for(self, spot: Spot[T], what: str) -> Script[T]:
        """Explore until `spot` finds something on a screen, and return that. `what` is for the failure's message."""
        self._weighs = False
        if found := (yield from self._search(spot)):
            return found
        raise NotFound(self._failure_message(what))

    def reach(self, otherwise: Spot[Script[str]] = lambda controls, trail: None) -> Script[str]:
        """Explore until the goal is reached, and return the evidence. `otherwise` may spot another way to finish."""
        goal = self._goal

        def way_to_finish(controls: Controls, trail: list[Control]) -> Script[str] | None:
            control = control_for(controls, trail, goal)
            return self.put_in_state(control, goal) if control else otherwise(controls, trail)

        if finish := (yield from self._search(way_to_finish)):
            return (yield from finish)
        walker = self._walker
        if (best := self._best) and (yield from walker.go_to(best.page)):
            if best.evidence.row:
                yield from walker.bring_into_view(best.evidence.row)
            if evidence := weigh(self._without_echo(walker.view), self._trail(walker.here), goal):
                return evidence.quote
        what = "No switch or option is surely" if goal.is_state else "No screen surely shows"
        raise NotFound(self._failure_message(f'{what} "{": ".join(filter(None, [goal.words.text, goal.value]))}"'))

    def put_in_state(self, control: Control, goal: Goal) -> Script[str]:
        """Set a switch or an option of the screen that exploring has reached."""
        return put_in_state(self._session, self._walker, control, goal)

    def _search(self, spot: Spot[T]) -> Script[T | None]:
        session = self._session
        yield from wait_for_loading(session)
        app = session.phone.front_app(session.screen)
        app_map = Maps(session.settings.home, session.notify).read(app) if session.settings.memory else AppMap()
        self._remembered = remembered_ways(app_map, self._goal)
        self._walker = walker = Walker(session, app_map, self._add_leads, self._on_move)
        walker.look()
        while not (found := spot(self._without_echo(walker.view), self._trail(walker.here))):
            if not (lead := self._next_lead()):
                return None
            yield from self._follow(lead)
        return found

    def _without_echo(self, controls: Controls) -> Controls:
        """Leave out what only repeats a query that was typed: the box, a title, or "No results for …"."""
        if not self._searched:
            return controls

        def echoes(text: str) -> bool:
            return mentions(text, self._goal.query)

        trail = self._walker.here.trail
        if not (self._boxes(controls) or (trail and trail[-1].role == "field")):
            return controls
        items = [i for i in controls.items if i.role not in ("text", "field") or not any(map(echoes, i.texts))]
        return replace(controls, items=items, titles=[title for title in controls.titles if not echoes(title)])

    @staticmethod
    def _trail(page: Page) -> list[Control]:
        """The controls that led to a page, without a search box, whose words are the run's own."""
        return [control for control in page.trail if control.role != "field"]

    @staticmethod
    def _boxes(controls: Controls) -> list[Control]:
        """The screen's search box, if that is its only field."""
        fields = [item for item in controls.items if item.role == "field"]
        return [item for item in fields if len(fields) == 1 and is_a_search_box(item)]

    def _lists_the_query(self, controls: Controls) -> bool:
        rows = (item for item in controls.items if item.role in ("link", "toggle"))
        return any(mentions(text, self._goal.query) for item in rows for text in item.texts)

    def _add_leads(self, page: Page, controls: Controls) -> None:
        goal = self._goal
        opener = page.trail[-1] if page.trail else None
        links = [item for item in controls.items if (page, item.key) not in self._seen and self._is_safe(item, page)]
        # Being partway to the goal makes every control here likelier.
        bonus = 0.4 * goal.words.share_in(*controls.titles, *(item.label for item in page.trail))
        found = dict(
            zip((d.key for d in links), priorities(links, controls, goal, self._session.grounder), strict=True)
        )
        # Tabs and toolbars follow one about, but each screen has a menu of its own.
        known = {key for other, key in self._seen if other.name == page.name or not lexicon.MENUS.search(key)}
        tabs = {tab.key: tab.label for tab in tab_bar(controls)}
        found = {key: priority - _SEEN_ELSEWHERE * (key in known - {*tabs}) for key, priority in found.items()}
        self._tabs |= {(page, key): label for key, label in tabs.items()}
        found = {key: priority for key, priority in found.items() if tabs.get(key) not in self._walker.sections}
        found |= {finger: _SCROLLS[finger] for finger in self._walker.swipes() if finger in _SCROLLS}
        if "up" in found and (tabs or any(item.role == "toggle" for item in controls.items)):
            found["up"] = _REST_OF_A_SECTION
        if goal.query and not self._searched and not self._lists_the_query(controls):
            boxes = {box.key: _SEARCH for box in self._boxes(controls)}
            self._search_boxes |= boxes.keys()
            found |= boxes
        if page.trail:
            found.pop("down", None)  # it was opened at its top
        else:
            found[BACK] = _BACK
        for key, priority in found.items():
            if (page, key) not in self._seen:
                self._seen.add((page, key))
                self._open[page, key] = priority + bonus
        for (number, key), worth in self._remembered.items():
            if number == page.number and (page, key) not in self._tried:
                lead = (page, key if key in page.depths else "up")
                if lead in self._open:
                    self._open[lead] = max(self._open[lead], 2 + 2 * worth)

        evidence = weigh(self._without_echo(controls), self._trail(page), goal) if self._weighs else None
        best = self._best
        goes_on = best and opener and opener.key in best.evidence.leads and page is not best.page
        if evidence and (not best or evidence.strength + _TIE_BREAK * bool(goes_on) > best.evidence.strength):
            self._best = _BestScreen(page, evidence, len(self._tried))

    def _next_lead(self) -> Lead | None:
        if self._limit_reached() or not self._open:
            return None
        ways, misses = self._walker.ways(), Counter(page for page, _ in self._tried)

        def worth(lead: Lead) -> float:
            page = lead[0]
            cost = (
                _COST_OF_A_HOP * len(ways.get(page, "far"))
                + _COST_OF_A_LEVEL * len(page.trail)
                + _COST_OF_A_MISS * misses[page]
            )
            return self._open[lead] - cost

        if best := self._best:
            further = [(best.page, key) for key in best.evidence.leads if (best.page, key) in self._open]
            if further:
                return max(further, key=worth)
            if best.evidence.sure or len(self._tried) - best.tries >= _SECOND_OPINION:
                return None
        lead = max(self._open, key=worth)
        self._long_shots += worth(lead) < LIKELY
        return lead

    def _follow(self, lead: Lead) -> Script[None]:
        (page, key), walker = lead, self._walker
        priority = self._open.pop(lead)
        self._tried.append(lead)
        if tab := self._tabs.get(lead):  # it leads to the same page from every other
            self._open = {other: worth for other, worth in self._open.items() if self._tabs.get(other) != tab}
        if not (yield from walker.go_to(page)):
            self._open = {other: worth for other, worth in self._open.items() if other[0] is not page}
        elif key == BACK:
            yield from walker.back()
        elif key in self._search_boxes:
            self._searched = True
            yield from walker.search(key, self._goal.query)
            if not self._lists_the_query(walker.view):
                yield from walker.clear_search(key)
        elif finger := next((finger for finger in _SCROLLS if finger == key), None):
            if (yield from walker.scroll(finger)):
                self._open[lead] = min(priority, 1) - _COST_OF_A_SCROLL
                walker.look()
        # A row that was cut off when it was first seen may now show that it has a switch.
        elif (item := (yield from walker.bring_into_view(key))) and self._is_safe(item, page):
            yield from walker.tap(key, f'It may lead to "{self._goal.words.text}".')

    def _is_safe(self, item: Control, page: Page) -> bool:
        return is_safe_to_tap(item, self._walker.view, page.trail[-1] if page.trail else None, self._goal)

    def _limit_reached(self) -> str:
        """A sentence on the limit that was reached, or nothing if none was."""
        settings, record = self._session.settings, self._session.record
        if len(record.steps) >= settings.max_steps - min(_RESERVE, settings.max_steps // 4):
            return " Raise --max-steps to look further."
        if (now() - record.header.started).total_seconds() > _SHARE_OF_TIME * settings.timeout:
            return " Raise --timeout to look further."
        most = (_LONG_SHOTS_FOR_A_WISH if self._goal.acts else _LONG_SHOTS) * settings.max_steps / 100
        return " Nothing likely is left." if self._long_shots > most else ""

    def _failure_message(self, what: str) -> str:
        names = ", ".join(dict.fromkeys(f'"{page.name}"' for page in self._walker.pages.values()))
        return f"{what} in {self._walker.app}. Looked at: {names}.{self._limit_reached()}"
