"""Each sort of difference, on sketched screens: what fails, what is reported, and what is ignored."""

import subprocess
import sys
from dataclasses import replace

import pytest

from devices.geometry import Box
from grounding.outcomes.judge import Judge
from grounding.outcomes.transition import Transition
from tests.grounding.healing.trees import button, dialog, field, page, rows, switch, text, view

START = page("Checkout", text("Ready when you are", 200), button("Pay", 800))


def beside(label, value, top, id=""):
    return view("TextView", (40, top, 400, top + 40), label) + view("TextView", (700, top, 960, top + 40), value, id)


def table(*lines):
    items = [
        view("LinearLayout", (0, 200 + 80 * row, 1000, 280 + 80 * row), "", "", beside(*line, 210 + 80 * row))
        for row, line in enumerate(lines)
    ]
    return view("RecyclerView", (0, 200, 1000, 780), "", "lines", *items, scrollable=True)


def receipt(*parts):
    return page("Receipt", *parts, button("Share", 800), button("Close", 900))


def arrival(*parts, start=START, **more):
    return Transition(start, receipt(*parts), **more)


def in_place(before, after, **more):
    """A step that stays on its page, where these parts become those."""
    frame = text("Daily rewards", 120), button("Claim", 800), button("Help", 900)
    return Transition(page("Wallet", *frame, before), page("Wallet", *frame, after), **more)


@pytest.fixture
def judge(healer):
    return Judge(healer)


@pytest.fixture
def failures(judge):
    return lambda *step, **more: [each.message for each in judge.compare(*step, **more) if each.fails]


LAYOUTS = {
    "one node": lambda label, value: text(f"{label} {value}", 300),
    "beside": lambda label, value: beside(label, value, 300),
    "under": lambda label, value: text(label, 300) + text(value, 345),
    "in a list": lambda label, value: table(("Cocoa", "$7.00"), ("Black tea", "$5.00"), (label, value)),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("now", ["$1,200.00", "-$12.00", "€12.00", "$12.01", "$null", "$NaN", "{0}", "Free", ""])
def test_another_amount_fails(failures, layout, now):
    assert failures(arrival(layout("Total", "$12.00")), arrival(layout("Total", now)))


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_failure_names_the_value_and_marks_both_screens_and_can_be_marked_as_varying(judge, layout):
    recorded, live, broken = (arrival(layout("Total", value)) for value in ("$12.00", "$1,200.00", "$null"))
    [found] = judge.compare(recorded, live)
    assert (found.fails, found.message, found.name) == (True, "Total was $12.00, now $1,200.00.", "Total")
    assert found.was_box and found.now_box
    assert (
        judge.compare(replace(recorded, varies=["Total"]), live)
        == judge.compare(replace(recorded, varies=["$12.00"]), live)
        == []
    )
    assert judge.compare(replace(recorded, varies=["Tax"]), live)
    assert judge.compare(replace(recorded, varies=["Total"]), broken)


@pytest.mark.parametrize(
    ("was", "now", "fails"),
    [
        ("Weight 5 kg", "Weight 5 lb", True),
        ("Weight 5 kg", "Weight 50 kg", True),
        ("Discount 10%", "Discount 20%", True),
        ("Summe 1.250,00 €", "Summe 125,00 €", True),
        ("You earned 25 coins", "You earned 5 coins", True),
        ("Total $12.00", "Amount due: $120.00", True),
        ("Total $12.00", "Amount due: $12.00", False),
        ("Total $1200.00", "Total $1,200.00", False),
        ("Coins 90", "Coins 40", False),
        ("Reference: VQUUN3BL", "Reference: SKKUCTKX", False),
        ("Seat pass 1340-2698", "Seat pass 2771-0790", False),
        ("Status: APPROVED", "Status: RETURNED", True),
        ("Total USD12000", "Total USD99000", True),
        ("Order #10492", "Order #77310", False),
        ("Booked at 09:41 on 4 June 2024", "Booked at 17:02 on 9 March 2025", False),
        ("Updated 5 minutes ago", "Updated 2 hours ago", False),
    ],
)
def test_values_on_the_next_screen(failures, was, now, fails):
    assert bool(failures(arrival(text(was, 300)), arrival(text(now, 300)))) == fails


def test_an_amount_in_parts(failures):
    def price(symbol, number):
        parts = (600, 640, symbol), (640, 760, number)
        return arrival(text("Fare", 200), *(view("TextView", (x1, 300, x2, 340), said) for x1, x2, said in parts))

    assert failures(price("$", "12"), price("$", "120"))
    assert failures(price("$", "12"), price("€", "12"))


def test_amounts_that_changed_places_fail(failures):
    recorded, live = (arrival(beside("Tax", a, 300), beside("Total", b, 400)) for a, b in (("$1", "$9"), ("$9", "$1")))
    assert len(failures(recorded, live)) == 2


def test_a_price_in_a_row_is_an_amount_but_other_rows_are_content(failures):
    recorded = arrival(table(("Cocoa", "$7.00"), ("Honey", "$8.00"), ("Mug", "$11.00")))
    assert failures(recorded, arrival(table(("Honey", "$80.00"), ("Cocoa", "$7.00")))) == [
        "Honey was $8.00, now $80.00."
    ]
    assert not failures(recorded, arrival(table(("Jam", "$3.00"), ("Cocoa", "$7.00"), ("Failed pots", "$2.00"))))
    assert failures(recorded, arrival(table(("Jam", "$3.00"), ("undefined", "$7.00"), ("Pots", "$2.00"))))


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("form", ["{}", "${}.00"])
@pytest.mark.parametrize(
    ("start", "end", "fails"),
    [(40, 65, False), (90, 65, True), (90, "NaN", True), (40, 45, True), (40, 40, True), (40, 115, True)],
)
def test_a_counter_must_move_by_the_same_amount(failures, layout, form, start, end, fails):
    recorded, live = (
        in_place(*(layout("Coins", form.format(each)) for each in run), toast="Gift claimed")
        for run in ((90, 115), (start, end))
    )
    assert bool(failures(recorded, live)) == fails


def test_a_number_that_is_reset_may_start_anywhere(failures):
    assert not failures(*(in_place(text(f"Unread: {start}", 300), text("Unread: 0", 300)) for start in (5, 9)))


def test_a_number_that_only_the_live_action_changed_fails_unless_it_ticks(failures):
    def step(viewers):
        return in_place(text("Credits 30", 300), text(f"Credits {viewers}", 300) + text("Saved", 400))

    assert failures(step(30), step(20))
    assert not failures(step(30), replace(step(20), later=step(10).after))


def test_a_balance_that_started_elsewhere_explains_the_next_screen(failures):
    def pay(balance, left):
        start = page("Transfer", beside("Balance", balance, 200), button("Send", 800))
        return arrival(beside("New balance", left, 300), start=start)

    assert not failures(pay("$500.00", "$475.00"), pay("$300.00", "$275.00"))
    assert failures(pay("$500.00", "$475.00"), pay("$300.00", "$325.00"))


@pytest.mark.parametrize(("start", "end", "fails"), [(40, 65, False), (90, 65, True), (40, 45, True)])
def test_a_counter_that_comes_back_after_another_screen(judge, failures, start, end, fails):
    gift = page("Your gift", text("Open it now", 300), button("Collect", 800))

    def wallet(coins):
        return in_place("", text(f"Coins {coins}", 300)).after

    judge.chosen_values(Transition(wallet(90), gift), Transition(wallet(start), gift))
    assert bool(failures(Transition(gift, wallet(115)), Transition(gift, wallet(end)))) == fails


def transfer(amount, total, left="$475.00"):
    return arrival(text(f"Sent {amount}", 300), beside("With fee", total, 400), beside("Left", left, 500))


@pytest.mark.parametrize(
    ("typed", "live", "fails"),
    [
        ("25.00", ("$99.00", "$26.00"), True),
        ("40.00", ("$40.00", "$41.00", "$460.00"), False),
        ("40.00", ("$25.00", "$26.00"), True),
        ("40.00", ("$4.00", "$41.00", "$460.00"), True),
        ("40.00", ("$40.00", "$410.00", "$460.00"), True),
        ("40.00", ("$40.00", "$41.00", "$46.00"), True),
    ],
)
def test_a_typed_amount_must_show_and_explains_what_follows_from_it(failures, typed, live, fails):
    assert bool(failures(transfer("$25.00", "$26.00"), transfer(*live), {"25.00": typed})) == fails


def test_a_typed_name_must_show_and_explains_no_amount(failures):
    def order(name, total="$12.00"):
        return arrival(text(f"For {name} in London", 300), beside("Total", total, 400))

    assert not failures(order("Ann"), order("Bob"), {"Ann": "Bob"})
    assert failures(order("Ann"), order("Ann"), {"Ann": "Bob"})
    assert failures(order("Ann"), order("Guest"), {"Ann": "Ann"})
    assert failures(order("Ann"), order("Bob", "$21.00"), {"Ann": "Bob"})


def test_what_a_field_held_must_show_on_the_next_screen(failures):
    start = page("Booking", field("3", 200, "nights", "Nights"), field("Oslo", 300, "city", "City"), button("Go", 800))

    def booked(nights, city):
        return arrival(beside("Stay", nights, 300), text(f"Hotels in {city}", 400), start=start)

    assert failures(booked("3", "Oslo"), booked("4", "Oslo"))
    assert failures(booked("3", "Oslo"), booked("3", "Bergen"))


def test_what_an_earlier_step_set_or_chose_must_show(judge, failures):
    more = in_place(text("Guests: 1", 300), text("Guests: 2", 300))
    rooms = page("Rooms", rows(["Single", "Double", "Suite"], action=""))
    choice = Transition(rooms, page("Extras", text("Double", 300)), target=Box(0, 280, 1000, 360))
    entered = judge.chosen_values(more, more) | judge.chosen_values(choice, choice)

    def summary(guests, room):
        return arrival(text(f"Party of {guests}", 300), text(f"{room} with breakfast", 400))

    assert failures(summary(2, "Double"), summary(3, "Double"), entered)
    assert failures(summary(2, "Double"), summary(2, "Single"), entered)


def test_the_item_that_was_added_must_be_the_one_in_the_cart(judge, failures):
    def shop(count):
        return page("Shop", text(f"Items: {count}", 120), rows(["Cocoa", "Honey", "Jam"]))

    add = Transition(shop(0), shop(1), target=Box(650, 210, 950, 270))
    recorded, live = (Transition(shop(1), page("Cart", rows([item], action="Remove"))) for item in ("Cocoa", "Honey"))
    assert failures(recorded, live, judge.chosen_values(add, add))


@pytest.mark.parametrize("place", [lambda said: arrival(text(said, 300)), lambda said: in_place("", text(said, 300))])
@pytest.mark.parametrize(
    ("now", "fails"),
    [
        ("Order placed!", False),
        ("Your order has been placed", False),
        ("Order pending", True),
        ("Order cancelled", True),
        ("Bestellung fehlgeschlagen", True),
        ("order.success.title", True),
        ("", True),
    ],
)
def test_a_message_must_mean_the_same(failures, place, now, fails):
    assert bool(failures(place("Order placed"), place(now))) == fails


def test_a_page_that_is_one_list_has_messages_and_errors_too(judge, failures):
    lines = ["Your details", "Full name", "Street", "Town"]
    plain, saved, refused = (
        rows(lines + more, action="") for more in ([], ["Booking confirmed"], ["Invalid postcode"])
    )
    assert failures(arrival(saved), arrival(plain))
    assert failures(arrival(plain), arrival(refused))
    assert judge.new_errors(in_place(plain, refused))


def test_a_counter_that_started_elsewhere_explains_no_price(judge, failures):
    gifts = (in_place(text(f"Coins {start}", 300), text(f"Coins {start + 25}", 300)) for start in (90, 40))
    assert failures(
        *(arrival(text(f"Total {total}", 300)) for total in ("$12.00", "$9.00")), judge.chosen_values(*gifts)
    )


def test_a_status_in_a_table_is_a_message(failures):
    def booking(status):
        return arrival(table(("Room", "Double"), ("Guest", "Ann"), ("Status", status)))

    assert failures(booking("Confirmed"), booking("Pending"))


@pytest.mark.parametrize(
    ("was", "now", "fails"),
    [
        ("Profile updated", "Upload failed", True),
        ("Profile updated", "Profile deleted", True),
        ("Profile updated", "", True),
        ("Profile updated", "Your profile has been updated", False),
        ("Paid $12.00", "Paid $21.00", True),
        ("", "Something went wrong", True),
        (None, "Profile updated", False),
        ("Profile updated", None, False),
    ],
)
def test_toasts(failures, was, now, fails):
    assert bool(failures(in_place("", "", toast=was), in_place("", "", toast=now))) == fails


def test_a_toast_may_become_a_message_on_the_screen(failures):
    assert not failures(in_place("", "", toast="Profile updated"), in_place("", text("Profile updated", 700), toast=""))


@pytest.mark.parametrize(
    ("was", "now", "fails"),
    [
        (("07:00", "08:00"), ("07:00", "07:00"), True),
        (("07:00", "08:00"), ("07:00", "09:00"), True),
        (("07:00", "08:00"), ("05:30", "06:30"), False),
        (("07:00", "07:01"), ("07:00", "07:00"), True),
        (("12:00", "12:01"), ("15:42", "15:42"), False),
        (("4 June 2024", "5 June 2024"), ("4 June 2024", "6 June 2024"), True),
        (("4 June 2024", "5 June 2024"), ("9 May 2025", "10 May 2025"), False),
        (("4 June 2024", "5 June 2024"), ("9 May 2025", "9 May 2025"), True),
    ],
)
def test_a_time_that_the_step_set_is_no_clock(failures, was, now, fails):
    assert bool(failures(*(in_place(*(text(each, 300) for each in run)) for run in (was, now)))) == fails


def test_a_date_that_was_picked_must_show(failures):
    wheels = field("Jan", 400), field("16", 470), field("2027", 540)
    picker = page("Delivery", over=dialog("Choose a day", *wheels, button("OK", 620)))
    recorded, live = (arrival(beside("Arrives", day, 300), start=picker) for day in ("2027-01-16", "2027-01-15"))
    assert failures(recorded, live)


def test_another_switch_than_the_recorded_one_fails(failures):
    def switches(wifi, data):
        return switch("Wi-Fi", 300, wifi) + switch("Mobile data", 400, data)

    recorded = in_place(switches(False, False), switches(True, False))
    assert failures(recorded, in_place(switches(False, False), switches(True, True)))


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("", text("Free delivery this week", 600)),
        (text("Summer sale: $5 off everything", 600), ""),
        (text("Free delivery this week", 600), text("Invite a friend and get a gift", 600)),
        ("", button("Report a problem", 600)),
        (button("Donate $5", 600), ""),
        (button("Track", 600), button("Follow parcel", 600)),
        (text("Delivery details", 600), text("Shipping information", 600)),
        (button("Track", 600), button("Track", 450, left=600)),
    ],
)
def test_controls_banners_and_labels_are_reported_and_pass(judge, was, now):
    found = judge.compare(arrival(text("Order placed", 300), was), arrival(text("Order placed", 300), now))
    assert found
    assert not any(each.fails for each in found)


@pytest.mark.parametrize(
    ("was", "now", "kind"),
    [("Gift wrap", "Donate $5", "control"), ("Share it", "Print", "control"), ("Sign in", "Log in", "rewording")],
)
def test_another_control_in_the_same_place_is_no_rewording(judge, was, now, kind):
    found = judge.compare(*(arrival(text("Order placed", 300), button(label, 600)) for label in (was, now)))
    assert [(each.kind, each.fails) for each in found] == [(kind, False)]


def test_a_masked_secret_is_ignored(judge):
    assert judge.compare(arrival(text("Code ${pin}", 300)), arrival(text("Code 12.50", 300))) == []


def test_a_value_that_a_review_accepted_replaces_the_recorded_one(failures):
    old, new = (arrival(beside("Total", value, 300)) for value in ("$12.00", "$15.00"))
    accepted = replace(old, updated={"$12.00": "$15.00"})
    assert not failures(accepted, new)
    assert failures(accepted, old)


def test_a_first_screen_fails_only_on_a_wrong_value(judge):
    def home(price, coins, status):
        return receipt(beside("Room", price, 300), text(f"Coins {coins}", 400), text(status, 500))

    recorded = home("$80.00", 90, "Gift claimed")
    assert not any(
        each.fails
        for each in judge.compare_screens(Transition(recorded, recorded), home("$80.00", 40, "A gift is waiting"))
    )
    assert judge.compare_screens(Transition(recorded, recorded), home("$8.00", 90, "Gift claimed"))[0].fails


def test_with_no_recording_a_new_error_is_found(judge):
    assert judge.new_errors(in_place("", text("Wrong email or password", 300)))[0].now == "Wrong email or password"
    assert judge.new_errors(in_place("", "", toast="Verbindung fehlgeschlagen"))
    assert not judge.new_errors(in_place(text("Upload failed", 300), text("Upload failed", 300) + text("Saved", 400)))
    assert not judge.new_errors(in_place("", field("Upload failed", 300)))


@pytest.mark.parametrize(("right", "is_broken"), [(100, False), (500, True)])
def test_the_name_of_a_glyph_is_no_broken_text(judge, right, is_broken):
    shown = view("TextView", (40, 300, right, 360), "check_box_outline_blank")
    assert bool(judge.new_errors(in_place("", shown))) == is_broken


def test_with_no_recording_a_ticker_is_no_answer(judge):
    first, second, third = (in_place("", text(news, 300, "news")).after for news in ("Rain", "Team wins", "Sun"))
    step = Transition(first, second)
    assert judge.needs_watching(step)
    assert judge.reacted(step, later=second)
    assert not judge.reacted(step, later=third)
    assert not judge.reacted(Transition(second, third, earlier=first))


def test_an_unchanged_step_loads_no_model():
    program = """
import sys
from grounding.healing import Healer
from grounding.models.encoder import encoder
from grounding.outcomes.judge import Judge
from grounding.outcomes.transition import Transition
from grounding.ranking.grounder import Grounder
from tests.grounding.healing.trees import page, text

step = Transition(*(page("Wallet", text(f"Total ${total}.00 on 4 June", 300)) for total in (5, 12)), "Saved")
judge = Judge(Healer(Grounder()))
assert judge.compare(step, step, {"Ann": "Ann"}) == [] and judge.chosen_values(step, step)
print(encoder.cache_info().currsize, *{"babel", "onnxruntime"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "0\n"
