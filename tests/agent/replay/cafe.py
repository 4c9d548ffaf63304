"""A small ordering app with a wallet, a choice and a receipt, whose builds each differ from the first in one way."""

from devices.geometry import Box
from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.ui.view import Field, Scroller, View

TASK = "open Cafe, tap Order, tap Terrace, tap Note, tap Continue, tap Pay and tap Send receipt"
LINES = (("2 x Noodles", "$18.00"), ("Soup", "$4.50"), ("Delivery fee", "$2.50"), ("Total", "$25.00"))


class Cafe(WidgetApp):
    package, label = "com.example.cafe", "Cafe"
    # What a build may change
    balance, charged, lines, seat = 100, 25, LINES, None
    card, payee, headline = "Visa **** 4242", "To Maria Lopez", "You sent $25.00 to the cafe"
    toast, late_toast, late_error = "Receipt sent", "", ""

    def restart(self):
        super().restart()
        self.chosen, self.note, self.error = "", Field("Note"), ""

    def first_page(self, page):
        page.toolbar("Cafe")
        page.text(f"Balance ${self.balance}.00", "balance")
        page.button("Order", self.to(self._seats), "order")

    def _seats(self, page):
        page.toolbar("Where will you sit?", self.up)
        for seat in ("Window", "Terrace", "Garden"):
            page.button(seat, lambda seat=seat: self._choose(seat), seat.lower())

    def _choose(self, seat):
        self.chosen = seat
        self.go(self._extras)

    def _extras(self, page):
        page.toolbar("Extras", self.up)
        page.field(self.note, "note")
        page.button("Continue", self.to(self._summary), "continue")

    def _summary(self, page):
        page.toolbar("Summary", self.up)
        page.text(f"{self.seat or self.chosen} table", "seat")
        page.text(self.card, "card")
        page.text(self.payee, "payee")
        page.button("Pay", self.to(self._paid), "pay")
        page.scrolling(Scroller())
        for name, amount in self.lines:
            row = page.row(name)
            box = row.children[0].box
            row.children.append(View("TextView", Box(box.x2 + 10, box.y1, box.x2 + 100, box.y2), amount, "amount"))

    def _paid(self, page):
        page.toolbar("Thank you")
        page.text(self.headline, "headline")
        page.text(f"New balance ${self.balance - self.charged}.00", "left")
        page.button("Send receipt", self._send, "send")
        if self.error:
            page.text(self.error, "error")

    def _send(self):
        if self.toast:
            self.phone.show_toast(self.toast)
        if self.late_toast or self.late_error:
            self.phone.after(0.7, self._answer_late)

    def _answer_late(self):
        self.error = self.late_error
        if self.late_toast:
            self.phone.show_toast(self.late_toast)
