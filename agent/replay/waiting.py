"""Wait for a step's screen and target instead of sleeping, dismissing known pop-ups and scrolling meanwhile."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from agent.interaction.checks import shows
from agent.interaction.controls import press
from agent.interaction.scrolling import seek
from agent.moves import Refused
from agent.session import Session
from devices.adb.error_dialogs import crash_dialog
from devices.change import is_restless, same_tree
from devices.errors import TaskFailed
from devices.screen import Screen
from grounding.perception.answer import Answer, Match
from tasks.flows.model import PopUp, Recorded

_MOST_DISMISSALS = 5  # of one pop-up during one step


class Waiter:
    def __init__(self, session: Session, popups: list[PopUp]) -> None:
        self._session, self._popups = session, popups
        self._dismissed: Counter[tuple[str | None, str]] = Counter()
        self.recorded = Recorded(None, None)  # of the step in hand; held, so that each screen is read only once

    def popup(self) -> PopUp | None:
        if said := crash_dialog(self._session.screen):
            raise TaskFailed(said)
        by_tree = bool(self._popups) and self._is_as_recorded()
        return next((popup for popup in self._popups if shows(self._session, popup.when, by_tree=by_tree)), None)

    def _is_as_recorded(self) -> bool:
        """Then nothing is drawn over it, and OCR has nothing to add."""
        now = self._session.screen
        known = [was for was in self.recorded if was and was.image and now.image and now.hierarchy.has_usable_tree]
        return any(same_tree(was, now) and not is_restless(was, now) for was in known)

    def clear_popups(self) -> bool:
        """Whether there were any."""
        cleared = False
        while popup := self.popup():
            key = (self._session.flow_step, popup.when)
            self._dismissed[key] += 1
            if self._dismissed[key] > _MOST_DISMISSALS:
                raise TaskFailed(f'The pop-up "{popup.when}" keeps coming back. Check what its `tap` does.')
            self._session.play(press(self._session, popup.tap, f'Dismiss the pop-up "{popup.when}".'))
            cleared = True
        return cleared

    def until(
        self,
        holds: Callable[[], object],
        timeout: float,
        what: str = "",
        may_scroll: Callable[[], bool] = lambda: False,
    ) -> bool:
        def sight() -> object:
            self.clear_popups()
            return holds()

        return bool(self._session.play(seek(self._session, sight, what, timeout, may_scroll)))

    def target(
        self, name: str, finder: Callable[[Screen], Answer], may_scroll: Callable[[Screen], bool], timeout: float
    ) -> Match:
        """Or else the refusal of the screen as it was before any scrolling."""
        session = self._session
        latest, unscrolled = Answer(None), None

        def sight() -> Match | None:
            nonlocal latest
            latest = session.aim(finder)
            return latest.match

        def is_time_to_scroll() -> bool:
            nonlocal unscrolled
            waiting = session.screen.hierarchy.loading or latest.refusal == "ambiguous"
            unscrolled = latest if not waiting and may_scroll(session.screen) else None
            return unscrolled is not None

        self.until(sight, timeout, f'"{name}"', is_time_to_scroll)
        if latest.match is None:
            raise Refused(name, unscrolled or latest)
        return latest.match
