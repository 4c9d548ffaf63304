"""Dismiss the pop-ups that a flow declares, whenever they show."""

from __future__ import annotations

import contextlib
from collections import Counter

from agent.interaction.checks import is_shown, shows
from agent.interaction.controls import tap
from agent.replay.undeclared_popup import undeclared_popup
from agent.session import Session
from devices.adb.error_dialogs import crash_dialog
from devices.change import is_animating, same_tree
from devices.errors import AgentError, TaskFailed
from tasks.flows.model import FlowStep, PopUp
from tasks.flows.recorded import Recorded
from tasks.flows.selector import Target
from tasks.records import SeenPopUp, Step

_MOST_DISMISSALS = 5  # of one pop-up during one step
_NOT_ON_THE_SCREEN = ("call", "evaluate", "assert", "fail", "set", "device", "grant", "revoke")
_REASONING = "Dismiss the pop-up"


def is_a_dismissal(record: Step) -> bool:
    return record.reasoning.startswith(_REASONING)


class Popups:
    def __init__(self, session: Session, declared: list[PopUp]) -> None:
        self._session, self._declared = session, declared
        self._dismissed: Counter[tuple[str | None, str]] = Counter()
        self.recorded = Recorded(None, None)  # the current step's screens; held here so that each is read only once

    def showing(self) -> PopUp | None:
        """Return the declared pop-up that is on the screen, if any. Android's crash dialog fails the run."""
        if crash := crash_dialog(self._session.screen):
            raise TaskFailed(crash)
        session, by_tree = self._session, bool(self._declared) and self._is_as_recorded()

        def is_up(when: Target) -> bool:
            return shows(session, when, by_tree=by_tree) if isinstance(when, str) else is_shown(session, when)

        return next((popup for popup in self._declared if is_up(popup.when)), None)

    def dismiss(self) -> bool:
        """Dismiss pop-ups until none shows, and return whether there were any."""
        session, dismissed = self._session, False
        while popup := self.showing():
            key = (session.flow_step, str(popup.when))
            self._dismissed[key] += 1
            if self._dismissed[key] > _MOST_DISMISSALS:
                raise TaskFailed(f'The pop-up "{popup.when}" keeps coming back. Check what its `tap` does.')
            with session.using(dismiss_popups=lambda: None):
                session.play(tap(session, popup.tap, f'{_REASONING} "{popup.when}".'))
            dismissed = True
        return dismissed

    def undeclared(self, step: FlowStep) -> SeenPopUp | None:
        """Return the pop-up that may be why a step has failed. Looking for it never fails in its turn."""
        if step.kind not in _NOT_ON_THE_SCREEN:
            with contextlib.suppress(AgentError):
                return None if self.showing() else undeclared_popup(self._session, step.recorded())
        return None

    def _is_as_recorded(self) -> bool:
        """Whether the screen is a recorded one in tree and pixels. Then nothing is drawn over it for OCR to find."""
        now = self._session.screen
        known = [was for was in self.recorded if was and was.image and now.image and now.hierarchy.has_usable_tree]
        return any(same_tree(was, now) and not is_animating(was, now) for was in known)
