"""Change what an app finds around it: dark mode, the network, its language and the location.

Makers refuse some of these commands, at times without a word, so each setting is read back.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from devices.adb.hold import TemporarySettings
from devices.adb.link import Link
from devices.errors import DeviceError
from devices.polling import polling

_HOLD_SECONDS = 2.0  # for a setting to read as it was set
_NIGHT_MODES = {"0": "auto", "1": "no", "2": "yes"}
_OVER_WIFI = re.compile(r"\._tcp|^(?!127\.|localhost).*:\d+$")
_WIFI_DESPITE_AIRPLANE_MODE = "2"
_MOCK_LOCATION = ("com.android.shell", "android:mock_location")
_PROVIDERS = ("gps", "network", "fused")
_SAME_PLACE = 1e-4  # degrees


class Environment:
    def __init__(self, link: Link, settings: TemporarySettings) -> None:
        self._link, self._settings = link, settings

    @property
    def is_dark(self) -> bool:
        return self._night_mode() == "yes"

    def set_dark(self, dark: bool) -> None:
        self._change("dark mode", self._night_mode, ["cmd", "uimode", "night"], "yes" if dark else "no", 10)

    def is_offline(self, package: str) -> bool:
        return self._app_network(package) == "false" if self.is_over_wifi else self._airplane_mode() == "enable"

    def set_offline(self, offline: bool, package: str) -> None:
        """Switch airplane mode. That would cut adb over Wi-Fi, so there only the app loses its network."""
        if self.is_over_wifi:
            return self._set_app_offline(offline, package)
        command = ["cmd", "connectivity", "airplane-mode"]
        self._change("airplane mode", self._airplane_mode, command, "enable" if offline else "disable", 11)
        if offline and self._wifi() == "enable":
            self._change("Wi-Fi", self._wifi, ["svc", "wifi"], "disable", 11)
        return None

    def app_locale(self, package: str) -> str | None:
        """An app's own languages, such as fr-FR. Empty if it follows the phone, and None if the phone does not say."""
        listed = re.search(r"\[([\w,-]*)\]", self._link.probe("cmd", "locale", "get-app-locales", package))
        return listed[1] if listed else None

    def set_locale(self, locale: str, package: str) -> None:
        def command(tags: str) -> list[str]:
            return ["cmd", "locale", "set-app-locales", package, *(["--locales", tags] if tags else [])]

        self._change(f"the language of {package}", lambda: self.app_locale(package), command, locale, 13)

    def set_location(self, latitude: float, longitude: float) -> None:
        self._settings.undo_with("mock locations", ["appops", "set", *_MOCK_LOCATION, self._mock_location()])
        self._link.shell("appops", "set", *_MOCK_LOCATION, "allow")
        providers, place, said = ("cmd", "location", "providers"), f"{latitude:.6f},{longitude:.6f}", {}
        for name in _PROVIDERS:
            if self._settings.undo_with(f"the {name} location", [*providers, "remove-test-provider", name]):
                self._link.shell(*providers, "add-test-provider", name)
            self._link.shell(*providers, "set-test-provider-enabled", name, "true")
            said[name] = self._link.shell(*providers, "set-test-provider-location", name, "--location", place)
        if said["gps"] or not _comes_true(lambda: self._is_at(latitude, longitude)):
            raise self._refusal("the location", said["gps"], 12)

    @property
    def mocks_location(self) -> bool:
        return "provider [mock]" in self._link.probe("dumpsys", "location")

    def state(self, package: str) -> dict[str, object]:
        """Read all that this class can change on a phone with a cable."""
        return {
            "dark mode": self._night_mode(),
            "airplane mode": self._airplane_mode(),
            "Wi-Fi": self._setting("global", "wifi_on") in ("1", _WIFI_DESPITE_AIRPLANE_MODE),
            "the app's language": self.app_locale(package),
            "the permission to mock locations": self._mock_location(),
            "the location": self.mocks_location,
        }

    def _change(
        self,
        what: str,
        read: Callable[[], str | None],
        command: list[str] | Callable[[str], list[str]],
        value: str,
        android: int,
    ) -> None:
        """Set a value, if the old one can be read and so be put back. A list of words gets the value after it."""

        def setting(value: str) -> list[str]:
            return [*command, value] if isinstance(command, list) else command(value)

        if (old := read()) is None:
            raise self._refusal(what, "it cannot be read", android)
        if old.lower() != value.lower():
            self._settings.undo_with(what, setting(old))
            said = self._link.shell(*setting(value))
            if not _comes_true(lambda: (read() or "").lower() == value.lower()):
                raise self._refusal(what, said, android)

    def _set_app_offline(self, offline: bool, package: str) -> None:
        def command(enabled: str) -> list[str]:
            return ["cmd", "connectivity", "set-package-networking-enabled", enabled, package]

        if offline:
            self._change("the firewall", self._firewall, ["cmd", "connectivity", "set-chain3-enabled"], "true", 13)
        self._change(f"the network of {package}", lambda: self._app_network(package), command, _flag(not offline), 13)

    @property
    def is_over_wifi(self) -> bool:
        return bool(_OVER_WIFI.search(self._link.serial))

    # Each of these returns the word that would set what it reads.

    def _night_mode(self) -> str | None:
        mode = re.search(r"Night mode: (\w+)", self._link.probe("cmd", "uimode", "night"))
        return mode[1] if mode else _NIGHT_MODES.get(self._setting("secure", "ui_night_mode"))

    def _airplane_mode(self) -> str | None:
        words = {"enabled": "enable", "disabled": "disable", "1": "enable", "0": "disable"}
        said = self._link.probe("cmd", "connectivity", "airplane-mode")
        return words.get(said) or words.get(self._setting("global", "airplane_mode_on"))

    def _wifi(self) -> str:
        return "enable" if self._setting("global", "wifi_on") == _WIFI_DESPITE_AIRPLANE_MODE else "disable"

    def _firewall(self) -> str | None:
        said = self._link.probe("cmd", "connectivity", "get-chain3-enabled")
        return {"chain:enabled": "true", "chain:disabled": "false"}.get(said)

    def _app_network(self, package: str) -> str | None:
        said = self._link.probe("cmd", "connectivity", "get-package-networking-enabled", package)
        return {f"{package}:allow": "true", f"{package}:deny": "false"}.get(said)

    def _mock_location(self) -> str:
        mode = re.search(r"MOCK_LOCATION: (\w+)", self._link.probe("appops", "get", *_MOCK_LOCATION))
        return mode[1] if mode else "default"

    def _is_at(self, latitude: float, longitude: float) -> bool:
        """Whether the phone reports the place. One that hides coordinates has at least to allow mocking them."""
        report = self._link.probe("dumpsys", "location")
        fixes = re.findall(r"Location\[\w+ (-?\d+\.\d+),(-?\d+\.\d+)", report)
        is_there = (abs(float(north) - latitude) + abs(float(east) - longitude) < _SAME_PLACE for north, east in fixes)
        return any(is_there) if fixes else self._mock_location() == "allow" and "last location=null" not in report

    def _setting(self, table: str, name: str) -> str:
        return self._link.probe("settings", "get", table, name)

    def _refusal(self, what: str, said: str, android: int) -> DeviceError:
        cause = " ".join(said.split())[:150] or "it reads as before"
        return DeviceError(
            f"Phone {self._link.serial} would not change {what} ({cause}). That needs Android {android} or later; on "
            "Xiaomi and OPPO phones, also 'USB debugging (Security settings)' or 'Disable permission monitoring'."
        )


def _flag(value: bool) -> str:
    return str(value).lower()


def _comes_true(check: Callable[[], bool]) -> bool:
    return any(check() for _ in polling(_HOLD_SECONDS, 0.2))
