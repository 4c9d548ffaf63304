import pytest

from devices.geometry import Point


@pytest.mark.parametrize("shown", ["both", "pixels"])
def test_every_control_gets_words_that_lead_back_to_it(grounder, page, finds, shown):
    named = {"the search icon": page.icon("magnifier", 480, 100), "Checkout": page.button("Checkout", 170, 900)}
    for y, name in ((300, "Green tea"), (400, "Coffee")):
        with page.group((0, y, 540, y + 90)):
            page.text(name, 30, y + 32)
            named[f"Add next to {name}"] = page.button("Add", 320, y + 14)
    for label, box in named.items():
        match = grounder.describe(page.screen(shown), box.center)
        assert (match.label, match.confidence > 0.5) == (label, True)
        finds(match.label, box, shown)


def test_a_tap_on_a_row_names_the_row_and_one_on_its_switch_the_switch(grounder, page):
    switch = page.row("Wi-Fi", 200, switch=True)
    assert grounder.describe(page.screen(), switch.center).label == "the Wi-Fi switch"
    assert grounder.describe(page.screen(), Point(550, switch.center.y)).label == "Wi-Fi"
    assert grounder.describe(page.screen(), Point(500, 800)) is None


def test_a_field_is_not_named_after_what_it_holds(grounder, page):
    page.text("Email", 30, 200)
    field = page.field(236, "ann@example.com")
    match = grounder.describe(page.screen(), field.center)
    assert (match.label, match.node.editable) == ("the Email field", True)
