"""Moving about an app, and keeping track of where one is and how to get back."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from agent.exploration.safe_to_tap import is_open, tab_bar
from agent.exploration.signatures import signature_of, signature_of_controls
from agent.exploration.views import under_its_heading, view_of
from agent.interaction.checks import wait_for_loading
from agent.interaction.controls import prepare_tap
from agent.interaction.launch import open_package
from agent.interaction.locators import Locator
from agent.interaction.scrolling import close_keyboard, scroll_until
from agent.moves import Effect, Forbidden, Move, Refused, Script
from agent.session import Session
from devices.actions import Back, Direction, Enter, Input, Swipe
from devices.screen import Screen
from devices.scrolling import scrolls
from grounding.perception.answer import Answer
from grounding.perception.controls import Control, Controls
from grounding.perception.screen_model import ScreenModel
from tasks.memory.maps import AppMap, ScreenSignature
from tasks.parameters import literal

BACK = "back"
_MOST_SCROLLS = 12
_MOST_HOPS = 14
_READY_SECONDS = 1.0  # a control that is not ready by then is passed over, as there are others to try


@dataclass(eq=False)
class Page:
    number: int  # in the app's map
    name: str
    trail: list[Control]  # the controls by which it was first reached
    exits: dict[str, Page] = field(default_factory=dict)  # by a control's key, or BACK
    depths: dict[str, int] = field(default_factory=dict)  # how many scrolls down each control was seen
    scrolled: int = 0


@dataclass(frozen=True)
class ByKey(Locator):
    """A control that the explorer has seen, known by its key."""

    key: str

    def find(self, session: Session) -> Answer:
        item = session.grounder.screen_model(session.screen).controls.item(self.key)
        return Answer(item.match) if item else Answer(None, "not here")

    def may_scroll(self, session: Session) -> bool:
        return False  # the walker scrolls by itself, to keep track of where it is


class Walker:
    """Moves through an app for the explorer. It calls `on_view` for each screen, and `on_move` for each move."""

    def __init__(
        self, session: Session, app_map: AppMap, on_view: Callable[[Page, Controls], None], on_move: Callable[[], None]
    ) -> None:
        self._session, self._map, self._on_view, self._on_move = session, app_map, on_view, on_move
        self.app = session.phone.front_app(session.screen)
        self.pages: dict[int, Page] = {}
        self.sections: dict[str, Page] = {}  # by their tabs in the bottom bar
        self._above: Controls | None = None  # what showed before the last scroll down
        self._beneath: ScreenModel | None = None  # the page on which the last tap was made
        self.view = self._read(session.screen)
        self.here = self._page(app_map.place(self._signature()), None, None)

    def look(self) -> None:
        for item in self.view.items:
            self.here.depths.setdefault(item.key, self.here.scrolled)
        for tab in tab_bar(self.view):
            if is_open(tab, self.view):
                self.sections.setdefault(tab.label, self.here)
            if self.sections.get(tab.label, self.here) is not self.here:
                self.here.exits.setdefault(tab.key, self.sections[tab.label])
        self._on_view(self.here, self.view)

    def catch_up(self) -> Script[None]:
        """Work out where the app is now, after a move that the walker did not make."""
        yield from self._arrive()

    def tap(self, key: str, why: str, is_asked: bool = False, restated: str = "") -> Script[bool]:
        """Tap a control, and return whether it was there.

        One that is not ready or is forbidden is passed over, unless the tap `is_asked` for by the task.
        """
        if not (item := (yield from self.bring_into_view(key))):
            return False

        locator = ByKey(f"{item.label} next to {item.row}" if item.row else item.label, key)
        try:
            move = yield from prepare_tap(self._session, locator, why, timeout=None if is_asked else _READY_SECONDS)
            self._session.check_allowed(move := replace(move, restated=restated))
        except (Refused, Forbidden):
            if is_asked:
                raise
            yield from self._arrive()
            return False
        source = self.here
        if (yield from self._take(move)).changed and (yield from self._arrive(item)) and self.here is not source:
            source.exits[key] = self.here
        return True

    def search(self, key: str, query: str) -> Script[None]:
        """Type a query into a search box, and submit it."""
        if not (box := (yield from self.bring_into_view(key))):
            return
        self._on_move()
        if self.view.screen.hierarchy.focused_field not in box.nodes:
            yield from self.tap(key, "Search for it.")
        if self._session.screen.hierarchy.focused_field:
            yield from self._take(Move(Input(literal(query)), "Search for it."))
            yield from self._take(Move(Enter(), "Submit the search."))
            yield from wait_for_loading(self._session)
            yield from close_keyboard(self._session, "the results")
            yield from self._arrive(box)

    def clear_search(self, key: str) -> Script[None]:
        """Empty a search box, if it is still on the screen."""
        if not self.view.item(key):
            return
        if not self._session.screen.hierarchy.focused_field:
            yield from self.tap(key, "Take the query out again.")
        if self._session.screen.hierarchy.focused_field:
            yield from self._take(Move(Input(""), "Take the query out again."))
            yield from close_keyboard(self._session, "the list")
            yield from self._arrive()

    def back(self) -> Script[bool]:
        """Press Back. Returns whether that led to another page of the app."""
        source = self.here
        if self.view.screen.hierarchy.keyboard:
            yield from self._take(Move(Back(), "Put the keyboard away."))
            yield from self._arrive()
        if self.here is source:
            yield from self._take(Move(Back(), "Go back to look elsewhere."))
            yield from self._arrive()
        source.exits[BACK] = self.here
        return self.here is not source

    def swipes(self) -> dict[Direction, Swipe]:
        """The swipes that scroll this screen and move no slider, by the finger's way."""
        screen = self.view.screen
        if self.view.in_pop_up and all(item.is_on_a_web_page and not item.scrolls for item in self.view.items):
            return {}  # the list is the page's, behind the sheet
        sliders = self._session.grounder.screen_model(screen).drawn_sliders
        return {swipe.direction: swipe for swipe in scrolls(screen, sliders)}

    def scroll(self, finger: Direction) -> Script[bool]:
        """Scroll once. Returns False at the end of the list."""
        before, swipe = self._signature(), self.swipes().get(finger)
        if not (swipe and (yield from self._take(Move(swipe, "Look at the rest of the list."))).changed):
            return False
        self.here.scrolled += {"up": 1, "down": -1}.get(finger, 0)
        self._above = self.view if finger == "up" else None
        yield from self._arrive(scrolled=True)
        return self._signature() != before

    def bring_into_view(self, key: str) -> Script[Control | None]:
        page = self.here
        fingers = list(self.swipes())
        if page.depths.get(key, _MOST_SCROLLS) <= page.scrolled:
            fingers.sort(key=lambda finger: finger != "down")

        def is_over() -> bool:
            return bool(self.view.item(key)) or self.here is not page

        for finger in fingers:
            if not is_over():
                yield from scroll_until(is_over, partial(self.scroll, finger), _MOST_SCROLLS)
        return self.view.item(key)

    def go_to(self, page: Page) -> Script[bool]:
        restarted = False
        for _ in range(_MOST_HOPS):
            if self.here is page:
                break
            # The first page's own tab may go by another name than its title.
            untried = [tab for tab in tab_bar(self.view) if tab.label not in self.sections]
            source, way = self.here, self.ways().get(page, [BACK])
            if untried and page not in self.ways():
                self.sections[untried[0].label] = source
                yield from self.tap(untried[0].key, f"Return to {page.name}.")
            elif way[0] != BACK:
                expected = source.exits.pop(way[0])  # the tap puts it back, if it still leads anywhere
                yield from self.tap(way[0], f"Return to {expected.name}.")
            elif source.exits.get(BACK) is not source:
                yield from self.back()
            elif restarted:
                break
            else:
                restarted = True
                yield from self._reopen(fresh=True)
                self._settle_on(None, None)
        return self.here is page

    def ways(self) -> dict[Page, list[str]]:
        """The shortest known way to each page."""
        ways: dict[Page, list[str]] = {self.here: []}
        pending = deque([self.here])
        while pending:
            page = pending.popleft()
            for key, target in page.exits.items():
                if target not in ways:
                    ways[target] = [*ways[page], key]
                    pending.append(target)
        return ways

    def _arrive(self, opener: Control | None = None, scrolled: bool = False) -> Script[bool]:
        """Take in what a move led to. False when that was another app, from which this returns."""
        stayed = self._is_in_app()
        if not stayed:
            if opener:
                yield from self._take(Move(Back(), "That left the app."))
            if not self._is_in_app():
                yield from self._reopen(fresh=False)
        if self._session.screen.hierarchy.loading and opener:
            self._on_move()
            yield from wait_for_loading(self._session)
        self._settle_on(opener if stayed else None, self.here.number if scrolled else None)
        return stayed

    def _settle_on(self, opener: Control | None, scrolled_from: int | None) -> None:
        is_a_tab = opener in tab_bar(self.view)  # it leads to the same page from anywhere, and Back leads elsewhere
        parent = self.here if (opener and not is_a_tab) or scrolled_from is not None else None
        if opener:
            self._beneath = None if self.view.in_pop_up else self._session.grounder.screen_model(self.view.screen)
        self.view = self._read(self._session.screen)
        if self._above and scrolled_from is not None:
            self.view = under_its_heading(self.view, self._above)
        signature = self._signature()
        if scrolled_from is not None and not signature.title:  # a title may scroll away
            signature.title = self._map.screens[scrolled_from].title
        self.here = self._page(self._map.place(signature, scrolled_from), parent, opener)
        if opener and is_a_tab:
            self.sections[opener.label] = self.here
        self.look()

    def _page(self, number: int, parent: Page | None, opener: Control | None) -> Page:
        if number not in self.pages:
            trail = [*(parent.trail if parent else []), *([opener] if opener else [])]
            name = self.view.name or (trail[-1].label if trail else "the first screen")
            # Back is taken to lead where one came from, until it is seen not to.
            self.pages[number] = Page(number, name, trail, {BACK: parent} if parent and opener else {})
        return self.pages[number]

    def _reopen(self, fresh: bool) -> Script[None]:
        self._on_move()
        yield from open_package(self._session, self.app, fresh, "the app again")

    def _is_in_app(self) -> bool:
        return self._session.phone.front_app(self._session.screen) == self.app

    def _take(self, move: Move) -> Script[Effect]:
        self._on_move()
        return (yield move)

    def _read(self, screen: Screen) -> Controls:
        return view_of(self._session.grounder.screen_model(screen), self._beneath)

    def _signature(self) -> ScreenSignature:
        """Return what the app's map recognises the current page by."""
        model = self._session.grounder.screen_model(self.view.screen)
        is_in_its_page = self.view.in_pop_up and not model.controls.in_pop_up  # so the tree lists both
        return signature_of_controls(self.view) if is_in_its_page else signature_of(model)
