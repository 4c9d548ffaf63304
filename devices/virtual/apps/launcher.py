"""The screens that belong to no app under test: home, lock, error dialog and a debug tool's."""

from __future__ import annotations

from functools import partial

from devices.geometry import Box
from devices.hierarchy import SYSTEM_UI
from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.faults import Fault
from devices.virtual.ui.page import Page
from devices.virtual.ui.system import LAUNCHER_PACKAGE
from devices.virtual.ui.view import View

_COLUMNS = 4
_TINTS = ("#5f6b7a", "#e0662b", "#1f9d63", "#8a4fd3")


class Launcher(WidgetApp):
    package = LAUNCHER_PACKAGE
    label = "Launcher"

    def first_page(self, page: Page) -> None:
        page.band(60)
        page.scrolling(self.scroller)
        apps = list(self.phone.apps.values())
        for first in range(0, len(apps), _COLUMNS):
            band = page.band(104, 8)
            width = band.width / _COLUMNS
            for column, app in enumerate(apps[first : first + _COLUMNS]):
                cell = band._replace(x1=band.x1 + column * width, x2=band.x1 + (column + 1) * width)
                disc = Box(cell.center.x - 28, cell.y1 + 8, cell.center.x + 28, cell.y1 + 64)
                parts = [
                    View("ImageView", disc, icon=app.icon, ink="#fff", fill=_TINTS[column], radius=28),
                    View(
                        "TextView", cell._replace(y1=cell.y1 + 68, y2=cell.y1 + 92), app.label, font=13, centered=True
                    ),
                ]
                page.add(View("LinearLayout", cell, children=parts, on_tap=partial(self.phone.launch, app.package)))


class LockScreen(WidgetApp):
    package = SYSTEM_UI
    label = "Lock screen"

    def first_page(self, page: Page) -> None:
        page.band(200)
        secure = Fault.PIN_LOCK in self.phone.faults
        page.text("Enter your PIN" if secure else "Swipe up to open", "keyguard_indication_text", 22)


class NotResponding(WidgetApp):
    package = "android"
    label = "System UI isn't responding"

    def first_page(self, page: Page) -> None:
        page.band(260)
        page.text(self.label, "android:id/alertTitle", 20)
        page.button("Close app", partial(self._answer, "close"), "android:id/aerr_close")
        page.button("Wait", partial(self._answer, "wait"), "android:id/aerr_wait")

    def _answer(self, choice: str) -> None:
        self.phone.dialog_answers.append(choice)
        self.phone.faults.discard(Fault.SYSTEM_UI_ANR)


class LeakViewer(WidgetApp):
    """The second launcher activity of a debug build. It takes the package of the app that it is in."""

    label = "Leaks"

    def first_page(self, page: Page) -> None:
        page.toolbar("Leaks")
        page.text("0 distinct leaks")
