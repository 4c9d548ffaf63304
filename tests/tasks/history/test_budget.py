import os

from tasks.history import History
from tasks.history.figures import gather
from tasks.reviews import Review, add_review
from tests.tasks.history.made_up import direct, healed, record, refused, screen

# Before its one step and at its end, so a run takes a little under 1 MB.
SHOWN = screen(padding=480_000)


def with_screens(runs):
    return [name for name, run in runs.items() if (run.folder / "screens").exists()]


def test_screens_go_in_order_of_worth_and_the_figures_stay(home):
    runs = {
        "to review": record(home, healed("a"), shown=SHOWN),
        "reviewed": record(home, healed("a"), shown=SHOWN),
        "failed": record(home, refused("a"), status="failed", shown=SHOWN),
        "old": record(home, direct("a"), shown=SHOWN),
        "newer": record(home, direct("a"), shown=SHOWN),
        "newest": record(home, direct("a"), shown=SHOWN),
    }
    add_review(runs["reviewed"].folder, Review(step=1, verdict="accepted"))
    history = History(home)
    before, dropped = gather(history.runs()), []
    for budget in range(6, 0, -1):
        history.keep_within(budget)
        dropped += [name for name in runs if name not in with_screens(runs) + dropped]
        assert len(with_screens(runs)) == budget
        assert sum(file.stat().st_size for file in home.glob("runs/**/*.*")) <= budget * 1_000_000
    assert dropped == ["old", "newer", "failed", "reviewed", "to review"]
    (home / "history.sqlite").unlink()
    assert gather(history.runs()) == before


def test_a_run_in_progress_is_left_alone_but_not_one_killed_long_ago(home):
    runs = {name: record(home, direct("a"), direct("b"), status=None, shown=SHOWN) for name in ("running", "killed")}
    os.utime(runs["killed"].folder / "steps.jsonl", (0, 0))
    record(home, direct("a"), shown=SHOWN)
    History(home).keep_within(1)
    assert with_screens(runs) == ["running"]


def test_each_phones_latest_run_is_spared(home):
    runs = {name: record(home, direct("a"), shown=SHOWN, device=name[0]) for name in ("a1", "a2", "b1", "b2")}
    History(home).keep_within(1)
    assert with_screens(runs) == ["a2", "b2"]


def test_nothing_is_dropped_through_a_link(home, tmp_path):
    runs = {name: record(tmp_path / "archive", direct("a"), shown=SHOWN) for name in ("run", "screens")}
    (record(home, direct("a")).folder / "screens").symlink_to(runs["screens"].folder / "screens")
    (home / "runs" / "linked").symlink_to(runs["run"].folder)
    record(home, direct("a"), shown=SHOWN)
    History(home).keep_within(1)
    assert all((run.folder / "screens" / "001.jpg").exists() for run in runs.values())
