"""Convert the commands that work on apps and on the phone. Each gets the `appId` of its file's header."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import ValidationError

from devices.actions import PACKAGE
from tasks.files import first_problem
from tasks.flows.device import DeviceSettings
from tasks.maestro import values
from tasks.maestro.source import Unsupported, flag, mapping, options
from tasks.maestro.texts import Step, Texts, expression
from tasks.parameters import without_references

_BROWSER = "com.android.chrome"
_PERMISSIONS = {
    "location": "access_fine_location, access_coarse_location",
    "contacts": "read_contacts, write_contacts",
    "phone": "call_phone, answer_phone_calls",
    "microphone": "record_audio",
    "bluetooth": "bluetooth_connect, bluetooth_scan",
    "storage": "read_external_storage, write_external_storage",
    "notifications": "post_notifications",
    "medialibrary": "read_external_storage, write_external_storage, "
    "read_media_audio, read_media_images, read_media_video",
    "calendar": "read_calendar, write_calendar",
    "sms": "read_sms, receive_sms, send_sms",
}
_ORIENTATIONS = {
    "portrait": "portrait", "landscape_left": "landscape", "landscape_right": "reverse landscape",
    "upside_down": "reverse portrait",
}  # fmt: skip


def _package(given: dict[str, Any], texts: Texts, app: Any) -> str:
    if not given.get("appId", app):
        raise Unsupported("no `appId` says which app")
    package = texts.text(given.get("appId", app))
    if not PACKAGE.fullmatch(without_references(package, "x")):
        raise Unsupported(f"`{package[:60]}` is not an Android package")
    return package


def _launch_app(value: Any, texts: Texts, app: Any) -> list[Step]:
    given = options(value, "appId clearState clearKeychain stopApp permissions arguments", main="appId")
    package = _package(given, texts, app)
    launch: Step = {"restart app" if flag(given.get("stopApp"), default=True) else "open": package}
    if extras := {texts.text(name): texts.text(it) for name, it in mapping(given.get("arguments")).items()}:
        launch["extras"] = extras
    clearing = [{"clear app": package}] if flag(given.get("clearState")) else []
    return [*clearing, *_permissions(given.get("permissions", {"all": "allow"}), texts, package, app), launch]


def _permissions(written: Any, texts: Texts, package: str, app: Any) -> list[Step]:
    """Convert permissions. Maestro sets `all` first, and revokes for any word but `allow`."""
    steps: list[Step] = []
    of_app = {} if package == app and PACKAGE.fullmatch(package) else {"app": package}
    for name, state in sorted(mapping(written).items(), key=lambda item: item[0] != "all"):
        grant, revoke = ({kind: _PERMISSIONS.get(name, name), **of_app} for kind in ("grant", "revoke"))
        allows = values.operation(texts.value(state), "==", values.text_value("allow"))
        if allows.is_constant:
            steps.append(grant if allows.source == "true" else revoke)
        else:
            steps.append({"if true": expression(allows), "then": [grant], "else": [revoke]})
    return steps


def _set_permissions(value: Any, texts: Texts, app: Any) -> list[Step]:
    given = options(value, "appId permissions")
    return _permissions(given.get("permissions"), texts, _package(given, texts, app), app)


def _end_app(kind: str, value: Any, texts: Texts, app: Any) -> list[Step]:
    return [{kind: _package(options(value, "appId", main="appId"), texts, app)}]


def _open_link(value: Any, texts: Texts, app: Any) -> list[Step]:
    given = options(value, "link browser autoVerify", main="link")
    step: Step = {"open link": texts.text(given.get("link"))}
    return [step | ({"app": _BROWSER} if flag(given.get("browser")) else {})]


def _set_location(value: Any, texts: Texts, app: Any) -> list[Step]:
    given = options(value, "latitude longitude")
    settings = {"location": [texts.text(given.get(key)) for key in ("latitude", "longitude")]}
    try:
        DeviceSettings.model_validate({"location": [without_references(it, "0") for it in settings["location"]]})
    except ValidationError as error:
        raise Unsupported(first_problem(error)) from None
    return [{"device": settings}]


def _set_orientation(value: Any, texts: Texts, app: Any) -> list[Step]:
    wanted = texts.value(options(value, "orientation", main="orientation").get("orientation"))
    if not wanted.is_constant:
        lookup = f"{_ORIENTATIONS}[{wanted.operand} | lower]"
        return [{"device": {"orientation": texts.kept(values.compound(lookup, "text"))}}]
    if (orientation := _ORIENTATIONS.get(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", wanted.text or "").lower())) is None:
        raise Unsupported(f"the orientation `{wanted.text}` is not known")
    return [{"device": {"orientation": orientation}}]


def _switch(setting: str, value: Any, texts: Texts, app: Any) -> list[Step]:
    state = texts.text(options(value, "value", main="value").get("value")).lower()
    if state not in ("enabled", "disabled"):
        raise Unsupported("it takes `enabled` or `disabled`")
    return [{"device": {setting: state == "enabled"}}]


def _always(step: Step, value: Any, texts: Texts, app: Any) -> list[Step]:
    options(value, "path", main="path")
    return [dict(step)]


PHONE_COMMANDS: dict[str, Callable[[Any, Texts, Any], list[Step]]] = {
    "launchApp": _launch_app,
    "stopApp": partial(_end_app, "stop app"),
    "killApp": partial(_end_app, "kill app"),
    "clearState": partial(_end_app, "clear app"),
    "setPermissions": _set_permissions,
    "openLink": _open_link,
    "setLocation": _set_location,
    "setOrientation": _set_orientation,
    "setAirplaneMode": partial(_switch, "offline"),
    "setDarkMode": partial(_switch, "dark"),
    "toggleAirplaneMode": partial(_always, {"device": {"offline": "toggle"}}),
    "toggleDarkMode": partial(_always, {"device": {"dark": "toggle"}}),
    "clearKeychain": partial(_always, {"note": "clearKeychain does nothing on Android"}),
    "startRecording": partial(_always, {"note": "No video is made. The run keeps the screen of each step"}),
    "stopRecording": partial(_always, {"note": "The recording would end here"}),
}
