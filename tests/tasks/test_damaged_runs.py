"""A damaged run is an error that names the file, and never a shorter run."""

import pytest

from devices.errors import UsageError
from tasks.history import History
from tasks.reviews import Review, add_review, read_reviews
from tasks.runs import read_run
from tests.tasks.history.made_up import direct, record

HARMS = {
    "a line cut": lambda lines: [lines[0], lines[1][:40] + b"\n", lines[2]],
    "a line gone": lambda lines: [lines[0], lines[2]],
    "not text": lambda lines: [b"\xff\x00\n", *lines[1:]],
    "the last line garbled": lambda lines: [*lines[:2], b"{}\n"],
}
LOST_ENDS = {
    "the last line cut": lambda lines: [*lines[:2], lines[2][:40]],
    "the last line gone": lambda lines: lines[:2],
}


def harmed(home, harm, status):
    file = record(home, direct("a"), direct("b"), direct("c"), status=status).folder / "steps.jsonl"
    file.write_bytes(b"".join(harm(file.read_bytes().splitlines(keepends=True))))
    return file.parent


@pytest.mark.parametrize(
    ("harm", "status"),
    [*((harm, status) for harm in HARMS for status in ("passed", None)), *((h, "passed") for h in LOST_ENDS)],
)
def test_a_run_with_damaged_steps_is_named_and_not_counted(home, harm, status):
    folder, history = harmed(home, (HARMS | LOST_ENDS)[harm], status), History(home)
    with pytest.raises(UsageError, match=r"steps\.jsonl is damaged"):
        read_run(folder)
    assert history.runs() == []
    assert folder.name in history.skipped[0]


def test_a_killed_run_keeps_the_steps_before_its_cut_line(home):
    assert len(read_run(harmed(home, LOST_ENDS["the last line cut"], None)).steps) == 2


def test_a_review_after_a_cut_line_is_read_and_a_damaged_one_is_an_error(tmp_path):
    add_review(tmp_path, Review(step=1, verdict="rejected"))
    file = tmp_path / "reviews.jsonl"
    file.write_text(file.read_text() + '{"step": 2, "ver')
    add_review(tmp_path, Review(step=3, verdict="accepted"))
    assert list(read_reviews(tmp_path)) == [1, 3]
    file.write_text(file.read_text().replace("rejected", "rej\0"))
    with pytest.raises(UsageError, match="damaged at line 1"):
        read_reviews(tmp_path)
