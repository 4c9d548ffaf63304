"""Turns a person's touches into actions, using what was on the screen at the time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from agent.collect.capture_buffer import CaptureBuffer
from agent.collect.typing import Typing, keyboard_under, on_unlisted_keyboard
from devices.actions import Action, Back, Click, Enter, Home, Input, Open, Swipe, TwoFingers, Wait
from devices.change import barely_changed, changed
from devices.geometry import Point
from devices.hierarchy import Hierarchy, Node, is_launcher
from devices.keyboard import action_key, hides_keyboard
from devices.screen import Screen
from devices.touch.gestures import edge_gesture, gesture, shown_at
from devices.touch.tracking import KeyPress, Stroke
from devices.touch.two_fingers import read_fingers
from grounding.perception.layers import Layers
from tasks.parameters import Parameters, literal

_KEYS: dict[str, Action] = {"KEY_BACK": Back(), "KEY_HOME": Home(), "KEY_HOMEPAGE": Home(), "KEY_ENTER": Enter()}
_BAR_BUTTONS: dict[str, Action] = {"back": Back(), "home": Home(), "home_button": Home()}
_TYPING_KEY = re.compile(r"KEY_([A-Z0-9]|SPACE|BACKSPACE|DOT|COMMA|MINUS|SLASH)")
_ACTION_KEY = Point(800, 900)  # where keyboards have it: below and right of this
_TALLEST_KEY = 150
_BRIEF = 0.2  # seconds: a touch this short is a tap
_IDLE_SECONDS = 0.4
_SLOW_APP = 1.0  # seconds: a screen that arrives later than this was waited for


@dataclass(frozen=True)
class RecordedAction:
    action: Action | None  # None for what cannot be recorded
    screen: Screen | None
    remark: str = ""
    at: float = 0  # when the app got it, on the monotonic clock
    earlier: Screen | None = None  # a frame from shortly before a stroke, which shows what moves by itself


class Interpreter:
    def __init__(self, captures: CaptureBuffer, navigation_mode: str, parameters: Parameters) -> None:
        self._captures, self._navigation_mode, self._parameters = captures, navigation_mode, parameters
        self._lifted = 0.0
        self._typing: Typing | None = None
        self._passwords: dict[str, str] = {}

    def start_over(self, captures: CaptureBuffer) -> None:
        """Go on with new captures, after the phone was moved by something other than the person."""
        self._captures, self._lifted, self._typing = captures, 0.0, None

    def read(self, touch: Stroke | KeyPress, next_landed: float) -> Iterator[RecordedAction]:
        brief = touch.ended - touch.began < _BRIEF
        screen = self._captures.seen_between(self._lifted, touch.began, touch.ended if brief else 0)
        recorded = self._key(touch, screen) if isinstance(touch, KeyPress) else self._stroke(touch, screen, next_landed)
        if recorded is not None:
            yield from self.finish(touch.began)
            is_touch = isinstance(recorded.action, Click | Swipe | TwoFingers)
            earlier = self._idle_frame(touch.began) if is_touch else None
            yield replace(recorded, at=touch.ended if brief else touch.began, earlier=earlier)
        if recorded is not None or self._typing:
            self._lifted = touch.ended
        if not self._typing:
            self._captures.forget(self._lifted - 2)

    def finish(self, until: float) -> Iterator[RecordedAction]:
        """End the typing or waiting that was under way, because the next touch has come or the recording is over."""
        if typing := self._typing:
            self._typing = None
            yield replace(self._typed(typing, until), at=typing.began)
        elif waited := self._waited(until):
            yield waited

    def _idle_frame(self, landed: float) -> Screen | None:
        """Return a frame from while the screen was idle before a touch. It shows what moves without any input."""
        frames = [frame for frame in self._captures.frames if self._lifted <= frame.asked and frame.finished <= landed]
        idle = [frame for frame in frames[1:-1] if frame.asked <= frames[-1].asked - _IDLE_SECONDS] or frames[1:-1][:1]
        return idle[-1].screen if idle else None

    def _key(self, key: KeyPress, screen: Screen | None) -> RecordedAction | None:
        if typed := _TYPING_KEY.fullmatch(key.name):
            self._type(key, typed[1].lower(), screen, self._latest(key.began))
        return RecordedAction(_KEYS[key.name], screen) if key.name in _KEYS else None

    def _stroke(self, stroke: Stroke, screen: Screen | None, next_landed: float) -> RecordedAction | None:
        if not stroke.samples and stroke.is_of_one_finger:
            return RecordedAction(None, screen, "a touch whose place the phone did not report")
        latest = self._latest(stroke.began)
        rotation = next(
            (d for d in reversed(self._captures.dumps) if d.asked <= stroke.began), self._captures.dumps[0]
        ).rotation
        start = shown_at(stroke.samples[0], rotation) if stroke.samples else Point(0, 0)
        action = gesture(stroke, (screen or latest).size, rotation) if stroke.is_of_one_finger else None

        if isinstance(action, Click) and (button := _navigation_button(latest, start)):
            return RecordedAction(button, screen)
        if isinstance(action, Swipe) and self._navigates_by_gestures(latest) and (edge := edge_gesture(action)):
            return RecordedAction(edge, screen)
        if keyboard := keyboard_under(self._captures, start, self._lifted, stroke.began):
            submit, key = action_key(keyboard), _key_at(keyboard, start) if isinstance(action, Click) else []
            if isinstance(action, Click) and submit and submit.box.contains(start):
                return RecordedAction(Enter(), screen)
            if any(map(hides_keyboard, key)):
                return RecordedAction(Back(), screen)
            # Two thumbs overlap and glide typing swipes: all of it is typing, though only a tap names its key.
            self._type(stroke, next((node.label for node in key if node.label), ""), screen, keyboard)
            return None
        if on_unlisted_keyboard(self._captures, start, stroke.began, under_way=self._typing is not None):
            if start.x > _ACTION_KEY.x and start.y > _ACTION_KEY.y:
                return RecordedAction(Enter(), screen)
            self._type(stroke, "", screen, latest)
            return None
        if action is None:
            reading = read_fingers(stroke, rotation)
            return RecordedAction(reading.action, screen, reading.remark)
        if (
            isinstance(action, Click)
            and is_launcher(latest.package)
            and (app := self._opened(stroke.ended, next_landed))
        ):
            return RecordedAction(Open(app), screen)
        return RecordedAction(action, screen)

    def _type(self, touch: Stroke | KeyPress, label: str, screen: Screen | None, hierarchy: Hierarchy) -> None:
        if self._typing is None:
            field = (screen and screen.hierarchy.focused_field) or hierarchy.focused_field
            self._typing = Typing(touch.began, screen, field or None)
        self._typing.press(label, touch.ended)

    def _typed(self, typing: Typing, until: float) -> RecordedAction:
        if typing.field_then and typing.field_then.password:
            which = typing.field_then.resource_id or str(typing.field_then.number)
            name = self._passwords.setdefault(which, f"password{len(self._passwords) + 1 if self._passwords else ''}")
            spelt = typing.spelt() or ""
            # The keys give the password, which is kept only to mask it if the app shows it later.
            self._parameters.declare(name, spelt if len(spelt) > 3 else None, secret=True)
            return RecordedAction(Input(f"${{{name}}}"), typing.screen)
        text, sure = typing.result(self._captures.dumps, until)
        return RecordedAction(Input(literal(text)), typing.screen, "" if sure else "text may be incomplete")

    def _waited(self, until: float) -> RecordedAction | None:
        """A wait, if the screen showed a spinner, or changed by itself long after the touch and then stood still."""
        frames = [frame for frame in self._captures.frames if self._lifted <= frame.asked and frame.finished <= until]
        moves = [after.asked for before, after in pairwise(frames) if not barely_changed(before.screen, after.screen)]
        arrived = moves[-1] if moves and len(moves) < len(frames) / 2 else 0.0
        dumps = [dump for dump in self._captures.dumps if self._lifted <= dump.asked and dump.finished <= until]
        spinning = [dump for dump in dumps if dump.screen.hierarchy.loading]
        if spinning and spinning[-1] is not dumps[-1]:
            arrived = max(arrived, spinning[-1].finished)
        if not self._lifted or arrived - self._lifted < _SLOW_APP:
            return None
        screen = self._captures.seen_between(self._lifted, (self._lifted + arrived) / 2)
        if screen is None or (frames and not spinning and not changed(screen, frames[-1].screen)):
            return None
        return RecordedAction(Wait(min(round((arrived - self._lifted) * 1000), 600_000)), screen)

    def _opened(self, lifted: float, next_landed: float) -> str | None:
        packages = (dump.screen.package for dump in self._captures.dumps if lifted <= dump.asked <= next_landed)
        return next((package for package in packages if package and not is_launcher(package)), None)

    def _latest(self, moment: float) -> Hierarchy:
        dumps = self._captures.dumps
        return next((dump for dump in reversed(dumps) if dump.finished <= moment), dumps[0]).screen.hierarchy

    def _navigates_by_gestures(self, hierarchy: Hierarchy) -> bool:
        if self._navigation_mode in ("0", "1", "2"):
            return self._navigation_mode == "2"
        return not any(node.id_name in _BAR_BUTTONS for node in hierarchy.bar_nodes)


def _navigation_button(hierarchy: Hierarchy, point: Point) -> Action | None:
    """Back or Home, if a tap lands on that button of the navigation bar."""
    hit = Layers(hierarchy).hit(point)
    if hit is None or hit.window not in hierarchy.system_bars:
        return None
    names = [name.lower() for node in (hit.node, *hit.node.ancestors()) for name in (node.id_name, node.description)]
    return next((_BAR_BUTTONS[name] for name in names if name in _BAR_BUTTONS), None)


def _key_at(hierarchy: Hierarchy, point: Point) -> list[Node]:
    """The views that make up the keyboard's key at a point, outermost first."""
    hit = Layers(hierarchy).hit(point)
    views = [hit.node, *hit.node.ancestors()] if hit else []
    return [node for node in reversed(views) if node.box.height < _TALLEST_KEY]
