"""Typing in any language. Every route replaces the field's text, so falling back can never type it twice."""

from __future__ import annotations

import base64
import contextlib
import time
from collections.abc import Callable
from importlib import resources

from loguru import logger
from uiautomator2._selector import Selector

from devices.adb.apps import Apps
from devices.adb.hold import BorrowedSettings
from devices.adb.link import Link, Rejected
from devices.errors import TaskFailed
from devices.hierarchy import Node
from devices.keyboard import holds, same_field, typed_text
from devices.screen import Screen
from devices.text import checked_text

_ADB_KEYBOARD = "com.github.uiautomator/.AdbKeyboard"
_READ_BACK_SECONDS = 1.5


class TextEntry:
    def __init__(
        self, link: Link, observe: Callable[[], Screen], settings: BorrowedSettings, may_install_keyboard: bool
    ) -> None:
        self._link = link
        self._observe = observe
        self._settings = settings
        self._may_install_keyboard = may_install_keyboard

    def enter(self, text: str, screen: Screen, secret: bool) -> None:
        checked_text(text, "The text to type")
        field = screen.hierarchy.focused_field
        if field is None and screen.hierarchy.keyboard is None and any(node.editable for node in screen.nodes):
            raise TaskFailed("No field has the focus, so there is nowhere to type. Tap the field first.")
        routes = [self._paste]
        if field is not None:
            # The phone logs what is put on its clipboard.
            routes.insert(0 if secret or field.password else 1, self._set_text)
        if self._may_install_keyboard:
            routes.append(self._adb_keyboard)

        why = ""
        for route in routes:
            try:
                route(text, field)
                why = self._read_back(text, field, secret)
            except Rejected as refusal:
                if "injection" in str(refusal):
                    raise
                why = str(refusal)
            if not why:
                return
            logger.debug("Typing through {} failed", route.__name__)
        fix = "" if self._may_install_keyboard else " If the phone blocks pasting, set adb_keyboard = true."
        raise TaskFailed(f"The text did not reach the field. {why}{fix}")

    def _hides_passwords(self) -> bool:
        """Before Android 8, a password field reports no text at all."""
        level = self._link.probe("getprop", "ro.build.version.sdk")
        return level.isdecimal() and int(level) < 26

    def _paste(self, text: str, field: Node | None) -> None:
        self._link.send("setClipboard", None, text)
        if field is None or typed_text(field) or field.password:
            with contextlib.suppress(Rejected):  # nothing to clear; the read-back tells if there was
                self._link.send("clearInputText")
        if text:
            self._link.send("pasteClipboard")

    def _set_text(self, text: str, field: Node | None) -> None:
        assert field is not None
        self._link.send("setText", Selector(focused=True, className=field.class_name), text)

    def _adb_keyboard(self, text: str, field: Node | None) -> None:
        if _ADB_KEYBOARD not in self._link.shell("ime", "list", "-s", "-a"):
            with resources.as_file(resources.files("uiautomator2") / "assets" / "app-uiautomator.apk") as apk:
                Apps(self._link).install([apk])
        self._link.shell("ime", "enable", _ADB_KEYBOARD)
        self._settings.set("secure", "default_input_method", _ADB_KEYBOARD)
        try:
            time.sleep(0.5)  # the keyboard has to bind before it hears broadcasts
            self._link.shell("am", "broadcast", "-a", "ADB_KEYBOARD_CLEAR_TEXT")
            encoded = base64.b64encode(text.encode()).decode()
            said = self._link.shell("am", "broadcast", "-a", "ADB_KEYBOARD_INPUT_TEXT", "--es", "text", encoded)
            if "result=-1" not in said:
                raise Rejected("The adb keyboard does not receive broadcasts on this phone.")
        finally:
            self._settings.give_back("secure default_input_method")

    def _read_back(self, text: str, field: Node | None, secret: bool) -> str:
        """What is wrong, or nothing. A field that the tree never showed cannot be read back."""
        if field is None:
            return ""
        deadline = time.monotonic() + _READ_BACK_SECONDS
        while True:
            hierarchy = self._observe().hierarchy
            now = hierarchy.focused_field
            if now is not None and holds(now, text):
                return ""
            if hierarchy.has_usable_tree and (now is None or not same_field(field, now)):
                # The app took the text and moved on, as one-time code fields do, unless the field is still as it was.
                left = [
                    n
                    for n in hierarchy.nodes
                    if n.editable and (n.resource_id, n.box) == (field.resource_id, field.box)
                ]
                if not left or left[0].text != field.text or holds(left[0], text):
                    return ""
            if now is not None and not text and now.text != field.text:
                return ""  # cleared, and showing a hint that old phones do not mark as one
            if time.monotonic() > deadline:
                if now and now.password and not now.text and self._hides_passwords():
                    return ""
                if now is None or now.password:
                    return "It could not be read back."
                return "It reads something else." if secret else f"It reads {now.text!r}."
            time.sleep(0.1)
