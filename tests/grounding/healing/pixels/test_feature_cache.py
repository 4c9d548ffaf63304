import sqlite3
from contextlib import closing

import pytest

from grounding.healing import Healer
from grounding.perception import feature_cache
from grounding.perception.feature_cache import StoredFeatures
from grounding.ranking.grounder import Grounder


@pytest.fixture
def file(tmp_path):
    return tmp_path / "features.sqlite"


def echo(text) -> str:
    return text


def stored(file, computed, name="words", screenshot=b"one", settings=""):
    """What a new process gets, if it would compute `computed`."""
    return StoredFeatures(file, settings, screenshot).get(name, echo, computed)


def sql(file, statement, *values):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(statement, values).fetchall()


def test_a_later_process_heals_alike_and_reads_only_the_live_screenshot(art, file):
    redrawn = art.sail.but(fill="#c1622f", letters=17)
    was, now = art.phone.shot([art.sail]), art.phone.shot([redrawn], time=1)

    def heal():
        grounder, read = Grounder(features_file=file), set()
        recognise = grounder.ocr.recognise
        grounder.ocr.recognise = lambda screen, boxes: read.add(screen.image) or recognise(screen, boxes)
        return Healer(grounder).heal(was, art.phone.box(art.sail).center, now).match, read

    (first, read_first), (later, read_later) = heal(), heal()
    assert art.phone.box(redrawn).contains(first.point)
    assert later == first
    assert read_first == {was.image, now.image}
    assert read_later == {now.image}
    assert sql(file, "SELECT count(DISTINCT screenshot) FROM features") == [(1,)]


def test_a_feature_belongs_to_one_screenshot_one_version_and_one_language(file, monkeypatch):
    assert (stored(file, "old"), stored(file, "new")) == ("old", "old")
    assert stored(file, "new", name="label") == "new"
    assert stored(file, "new", screenshot=b"other") == "new"
    assert stored(file, "new", settings="korean") == "new"
    monkeypatch.setattr(feature_cache, "_version", lambda: b"next")
    assert stored(file, "new") == "new"


def test_the_file_gives_no_words_away(file):
    stored(file, "hunter2", name="password")
    for plain in (b"hunter2", b"password"):
        assert plain not in file.read_bytes()


def test_the_oldest_features_go(file, monkeypatch):
    monkeypatch.setattr(feature_cache, "MOST_FEATURES", 3)
    for name in "abcde":
        stored(file, "old", name)
    assert sql(file, "SELECT count(*) FROM features") == [(3,)]
    assert [stored(file, "new", name) for name in "cdeb"] == ["old", "old", "old", "new"]


def flip_a_bit(file):
    ((value,),) = sql(file, "SELECT value FROM features")
    sql(file, "UPDATE features SET value = ?", value[:-7] + bytes([value[-7] ^ 1]) + value[-6:])


@pytest.mark.parametrize("harm", [flip_a_bit, lambda file: file.unlink(), lambda file: file.write_text("junk" * 99)])
def test_what_is_lost_or_damaged_is_computed_and_kept_again(file, harm):
    stored(file, "old")
    harm(file)
    assert (stored(file, "new"), stored(file, "newer")) == ("new", "new")


def test_a_missing_folder_is_neither_an_error_nor_created(tmp_path):
    assert stored(tmp_path / "home" / "features.sqlite", "new") == "new"
    assert not (tmp_path / "home").exists()
