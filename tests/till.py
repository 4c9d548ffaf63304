"""An app of three pages with one amount on two of them. Tests set its texts to plant a change."""

from agent import Agent
from devices.virtual.apps.widget_app import WidgetApp


class Till(WidgetApp):
    package, label = "org.maker.till", "Till"
    basket, item, total, headline = "Basket", "$9.00", "$12.00", "Payment received"
    delivery = "$2.00"
    receipt = None  # the amount on the last page, where it is not the total
    extra = None  # one more button there

    def clear_data(self):
        self.paid = []

    def first_page(self, page):
        page.toolbar("Corner cafe")
        page.text(f"Delivery costs {self.delivery}", "delivery")
        page.button(self.basket, self.to(self._basket), "basket")

    def _basket(self, page):
        page.toolbar("Your order")
        page.text(f"Tea {self.item}", "item")
        page.text(f"Total {self.total}", "total", 20)
        page.button(f"Pay {self.total}", self._pay, "pay")

    def _pay(self):
        self.paid.append(self.total)
        self.go(self._receipt)

    def _receipt(self, page):
        page.toolbar("Receipt")
        page.text(self.headline, "headline", 24)
        page.text(f"Tea {self.item}", "item")
        page.text(f"Charged {self.receipt or self.total}", "charged")
        if self.extra:
            page.button(self.extra, lambda: None, "extra")


def install_till(virtual, **texts):
    app = Till()
    vars(app).update(texts)
    app.phone, virtual.apps[app.package] = virtual, app
    return app


def record_till(address, flow):
    with Agent(adb=str(address), memory=False) as agent:
        result = agent.run('open Till, tap Basket and tap "Pay $12.00"', save=flow)
    assert result.passed, result.reason
