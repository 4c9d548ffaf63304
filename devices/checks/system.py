"""Checks of the phone's system: its server, its packages, and each setting that a flow can change."""

from __future__ import annotations

from collections.abc import Callable

from devices.adb.health import read_health
from devices.adb.server import phone_identity
from devices.checks.bench import SETTINGS, Bench, Figures, NotChecked, require, timed
from devices.checks.looking import agreed_size
from devices.errors import TaskFailed
from devices.polling import polling

_OPEN_SEA = (-30.0, -20.0)  # in no time zone that the phone could switch to
_LEVELS = {10: 29, 11: 30, 12: 31, 13: 33}  # of the API, by Android's version


def server_restart(bench: Bench) -> Figures:
    _, ms = timed(bench.phone.link.restart)
    require(bench.phone.link.info(), "The automation server does not describe the display after a restart.")
    return {"ms": ms}


def identity(bench: Bench) -> Figures:
    first, second = (phone_identity(bench.address, bench.phone.serial) for _ in range(2))
    require(first and first == second, "The phone gives no lasting id, so it counts twice if adb lists it twice.")
    return {}


def health(bench: Bench) -> Figures:
    unread = [name for name, value in read_health(bench.phone.link)._asdict().items() if value is None]
    require(not unread, f"A farm cannot watch this phone's health, as it does not report: {', '.join(unread)}.")
    return {}


def staying_awake(bench: Bench) -> Figures:
    timeout = bench.phone.link.probe("settings", "get", "system", "screen_off_timeout")
    require(timeout == "1800000", "The screen's time-out cannot be set, so the phone may sleep during a run.")
    require(not bench.phone.is_asleep_or_locked(), "The phone is reported as asleep or locked, after being woken.")
    return {}


def app_list(bench: Bench) -> Figures:
    require(SETTINGS in bench.phone.apps.installed(), "Settings is not among the listed packages.")
    require(bench.phone.apps.build(SETTINGS).code, "The version of Settings cannot be read.")
    require(all(bench.phone.apps.hardware()), "The processor or the density, which choose splits, cannot be read.")
    return {}


def rotation(bench: Bench) -> Figures:
    width, height = bench.open_settings().size
    figures: Figures = {}

    def turn() -> None:
        try:
            bench.phone.turn(landscape=width < height)
        except TaskFailed:
            raise NotChecked("Settings allows one orientation only.") from None
        figures.update(agreed_size(bench, bench.look()))

    return _change_and_restore(bench, turn) | figures


def dark_mode(bench: Bench) -> Figures:
    environment = bench.phone.environment
    return _change_and_restore(bench, lambda: environment.set_dark(not environment.is_dark), 10)


def app_language(bench: Bench) -> Figures:
    other = "fr-FR" if bench.phone.locale(SETTINGS).startswith("de") else "de-DE"
    return _change_and_restore(bench, lambda: bench.phone.environment.set_locale(other, SETTINGS), 13)


def location(bench: Bench) -> Figures:
    if bench.phone.environment.mocks_location:
        raise NotChecked("Another tool is mocking the location, and its place would be lost.")
    return _change_and_restore(bench, lambda: bench.phone.environment.set_location(*_OPEN_SEA), 12)


def offline(bench: Bench) -> Figures:
    environment = bench.phone.environment
    if environment.is_over_wifi:
        raise NotChecked("Airplane mode would cut adb over Wi-Fi. Use a cable.")
    if environment.is_offline(SETTINGS):
        raise NotChecked("The phone is in airplane mode, and is not taken out of it.")
    return _change_and_restore(bench, lambda: environment.set_offline(True, SETTINGS), 11)


def _change_and_restore(bench: Bench, change: Callable[[], None], android: int | None = None) -> Figures:
    """Make a change, which reads itself back, then undo it as the end of a flow does."""
    if android and 0 < bench.android_level < _LEVELS[android]:
        raise NotChecked(f"That needs Android {android} or later.")
    before = _state(bench)
    try:
        _, ms = timed(change)
    except Exception:  # not an interrupt, which a failure to restore must not replace
        _restore(bench, before)
        raise
    _restore(bench, before)
    return {"ms": ms}


def _restore(bench: Bench, before: dict[str, object]) -> None:
    bench.phone.put_back()
    for _ in polling(bench.timeout, 0.2):
        if (now := _state(bench)) == before:
            break
    left = ", ".join(name for name in before if now[name] != before[name])
    require(not left, f"This did not go back to what it was, so set it by hand: {left}.")


def _state(bench: Bench) -> dict[str, object]:
    probe = bench.phone.link.probe
    auto_rotate, angle = (probe("settings", "get", "system", it) for it in ("accelerometer_rotation", "user_rotation"))
    locked = angle if auto_rotate == "0" else None  # otherwise the phone may write it
    return {"auto-rotate": auto_rotate, "rotation": locked, **bench.phone.environment.state(SETTINGS)}
