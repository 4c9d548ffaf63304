from datetime import date

import pytest

from agent.language.dates import read_date
from grounding.text.dates import has_date
from grounding.text.values import unnumbered


@pytest.mark.parametrize(
    "text",
    [
        "Sept 4",
        "Sep. 4th",
        "Wed, September 4, 2024",
        "the 4th of september",
        "4 Sep 2024",
        "九月4日",
        "09月4号",
        "2024-9-4",
    ],
)
def test_a_date_is_read_in_its_usual_forms(text):
    assert read_date(text, 2024) == date(2024, 9, 4)


@pytest.mark.parametrize("text", ["Market 4", "4 decks", "Junk 4", "Until May 4"])
def test_other_words_beside_a_number_are_no_date(text):
    assert read_date(text) is None


@pytest.mark.parametrize(("label", "dated"), [("due tues, jun 4", "due #"), ("4 march", "#"), ("junk 4", None)])
def test_only_a_real_month_makes_a_date_in_a_label(label, dated):
    assert unnumbered(label) == (dated or label.replace("4", "#"))
    assert has_date(label) == bool(dated)
