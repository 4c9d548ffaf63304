"""The one interface to a phone: observe it, act on it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

from devices.actions import (
    Action,
    Done,
    Input,
    Open,
    Wait,
)
from devices.adb import capture
from devices.adb.apps import Apps
from devices.adb.environment import Environment
from devices.adb.error_dialogs import (
    crash_dialog,
    dismiss_others_errors,
    is_system,
)
from devices.adb.hold import Hold, TemporarySettings
from devices.adb.injection import Injector, InputRefused
from devices.adb.link import Link
from devices.adb.logcat import RunLog
from devices.adb.orientation import Orientation
from devices.adb.performance import FrameReader, read_memory
from devices.adb.permissions import Permissions
from devices.adb.screenrecord import ScreenRecording
from devices.adb.server import CALL_TIMEOUT, Address, choose_phone
from devices.adb.text_entry import TextEntry
from devices.adb.toasts import Toasts
from devices.adb.touches import Touches
from devices.adb.waking import is_asleep_or_locked, wake
from devices.caching import cached_property
from devices.errors import TaskFailed
from devices.geometry import Point
from devices.hierarchy import is_launcher
from devices.screen import Screen

_SERVER_LIFE = 2000  # calls; the phone's server leaks memory, and runs out after about a day of heavy use
_UNKNOWN_KEY = "pressKeyCode", 0  # reaches no app


@contextlib.contextmanager
def connect(
    address: Address, serial: str | None, may_install_keyboard: bool = False, timeout: float = CALL_TIMEOUT
) -> Iterator[Phone]:
    with (
        contextlib.closing(Hold(address, choose_phone(address, serial))) as hold,
        attach(hold, may_install_keyboard, timeout) as phone,
    ):
        yield phone


@contextlib.contextmanager
def attach(hold: Hold, may_install_keyboard: bool = False, timeout: float = CALL_TIMEOUT) -> Iterator[Phone]:
    """Keep a held phone awake and unlocked, and leave its settings as they were."""
    with contextlib.closing(Link(hold.address, hold.serial, timeout)) as link:
        link.start()
        settings = TemporarySettings(link, hold.journal)
        try:
            settings.restore()  # what a killed run left
            phone = Phone(link, settings, may_install_keyboard)
            phone.wake()
            settings.set("global", "stay_on_while_plugged_in", "7")
            settings.set("system", "screen_off_timeout", "1800000")  # for phones on Wi-Fi, which are not plugged in
            yield phone
        finally:
            settings.restore()


class Phone:
    def __init__(self, link: Link, settings: TemporarySettings, may_install_keyboard: bool) -> None:
        self.serial = link.serial
        self.apps = Apps(link)
        self.permissions = Permissions(link)
        self.environment = Environment(link, settings)
        self.toasts = Toasts(link)
        self._link = link
        self._settings = settings
        self.text_entry = TextEntry(link, self.observe, settings, may_install_keyboard)
        self._orientation = Orientation(link, settings, partial(capture.capture, link))
        self._injector = Injector(link)
        self._used_apps: set[str] = set()
        self._record_dismissal: Callable[[str, Point], None] | None = None
        self.last_front = ""  # the app that was last opened or seen in front

    @property
    def link(self) -> Link:
        """The connection itself, for checks of what this class takes for granted."""
        return self._link

    @cached_property
    def description(self) -> dict[str, str]:
        """The phone's model and Android version. Empty where it does not report them."""
        names = {"model": "ro.product.model", "android": "ro.build.version.release"}
        return {key: self._link.probe("getprop", name) for key, name in names.items()}

    def locale(self, package: str) -> str:
        """The language that an app is shown in, such as de-DE: its own if it has one, or else the phone's."""
        own = self.environment.app_locale(package) if package else None
        properties = (self._link.probe("getprop", name) for name in ("persist.sys.locale", "ro.product.locale"))
        return own.partition(",")[0] if own else next(filter(None, properties), "")

    def wake(self) -> None:
        wake(self._link, self.observe)

    def is_asleep_or_locked(self) -> bool:
        return is_asleep_or_locked(self._link)

    def recycle(self) -> None:
        """Restart the phone's server if it has answered many calls. Call this only between runs."""
        if self._link.calls >= _SERVER_LIFE:
            self._link.restart()

    def front_app(self, screen: Screen) -> str:
        """The package in front, also when the screen has no tree to tell it."""
        return screen.package or str(self._link.info().get("currentPackageName") or "")

    def screenshot(self) -> bytes | None:
        return capture.screenshot(self._link)

    def dump(self) -> bytes | None:
        return capture.dump(self._link)

    def screen_of(self, image: bytes | None, xml: bytes | None) -> Screen | None:
        return capture.screen_of(self._link, image, xml)

    def observe(self) -> Screen:
        """Capture the screen. In a run, first dismisses other apps' error dialogs, and restores its orientation."""
        screen = capture.capture(self._link)
        if self._record_dismissal:
            screen = dismiss_others_errors(self._link, screen, self._used_apps, self._record_dismissal)
        self._note_front(screen.package)
        return self._orientation.restore(screen)

    @contextlib.contextmanager
    def dismissing_others_errors(self, record: Callable[[str, Point], None]) -> Iterator[None]:
        """Let `observe` dismiss those dialogs in a `with` block. `record` gets each title and point before the tap."""
        outer, self._record_dismissal = self._record_dismissal, record
        try:
            yield
        finally:
            self._record_dismissal = outer

    def _note_front(self, package: str) -> None:
        if package and not is_system(package):
            self.last_front = package
            self._used_apps.add(package)

    def act(self, action: Action, screen: Screen, secret: bool = False) -> None:
        """Send an action that was decided on `screen`, once."""
        try:
            self._send(action, screen, secret)
        except InputRefused:
            now = self.observe()
            if said := crash_dialog(now):
                raise TaskFailed(said) from None
            if screen.package and not is_system(screen.package) and is_launcher(self.front_app(now)):
                raise TaskFailed(f"{screen.package} closed before it had taken the input.") from None
            raise

    def _send(self, action: Action, screen: Screen, secret: bool) -> None:
        match action:
            case Input(text):
                self.text_entry.enter(text, screen, secret)
            case Open(package, fresh):
                self._note_front(package)
                self.apps.start(package, fresh)
            case Wait() | Done():
                pass
            case _:
                self._injector.send(action, screen.size)

    def rotation(self) -> int:
        return int(self._link.info().get("displayRotation") or 0)

    def turn(self, landscape: bool | None, reverse: bool | None = None) -> None:
        """Lock the screen in landscape or portrait. None restores the phone's own setting."""
        if landscape is None:
            self._orientation.release()
        else:
            self._orientation.hold(landscape, reverse)

    def put_back(self) -> None:
        """Undo what a flow changed of the phone's environment and orientation."""
        self._settings.undo_commands()
        self.turn(None)

    def touches(self) -> Touches:
        return Touches(self._link)

    def record_screen(self) -> ScreenRecording:
        return ScreenRecording(self._link)

    def frame_reader(self) -> FrameReader:
        return FrameReader(self._link)

    def memory(self, package: str) -> float | None:
        """The MB that an app uses. None if it is not running, or the phone does not say."""
        return read_memory(self._link, package)

    def start_log(self, app: str | None = None) -> RunLog:
        """Start a run's log, and forget which apps earlier runs used."""
        self._used_apps, self.last_front = {app} if app else set(), ""
        return RunLog(self._link)

    def check_injection(self) -> None:
        self._link.send(*_UNKNOWN_KEY)
