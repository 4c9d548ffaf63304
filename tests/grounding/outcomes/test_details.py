"""What a result states and the flow did not choose."""

from dataclasses import replace

import pytest

from grounding.outcomes.transition import Transition
from tests.grounding.healing.trees import page, text
from tests.grounding.outcomes.test_verdicts import (  # noqa: F401
    START,
    arrival,
    beside,
    failures,
    in_place,
    judge,
    table,
)

# ruff: noqa: F811

KEPT = ("Guest", "Ann Lee"), ("Board", "Breakfast"), ("Pets", "Allowed")
LAYOUTS = {
    "beside": lambda *lines: arrival(*(beside(*line, 200 + 60 * row) for row, line in enumerate(lines))),
    "after a colon": lambda *lines: arrival(*(text(": ".join(line), 200 + 60 * row) for row, line in enumerate(lines))),
    "in a list": lambda *lines: arrival(table(*lines)),
}
in_each_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


@in_each_layout
@pytest.mark.parametrize(
    ("label", "was", "now", "fails"),
    [
        ("Seat", "14A", "14C", True),
        ("Zimmer", "204", "311", True),
        ("Guests", "2", "3", True),
        ("Savings", "4821", "7730", True),
        ("Room type", "Double", "Single", True),
        ("Plan", "Pro", "Basic", True),
        ("Driver", "Maria Lopez", "Peter Novak", True),
        ("Points", "120", "450", False),
        ("Seats left", "14", "9", False),
        ("Status", "Canceled", "Cancelled", False),
    ],
)
def test_another_detail_fails_and_can_be_marked(failures, layout, label, was, now, fails):
    recorded, live = (layout(*KEPT, (label, value)) for value in (was, now))
    assert bool(failures(recorded, live)) == fails
    assert not failures(replace(recorded, varies=[label]), live)


@in_each_layout
def test_the_abbreviation_of_number_is_no_denial(failures, layout):
    assert not failures(layout(*KEPT, ("Seat", "14")), layout(*KEPT, ("Seat no.", "14")))


def test_a_parameter_explains_another_detail(failures):
    recorded, live = (arrival(table(*KEPT, ("Gate", gate))) for gate in ("12", "31"))
    assert failures(recorded, live, entered={"Paris": "Paris"})
    assert not failures(recorded, live, entered={"Paris": "Rome"})


@pytest.mark.parametrize(
    ("was", "now", "fails"),
    [
        ("Double room", "Single room", True),
        ("Maria Lopez", "Peter Novak", True),
        ("Maria Lopez", "Maria L.", False),
        ("Payment Details", "Billing Details", False),
        ("Order Summary", "Your Basket", False),
    ],
)
def test_a_line_of_a_summary_with_no_label(failures, was, now, fails):
    recorded, live = (arrival(text(said, 200), text("Total $90.00", 400)) for said in (was, now))
    assert bool(failures(recorded, live)) == fails


def test_a_value_under_its_label_in_a_summary(failures):
    def summary(label, value):
        lines = text("Board", 200), text("Breakfast", 242), text(label, 320), text(value, 362)
        return arrival(*lines, text("Total $90.00", 500))

    assert failures(summary("View", "Sea"), summary("View", "Garden")) == ['View was "Sea", now "Garden".']
    assert not failures(summary("View", "Sea"), summary("Outlook", "Sea"))


@pytest.mark.parametrize(
    "rows",
    [
        [("Build", "Running"), ("Deploy", "Idle"), ("Backup", "Waiting")],
        [("Monday", "Sunny"), ("Tuesday", "Cloudy"), ("Friday", "Snow")],
    ],
)
def test_a_column_of_states_is_a_feed(failures, rows):
    assert not failures(arrival(table(*rows)), arrival(table((rows[0][0], rows[1][1]), *rows[1:])))


@in_each_layout
def test_one_more_charge_fails_with_no_total(failures, layout):
    fee, admin = ("Hold fee", "$5.00"), ("Admin", "$9.00")
    assert failures(layout(*KEPT, fee), layout(*KEPT, fee, admin))
    assert failures(layout(*KEPT), layout(*KEPT, fee))
    assert failures(layout(*KEPT, ("Tea", "$5.00")), layout(*KEPT, ("Tea", "$5.00"), ("Cake", "$9.00")))


def test_a_page_that_sums_nothing_up_may_offer_one_more_item(failures):
    def menu(*lines):
        return Transition(START, page("Menu", *(beside(*line, 200 + 60 * row) for row, line in enumerate(lines))))

    assert not failures(menu(("Tea", "$5.00")), menu(("Tea", "$5.00"), ("Cake", "$9.00")))


def test_a_code_that_both_runs_showed_before_the_action_must_be_carried_over(failures):
    def redeemed(before, after):
        return arrival(text(f"Voucher {after}", 300), start=page("Vouchers", text(f"Code {before}", 400)))

    recorded = redeemed("K7Q2XM9P", "K7Q2XM9P")
    assert failures(recorded, redeemed("K7Q2XM9P", "B4W8ZT3N"))
    assert not failures(recorded, redeemed("B4W8ZT3N", "B4W8ZT3N"))


@pytest.mark.parametrize(("note", "fails"), [("A 3% card fee applies", True), ("No 3% card fee today", False)])
def test_a_fee_that_is_a_share_of_the_total(failures, note, fails):
    total = text("Total $90.00", 400)
    assert bool(failures(arrival(total), arrival(total, text(note, 500)))) == fails


@in_each_layout
@pytest.mark.parametrize(("name", "fails"), [("Total", False), ("You paid", False), ("Amount due", True)])
def test_a_total_may_have_a_new_name_but_not_be_unpaid(failures, layout, name, fails):
    items = ("Tea", "$9.00"), ("Cake", "$4.00")
    assert bool(failures(layout(*items, ("Amount paid", "$13.00")), layout(*items, (name, "$13.00")))) == fails


def test_a_quantity_that_the_action_changes_may_start_elsewhere(failures):
    def counted(start, end):
        return in_place(text(f"Guests {start}", 300), text(f"Guests {end}", 300))

    assert not failures(counted(2, 3), counted(4, 5))
    assert failures(counted(2, 3), counted(4, 6))
