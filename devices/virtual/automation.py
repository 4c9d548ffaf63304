"""The on-phone uiautomator2 server: JSON-RPC over HTTP."""

from __future__ import annotations

import base64
import functools
import json
import re
import time
from collections.abc import Callable
from typing import Any

from PIL import Image

from devices.geometry import Pixel
from devices.virtual.apps.app import jpeg
from devices.virtual.faults import Fault
from devices.virtual.log import SERVER_PID
from devices.virtual.phone import VirtualPhone
from devices.virtual.ui.dump import cut_below

_STALE_SECONDS = 0.5
_ACTIONS_BEFORE_DYING = 2
_LONGEST_LOG_LINE = 4000
_DENIED = "java.lang.SecurityException: Injecting to another application requires INJECT_EVENTS permission"


class JavaError(Exception):
    pass


class Automation:
    def __init__(self, phone: VirtualPhone) -> None:
        self.running = False
        self._phone = phone
        self._stale = ("", 0.0)
        self._actions = 0
        self._busy_seconds = 0.0  # how long the current input takes
        self._reads: dict[str, Callable[..., object]] = {
            "takeScreenshot": self._screenshot,
            "dumpWindowHierarchy": self._dump,
            "deviceInfo": self._info,
            "getClipboard": lambda: phone.clipboard,
            "setClipboard": self._set_clipboard,
            "getLastToast": lambda: phone.last_toast,
            "clearLastToast": lambda: setattr(phone, "last_toast", None),
            "wakeUp": lambda: phone.faults.discard(Fault.ASLEEP),
        }
        self._inputs: dict[str, Callable[..., object]] = {
            "click": lambda x, y, ms=100: self._touch([x, y], ms),
            "swipe": lambda *numbers: self._swipe(numbers[:4], numbers[4]),
            "swipePoints": lambda numbers, steps: self._swipe(numbers, steps * (len(numbers) // 2 - 1)),
            "gesture": self._gesture,
            "pressKeyCode": lambda code, meta=0: phone.key(code),
            "pasteClipboard": self._paste,
            "clearInputText": lambda: phone.type("", replace=True),
            "setText": self._set_text,
        }

    def answer(self, body: bytes) -> bytes | None:
        """Answer one JSON-RPC request. None means that the connection is dropped."""
        request, asked = json.loads(body), time.monotonic()
        method, params = request["method"], request.get("params") or []
        reply: dict[str, Any] = {"jsonrpc": "2.0", "id": request.get("id")}
        # A capture shows the moment when it was asked for, and arrives late.
        delays = {"takeScreenshot": self._phone.screenshot_delay, "dumpWindowHierarchy": self._phone.dump_delay}
        try:
            with self._phone.lock:
                self._phone.catch_up()
                self._phone.calls[method] += 1
                self._log("UIAutomatorStub", f"URI: /jsonrpc/0, Method: POST, files: {{postData={body.decode()}}}")
                if method in self._inputs:
                    failing = self._phone.faults & {Fault.CRASH, Fault.ANR}
                    self._busy_seconds = 0
                    self._inject(method, params)
                    struck = failing - self._phone.faults
                    delays[method] = self._phone.frozen_seconds if Fault.ANR in struck else self._busy_seconds
                    if Fault.LOST_REPLY in self._phone.faults:
                        return None
                    reply["result"] = not struck
                elif method in self._reads and not (method.endswith("Toast") and Fault.NO_TOASTS in self._phone.faults):
                    reply["result"] = self._reads[method](*params)
                else:
                    reply["error"] = {"code": -32601, "message": "method not found"}
        except JavaError as error:
            reply["error"] = {"code": -32001, "message": str(error).partition(":")[0], "data": str(error)}
        time.sleep(max(0.0, asked + delays.get(method, 0) - time.monotonic()))
        return json.dumps(reply).encode()

    def _inject(self, method: str, params: list[Any]) -> None:
        faults = self._phone.faults
        if Fault.INJECTION_DENIED in faults:
            raise JavaError(_DENIED)
        if Fault.STALE_DUMP in faults:
            self._stale = (self._phone.front.dump(), time.monotonic() + _STALE_SECONDS)
        self._inputs[method](*params)
        self._actions += 1
        if Fault.SERVER_DIES in faults and self._actions % _ACTIONS_BEFORE_DYING == 0:
            self.running = False
        if Fault.DEAD_OBJECT in faults:
            raise JavaError("android.os.DeadObjectException")

    def _touch(self, numbers: Any, ms: float) -> None:
        self._phone.touch([Pixel(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)], ms)

    def _swipe(self, numbers: Any, steps: int) -> None:
        self._touch(numbers, self._take_steps(steps))

    def _take_steps(self, steps: int) -> int:
        """Return how many milliseconds a gesture of so many steps lasts."""
        slow = Fault.SLOW_SWIPES in self._phone.faults
        ms = steps * (20 if slow else 5)
        self._busy_seconds = ms / 1000 if slow else 0
        return ms

    def _gesture(self, selector: dict[str, Any], *points_and_steps: Any) -> None:
        """The selector is never looked up. Each step is cut to whole pixels, so the last move may fall short."""
        points, steps = [Pixel(**point) for point in points_and_steps[:4]], points_and_steps[4] or 1
        reached = [
            Pixel(*(since + int((to - since) / steps) * steps for since, to in zip(start, end, strict=True)))
            for start, end in zip(points[:2], points[2:], strict=True)
        ]
        self._phone.two_fingers(points[:2], reached, self._take_steps(steps))

    def _log(self, tag: str, message: str) -> None:
        self._phone.logcat.write(SERVER_PID, "D", tag, message[:_LONGEST_LOG_LINE])

    def _paste(self) -> None:
        if Fault.PASTE_IGNORED not in self._phone.faults:
            self._phone.type(self._phone.clipboard, replace=False)

    def _set_text(self, selector: dict[str, Any], text: str) -> None:
        if not (selector.get("focused") and self._phone.front.focus):
            raise JavaError("androidx.test.uiautomator.UiObjectNotFoundException")
        self._log("UiObject2", f"Setting text to '{text}'.")
        if Fault.SET_TEXT_IGNORED not in self._phone.faults:
            self._phone.type(text, replace=True)

    def _set_clipboard(self, label: str | None, text: str) -> None:
        if Fault.CLIPBOARD_DENIED in self._phone.faults:
            raise JavaError("java.lang.SecurityException: Package android does not belong to 2000")
        self._phone.clipboard = text

    def _screenshot(self, scale: float, quality: int) -> str | None:
        phone = self._phone
        if Fault.SCREENSHOT_REFUSED in phone.faults:
            return None
        dark = phone.faults & {Fault.SCREENSHOT_BLACK, Fault.ASLEEP}
        return _in_base64(jpeg(Image.new("RGB", phone.front.size)) if dark else phone.front.screenshot())

    def _dump(self, compressed: bool = False, max_depth: int = 50, *options: object) -> str | None:
        phone = self._phone
        if Fault.NULL_DUMP in phone.faults:
            return None
        if phone.faults & {Fault.EMPTY_DUMP, Fault.ASLEEP}:
            return f'<hierarchy rotation="{phone.rotation}" />'
        if Fault.BARE_ROOT in phone.faults:
            root = 'class="android.widget.FrameLayout" bounds="[0,0][{},{}]"'.format(*phone.front.size)
            return f'<hierarchy rotation="{phone.rotation}"><node package="{phone.front.package}" {root} /></hierarchy>'
        xml = self._stale[0] if time.monotonic() < self._stale[1] else phone.front.dump()
        xml = cut_below(xml, max_depth)
        self._log("uidumper", " ".join(re.findall(r' text="[^"]+"', xml)))
        self._log("AccessibilityNodeInfoDumper", "Fetch time: 12ms")
        return xml[: xml.rindex("</node>") + 3] if Fault.CUT_DUMP in phone.faults else xml

    def _info(self) -> dict[str, object]:
        phone = self._phone
        return {
            "currentPackageName": phone.front.package,
            "displayWidth": phone.front.size.width,
            "displayHeight": phone.front.size.height,
            "displayRotation": phone.rotation,
            "screenOn": Fault.ASLEEP not in phone.faults,
            "sdkInt": 34,
        }


@functools.lru_cache(maxsize=16)
def _in_base64(picture: bytes) -> str:
    """In lines, as Android writes it. That is slow, and a phone at rest sends the same picture again."""
    return base64.encodebytes(picture).decode()
