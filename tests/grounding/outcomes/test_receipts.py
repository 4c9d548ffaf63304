"""A list that adds up is a result, and not a feed."""

import pytest

from tests.grounding.healing.trees import text
from tests.grounding.outcomes.test_verdicts import arrival, failures, judge, table  # noqa: F401

# ruff: noqa: F811

ITEMS = ("Noodles", "€18.00"), ("Soup", "€4.50")
FEE, TOTAL = ("Delivery fee", "€2.50"), ("Total", "€25.00")


@pytest.mark.parametrize("name", ["Order total", "Amount due"])
def test_a_renamed_total_is_still_compared(failures, name):
    recorded = arrival(table(*ITEMS, FEE, TOTAL))
    assert failures(recorded, arrival(table(*ITEMS, FEE, (name, "€95.00")))) == ["Total was €25.00, now €95.00."]
    assert not failures(recorded, arrival(table(*ITEMS, FEE, (name, "€25.00"))))


def test_a_charge_that_is_gone_fails(failures):
    assert failures(arrival(table(*ITEMS, FEE, TOTAL)), arrival(table(*ITEMS, TOTAL)))


def test_a_catalogue_may_hold_other_rows(failures):
    assert not failures(arrival(table(*ITEMS, ("Rice", "€3.00"))), arrival(table(*ITEMS, ("Mango", "€6.00"))))


def test_money_that_went_the_other_way_fails(failures):
    sent, received = "You sent $40.00 to Maria Lopez", "You received $40.00 from Maria Lopez"
    assert failures(arrival(text(sent, 300)), arrival(text(received, 300)))
