"""Where on the live screen a flow's step acts: by its recorded screen where it has one, else by its words."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import cast

from agent.interaction import controls
from agent.interaction.reactions import await_wording
from agent.moves import Move, Refused
from agent.replay.finding import Target
from agent.replay.waiting import Waiter
from agent.session import Session
from devices.actions import LONG_PRESS_MS, SWIPE_MS, Click, Direction, LongPress, Swipe
from devices.change import changed
from devices.errors import TaskFailed
from devices.geometry import SCALE, Box, Point
from devices.screen import Screen
from devices.scrolling import is_scroll, scroll_towards
from grounding.healing import Healer, Values
from grounding.perception.answer import Answer, Match
from grounding.perception.switches import Toggle, toggle_of
from tasks.flows.model import FlowStep, Sighting

_ANYWHERE = Point(500, 600)


def title(step: FlowStep) -> str:
    return f"{step.kind} {step.words}".strip()


class Targets:
    def __init__(self, session: Session, healer: Healer, waiter: Waiter) -> None:
        self._session, self._healer, self._waiter = session, healer, waiter
        self.values: dict[str, str] = {}  # from what was typed in the recording to what is typed now
        self.by_hand = False  # a person has just mended the step

    def move(self, step: FlowStep, timeout: float) -> Move:
        was = step.recorded().before
        if step.kind == "tap anywhere":
            self.await_screen(step, timeout)
            return Move(Click(step.at or _ANYWHERE), description="anywhere")
        if step.kind in ("swipe", "drag"):
            return self._swipe(step, was, timeout)
        if was and not (step.words or was.hierarchy.has_usable_tree) and changed(was, self._session.screen):
            await_wording(self._session, was)  # a target with no words of its own is there before the screen is ready
        target = self._target(step)
        match = self._await(step, target, timeout) if target.looks or target.words else self._blind(step)
        recorded_at = target.looks[0].point if target.looks else None
        action = LongPress(match.point, step.ms or LONG_PRESS_MS) if step.kind == "long press" else Click(match.point)
        return Move(action, description=step.words, target=match, recorded_at=recorded_at)

    def switch(self, step: FlowStep, now: Screen) -> Toggle | None:
        found = self._target(step).find(now, self._healer, self._session.grounder)
        return toggle_of(now, found.match) if found.match else None

    def await_screen(self, step: FlowStep, timeout: float) -> None:
        was = step.recorded().before
        if not self._waiter.until(lambda: not was or self._healer.same_screen(was, self._session.screen), timeout):
            raise Refused(
                f"the screen of {title(step)}", Answer(None, "not here"), f"It was recorded as screens/{step.screen}."
            )

    def focus(self, step: FlowStep, timeout: float) -> None:
        """Text must never go into another field than it did."""
        session, was = self._session, step.recorded().before
        field = was.hierarchy.focused_field if was else None
        if step.into:
            self._await(step, Target(words=session.parameters.expand(step.into)), timeout)
            session.play(controls.focus(session, step.into))
        elif was and field:
            match = self._successor(
                step.model_copy(update={"words": field.hint or "the field"}), was, field.box.center, timeout
            )
            focused = session.screen.hierarchy.focused_field
            if session.screen.hierarchy.has_usable_tree and not (focused and focused.box.contains(match.point)):
                session.step(Move(Click(match.point), "Focus the field.", match.label, match))
        else:
            self.await_screen(step, timeout)

    def lacks_picture(self, step: FlowStep, now: Screen) -> str | None:
        was = step.recorded().before
        assert was is not None and step.box is not None
        return None if self._healer.shows(was, step.box, now) else f"The picture {step.words} is not on the screen."

    def _target(self, step: FlowStep) -> Target:
        target = Target.of(step)
        return replace(target, words=self._session.parameters.expand(target.words))

    def _successor(self, step: FlowStep, was: Screen, point: Point, timeout: float, scroll: bool = True) -> Match:
        target = Target((Sighting(was, point),), never=tuple(step.wrong_looks()), may_heal=step.heal)
        return self._await(step, target, timeout, scroll)

    def _await(self, step: FlowStep, target: Target, timeout: float, scroll: bool = True) -> Match:
        session, values = self._session, Values(self.values)

        def is_its_screen(now: Screen) -> bool:
            return bool(target.words) or any(
                self._healer.same_screen(values.screen(look.screen), now) for look in target.looks
            )

        def may_scroll(now: Screen) -> bool:
            return scroll and not step.optional and now.hierarchy.has_usable_tree and is_its_screen(now)

        finder = partial(target.find, healer=self._healer, grounder=session.grounder, values=values)
        try:
            match = self._waiter.target(step.into or step.words or title(step), finder, may_scroll, timeout)
        except Refused as refusal:
            advice = "" if step.heal else "This step may not heal."
            if not is_its_screen(session.screen):
                advice = f"The phone is not on the recorded screen (screens/{step.screen})."
            raise Refused(refusal.description, refusal.answer, advice) from None
        return replace(match, method="manual") if self.by_hand else match

    def _blind(self, step: FlowStep) -> Match:
        self._trust(step)
        point = cast(Point, step.at)
        return Match(point, Box(*point, *point), "", 0.0, "coordinates")

    def _trust(self, step: FlowStep) -> None:
        if step.flagged:
            raise TaskFailed(
                "No screen was captured for this step, so nothing was sent. Describe its target, record it again, or "
                "remove `flagged` to use its coordinates as they are."
            )
        self._waiter.clear_popups()

    def _swipe(self, step: FlowStep, was: Screen | None, timeout: float) -> Move:
        if not step.path:
            self._waiter.clear_popups()
            return Move(scroll_towards(self._session.screen, cast(Direction, step.words)), description=title(step))
        swipe = Swipe(step.path[0], step.path[-1], step.ms or SWIPE_MS, tuple(step.path[1:-1]))
        if was is None:
            self._trust(step)
            return Move(swipe, description=title(step))
        if step.kind == "swipe" and (is_scroll(was, swipe) or not was.hierarchy.has_usable_tree):
            self.await_screen(step, timeout)
            now = self._session.screen
            misses = is_scroll(was, swipe) and now.hierarchy.has_usable_tree and not is_scroll(now, swipe)
            return Move(scroll_towards(now, swipe.direction) if misses else swipe, description=title(step))

        # It acts on what it starts on, as when a row is swiped away; a drag also on what it ends on.
        start = self._successor(step, was, swipe.start, timeout)
        end = Point(swipe.end.x + start.point.x - swipe.start.x, swipe.end.y + start.point.y - swipe.start.y)
        if step.kind == "drag":
            dropped = self._successor(step, was, swipe.end, timeout, scroll=False)
            start = self._successor(step, was, swipe.start, timeout, scroll=False)
            start, end = start if dropped.method == "direct" else replace(start, method=dropped.method), dropped.point
        return Move(_stretched(swipe, start.point, end), description=title(step), target=start, recorded_at=swipe.start)


def _stretched(swipe: Swipe, start: Point, end: Point) -> Swipe:
    """The same path and timing between new ends. A pause at either end stays at that end."""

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
