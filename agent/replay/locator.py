"""The locator of a flow step's target."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import chain

from agent.interaction.consent import marked_if_by_meaning, objection_to_recorded, objection_to_written
from agent.interaction.locators import Locator, Selected
from agent.interaction.translating import described, in_live_words, objection_in_recorded_words, objection_to_a_guess
from agent.replay.finding import KnownTarget
from agent.session import Session
from devices.change import redrawn_share, same_tree
from grounding.healing import Healer, Values
from grounding.perception.answer import Answer, Match, Obstacle
from tasks.flows.recorded import RecordedTap

_SELECTED = "its selector holds"


@dataclass(frozen=True)
class StepLocator(Locator):
    """Finds a target by its recorded screens, or by its description where it has none."""

    target: KnownTarget
    healer: Healer
    values: Values  # what was typed in the recording, and what is typed now
    scrolls: bool = True
    mended_by_hand: bool = False
    selected: Selected | None = None  # the step's selector. Recorded screens then serve only where that finds nothing
    may_be_disabled: bool = False

    def find(self, session: Session) -> Answer:
        if self.selected is None:
            return self._find_known(session)
        answer = self.selected.find(session)
        if answer.match:
            method = "direct" if self.target.recorded_taps else answer.match.method
            return replace(answer, match=replace(answer.match, method=method, evidence=_SELECTED))
        asks_for_a_state = any(part.states for part in self.selected.selector.walk())
        if answer.refusal == "ambiguous" or answer.obstacle or asks_for_a_state or not self.target.recorded_taps:
            return answer
        healed = self._find_known(session)
        if healed.match is None or not self.target.may_heal:
            return answer
        is_accepted = healed.match.method == "direct" and self.target.was_taught
        return (
            healed
            if self.mended_by_hand or is_accepted
            else replace(healed, match=replace(healed.match, method="healed"))
        )

    def _find_known(self, session: Session) -> Answer:
        screen, target = session.screen, self._as_shown(session)
        with session.recorder.timed("find"):
            answer = target.find(screen, self.healer, session.grounder, self.values)
        if answer.match and self.mended_by_hand:
            return replace(answer, match=replace(answer.match, method="manual"))
        if target.words and answer.match and answer.match.method not in ("direct", "healed"):
            return marked_if_by_meaning(session, target.words, answer)
        return answer

    def _as_shown(self, session: Session) -> KnownTarget:
        words, *labels = (described(session, words) for words in (self.target.words, *self.target.labels))
        return replace(self.target, words=words, labels=tuple(labels))

    def objection(self, session: Session, match: Match) -> Obstacle | None:
        """Return why a tap lacks consent. Any one of the step's recorded screens, description or labels may give it."""
        if not self.mended_by_hand and (objection := objection_to_a_guess(session, match)):
            return objection
        if match.evidence == _SELECTED:
            return None
        if match.method != "direct" and (objection := objection_in_recorded_words(session, self.name, match)):
            return objection
        target = self._as_shown(session)
        screens = ((in_live_words(session, self.values.screen(tap.screen)), tap.point) for tap in target.recorded_taps)
        recorded = (objection_to_recorded(session, was, point, self.name, match) for was, point in screens)
        written = filter(None, (target.words, *target.labels))
        objections = []
        for objection in chain(recorded, (objection_to_written(session, words, match) for words in written)):
            if objection is None:
                return None
            objections.append(objection)
        return objections[0]

    def obstacle(self, session: Session, match: Match) -> Obstacle | None:
        """Return what blocks a tap, unless the recording had it too: a flow may tap a disabled control on purpose."""
        if not self.target.recorded_taps or match.evidence == _SELECTED:
            found = super().obstacle(session, match)
            return None if found and found.kind == "disabled" and self.may_be_disabled else found
        was, now = self.target.recorded_taps[0].screen, session.screen
        if match.node is None or (same_tree(was, now) and not redrawn_share(was, now, match.box)):
            return None  # it was found by its pixels, or they are the recorded ones
        obstacle = session.grounder.screen_model(now).obstacle(match, was)
        was_the_same = obstacle and any(self._had(session, tap, obstacle) for tap in self.target.recorded_taps)
        return None if was_the_same else obstacle

    def may_scroll(self, session: Session) -> bool:
        return self.scrolls and session.screen.hierarchy.has_usable_tree and self.is_on_its_screen(session)

    def is_on_its_screen(self, session: Session) -> bool:
        """Whether the phone is on a screen that the step was recorded on. A written step fits any screen."""
        recorded = (self.values.screen(tap.screen) for tap in self.target.recorded_taps)
        return bool(self.target.words or self.selected) or any(
            self.healer.same_screen(was, session.screen) for was in recorded
        )

    def _had(self, session: Session, tap: RecordedTap, obstacle: Obstacle) -> bool:
        tapped = self.healer.heal(tap.screen, tap.point, tap.screen).match
        return tapped is not None and session.grounder.screen_model(tap.screen).obstacle(tapped) == obstacle
