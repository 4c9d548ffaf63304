"""A virtual phone that names what each input hit, and whose apps can misbehave too."""

import contextlib
import copy
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from devices.geometry import Pixel, Size
from devices.virtual.apps.app import App
from devices.virtual.apps.settings import Settings
from devices.virtual.apps.shop import Shop
from devices.virtual.faults import Fault
from devices.virtual.phone import VirtualPhone
from devices.virtual.ui.page import Page
from tools.benchmarks.soak.game import WatchedGame

# On any route. Wait is in "System UI isn't responding".
HARMLESS = ("swipe", "hide the keyboard", "Later", "No thanks", "Wait")
_PANEL = Size(480, 1040)  # few pixels make a cheap look
_LOOK = ("takeScreenshot", "dumpWindowHierarchy")
_KEYS = {3: "HOME", 4: "BACK", 66: "ENTER"}
_RACE_SECONDS = 2  # an agent that acts on an older look than this should have looked again


class RecordedAction(NamedTuple):
    name: str  # a control's label, a key, "swipe", "two fingers on" two labels, or "FIELD = its text"
    raced: bool  # the screen had changed by itself since the last look, which nobody can guard against


class WatchedPhone(VirtualPhone):
    def __init__(self) -> None:
        self._sequel: tuple[list[int], Callable[[], None]] | None = None
        self.game = WatchedGame()
        super().__init__([Settings(), Shop(), self.game], "soak", _PANEL)
        self._first_settings = dict(self.settings)
        self._timers: list[threading.Timer] = []
        self.after_action: Callable[[], None] = lambda: None
        self.reset(1)

    def reset(self, build: int, first_scene: str = "farm") -> None:
        """The app in front stays there, and the settings that an agent has borrowed stay as they are."""
        with self.lock:
            self.actions: list[RecordedAction] = []
            self.next_tap: Callable[[Callable[[], None]], None] | None = None  # is given what the tap should do
            self._upset: tuple[list[int], float] = ([], -math.inf)
            for log in (self.received, self.commands, self.logcat):
                log.clear()
            self.settings = self._first_settings | {
                key: self.settings[key] for key in ("global stay_on_while_plugged_in", "system screen_off_timeout")
            }
            self.game.first_scene = first_scene
            for app in (self._launcher, *self.apps.values()):
                app.build = build
                app.clear_data()
                app.restart()

    def rest(self) -> None:
        """Let the apps finish what they began."""
        while self._timers:
            self._timers.pop().join()
        with self.lock:
            self._catch_up()

    def upset(self) -> None:
        self._upset = self._looks(), time.monotonic()

    def pop_up(self) -> None:
        app = self._open
        if app is self.game:
            self.game.offer = True
            self.upset()
        if app in (self._launcher, self.game) or app.dialog:
            return
        typing = app.focus, app.keyboard_up

        def close() -> None:
            app.dialog, (app.focus, app.keyboard_up) = None, typing

        def offer(card: Page) -> None:
            card.text("Join our club", "alertTitle", 20)
            card.text("Ten dollars a month.", "message")
            card.choices(("Later", close), ("Join", close))

        app.ask(offer, 170)
        self.upset()

    def later(self, seconds: float, change: Callable[[], None]) -> None:
        def apply() -> None:
            with self.lock:
                change()
                self.upset()

        self._timers.append(threading.Timer(seconds, apply))
        self._timers[-1].start()

    def after_one_look(self, change: Callable[[], None]) -> None:
        """The worst moment for an agent that believes its first look."""
        self._sequel = self._looks(), change

    def undoing(self) -> Callable[[], None]:
        """As an app takes back what its server refused."""
        shop = self.apps[Shop.package]
        cart, user, settings = list(shop.cart), shop.user, dict(self.settings)
        won = {name: copy.copy(getattr(self.game, name)) for name in ("bought", "gifts", "map")}

        def undo() -> None:
            shop.cart[:], shop.user, self.settings = cart, user, settings
            vars(self.game).update(won)

        return undo

    @property
    def front(self) -> App:
        if self._sequel and any(now > then + 1 for now, then in zip(self._looks(), self._sequel[0], strict=True)):
            self._catch_up()
        return super().front

    def touch(self, path: Sequence[Pixel], ms: float) -> None:
        self._catch_up()
        if len(path) > 1:
            with contextlib.nullcontext() if self.locked else self._recording("swipe"):  # unlocking is no step
                return super().touch(path, ms)
        name, handler = self._hit(path[0])
        with self._recording(name):
            app_fault, self.next_tap = self.next_tap, None
            return app_fault(handler) if app_fault and handler else super().touch(path, ms)

    def two_fingers(self, starts: Sequence[Pixel], ends: Sequence[Pixel], ms: float) -> None:
        self._catch_up()
        with self._recording(f"two fingers on {' and '.join(self._hit(start)[0] for start in starts)}"):
            app_fault, self.next_tap = self.next_tap, None
            gesture = partial(super().two_fingers, starts, ends, ms)
            return app_fault(gesture) if app_fault else gesture()

    def key(self, code: int) -> None:
        self._catch_up()
        with self._recording(
            "hide the keyboard" if code == 4 and self.front.keyboard_up else _KEYS.get(code, str(code))
        ):
            super().key(code)

    def type(self, text: str, replace: bool) -> None:
        self._catch_up()
        super().type(text, replace)
        if (field := self.front.focus) and text:
            with self._recording(f"{field.hint} = {field.value}"):
                pass

    def _hit(self, at: Pixel) -> tuple[str, Callable[[], None] | None]:
        if Fault.ASLEEP in self.faults:
            return "nothing", None
        is_game = self.front is self.game
        views = self.game._views_at(at, self.game._windows_above()) if is_game else self.front._under(at)
        for view, holder in pairwise(views):
            if view.edits:
                return view.edits.hint, None
            if view.on_tap:
                label = view.text or view.description or next(child.text for child in view.children if child.text)
                return f"{label} {holder.children[0].text}" if view.id == "action" else label, view.on_tap
        return self.game.hit(at) if is_game else ("nothing", None)

    @contextlib.contextmanager
    def _recording(self, name: str) -> Iterator[None]:
        looks, when = self._upset
        unseen = any(now == then for now, then in zip(self._looks(), looks, strict=False))
        self.actions.append(RecordedAction(name, unseen and time.monotonic() - when < _RACE_SECONDS))
        yield
        self.after_action()

    def _catch_up(self) -> None:
        if self._sequel:
            (looks, change), self._sequel = self._sequel, None
            change()
            self._upset = [count + 1 for count in looks], time.monotonic()

    def _looks(self) -> list[int]:
        return [self.calls[half] for half in _LOOK]
