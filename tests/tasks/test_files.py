"""What a full disk, another writer or a reader leaves behind."""

import contextlib
import os
import resource
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from devices.errors import UsageError
from tasks.files import append_line, write_whole
from tasks.history import History
from tasks.parameters import Parameters
from tasks.records import Device, Header
from tasks.run_writer import RunWriter


@contextlib.contextmanager
def failing_for_want_of_room(room):
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(UsageError, match="Make room"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, hard))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


def test_a_file_stays_as_it_was_with_no_draft_beside_it(tmp_path):
    write_whole(tmp_path / "file", "old")
    with failing_for_want_of_room(5):
        write_whole(tmp_path / "file", "new and longer")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


def test_a_line_that_did_not_fit_leaves_nothing(tmp_path):
    append_line(tmp_path / "lines", "first")
    with failing_for_want_of_room(9):
        append_line(tmp_path / "lines", "second")
    append_line(tmp_path / "lines", "third")
    assert (tmp_path / "lines").read_text() == "first\nthird\n"


def test_half_a_line_does_not_swallow_the_next(tmp_path):
    (tmp_path / "lines").write_text("first\nsec")
    append_line(tmp_path / "lines", "third")
    assert (tmp_path / "lines").read_text() == "first\nsec\nthird\n"


def test_a_run_that_could_not_begin_leaves_no_folder(home):
    header = Header(kind="run", task="open Settings", device=Device(serial="a"))
    with failing_for_want_of_room(10):
        RunWriter(home, header, Parameters())
    assert not list((home / "runs").iterdir())


def test_the_draft_that_a_kill_leaves_is_no_damaged_run(home):
    (home / "runs" / ".20260101-000000-00000000.part").mkdir(parents=True)
    history = History(home)
    assert (history.runs(), history.skipped) == ([], [])


def test_writers_of_one_file_do_not_mix_or_fail(tmp_path):
    texts = [letter * 200_000 for letter in "abcd"]

    def write(text):
        for _ in range(20):
            write_whole(tmp_path / "file", text)
            assert (tmp_path / "file").read_text() in texts

    with ThreadPoolExecutor(len(texts)) as pool:
        list(pool.map(write, texts))
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.fixture
def refusals(monkeypatch):
    """As on Windows while a reader has the file open: a rename is refused once for each item in the list."""
    refusals, replace = [], os.replace

    def refuse(*paths):
        if refusals:
            raise PermissionError(13, refusals.pop())
        replace(*paths)

    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    return refusals


def test_replacing_a_file_waits_for_its_reader(tmp_path, refusals):
    write_whole(tmp_path / "file", "old")
    refusals += ["Access is denied"] * 3
    write_whole(tmp_path / "file", "new")
    assert ((tmp_path / "file").read_text(), refusals) == ("new", [])


def test_a_reader_that_never_lets_go_is_an_error_that_loses_nothing(tmp_path, refusals):
    write_whole(tmp_path / "file", "old")
    refusals += ["Access is denied"] * 100
    with pytest.raises(UsageError, match="close what has it open"):
        write_whole(tmp_path / "file", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}
