"""What the fitted scores must tell apart."""

import pytest

from devices.geometry import Point
from tests.grounding.healing.trees import at, button, icon, page, rows, text, view


def settings(*titles):
    def row(title, top):
        toggle = view("Switch", (850, top + 10, 950, top + 70), "", "android:id/switch_widget", checkable=True)
        label = text(title, top + 20, "android:id/title")
        return view("LinearLayout", (0, top, 1000, top + 80), "", "", label, toggle, clickable=True)

    listed = (row(title, 200 + 80 * place) for place, title in enumerate(titles))
    return page("Settings", view("RecyclerView", (0, 200, 1000, 900), "", "list", *listed, scrollable=True))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Upload", "Upload data"),
        ("Compass", "Show compass"),
        ("Sort contacts", "Sort contacts by"),
        ("Subtitle size", "Size of subtitles"),
        ("Proxy", "Proxy options"),
    ],
)
def test_a_fair_rename_in_a_list_is_followed(healer, old, new):
    was, now = (settings("Sounds", label, "Storage", "About") for label in (old, new))
    assert healer.heal(was, at(was, old), now).match.label == new


@pytest.mark.parametrize("on_the_switch", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Show compass", "Show altitude"),
        ("Subtitle size", "Subtitle language"),
        ("Vibrate on scan", "Beep on scan"),
        ("Upload photos", "Keep originals"),
        ("Email notifications", "SMS notifications"),
        ("Reset password", "Reset device"),
        ("Billing address", "Shipping address"),
        ("Alice Smith", "Alice Jones"),
        ("Seat 12A", "Seat 12B"),
        ("Transfer to savings", "Transfer from savings"),
    ],
)
def test_a_new_setting_in_a_removed_ones_place_is_refused(healer, old, new, on_the_switch):
    was, now = (settings("Sounds", label, "Storage", "About") for label in (old, new))
    assert healer.heal(was, Point(900, 320) if on_the_switch else at(was, old), now).match is None


def test_confidence_falls_as_the_label_drifts(healer):
    was = settings("Sounds", "Upload", "About")
    found = [healer.weigh(was, at(was, "Upload"), settings("Sounds", new, "Help")) for new in ("Upload", "Upload data")]
    assert 1 > found[0].match.confidence > found[1].match.confidence > 0.5


def test_a_row_is_found_wherever_a_fling_left_it(healer):
    towns = ["Arles", "Bern", "Cork", "Derby", "Essen", "Faro", "Graz", "Hull", "Izmir", "Jena", "Kiel", "Lyon"]
    was, now = page("Trips", rows(towns[:7])), page("Trips", rows(towns[5:]))
    assert healer.heal(was, at(was, "Add", "Graz"), now).match.point == at(now, "Add", "Graz")
    assert healer.heal(was, at(was, "Add", "Bern"), now).match is None


def test_an_icon_that_closed_up_from_the_right_is_not_taken_for_its_neighbour(healer):
    was, now = page("Notes", icon(200, left=800), icon(200, left=900)), page("Notes", icon(200, left=900))
    assert healer.heal(was, Point(930, 230), now).match is None


def test_wordless_switches_in_a_flat_page_go_by_the_text_beside_them(healer):
    def flat(*titles):
        parts = []
        for place, title in enumerate(titles):
            box = (850, 200 + 80 * place, 950, 240 + 80 * place)
            parts += [text(title, box[1]), view("View", box, "", "", view("View", box), clickable=True)]
        return page("Alerts", *parts)

    was, now = flat("Rain", "Frost", "Wind", "Pollen"), flat("Frost", "Wind", "Pollen", "Smog")
    assert healer.heal(was, Point(900, 300), now).match.point.y == at(now, "Frost").y
    assert healer.heal(was, Point(900, 220), now).match is None


def test_a_web_pages_scrim_covers_the_page_though_it_takes_no_taps(healer):
    def web(*more):
        return page("Shop", view("WebView", (0, 0, 1000, 1000), "", "", button("Pay", 800), button("Help", 900), *more))

    scrim, panel = view("View", (0, 0, 1000, 1000)), view("View", (100, 300, 900, 600), "", "", button("Later", 500))
    assert healer.heal(web(), at(web(), "Pay"), web(scrim, panel)).match is None
    assert healer.heal(web(), at(web(), "Pay"), web(panel)).match


def test_a_row_that_changed_its_class_is_not_taken_for_the_menu_around_it(healer):
    def menu(kind, named_by):
        def row(label, top):
            return view(kind, (0, top, 1000, top + 80), *named_by(label), text(label, top + 20), clickable=True)

        return page("Parts", view("View", (0, 300, 1000, 460), "", "", row("Header", 300), row("Footer", 380)))

    was, now = menu("View", lambda label: ("", "")), menu("MenuItem", lambda label: (label, ""))
    assert healer.heal(was, Point(800, 340), now).match.box == (0, 300, 1000, 380)


def test_the_button_of_a_row_that_turned_round_is_refused(healer):
    was, now = (page("Bank", rows(["Cards", title, "Help"])) for title in ("Transfer to", "Transfer from"))
    assert healer.heal(was, at(was, "Add", "Transfer to"), now).match is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Weight", "Target weight"),
        ("Resting heart rate", "Heart rate"),
        ("Salary", "Expected salary"),
        ("Green tea", "Green tea pot"),
        ("Tennis shoes", "Tennis shoes rack"),
        ("Alarm 07:30", "Alarm 17:30"),
    ],
)
def test_a_row_that_is_only_named_after_a_removed_one_is_refused(healer, old, new):
    was, now = (settings("Sounds", label, "Storage", "About") for label in (old, new))
    assert healer.heal(was, at(was, old), now).match is None


def web_page(*views):
    return page("Shop", view("WebView", (0, 0, 1000, 1000), "", "", *views))


def test_a_tap_on_a_web_sheet_is_not_taken_for_the_button_behind_it(healer):
    def with_sheet(button_top):
        sheet = view("Dialog", (0, 700, 1000, 1000), "", "", text("Card", 720), text("Cash", 800), text("Later", 880))
        return web_page(button("Order", button_top, left=0), view("View", (0, 0, 1000, 1000)), sheet)

    was, now = with_sheet(800), with_sheet(880)
    assert healer.heal(was, Point(120, 815), now).match.label == "Cash"


def test_a_web_pages_bar_is_on_top_of_the_list_that_is_listed_after_it(healer):
    def with_bar(*titles):
        bar = view("View", (0, 900, 1000, 1000), "", "", button("Home", 900, left=0), button("Cart", 900, left=500))
        links = (button(title, 700 + 100 * place, left=0) for place, title in enumerate(titles))
        return web_page(bar, view("View", (0, 0, 1000, 1000), "", "", *links, scrollable=True))

    was, now = with_bar("Tea", "Rice", "Jam"), with_bar("Rice", "Jam", "Oil")
    assert healer.heal(was, at(was, "Home"), now).match.label == "Home"


def test_a_page_that_was_renamed_with_its_tab_is_the_same_page_but_the_next_tab_is_not(healer):
    def tabbed(title, tabs, *labels):
        bar = [button(tab, 920, left=330 * place) for place, tab in enumerate(tabs)]
        return page(title, *(text(label, 200 + 80 * place) for place, label in enumerate(labels)), *bar)

    was = tabbed("Extras", ["Find", "Plans", "Extras"], "Delays", "Seat", "Receipts")
    renamed = ["Find", "Plans", "You"]
    assert healer.same_screen(was, tabbed("You", renamed, "Delay alerts", "Seat", "Invoices"))
    assert not healer.same_screen(was, tabbed("Plans", renamed, "Delay alerts", "Seat", "Invoices"))


def test_a_web_dialog_covers_the_whole_page_and_is_known_without_a_screenshot(healer):
    panel = view("View", (100, 400, 900, 600), "", "", text("Size", 420), button("OK", 520, left=500))
    dialog = view("Dialog", (0, 0, 1000, 1000), "", "", panel)
    screen = web_page(button("Order", 800), view("View", (0, 0, 1000, 1000)), dialog)
    model = healer.grounder.screen_model(screen)
    order, ok = (next(node for node in screen.nodes if node.text == label) for label in ("Order", "OK"))
    assert model.dialog() == (100, 400, 900, 600)
    assert model.listed_obstacle(order, order.box.center).kind == "covered"
    assert model.listed_obstacle(ok, ok.box.center) is None


def test_a_web_dialog_whose_scrim_was_rebuilt_is_the_same_dialog(healer):
    behind = [
        text(label, 100 + 60 * place) for place, label in enumerate(["Bass", "Treble", "Lyrics", "Timer", "Cast"])
    ]
    whole, panel = (0, 0, 1000, 1000), view("View", (0, 500, 1000, 700), "", "", text("Stop playing?", 520))
    was = web_page(*behind, view("View", whole), panel)
    now = web_page(*behind, view("FrameLayout", whole, "", "", view("Button", whole, clickable=True), panel))
    assert healer.same_screen(was, now)
    assert not healer.same_screen(web_page(*behind), now)


def test_a_wordless_control_of_a_column_does_not_heal_to_another_rows(healer):
    def flat(*names):
        lines = [(text(name, 200 + 100 * place), icon(200 + 100 * place)) for place, name in enumerate(names)]
        return page("Settings", *(each for line in lines for each in line))

    was, now = flat("Sound", "Vibrate", "Blink light"), flat("Sound", "Smart replies", "Blink light")
    assert healer.heal(was, Point(830, 330), now).match is None
    assert healer.heal(was, Point(830, 430), now).match.point == Point(830, 430)
