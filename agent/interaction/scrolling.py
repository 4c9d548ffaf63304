"""Scroll until something is found: along one list, or through every list of a screen."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from agent.moves import Move, Script
from agent.session import Session
from devices.actions import Back, Direction
from devices.hierarchy import Node
from devices.screen import Screen
from devices.scrolling import directions, is_sideways, lists_on, main_list, scroll, swipes_in

Condition = Callable[[], object]
_MOST_SCROLLS = 25  # each way, since a feed has no end
_FEW_LABELS = 3


def scroll_until(found: Condition, scroll_once: Callable[[], Script[bool]], most: int = _MOST_SCROLLS) -> Script[bool]:
    """Scroll until `found` holds after a scroll, and return whether it did. Every search by scrolling loops here.

    `scroll_once` returns False at the end of its list.
    """
    for _ in range(most):
        moved = yield from scroll_once()
        if found():
            return True
        if not moved:
            break
    return False


class Scroller:
    """Scrolls one list in one direction. Without a list, it swipes across the screen."""

    def __init__(self, session: Session, node: Node | None, finger: Direction, reasoning: str) -> None:
        self._session, self._node, self._finger, self._reasoning = session, node, finger, reasoning
        self._last_to_work = 0
        self.at_end = False

    def scroll_once(self) -> Script[bool]:
        """Return whether the list moved. If one swipe does not move it, swipes from other points are tried."""
        session = self._session
        node = self._node and _same_list(session.screen, self._node)
        swipes = [] if self._node else [scroll(session.screen, self._finger)]
        if node:
            sliders = session.grounder.screen_model(session.screen).drawn_sliders
            self._node, swipes = node, swipes_in(session.screen, node, self._finger, sliders)
        for number in sorted(range(len(swipes)), key=lambda number: number != self._last_to_work):
            effect = yield Move(swipes[number], self._reasoning)
            if effect.changed and (node is None or _has_moved(node, _same_list(session.screen, node))):
                self._last_to_work = number
                return True
        self.at_end = True
        return False


def close_keyboard(session: Session, what: str) -> Script[bool]:
    """Press Back if the keyboard is up, since it then closes the keyboard and not the page. Returns whether it was."""
    if session.screen.hierarchy.keyboard is None:
        return False
    yield Move(Back(), f"The keyboard may hide {what}.")
    return True


def search_lists(session: Session, found: Condition, what: str) -> Script[bool]:
    """Scroll through the screen's lists until `found` holds, and return whether it did."""
    return Search(session, found, what).run()


class Search:
    """One search of a screen's lists.

    The main list comes first, down and back up. Then come the other lists, including those further down the main one.
    """

    def __init__(self, session: Session, found: Condition, what: str) -> None:
        self._session, self._is_found, self._what = session, found, what
        self._reasoning = f"Scroll to look for {what}."
        self._searched: set[Hashable] = set()
        self._saw_other_lists = self._found = False
        self.gave_up = False  # a list went on for too long to reach its end

    def run(self) -> Script[bool]:
        if (yield from close_keyboard(self._session, self._what)) and self._is_found():
            return True
        screen = self._session.screen
        main = main_list(screen)
        if (main or not screen.hierarchy.has_usable_tree) and (yield from self._there_and_back(main)):
            return True
        yield from self._other_lists()
        if main and self._saw_other_lists and not self._found:
            down = Scroller(self._session, main, "up", self._reasoning)

            def scroll_and_search() -> Script[bool]:
                moved = yield from down.scroll_once()
                yield from self._other_lists()
                return moved

            yield from scroll_until(lambda: self._found or self._look(), scroll_and_search)
        return self._found

    def _look(self) -> bool:
        self._found = bool(self._is_found())
        self._saw_other_lists |= self._next_list() is not None
        return self._found

    def _there_and_back(self, node: Node | None) -> Script[bool]:
        for finger in directions(node) if node else ("up", "down"):
            scroller = Scroller(self._session, node, finger, self._reasoning)
            if (yield from scroll_until(self._look, scroller.scroll_once)):
                return True
            self.gave_up |= not scroller.at_end
        return False

    def _other_lists(self) -> Script[None]:
        """Search each list in view, other than the main one, that has not been searched."""
        while not self._found and (node := self._next_list()):
            self._searched.add(_identity(node))
            yield from self._there_and_back(node)
            if after := _same_list(self._session.screen, node):
                self._searched.add(_identity(after))

    def _next_list(self) -> Node | None:
        screen = self._session.screen
        main = main_list(screen)
        return next((n for n in lists_on(screen) if n is not main and _identity(n) not in self._searched), None)


def _identity(node: Node) -> Hashable:
    """Tell lists apart by what they show, since they often share an id, and move when the page scrolls."""
    return node.class_name, node.resource_id, tuple(view.label for view in node.walk() if view.label) or node.bounds


def _same_list(screen: Screen, node: Node) -> Node | None:
    """Find a list again on a later screen."""
    alike = (n for n in lists_on(screen) if n.class_name == node.class_name and n.box.iou(node.box) > 0)
    return max(alike, key=lambda n: (n.box.iou(node.box), is_sideways(n) == is_sideways(node)), default=None)


def _has_moved(before: Node, after: Node | None) -> bool:
    """Whether a list's items moved, on a screen that changed. A map that took the drag changes only itself."""
    if after is None:
        return True
    old, new = ({(view.label, view.bounds) for view in node.walk() if view.label} for node in (before, after))
    return len(old ^ new) > 2 or (len(old) < _FEW_LABELS and (old != new or not old))
