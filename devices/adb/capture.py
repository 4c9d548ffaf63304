"""Capture a phone's screen: its screenshot and its view tree."""

from __future__ import annotations

import base64
import binascii
import contextlib
import re
import time
from functools import partial

from devices.adb.link import Link, Rejected, in_background
from devices.errors import DeviceError, UsageError
from devices.geometry import Size
from devices.hierarchy import DUMP_DEPTH
from devices.screen import Screen

_CAPTURE_ATTEMPTS = 4
_BYTES_PER_BLACK_PIXEL = 0.05  # at most, in a JPEG with its status bar


def capture(link: Link) -> Screen:
    """Take a screenshot and a dump at the same time. Either may be missing, which `Screen.gaps` reports."""
    for _ in range(_CAPTURE_ATTEMPTS):
        image = in_background(partial(screenshot, link))
        xml = dump(link)
        if screen := screen_of(link, image.result(), xml):
            return screen
        time.sleep(0.3)
    raise DeviceError(
        f"Phone {link.serial} gives neither a screenshot nor a view tree, so nothing can be seen. Leave the "
        "protected screen that it is on, or restart it."
    )


def screenshot(link: Link) -> bytes | None:
    """Take a screenshot. None if the phone refuses."""
    with contextlib.suppress(Rejected, binascii.Error):
        image = base64.b64decode(link.read("takeScreenshot", 1, 80) or "")
        if image.startswith((b"\xff\xd8", b"\x89PNG")):
            return image
    return None


def dump(link: Link) -> bytes | None:
    """Dump the view tree. None if two attempts give no tree."""
    for _ in range(2):
        with contextlib.suppress(Rejected):
            xml = link.read("dumpWindowHierarchy", False, DUMP_DEPTH)
            if isinstance(xml, str) and "<node" in xml:
                return xml.encode(errors="replace")
    return None


def screen_of(link: Link, image: bytes | None, xml: bytes | None) -> Screen | None:
    """Make a screen from a screenshot and a dump, leaving out one that is damaged or blank."""
    try:
        screen = Screen(image, xml)
        has_tree = bool(screen.nodes)
        # A protected screen may come as a valid black picture.
        blank = not _cannot_be_black(screen) and (
            screen.thumbnail is None or (screen.thumbnail[8:-8].max() < 6 and screen.hierarchy.has_usable_tree)
        )
    except UsageError:
        return Screen(image) if image else None
    except OSError:
        return screen_of(link, None, xml)
    if not blank:
        return screen
    return Screen(None, xml, _display(link, screen)) if has_tree else None


def _display(link: Link, screen: Screen) -> Size:
    """The display's size. Never cached, as phones fold and turn. An override size is printed last, and wins."""
    if screen.image is not None:
        return screen.size
    sizes = re.findall(r"size: (\d+)x(\d+)", link.probe("wm", "size"))
    if not sizes:
        return screen.size
    width, height = map(int, sizes[-1])
    return Size(height, width) if screen.hierarchy.rotation % 2 else Size(width, height)


def _cannot_be_black(screen: Screen) -> bool:
    """Whether the screenshot is a complete JPEG that is too large to be all black. This saves decoding it."""
    image, (width, height) = screen.image or b"", screen.size
    return image.endswith(b"\xff\xd9") and len(image) > _BYTES_PER_BLACK_PIXEL * width * height
