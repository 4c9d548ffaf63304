"""Types text in any language, and reads it back.

There are three routes: the clipboard, setting the field's text, and the adb keyboard. Each replaces what the field
holds, so trying the next route never types the text twice. A secret is left in neither the log nor the clipboard.
"""

from __future__ import annotations

import base64
import contextlib
import re
import time
from collections.abc import Callable
from importlib import resources

from loguru import logger
from uiautomator2._selector import Selector

from devices.adb.apps import Apps
from devices.adb.hold import TemporarySettings
from devices.adb.link import Link, Rejected
from devices.adb.logcat import SERVER_TAGS
from devices.errors import DeviceError, TaskFailed
from devices.hierarchy import Hierarchy, Node
from devices.keyboard import box_row, find_field, first_box, holds, typed_text
from devices.polling import polling
from devices.screen import Screen
from devices.text import checked_text

_ADB_KEYBOARD = "com.github.uiautomator/.AdbKeyboard"
_READ_BACK_SECONDS = 1.5
_PASTE_SECONDS = 0.3  # a game reads the clipboard some frames after the key
_SHORTEST_CODE = 4  # a row of three is more often a date or a time
_WIDEST_SQUARE = 1.35  # width over height; a wider box may be meant for several characters

Check = Callable[[Hierarchy], bool]


class _NotEntered(TaskFailed):
    """No route got the text into the field."""


class TextEntry:
    def __init__(
        self, link: Link, observe: Callable[[], Screen], settings: TemporarySettings, may_install_keyboard: bool
    ) -> None:
        self._link = link
        self._observe = observe
        self._settings = settings
        self._may_install_keyboard = may_install_keyboard

    def enter(self, text: str, screen: Screen, secret: bool) -> None:
        """Replace the text of the focused field, or fill its row of boxes. Fails unless all of the text arrives."""
        checked_text(text, "The text to type")
        hierarchy = screen.hierarchy
        field = hierarchy.focused_field or first_box(hierarchy)
        if field is None and hierarchy.keyboard is None and any(node.editable for node in screen.nodes):
            raise TaskFailed("No field has the focus, so there is nowhere to type. Tap the field first.")
        if field is None:
            self._replace(text, None, secret, lambda _: True)  # a field that is not in the tree cannot be read back
        elif len(text) > 1 and (boxes := box_row(field)):
            self._enter_in_row(text, field, boxes, secret)
        else:
            self._replace(text, field if field.focused else self._focus(field), secret, self._arrived(text, field))

    def _enter_in_row(self, text: str, field: Node, boxes: list[Node], secret: bool) -> None:
        """Type into a row of boxes, which may each take one character, a group of them, or the whole text."""
        code = re.sub(r"[\s-]", "", text)
        if len(code) == len(boxes) >= _SHORTEST_CODE and _take_one_character(boxes):
            self._fill(boxes, list(code), secret)
            return
        # Only trying shows how much a box takes, and whether the app spreads a pasted text over the row.
        rest, whole_arrived = boxes[boxes.index(field) :], self._arrived(text, field)

        def reacted(now: Hierarchy) -> bool:
            return whole_arrived(now) or _texts(rest, now) != list(map(typed_text, rest))

        with contextlib.suppress(_NotEntered):  # a box may refuse all of a text that is too long for it
            self._replace(text, self._focus(field), secret, reacted)
        now = self._observe().hierarchy
        if whole_arrived(now):
            return
        size = len(_texts(rest, now)[0]) or 1
        pieces = [code[start : start + size] for start in range(0, len(code), size)]
        is_code = size == 1 and (len(boxes) >= _SHORTEST_CODE or len(code) == len(boxes))
        if is_code and len(code) > len(rest):
            raise TaskFailed(f"The text has {len(code)} characters, and there are only {len(rest)} boxes for them.")
        if not (is_code or (size > 1 and len(code) == size * len(rest))):
            raise TaskFailed(f"The text did not reach the field. {_what_it_reads(find_field(field, now), secret)}")
        if not _all_hold(rest, pieces, now):
            self._fill(rest, pieces, secret)

    def _fill(self, boxes: list[Node], pieces: list[str], secret: bool) -> None:
        """Empty the boxes, then type one piece into each. Old digits could make the app submit a mixed code."""
        for box, old in reversed(list(zip(boxes, _texts(boxes, self._observe().hierarchy), strict=True))):
            if old:
                focused = self._focus(box)
                self._replace("", focused, secret, self._arrived("", focused))

        def submitted(now: Hierarchy) -> bool:
            """Whether the app took the code, and then left the screen or emptied the boxes."""
            return _has_app(now) and not any(_texts(boxes, now))

        for count, (box, piece) in enumerate(zip(boxes, pieces, strict=False), 1):

            def arrived(now: Hierarchy, count: int = count) -> bool:
                return _all_hold(boxes, pieces[:count], now) or (count == len(pieces) > 1 and submitted(now))

            self._replace(piece, self._focus(box), secret, arrived)

    def _focus(self, box: Node) -> Node:
        """Tap a box unless the app has moved the focus there itself. Returns the box as it is now."""

        def has_focus(now: Hierarchy) -> bool:
            return (found := find_field(box, now)) is not None and found.focused

        screen = self._observe()
        found = find_field(box, screen.hierarchy)
        if found and not found.focused:
            self._link.send("click", *screen.size.pixel(found.box.center))
            found = find_field(box, self._wait_for(has_focus))
        if found is None or not found.focused:
            raise TaskFailed("The text was not entered in full: one of its boxes is gone, or does not take the focus.")
        return found

    def _replace(self, text: str, field: Node | None, secret: bool, arrived: Check) -> None:
        """Try each route until the text has `arrived` in the focused field."""
        routes, is_private = [self.paste], secret or bool(field and field.password)
        if is_private:
            self._silence_server()
            routes = [self._paste_and_forget]
        if field is not None:
            # Other apps can read the clipboard, and keyboards keep its history.
            routes.insert(0 if is_private else 1, self.set_text)
        if self._may_install_keyboard:
            routes.append(self._adb_keyboard)

        reason = ""
        for route in routes:
            try:
                route(text, field)
            except Rejected as refusal:
                if "injection" in str(refusal):
                    raise
                reason = str(refusal)
                continue
            if field is None or arrived(now := self._wait_for(arrived)):
                return
            logger.debug("Typing through {} failed", route.__name__)
            found = find_field(field, now)
            reason = _what_it_reads(found, secret)
            if now.focused_field not in (None, found):
                break  # the next route would type into another field
            if is_private and found and found.text != field.text:
                break  # the field takes this route, so the clipboard would only expose the text
            field = found or field  # so that the next route clears what this one left
        fix = "" if self._may_install_keyboard else " If the phone blocks pasting, set adb_keyboard = true."
        raise _NotEntered(f"The text did not reach the field. {reason}{fix}")

    def _arrived(self, text: str, field: Node) -> Check:
        """The check that one field got the whole of a text."""

        def check(now: Hierarchy) -> bool:
            found = find_field(field, now)
            if found is None:
                # The app took the text and left the screen, unless another field now has only a part of it.
                carried = typed_text(now.focused_field) if now.focused_field else ""
                return _has_app(now) and not (carried and carried != text and text.startswith(carried))
            if holds(found, text):
                return True
            if not text:
                return found.text != field.text  # it shows a hint, which old phones do not mark as one
            return found.password and not found.text and self._hides_passwords()

        return check

    def _wait_for(self, check: Check) -> Hierarchy:
        """The first tree that passes the check, or the last one seen when time runs out."""
        for _ in polling(_READ_BACK_SECONDS, 0.1):
            if check(now := self._observe().hierarchy):
                break
        return now

    def _hides_passwords(self) -> bool:
        """Whether password fields report no text at all, as before Android 8."""
        level = self._link.probe("getprop", "ro.build.version.sdk")
        return level.isdecimal() and int(level) < 26

    def paste(self, text: str, field: Node | None) -> None:
        self._link.send("setClipboard", None, text)
        if field is None or typed_text(field) or field.password:
            with contextlib.suppress(Rejected):  # an empty field refuses; reading back shows any other failure
                self._link.send("clearInputText")
        if text:
            self._link.send("pasteClipboard")

    def _paste_and_forget(self, text: str, field: Node | None) -> None:
        try:
            self.paste(text, field)
            time.sleep(_PASTE_SECONDS)
        finally:
            with contextlib.suppress(DeviceError):
                self._link.send("setClipboard", None, "")

    def _silence_server(self) -> None:
        """Stop the phone's server from logging what it is sent and what it sees, until the phone is put back."""
        for name in (f"log.tag.{tag}" for tag in SERVER_TAGS):
            if (level := self._link.probe("getprop", name)) != "S":
                self._settings.undo_with(name, ["setprop", name, level if level.isalpha() else ""])
                self._link.probe("setprop", name, "S")

    def set_text(self, text: str, field: Node | None) -> None:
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
            self._settings.restore("secure default_input_method")


def _take_one_character(boxes: list[Node]) -> bool:
    """Whether the boxes are plainly for one character each: they are square, or all hold one now."""
    left, top, right, bottom = boxes[0].bounds
    return right - left <= _WIDEST_SQUARE * (bottom - top) or all(len(typed_text(box)) == 1 for box in boxes)


def _texts(boxes: list[Node], now: Hierarchy) -> list[str]:
    return [typed_text(found) if (found := find_field(box, now)) else "" for box in boxes]


def _all_hold(boxes: list[Node], pieces: list[str], now: Hierarchy) -> bool:
    found = [find_field(box, now) for box in boxes]
    return all(box is not None and holds(box, piece) for box, piece in zip(found, pieces, strict=False))


def _has_app(hierarchy: Hierarchy) -> bool:
    """False for a failed dump, which says nothing about a field."""
    return len(hierarchy.app_nodes) > 1


def _what_it_reads(field: Node | None, secret: bool) -> str:
    if field is None or field.password:
        return "It could not be read back."
    return "It reads something else." if secret else f"It reads {field.text!r}."
