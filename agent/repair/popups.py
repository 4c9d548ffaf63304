"""Judge a pop-up that was in front when a step failed. Accepting it declares it, so that replay dismisses it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from agent.repair.cards import Card, Decision, Occurrence
from agent.repair.evidence import read_replayed
from agent.repair.verdicts import Edit
from devices.errors import UsageError
from devices.text import quoted
from grounding.healing import Healer
from tasks.flows.popups import add_popup, file_for_popups
from tasks.parameters import references
from tasks.records import SeenPopUp


class PopUpCard(Card):
    @property
    def popup(self) -> SeenPopUp:
        assert self.latest.record.popup is not None
        return self.latest.record.popup

    @property
    def title(self) -> str:
        return f"The pop-up {quoted(self.popup.title)}"

    def __str__(self) -> str:
        return (
            f"{', '.join(self.flows)}: the pop-up {quoted(self.popup.title)} was in front, in {self.runs} of its runs"
        )

    def _decide(self, decision: Decision, healer: Healer) -> str:
        if decision.choice == "reject":  # what the step refused or found changed is asked about instead
            with self._giving("rejected") as given:
                self._note(given, self.occurrences, "rejected")
            return ""
        button = self._button(decision.button)
        if references(self.popup.title):
            raise UsageError("A secret was masked in this pop-up's text. Write its entry under `popups` yourself.")
        files = {file_for_popups(read_replayed(flow, self._backlog.project)) for flow in self.flows}
        with self._giving("accepted") as given:
            for file in sorted(files):
                if diff := add_popup(file, self.popup.title, button):
                    given.edits.append(Edit(file=file.absolute(), diff=diff, screens={}))
            self._note(given, [*self.occurrences, *self._met_by_flows_that_share(files)], "accepted")
        return given.diff

    def _button(self, given: str) -> str:
        """Return the given button, or the only one. Of several the reviewer has to choose: one may accept an offer."""
        buttons = self.popup.buttons
        if button := given.strip() or (buttons[0] if len(buttons) == 1 else ""):
            return button
        seen = f" It has: {', '.join(map(quoted, buttons))}." if buttons else ""
        raise UsageError(f"Say what to tap to dismiss the pop-up.{seen}")

    def _met_by_flows_that_share(self, files: set[Path]) -> Iterator[Occurrence]:
        for group in self._backlog.groups:
            first = group[0]
            if (first.question.kind, first.question.change) == (self.kind, self.newest.question.change):
                with contextlib.suppress(UsageError):  # that flow is gone
                    if files.intersection(read_replayed(first.flow, self._backlog.project).popup_files):
                        yield from group
