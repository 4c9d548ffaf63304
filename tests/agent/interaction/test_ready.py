"""An action waits until its target is visible, enabled, still and on top. Judged by the phone's state."""

import time

import pytest

from devices.geometry import Box
from devices.virtual.ui.view import Field, View


class Form:
    """A page with a Continue button. `spoil(app, page, button)` makes it unfit for a tap."""

    def __init__(self):
        self.taps, self.spoil = [], lambda app, page, button: None

    def layout(self, app, page):
        page.toolbar("Delivery")
        page.text("Where should the parcel go?")
        button = page.button("Continue", lambda: (self.taps.append("Continue"), app.go(self.done)), "next")
        self.spoil(app, page, button)

    def done(self, page):
        page.toolbar("Payment")
        page.band(400)  # a change near the top alone could be a ticker's, and would be watched for seconds
        page.text("Choose a card")

    def disable(self, app, page, button):
        button.enabled = False

    def undraw(self, app, page, button):
        button.drawn = False

    def dim(self, app, page, button):
        page.scrim(lambda: self.taps.append("scrim")).in_tree = False
        sheet = View("TextView", Box(30, 400, 330, 600), "Rate this app", fill="#ffffff", centered=True, in_tree=False)
        page.overlay(sheet)

    def suggest(self, app, page, button):
        box = button.box._replace(y1=button.box.y1 - 6, y2=button.box.y2 + 6)
        page.overlay(
            View("TextView", box, "Paris, France", on_tap=lambda: self.taps.append("Paris"), fill="#eee", in_tree=False)
        )

    def slide(self, app, page, button):
        shift = time.monotonic() * 40 % 300
        button.box = button.box._replace(y1=button.box.y1 + shift, y2=button.box.y2 + shift)

    def spoil_for(self, seconds, spoil):
        """The time counts from when the page is next looked at."""
        began = []

        def for_a_while(*page):
            began.append(time.monotonic())
            if began[-1] - began[0] < seconds:
                spoil(*page)

        self.spoil = for_a_while


@pytest.fixture
def form(show):
    form = Form()
    form.app = show(form.layout)
    return form


@pytest.fixture(params=["task", "written flow", "recorded flow"])
def tap_continue(request, agent, form, flow, write, virtual):
    if request.param == "task":
        return lambda: agent.run("tap Continue")
    if request.param == "written flow":
        write("steps:\n- tap: Continue")
    else:
        assert agent.run("tap Continue", save=flow).passed
        form.taps.clear()
        virtual.received.clear()
    return lambda: agent.replay(flow)


def taps(virtual):
    return [event for event in virtual.received if event.kind == "tap"]


@pytest.mark.parametrize("spoil", ["disable", "undraw", "slide"])
def test_a_tap_waits_until_its_target_is_ready(form, tap_continue, virtual, spoil):
    form.spoil_for(1.5, getattr(form, spoil))
    result = tap_continue()
    assert result.passed, result.reason
    assert (form.taps, len(taps(virtual))) == (["Continue"], 1)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        ("disable", "is disabled"),
        ("undraw", "is not drawn"),
        ("dim", "is dimmed"),
        ("suggest", "is covered by"),
        ("slide", "keeps moving"),
    ],
)
def test_a_target_that_is_never_ready_is_refused_with_the_reason(form, tap_continue, virtual, spoil, reason):
    form.spoil = getattr(form, spoil)
    result = tap_continue()
    assert f'"Continue" {reason}' in result.reason
    assert (result.status, result.steps[-1].outcome, taps(virtual)) == ("failed", "refused", [])
    assert virtual.front is form.app


def test_suggestions_are_closed_with_the_keyboard(agent, form, do):
    city = Field("City")

    def suggest_while_typing(app, page, button):
        page.field(city, "city")
        if app.keyboard_up:
            form.suggest(app, page, button)

    form.spoil = suggest_while_typing
    form.app.focus, form.app.keyboard_up = city, True
    result = do("tap", "Continue")
    assert result.passed, result.reason
    assert form.taps == ["Continue"]


def test_a_row_is_scrolled_out_from_under_a_banner(show, do):
    taps = []

    def layout(app, page):
        page.toolbar("Notes")
        page.scrolling(app.scroller)
        for name in ["Apples", "Bread", "Cheese", "Dates", "Eggs", "Flour", "Grapes", "Honey", "Ice", "Jam"] * 2:
            unique = (
                name if len(page.root.children[-1].children) < 10 else f"More {len(page.root.children[-1].children)}"
            )
            page.row(unique, on_tap=lambda name=unique: (taps.append(name), app.go(lambda page: page.text("Opened"))))
        page.overlay(View("TextView", Box(0, 570, 360, 650), "Sale ends today", fill="#fc0", on_tap=lambda: None))

    show(layout)
    assert do("tap", "Jam").passed
    assert taps == ["Jam"]


def test_a_disabled_switch_and_a_disabled_field_are_left_alone(agent, show, virtual, do):
    def layout(app, page):
        page.row("Sync", switch=False, on_tap=lambda: None).children[-1].enabled = False
        page.row("Backup", switch=True).enabled = False
        page.field(Field("Coupon"), "coupon").enabled = False

    show(layout)
    assert "is disabled" in do("turn on", "Sync").reason
    assert do("turn on", "Backup").passed
    assert "is disabled" in agent.run("type SALE into Coupon").reason
    assert taps(virtual) == []


def test_a_recorded_tap_on_a_disabled_control_replays(agent, form, flow, virtual):
    form.spoil = form.disable
    assert agent.run("CLICK [500,192]", save=flow).passed
    assert "tap:" in (flow / "flow.yaml").read_text()
    form.spoil = lambda app, page, button: (form.disable(app, page, button), page.text("New: lockers"))
    virtual.received.clear()
    result = agent.replay(flow)
    assert result.passed, result.reason
    assert (len(taps(virtual)), result.steps[-2].target.label) == (1, "Continue")


@pytest.mark.parametrize("label", ["Wi\u2011Fi", "WI\u2010FI", "Wi-\u200bFi"])
def test_expect_and_tap_agree_on_a_label(agent, show, label):
    app = show(lambda app, page: page.row(label, on_tap=app.to(lambda page: page.text("Networks"))))
    assert agent.run("expect Wi-Fi and tap Wi-Fi").passed
    assert len(app.visits) == 2


def test_a_failed_check_says_what_was_expected_what_was_there_and_how_long_it_waited(form, do):
    reason = do("expect", "Receipt").reason
    assert 'The expected text "Receipt" did not appear. The screen says: Delivery / Where should' in reason
    assert reason.endswith("Waited 2 s.")
