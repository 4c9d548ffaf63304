"""What an export or an import that did not end leaves behind."""

import subprocess
import sys

import pytest

from agent.datasets.staging import staged
from devices.errors import UsageError

# It dies while it writes, or when it has moved the first of its files into place.
KILLED = """
import os, pathlib, sys
from agent.datasets.staging import staged
out, replace = pathlib.Path(sys.argv[1]), os.replace
os.replace = lambda *paths: (replace(*paths), paths[1].parent == out and os._exit(9))
with staged(out) as stage:
    (stage / "images").mkdir()
    (stage / "half.json").write_text("[")
    sys.argv[2] == "writing" and os._exit(9)
"""


def kill(out, when):
    assert subprocess.run([sys.executable, "-c", KILLED, out, when]).returncode == 9


@pytest.mark.parametrize("when", ["writing", "moving"])
def test_a_kill_does_not_block_the_retry(tmp_path, when):
    kill(out := tmp_path / "out", when)
    assert not (out / "half.json").exists()
    with staged(out) as stage:
        (stage / "whole.json").write_text("[]")
    assert [path.name for path in out.iterdir()] == ["whole.json"]


def test_the_retry_deletes_nothing_that_a_person_put_there(tmp_path):
    kill(out := tmp_path / "out", "moving")
    (out / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="not empty"), staged(out):
        pass
    assert (out / "notes.txt").read_text() == "mine"


def test_a_second_export_into_the_folder_is_refused(tmp_path):
    with staged(tmp_path / "out") as stage:
        (stage / "first.json").write_text("[]")
        with pytest.raises(UsageError, match="Another command"), staged(tmp_path / "out"):
            pass
    assert (tmp_path / "out" / "first.json").exists()
