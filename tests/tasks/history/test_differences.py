from tasks.history import History
from tasks.history.figures import count
from tasks.records import Difference
from tasks.reviews import Review, add_review
from tests.tasks.history.made_up import direct, failed, healed, record

REWORDED = Difference(fails=False, kind="rewording", message='"Cart" is now "My cart".')


def test_a_failure_has_the_kind_of_its_difference_whatever_the_app_says(home):
    quoted = 'It shows "The target keeps moving".'
    wrong = Difference(fails=True, kind="message", message=quoted)
    record(home, failed("a", problem=quoted, differences=[REWORDED, wrong]), status="failed", reason=quoted)
    record(home, failed("a"), status="failed")
    assert count(History(home).runs()).failure_reasons == {"message": 1, "unexpected result": 1}


def test_unverified_steps_and_reported_differences_are_counted(home):
    steps = direct("a", check="verified", differences=[REWORDED]), direct("b", check="unverified"), direct("c")
    record(home, *steps, direct("d", check="verified"))
    figures = count(History(home).runs())
    assert (figures.verified, figures.unverified, figures.changes) == (2, 1, 1)


def test_a_verdict_on_a_result_is_none_on_the_heal(home):
    run = record(home, healed("a", differences=[REWORDED]))
    add_review(run.folder, Review(step=1, about="result", verdict="bug"))
    (summary,) = History(home).runs()
    assert (summary.unreviewed_heals, summary.unreviewed_changes, summary.false_heals) == (1, 0, 0)
