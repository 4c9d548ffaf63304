import shutil

import pytest

from devices.errors import ModelError, UsageError
from grounding.models import ocr_files
from grounding.models.store import ModelStore
from grounding.perception.ocr import Ocr
from grounding.ranking.grounder import Grounder


def test_lines_are_read_with_their_boxes_and_cut_at_wide_gaps(page):
    box = page.paint("Order placed", 40, 300)
    row = page.paint("Home", 40, 600).union(page.paint("Settings", 300, 600))
    ocr = Ocr()
    first = ocr.read(page.screen())[0]
    assert (first.text, first.box.iou(box) > 0.6) == ("Order placed", True)
    assert [line.text for line in ocr.recognise(page.screen(), [row])] == ["Home", "Settings"]


def test_a_line_that_did_not_change_is_not_read_again(page, monkeypatch):
    ocr, title = Ocr(), page.paint("Downloads", 40, 300)
    before = ocr.recognise(page.screen(), [title])
    page.paint("3 new files", 40, 600)
    monkeypatch.setattr(ocr, "_recogniser", None)
    assert ocr.recognise(page.screen(), [title]) == before


def test_another_script_uses_its_own_recogniser_from_the_models_folder(page, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    page.paint("Seoul", 40, 300)
    store = ModelStore(tmp_path)
    with pytest.raises(ModelError, match=r"korean.*agent models"):
        Ocr(store, "ko").read(page.screen())

    # The wheel's recogniser stands in for the Korean one, which has the same ports.
    path = store.path(ocr_files.recogniser_file("ko"))
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(ocr_files.recogniser_path(None, store), path)
    monkeypatch.setattr(store, "state", lambda file: "ready")
    assert [line.text for line in Ocr(store, "ko").read(page.screen())] == ["Seoul"]


def test_languages_in_latin_and_chinese_script_need_no_download():
    assert [ocr_files.recogniser_file(language) for language in (None, "en", "de", "zh", "ja")] == [None] * 5


def test_an_unknown_language_or_provider_is_refused_at_once_with_the_choices():
    with pytest.raises(UsageError, match=r"klingon.*korean"):
        Grounder(ocr_language="klingon")
    with pytest.raises(UsageError, match=r"abacus.*cpu"):
        Grounder(provider="abacus")
    Grounder(provider="CPUExecutionProvider")
