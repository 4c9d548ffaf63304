"""The windows that makers and other apps float over whichever app is in front. Each is switched on by a fault."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

from devices.geometry import Box
from devices.virtual.faults import Fault
from devices.virtual.ui.view import View, Window
from devices.windows import SYSTEM_UI

_GREY = "#5b6270"


def overlays(screen: Box, faults: Collection[Fault], on_tap: Callable[[Fault], object]) -> list[Window]:
    """The overlays that the faults ask for, bottom first. `on_tap` is told which one took a tap."""
    right, bottom = screen.x2, screen.y2
    kinds = {
        Fault.SIDE_HANDLE: ("com.maker.sidebar", "Side panel", Box(right - 14, 150, right, 250)),
        Fault.BUBBLE: ("com.example.chat", "Chat", Box(right - 64, bottom * 0.6, right - 4, bottom * 0.6 + 60)),
        Fault.HEADS_UP: (SYSTEM_UI, "Lunch at noon?", Box(8, 28, right - 8, 128)),
        Fault.CLIPBOARD_PREVIEW: (SYSTEM_UI, "Copied text", Box(8, bottom - 150, 200, bottom - 56)),
    }
    windows = []
    for fault, (package, label, box) in kinds.items():
        if fault in faults:
            view = View("TextView", box, description=label, on_tap=partial(on_tap, fault), fill=_GREY, radius=7)
            windows.append(Window(package, View("FrameLayout", box, children=[view])))
    if Fault.GESTURE_STRIPS in faults:
        strips = (Box(0, 36, 13, bottom), Box(right - 13, 36, right, bottom), Box(0, bottom - 34, right, bottom))
        windows += [Window("gesture", View("View", strip), takes_touches=False) for strip in strips]
    return windows
