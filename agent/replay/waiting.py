"""Wait for a step's screen and target instead of sleeping, dismissing known pop-ups and scrolling meanwhile."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable

from agent.checks import shows
from agent.moves import Refused
from agent.planning.forms import press
from agent.planning.seeking import scroll_for
from agent.session import Session
from devices.adb.logcat import crash_dialog
from devices.errors import TaskFailed
from devices.screen import Screen
from grounding.answer import Answer, Match
from tasks.flows.model import PopUp

_MOST_DISMISSALS = 5  # of one pop-up during one step


class Waiter:
    def __init__(self, session: Session, popups: list[PopUp]) -> None:
        self._session, self._popups = session, popups
        self.dismissed: Counter[tuple[str | None, str]] = Counter()

    def popup(self) -> PopUp | None:
        if said := crash_dialog(self._session.screen):
            raise TaskFailed(said)
        return next((popup for popup in self._popups if shows(self._session, popup.when)), None)

    def clear_popups(self) -> bool:
        """Whether there were any."""
        cleared = False
        while popup := self.popup():
            key = (self._session.flow_step, popup.when)
            self.dismissed[key] += 1
            if self.dismissed[key] > _MOST_DISMISSALS:
                raise TaskFailed(f'The pop-up "{popup.when}" keeps coming back. Check what its `tap` does.')
            self._session.play(press(self._session, popup.tap, f'Dismiss the pop-up "{popup.when}".'))
            cleared = True
        return cleared

    def until(self, holds: Callable[[], object], timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while True:
            self.clear_popups()
            if holds():
                return True
            if time.monotonic() >= deadline:
                return False
            self._session.look_again(self._session.look, min(1.0, deadline - time.monotonic()))

    def target(
        self, name: str, finder: Callable[[Screen], Answer], may_scroll: Callable[[Screen], bool], timeout: float
    ) -> Answer:
        """An answer with a match, or else the refusal of the screen as it was before any scrolling."""
        session = self._session
        answers: list[Answer] = []
        unscrolled: Answer | None = None

        def sight() -> Match | None:
            answers.append(session.aim(finder))
            return answers[-1].match

        def found() -> bool:
            nonlocal unscrolled
            if sight():
                return True
            waiting = session.screen.hierarchy.loading or answers[-1].refusal == "ambiguous"
            if unscrolled is None and not waiting and may_scroll(session.screen):
                unscrolled = answers[-1]
                return bool(session.play(scroll_for(session, sight, f'"{name}"')))
            return False

        if self.until(found, timeout):
            return answers[-1]
        raise Refused(name, unscrolled or answers[-1])
