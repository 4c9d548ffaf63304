"""The windows that Android adds around an app: the status bar, the navigation buttons and the keyboard."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from devices.geometry import Box
from devices.virtual.ui.view import Field, Handler, Theme, View, Window
from devices.windows import SYSTEM_UI

STATUS_BAR = 24
NAVIGATION_BAR = 48
KEYBOARD_PACKAGE = "com.google.android.inputmethod.latin"
LAUNCHER_PACKAGE = "com.android.launcher3"
_KEY_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")


def time_of_day() -> str:
    return time.strftime("%H:%M")


def status_bar(screen: Box, theme: Theme) -> Window:
    clock = View("TextView", Box(16, 0, 70, STATUS_BAR), time_of_day(), "clock", font=13)
    bar = View("FrameLayout", screen._replace(y2=STATUS_BAR), id="status_bar", children=[clock], fill=theme.card)
    return Window(SYSTEM_UI, bar)


def navigation_bar(package: str, screen: Box, theme: Theme, back: Handler, home: Handler) -> Window:
    bar = View(
        "FrameLayout", screen._replace(y1=screen.y2 - NAVIGATION_BAR), id="navigation_bar_frame", fill=theme.card
    )
    third = screen.width / 3
    for place, (name, handler) in enumerate([("back", back), ("home", home), ("recent", lambda: None)]):
        box = bar.box._replace(x1=third * place, x2=third * (place + 1))
        bar.children.append(View("ImageView", box, id=name, description=name.title(), icon=name, on_tap=handler))
    return Window(package, bar)


def keyboard(screen: Box, bottom: float, theme: Theme, field: Field, submit: Handler) -> Window:
    key_height = min(48, screen.height / 11)
    top = bottom - key_height * (len(_KEY_ROWS) + 1)
    area = View("FrameLayout", screen._replace(y1=top, y2=bottom), id="android:id/inputArea", fill=theme.card)

    def edit(change: Callable[[str], str]) -> None:
        field.enter(change(field.value))

    def key(label: str, row: int, column: float, columns: float, handler: Handler, id: str = "") -> None:
        unit = screen.width / 10
        box = Box(column * unit, top + row * key_height, (column + columns) * unit, top + (row + 1) * key_height)
        cap = View("View", Box(box.x1 + 2, box.y1 + 3, box.x2 - 2, box.y2 - 3), fill=theme.paper, radius=5)
        cap.text, cap.centered, cap.font = label, True, 16 if len(label) == 1 else 12
        area.children.append(View("FrameLayout", box, id=id, description=label, children=[cap], on_tap=handler))

    for row, letters in enumerate(_KEY_ROWS):
        for column, letter in enumerate(letters):
            typing = partial(edit, partial(lambda letter, value: value + letter, letter))
            key(letter, row, column + (10 - len(letters)) / 2, 1, typing)
    key("Delete", 3, 8.5, 1.5, partial(edit, lambda value: value[:-1]))
    key("Space", 4, 2, 6, partial(edit, lambda value: value + " "))
    key(field.action, 4, 8, 2, submit, "key_pos_ime_action")
    return Window(KEYBOARD_PACKAGE, area)


def with_hide_arrow(keys: Window, theme: Theme, hide: Handler) -> Window:
    """Add the strip that a keyboard has under its keys on a phone that navigates by gestures."""
    box = keys.root.box
    strip = Box(box.x1, box.y2, box.x2, box.y2 + NAVIGATION_BAR)
    arrow = View("ImageView", strip._replace(x2=72), id="android:id/input_method_nav_back", icon="back", on_tap=hide)
    return Window(keys.package, View("FrameLayout", box.union(strip), children=[keys.root, arrow], fill=theme.card))
