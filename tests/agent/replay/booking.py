"""A small booking app, whose builds each differ from the first in one way."""

from functools import partial

from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.ui.view import Field

TASK = (
    "open Booking, tap Daily gift, tap Later alarm, tap Profile, tap Save, tap Navigate up, tap Book a room, "
    "type ${tip} into Tip, tap Continue and tap Confirm"
)


class Booking(WidgetApp):
    package, label = "com.example.booking", "Booking"
    # What a build may change
    coins_at_start, gift, alarm_step = 90, 25, 1
    rate, total, shown_tip = "Rooms from $10.00", "Total $12.00", None
    toast, toast_delay = "Profile updated", 0
    headline, reference, day, banner = "Order placed", "BK-48213", "2027-01-15", ""

    def restart(self):
        super().restart()
        self.coins, self.hour, self.tip, self.booked = self.coins_at_start, 7, Field("Tip"), False

    def first_page(self, page):
        page.toolbar("Booking")
        if self.banner:
            page.text(self.banner, "banner")
        page.text(self.rate, "rate")
        page.text(f"Coins {self.coins}", "coins")
        page.button("Daily gift", self._give, "gift")
        page.text(f"Wake-up call {self.hour:02}:00", "alarm")
        page.button("Later alarm", lambda: setattr(self, "hour", self.hour + self.alarm_step), "later")
        page.button("Profile", self.to(self._profile), "profile")
        page.button("Book a room", self.to(self._form), "book")

    def _give(self):
        self.coins = self.coins + self.gift if isinstance(self.gift, int) else self.gift

    def _profile(self, page):
        page.toolbar("Your profile", self.up)
        page.text("Guest since last spring", "since")
        page.button("Save", self._save, "save")

    def _save(self):
        if self.toast:
            self.phone.after(self.toast_delay, partial(self.phone.show_toast, self.toast))

    def _form(self, page):
        page.toolbar("Extras", self.up)
        page.field(self.tip, "tip", "For the staff")
        page.button("Continue", self.to(self._summary), "continue")

    def _summary(self, page):
        page.toolbar("Summary", self.up)
        page.text("Double room, one night", "room")
        page.text(self.total, "total")
        page.text(f"Tip ${self.shown_tip or self.tip.value}", "shown_tip")
        page.button("Confirm", self._confirm, "confirm")

    def _confirm(self):
        self.booked = True
        self.go(self._done, replace=True)

    def _done(self, page):
        page.toolbar("Your booking")
        if self.headline:
            page.text(self.headline, "headline", 22)
        page.text(f"Reference {self.reference}", "reference")
        page.text(f"Arrive on {self.day}", "day")
        page.button("Home", self.to(self.first_page, replace=True), "home")
