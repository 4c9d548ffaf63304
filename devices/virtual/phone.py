"""The virtual phone's state, and what touches and keys do to it. Tests judge by this, never by the agent's word."""

from __future__ import annotations

import math
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from devices.geometry import Pixel, Size
from devices.hierarchy import SYSTEM_UI
from devices.virtual.apps.app import App
from devices.virtual.apps.launcher import Launcher, LeakViewer, LockScreen, NotResponding
from devices.virtual.faults import Fault
from devices.virtual.log import SYSTEM_PID, Log
from devices.virtual.panel import TouchPanel
from devices.virtual.performance import Frames

PHONE_SIZE = Size(720, 1560)
STOCK_KEYBOARD = "com.google.android.inputmethod.latin/com.android.inputmethod.latin.LatinIME"
_GESTURE_EDGE = 0.04
_TOUCH_SLOP = 16  # pixels that a tap may wander
_LONG_PRESS_MS = 400
_TOAST_SECONDS = 2.0


class Received(NamedTuple):
    """An input that reached the phone."""

    kind: str  # tap, hold, swipe, two fingers, key or text
    detail: object


class VirtualPhone:
    def __init__(
        self,
        apps: Iterable[App],
        serial: str = "demo",
        panel: Size = PHONE_SIZE,
        faults: Iterable[Fault] = (),
        screenshot_delay: float = 0,
        dump_delay: float = 0,
        has_buttons: bool = False,
    ) -> None:
        self.serial, self.panel, self.faults = serial, panel, set(faults)
        self.screenshot_delay, self.dump_delay = screenshot_delay, dump_delay
        self.has_buttons = has_buttons or Fault.LAUNCHER_BAR in self.faults  # otherwise it navigates by gestures
        self.lock = threading.RLock()
        self.received: list[Received] = []
        self.commands: list[str] = []
        self.calls: Counter[str] = Counter()
        self.files: dict[str, bytes] = {}
        self.touch_panel = TouchPanel()
        self.logcat = Log()
        self.frames = Frames()
        self.screen_recorders = 0  # how many are running
        self.boot_id = str(uuid.uuid4())
        self.properties = {
            "ro.product.model": "Virtual Phone",
            "ro.build.version.release": "14",
            "ro.build.version.sdk": "34",
            "ro.product.cpu.abilist": "arm64-v8a,armeabi-v7a",
            "ro.serialno": "EMULATOR34X1X0",
            "ro.sf.lcd_density": "320",
        }
        self.frozen_seconds = 0.0  # how long a touch waits for an app that does not respond
        self.last_touch_ms = 0.0
        self.dialog_answers: list[str] = []
        self.overlay_taps: list[Fault] = []  # which overlays took taps
        self.granted: set[tuple[str, str]] = set()
        self.operations: dict[str, str] = {}  # the modes that `appops` sets
        self.extras: dict[str, object] = {}  # that apps were started with
        self.locales: dict[str, str] = {}  # by package
        self.mock_locations: dict[str, str] = {}  # by provider
        self.firewall_is_on = False
        self.firewalled: set[str] = set()
        self.install_session: list[bytes] = []
        self.clipboard = ""
        self.last_toast: str | None = None  # what the automation server remembers, until it is cleared
        self._toast = ("", 0.0)  # the text that is drawn, and until when
        self._scheduled: list[tuple[float, Callable[[], object]]] = []  # each with when it is due
        self.booted, self.battery, self.celsius, self.free_mb = True, 80, 28.0, 20_000
        self.keyboards = [STOCK_KEYBOARD]
        self.settings = {
            "global stay_on_while_plugged_in": "0",
            "global wifi_on": "1",
            "secure default_input_method": STOCK_KEYBOARD,
            "secure navigation_mode": "0" if self.has_buttons else "2",
            "secure ui_night_mode": "1",
            "system accelerometer_rotation": "0",
            "system screen_off_timeout": "30000",
            "system user_rotation": "0",
        }
        self.apps = {app.package: app for app in apps}
        self._launcher, self._lock_screen = Launcher(), LockScreen()
        self._not_responding, self._leak_viewer = NotResponding(), LeakViewer()
        self.uninstalled: dict[str, App] = {}
        for app in (self._launcher, self._lock_screen, self._not_responding, self._leak_viewer, *self.apps.values()):
            app.phone = self
        self._open: App = self._launcher

    @property
    def names(self) -> list[str]:
        """The serials that adb lists it under."""
        wireless = f"adb-{self.serial}-a1b2c3 (2)._adb-tls-connect._tcp"
        return [self.serial, wireless] if Fault.LISTED_TWICE in self.faults else [self.serial]

    @property
    def rotation(self) -> int:
        return int(self.settings.get("system user_rotation", "0")) % 4

    @property
    def display(self) -> Size:
        return Size(self.panel.height, self.panel.width) if self.rotation % 2 else self.panel

    @property
    def locked(self) -> bool:
        return bool(self.faults & {Fault.SWIPE_LOCK, Fault.PIN_LOCK})

    @property
    def front(self) -> App:
        if Fault.SYSTEM_UI_ANR in self.faults:
            return self._not_responding
        return self._lock_screen if self.locked else self._open

    @property
    def visible_toast(self) -> str:
        text, until = self._toast
        return text if time.monotonic() < until else ""

    def show_toast(self, text: str) -> None:
        self.last_toast, self._toast = text, (text, time.monotonic() + _TOAST_SECONDS)

    def after(self, seconds: float, event: Callable[[], object]) -> None:
        """Let something happen later. Unlike a timer's thread on a busy host, it is never late for a capture."""
        self._scheduled.append((time.monotonic() + seconds, event))
        self._scheduled.sort(key=lambda scheduled: scheduled[0])

    def catch_up(self) -> None:
        """Let all that is due happen."""
        while self._scheduled and self._scheduled[0][0] <= time.monotonic():
            self._scheduled.pop(0)[1]()

    def launch(self, package: str) -> None:
        self._open = self.apps[package]
        self.logcat.pid_of(package)

    def launch_leak_viewer(self, package: str) -> None:
        self._leak_viewer.package, self._open = package, self._leak_viewer

    def stop(self, package: str) -> None:
        if app := self.apps.get(package):
            app.restart()
            self.logcat.end_process(package)
            if package == self._open.package:
                self.home()

    def home(self) -> None:
        self._open = self._launcher
        self.apply_rotation()

    def apply_rotation(self) -> None:
        locked = self.settings.get("system accelerometer_rotation") == "0"
        if locked and Fault.PORTRAIT_LAUNCHER in self.faults and self._open is self._launcher:
            self.settings["system user_rotation"] = "0"

    def freeze_system_ui(self) -> None:
        self.logcat.write(SYSTEM_PID, "E", "ActivityManager", f"ANR in {SYSTEM_UI}")
        self.faults.add(Fault.SYSTEM_UI_ANR)

    def back(self) -> None:
        if not self.front.back():
            self.home()

    def touch(self, path: Sequence[Pixel], ms: float) -> None:
        """Handle one finger's touch, from landing to lifting."""
        start, end, (width, height) = path[0], path[-1], self.front.size
        still = all(math.dist(start, at) <= _TOUCH_SLOP for at in path)
        held = still and ms >= _LONG_PRESS_MS
        self.received.append(Received("hold" if held else "tap", start) if still else Received("swipe", tuple(path)))
        self.last_touch_ms = ms
        self.frames.catch_up(self.front, is_input=True)
        if Fault.ASLEEP in self.faults:
            return
        if still and self.faults & {Fault.CRASH, Fault.NATIVE_CRASH, Fault.ANR}:
            self._die()
        elif still:
            self.front.tap(start, held)
        elif self.locked:
            self.faults.discard(Fault.SWIPE_LOCK)
        elif not self.has_buttons and start.y > height * (1 - _GESTURE_EDGE) and end.y < start.y:
            self.home()
        elif not self.has_buttons and min(start.x, width - start.x) < width * _GESTURE_EDGE:
            self.back()
        else:
            self.front.swipe(path, ms)

    def two_fingers(self, starts: Sequence[Pixel], ends: Sequence[Pixel], ms: float) -> None:
        """Handle two fingers, from where they land to where they last move."""
        self.received.append(Received("two fingers", tuple(zip(starts, ends, strict=True))))
        self.last_touch_ms = ms
        if Fault.ASLEEP not in self.faults:
            self.front.two_fingers(starts, ends)

    def log(self, tag: str, message: str) -> None:
        """Write to the log as the app in front."""
        self.logcat.write(self.logcat.pid_of(self.front.package), "E", tag, message)

    def key(self, code: int) -> None:
        self.received.append(Received("key", code))
        if code == 3:
            self.home()
        elif code == 4:
            self.back()
        elif code == 66 and Fault.ENTER_IGNORED not in self.faults:
            self.front.submit()
        elif code == 67 and (field := self.front.focus):
            field.enter(field.value[:-1])

    def type(self, text: str, replace: bool) -> None:
        if field := self.front.focus:
            field.enter(text if replace else field.value + text)
            if text:
                self.received.append(Received("text", text))
                self.log("Form", f"typed {text}")  # as careless apps do

    def _die(self) -> None:
        package = self.front.package
        if Fault.ANR in self.faults:
            for line in (f"ANR in {package} ({package}/.MainActivity)", "Reason: Input dispatching timed out"):
                self.logcat.write(SYSTEM_PID, "E", "ActivityManager", line)
        elif Fault.NATIVE_CRASH in self.faults:
            self.logcat.write_native_crash(package)
            self.stop(package)
        else:
            process = f"Process: {package}, PID: {self.logcat.pid_of(package)}"
            for line in ("FATAL EXCEPTION: main", process, "java.lang.NullPointerException"):
                self.log("AndroidRuntime", line)
            self.stop(package)
        self.faults -= {Fault.CRASH, Fault.NATIVE_CRASH, Fault.ANR}
