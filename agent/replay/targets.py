"""Turn a flow's step into a move on the live screen, by its recorded screen if it has one, or else by its words."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from agent.interaction import controls
from agent.interaction.locators import AtPoint, Locator, Selected
from agent.interaction.reactions import wait_for_dialogue
from agent.interaction.waiting import Found, wait_until_ready, wait_until_visible
from agent.moves import Move, Refused, Script
from agent.replay.finding import KnownTarget
from agent.replay.locator import StepLocator
from agent.replay.retargeting import contradicts_its_recording
from agent.replay.rules import rules_for
from agent.replay.written_gestures import spot_in, swipe_from
from agent.session import Session
from devices.actions import (
    BETWEEN_TAPS_MS,
    LONG_PRESS_MS,
    SWIPE_MS,
    Action,
    Click,
    Direction,
    LongPress,
    Swipe,
    Taps,
    TwoFingers,
)
from devices.change import changed
from devices.errors import TaskFailed
from devices.geometry import SCALE, Point
from devices.screen import Screen
from devices.scrolling import is_scroll, scroll_towards
from grounding.healing import Healer, Values
from grounding.perception.answer import Answer, Match
from grounding.perception.switches import Toggle
from tasks.flows.fingers import two_fingers_of
from tasks.flows.kinds import TWO_FINGERS
from tasks.flows.model import FlowStep
from tasks.flows.recorded import RecordedTap
from tasks.flows.selector import Selector, Target

_ANYWHERE = Point(500, 600)


def title(step: FlowStep) -> str:
    return f"{step.kind} {step.words}".strip()


class Targets:
    def __init__(self, session: Session, healer: Healer) -> None:
        self._session, self._healer = session, healer
        self.values: dict[str, str] = {}  # from what was typed in the recording to what is typed now
        self.by_hand = False  # a person has just mended the step

    def move(self, step: FlowStep, timeout: float) -> Move:
        """Wait until a step's touch can be made, and return its move."""
        was = step.recorded().before
        if step.kind in ("swipe", "drag"):
            return self._swipe(step, was, timeout)
        if step.kind in TWO_FINGERS:
            return self._two_fingers(step, was, timeout)
        if was and not was.hierarchy.has_usable_tree and changed(was, self._session.screen):
            # A target with no words is there before the screen is ready, and one with words may be mere scenery.
            wait_for_dialogue(self._session, was, only_if_begun=bool(step.words) and not self._session.translator)
        if step.kind == "tap anywhere":
            return self._tap_anywhere(step, was, timeout)
        if contradicts_its_recording(step, self._healer):
            raise TaskFailed(
                f"It was recorded on another control (screens/{step.screen}), so nothing was tapped. If its words are "
                "right, remove its `id`, `at`, `box`, `screen` and `after`."
            )
        locator = self.locator(step)
        is_known = locator.target.recorded_taps or locator.target.words or locator.selected
        match = self._wait(step, locator, timeout) if is_known else self._by_coordinates(step, timeout)
        action = _touch(step, spot_in(match, step))
        return Move(action, description=step.words, target=match, recorded_at=_recorded_at(locator))

    def switch_move(self, step: FlowStep, on: bool, timeout: float) -> Move:
        """Wait for a step's switch, and return the move that puts it in the state asked for."""
        session, row = self._session, self.locator(step)
        found = self._wait(step, row, timeout, wait_until_visible)
        if (toggle := controls.switch_of(session, found)) is None:
            raise TaskFailed(f'"{found.label}" has no switch that can be read.')
        move = session.play(controls.prepare_switch(session, row, toggle, on, timeout))
        return replace(move, description=step.words, target=found, recorded_at=_recorded_at(row), restated=title(step))

    def read_switch(self, step: FlowStep) -> Toggle | None:
        found = self.locator(step).find(self._session).match
        return controls.switch_of(self._session, found) if found else None

    def wait_for_screen(self, step: FlowStep, timeout: float) -> None:
        """Wait for the screen that a step with no target was recorded on, if it was recorded."""
        session, was = self._session, step.recorded().before
        for _ in session.poll(timeout):
            session.dismiss_popups()
            if not was or self._healer.same_screen(was, session.screen):
                return
        advice = f"It was recorded as screens/{step.screen}."
        raise Refused(f"the screen of {title(step)}", Answer(None, "not here"), advice)

    def focus(self, step: FlowStep, timeout: float) -> None:
        """Give the focus to the field that an input step names or was recorded in, so that no other gets the text."""
        session, was = self._session, step.recorded().before
        field = was.hierarchy.focused_field if was else None
        if step.into:
            target = KnownTarget.of(step, self._expanded)
            match = self._wait(step, self._locator(step, target, selector=step.into), timeout)
            if target.was_taught and match.node and match.node.editable:
                self._focus_on(match)
            else:
                session.play(controls.focus(session, step.into))
        elif was and field and session.screen.hierarchy.has_usable_tree:  # pixels do not tell which has the focus
            named = step.model_copy(update={"words": field.hint or "the field"})
            self._focus_on(self._wait(named, self._locator(named, KnownTarget.of(step)), timeout))
        else:
            self.wait_for_screen(step, timeout)

    def _focus_on(self, field: Match) -> None:
        focused = self._session.screen.hierarchy.focused_field
        if not (focused and focused.box.contains(field.point)):
            self._session.step(Move(Click(field.point), "Focus the field.", field.label, field))

    def wait_for(self, step: FlowStep, target: Target, timeout: float) -> Match:
        """Wait until the target that one of a step's options names can be touched."""
        words = self._expanded(target) if isinstance(target, str) else ""
        return self._wait(step, self._locator(step, KnownTarget(words=words), selector=target), timeout)

    def check_picture(self, step: FlowStep, now: Screen) -> str | None:
        was = step.recorded().before
        assert was is not None and step.box is not None
        shown = self._healer.shows(was, step.box, now)
        return None if shown else f"The expected picture {step.words} is not on the screen."

    def locator(self, step: FlowStep) -> StepLocator:
        return self._locator(step, KnownTarget.of(step, self._expanded), selector=step.selector)

    def _expanded(self, description: str) -> str:
        words = self._session.parameters.expand(description)
        if description and not words.strip():
            raise TaskFailed(f"{description} is empty, so it names nothing.")
        return words

    def _locator(
        self, step: FlowStep, target: KnownTarget, scroll: bool = True, selector: Target | None = None
    ) -> StepLocator:
        name = str(step.into or step.source or step.words or title(step))
        rules = rules_for(step)
        scrolls = scroll and rules.scrolls_to_targets and not step.optional
        selected = Selected(name, selector) if isinstance(selector, Selector) else None
        return StepLocator(
            name,
            target,
            self._healer,
            Values(self.values),
            scrolls,
            self.by_hand,
            selected,
            rules.taps_disabled_controls,
        )

    def _wait_for_recorded(
        self, step: FlowStep, was: Screen, point: Point, timeout: float, scroll: bool = True
    ) -> Match:
        """Wait for what was at a point of a recorded screen."""
        target = KnownTarget((RecordedTap(was, point),), never=tuple(step.forbidden_taps()), may_heal=step.heal)
        return self._wait(step, self._locator(step, target, scroll), timeout)

    def _wait(
        self,
        step: FlowStep,
        locator: StepLocator,
        timeout: float,
        until: Callable[[Session, Locator, float], Script[Found]] = wait_until_ready,
    ) -> Match:
        """Wait for a step's target. A refusal gets the advice that fits a flow."""
        try:
            return self._session.play(until(self._session, locator, timeout)).match
        except Refused as refusal:
            advice = refusal.advice if locator.target.words or locator.selected or refusal.answer.obstacle else ""
            if not locator.is_on_its_screen(self._session):
                advice = f"The phone is not on the recorded screen (screens/{step.screen})."
            elif not (step.heal or refusal.answer.obstacle):
                advice = "This step may not heal."
            raise Refused(refusal.description, refusal.answer, advice) from None

    def _tap_anywhere(self, step: FlowStep, was: Screen | None, timeout: float) -> Move:
        self.wait_for_screen(step, timeout)
        point = step.at or _ANYWHERE
        self._wait_at(AtPoint("anywhere", point, aims_at_a_control=was is not None), timeout)
        return Move(Click(point), description="tap anywhere")

    def _by_coordinates(self, step: FlowStep, timeout: float) -> Match:
        self._prepare_without_screen(step)
        point = cast(Point, step.at)
        return self._wait_at(AtPoint(str(list(point.rounded())), point, aims_at_a_control=True), timeout)

    def _wait_at(self, place: AtPoint, timeout: float) -> Match:
        return self._session.play(wait_until_ready(self._session, place, timeout, scroll=False)).match

    def _prepare_without_screen(self, step: FlowStep) -> None:
        if step.flagged:
            raise TaskFailed(
                "No screen was captured for this step, so nothing was sent. Describe its target, record it again, or "
                "remove `flagged` to use its coordinates as they are."
            )
        self._session.dismiss_popups()

    def _swipe(self, step: FlowStep, was: Screen | None, timeout: float) -> Move:
        if step.source:
            match = self.wait_for(step, step.source, timeout)
            return Move(swipe_from(spot_in(match, step), step), description=title(step), target=match)
        if not step.path:
            self._session.dismiss_popups()
            return Move(scroll_towards(self._session.screen, cast(Direction, step.words)), description=title(step))
        swipe = Swipe(step.path[0], step.path[-1], step.ms or SWIPE_MS, tuple(step.path[1:-1]))
        if was is None:
            self._prepare_without_screen(step)
            return Move(swipe, description=title(step))
        if step.kind == "swipe" and (is_scroll(was, swipe) or not was.hierarchy.has_usable_tree):
            self.wait_for_screen(step, timeout)
            now = self._session.screen
            misses = is_scroll(was, swipe) and now.hierarchy.has_usable_tree and not is_scroll(now, swipe)
            return Move(scroll_towards(now, swipe.direction) if misses else swipe, description=title(step))

        # It acts on what it starts on, as when a row is swiped away; a drag also on what it ends on.
        start = self._wait_for_recorded(step, was, swipe.start, timeout)
        end = _shifted(swipe.end, swipe.start, start.point)
        if step.kind == "drag":
            dropped = self._wait_for_recorded(step, was, swipe.end, timeout, scroll=False)
            start = self._wait_for_recorded(step, was, swipe.start, timeout, scroll=False)
            start, end = start if dropped.method == "direct" else replace(start, method=dropped.method), dropped.point
        return Move(_stretched(swipe, start.point, end), description=title(step), target=start, recorded_at=swipe.start)

    def _two_fingers(self, step: FlowStep, was: Screen | None, timeout: float) -> Move:
        """Return a two-finger move. A finger that stays put presses what it is on, so it is checked as a tap is."""
        action = two_fingers_of(step)
        still = [finger[0] for finger in action.fingers if TwoFingers.stays_put(finger)]
        if was and still and step.kind != "pinch":
            found = {at: self._wait_for_recorded(step, was, at, timeout, scroll=False) for at, _ in action.fingers}
            first, second = ((found[at].point, _shifted(to, at, found[at].point)) for at, to in action.fingers)
            method = next((match.method for match in found.values() if match.method != "direct"), "direct")
            target = replace(found[still[0]], method=method)
            return Move(
                TwoFingers(first, second, action.ms), description=title(step), target=target, recorded_at=still[0]
            )
        if was:
            self.wait_for_screen(step, timeout)
        else:
            self._prepare_without_screen(step)
        for point in still:
            self._wait_at(AtPoint(str(list(point.rounded())), point, aims_at_a_control=True), timeout)
        return Move(action, description=title(step))


def _touch(step: FlowStep, point: Point) -> Action:
    if step.kind == "long press":
        return LongPress(point, step.ms or LONG_PRESS_MS)
    times = 2 if step.kind == "double tap" else step.times or 1
    return Taps(point, times, step.ms or BETWEEN_TAPS_MS) if times > 1 else Click(point)


def _recorded_at(locator: StepLocator) -> Point | None:
    return locator.target.recorded_taps[0].point if locator.target.recorded_taps else None


def _shifted(point: Point, was: Point, now: Point) -> Point:
    """Return a point moved as another has moved, but not off the screen."""
    return Point(*(min(max(axis + new - old, 0), SCALE) for axis, old, new in zip(point, was, now, strict=True)))


def _stretched(swipe: Swipe, start: Point, end: Point) -> Swipe:
    """Return a swipe with the same path and timing between new ends. A pause at either end stays at that end."""

    def moved(point: Point) -> Point:
        near, far = point.distance(swipe.start), point.distance(swipe.end)
        share = near / (near + far) if near + far else 0
        x, y = (
            axis + (1 - share) * (new_start - old_start) + share * (new_end - old_end)
            for axis, old_start, new_start, old_end, new_end in zip(
                point, swipe.start, start, swipe.end, end, strict=True
            )
        )
        return Point(min(max(x, 0), SCALE), min(max(y, 0), SCALE))

    return Swipe(moved(swipe.start), moved(swipe.end), swipe.ms, tuple(map(moved, swipe.via)))
