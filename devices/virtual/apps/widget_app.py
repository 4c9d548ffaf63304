"""An app made of pages of widgets, laid out from its state for every dump, screenshot and touch."""

from __future__ import annotations

import time
from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from PIL import Image

from devices.geometry import Box, Pixel
from devices.virtual.apps.app import App, jpeg
from devices.virtual.faults import Fault
from devices.virtual.ui import system
from devices.virtual.ui.dump import dump
from devices.virtual.ui.page import Page
from devices.virtual.ui.paint import appearance, paint
from devices.virtual.ui.view import Handler, Scroller, View, Window

Layout = Callable[[Page], None]


@lru_cache(maxsize=128)
def _kept_picture(looks: Hashable) -> list[bytes]:
    """Return the list that holds a screen's picture once any phone has painted it, which costs several captures."""
    return []


@dataclass
class Visit:
    layout: Layout
    scroller: Scroller = field(default_factory=Scroller)


class WidgetApp(App):
    @abstractmethod
    def first_page(self, page: Page) -> None: ...

    def restart(self) -> None:
        self.visits = [Visit(self.first_page)]
        self.dialog: tuple[Layout, float] | None = None
        self.focus = None
        self.keyboard_up = False

    @property
    def scroller(self) -> Scroller:
        return self.visits[-1].scroller

    def go(self, layout: Layout, replace: bool = False) -> None:
        self.visits[0 if replace else len(self.visits) :] = [Visit(layout)]
        self.dialog, self.focus, self.keyboard_up = None, None, False

    def to(self, layout: Layout, replace: bool = False) -> Handler:
        return lambda: self.go(layout, replace)

    def ask(self, layout: Layout, height: float) -> None:
        self.dialog, self.focus, self.keyboard_up = (layout, height), None, False

    def up(self) -> None:
        self.keyboard_up = False
        self.back()

    def back(self) -> bool:
        if self.keyboard_up:
            self.keyboard_up = False
        elif self.dialog:
            self.dialog = None
        elif len(self.visits) > 1:
            self.visits.pop()
            self.focus = None
        else:
            return False
        return True

    def submit(self) -> None:
        self.keyboard_up = False
        if self.focus and self.focus.on_submit:
            self.focus.on_submit()

    def translated(self, text: str) -> str:
        """Return a view's text in the app's language."""
        return text

    def extra_windows(self, screen: Box) -> list[Window]:
        """Windows over the app's own, bottom first. They may belong to other packages."""
        return []

    def tap(self, at: Pixel, held: bool) -> None:
        for view in self._under(at):
            handler = (held and view.on_hold) or view.on_tap
            if not (handler or view.edits or view.slides):
                continue
            if not view.enabled:
                return
            if view.edits:
                self._focus_on(view)
            elif view.slides and view.slides.takes_taps:
                view.slides.move_to(at.x / self._scale, view.box)
            elif handler:
                handler()
            return

    def swipe(self, path: Sequence[Pixel], ms: float) -> None:
        leftward, upward = ((start - end) / self._scale for start, end in zip(path[0], path[-1], strict=True))
        sideways, fling = abs(leftward) > abs(upward), 2 if ms < 200 else 1
        for view in self._under(path[0]):
            if view.on_drag:
                view.on_drag()
            elif view.slides and view.enabled and sideways:
                view.slides.move_to(path[-1].x / self._scale, view.box)
            elif view.scrolls and view.scrolls.sideways == sideways:
                view.scrolls.move((leftward if sideways else upward) * fling)
            else:
                continue
            return

    def _focus_on(self, view: View) -> None:
        self.focus, self.keyboard_up = view.edits, True
        for holder in self._windows()[0].root.children:
            if holder.scrolls and not holder.scrolls.sideways:  # Android keeps the focused field above the keyboard
                holder.scrolls.move(max(0, view.box.y2 - holder.box.y2))

    def dump(self) -> str:
        return dump(self._windows(), self._scale, self.phone.rotation, self.focus)

    def screenshot(self) -> bytes:
        windows = self._windows() + self._toast()
        looks = tuple((window.modal, appearance(window.root)) for window in windows)
        if not (kept := _kept_picture((looks, self.size, self._scale, self._theme))):
            paper = Image.new("RGB", self.size, self._theme.paper)
            kept.append(jpeg(paint(windows, paper, self._scale, self._theme)))
        return kept[0]

    def _windows(self) -> list[Window]:
        """Every window on the screen, bottom first."""
        theme, screen, bar = self._theme, self._screen_box, self._navigation_bar()
        keyboard = self._keyboard(bar[0].root.box.y1 if bar else screen.y2)
        bottom = min((window.root.box.y1 for window in keyboard + bar), default=screen.y2)
        above = [*keyboard, *self._overlays(), system.status_bar(screen, theme), *bar]

        page = Page(screen, theme, system.STATUS_BAR, bottom)
        self.visits[-1].layout(page)
        if Fault.ANIMATION in self.phone.faults:
            ticks = int(time.monotonic() * 30)
            corner = Box(screen.x2 / 2 + 20, 30, screen.x2 / 2 + 60, 54)
            page.root.children.append(View("TextView", corner, f"{ticks % 997}", "ticker", fill=theme.card))
        windows = [Window(self.package, page.root)]
        if self.dialog:
            layout, height = self.dialog
            x, y = screen.center
            card = Page(Box(x - 156, y - height / 2, x + 156, y + height / 2), theme, top=8)
            card.root.radius = 16
            layout(card)
            windows.append(Window(self.package, card.root, modal=True))
        for window in windows:
            self._translate(window.root)
        return windows + self.extra_windows(screen) + above

    def _translate(self, view: View) -> None:
        view.text, view.description = self.translated(view.text), self.translated(view.description)
        for child in view.children:
            self._translate(child)

    def _toast(self) -> list[Window]:
        """A toast's window, which is drawn but is in no dump and takes no touch."""
        if not (text := self.phone.visible_toast):
            return []
        x, y = self._screen_box.center.x, self._screen_box.y2 - 130
        box = Box(x - 130, y - 20, x + 130, y + 20)
        pill = View("TextView", box, text, fill="#444", ink="#fff", font=14, centered=True, radius=20)
        return [Window(self.package, pill, takes_touches=False)]

    def _keyboard(self, bottom: float) -> list[Window]:
        if not (self.focus and self.keyboard_up):
            return []
        has_arrow = Fault.KEYBOARD_ARROW in self.phone.faults
        bottom -= system.NAVIGATION_BAR if has_arrow else 0
        keys = system.keyboard(self._screen_box, bottom, self._theme, self.focus, self.submit)
        return [system.with_hide_arrow(keys, self._theme, self.back) if has_arrow else keys]

    def _under(self, at: Pixel) -> list[View]:
        return self._views_at(at, self._windows())
