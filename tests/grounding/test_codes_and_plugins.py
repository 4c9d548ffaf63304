"""A code names its row, and a user's own grounder gets the obstacle check."""

from grounding.ranking.grounder import Grounder
from tests.grounding.models.test_plugin import grounder_file


def test_a_code_picks_out_its_row(page, finds, refuses):
    row = page.text("Gate B12 Boarding", 30, 200, clickable=True)
    page.text("Gate C4 Closed", 30, 300, clickable=True)
    finds("B12", row)
    refuses("B1")


def test_a_plugins_answer_says_that_the_control_is_disabled(tmp_path, page):
    page.field(270, enabled="false")
    assert Grounder(plugin=grounder_file(tmp_path)).locate(page.screen(), "yes").obstacle.kind == "disabled"
