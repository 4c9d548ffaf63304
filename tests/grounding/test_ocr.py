import shutil

import pytest

from devices.errors import ModelError, UsageError
from devices.geometry import Box
from grounding.models import ocr_files
from grounding.models.store import ModelStore
from grounding.perception.ocr import Ocr, TextLine
from grounding.ranking.grounder import Grounder


def test_lines_are_read_with_their_boxes_and_cut_at_wide_gaps(page):
    box = page.paint("Order placed", 40, 300)
    row = page.paint("Home", 40, 600).union(page.paint("Settings", 300, 600))
    ocr = Ocr()
    first = ocr.read(page.screen())[0]
    assert (first.text, first.box.iou(box) > 0.6) == ("Order placed", True)
    assert [line.text for line in ocr.recognise(page.screen(), [row])] == ["Home", "Settings"]


def test_a_line_that_changed_is_read_anew(page):
    ocr, box = Ocr(), page.paint("3 new files", 40, 300)
    assert [line.text for line in ocr.recognise(page.screen(), [box])] == ["3 new files"]
    page.pen.rectangle((0, 280, 540, 340), "white")
    page.paint("4 new files", 40, 300)
    assert [line.text for line in ocr.recognise(page.screen(), [box])] == ["4 new files"]


@pytest.mark.parametrize("kept", ["120.50", "07:30", "١٢٣", "Wi-Fi"])
def test_right_to_left_words_are_reversed_but_not_numbers_or_latin_words(kept):
    word = "المجموع"
    scanned = f"{kept} {word[::-1]}"
    centres = tuple(10 * index + 5 for index in range(len(scanned)))
    line = TextLine(scanned, Box(0, 0, 10 * len(scanned), 20), centres=centres).in_reading_order()
    assert line.text == f"{word} {kept}"
    assert line.part(0, len(word)).box == Box(10 * len(kept) + 10, 0, 10 * len(scanned), 20)


class UncheckedStore(ModelStore):
    """A store that takes the files in its folder on trust."""

    def fetch(self, file):
        return self.path(file)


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
    assert [line.text for line in Ocr(UncheckedStore(tmp_path), "ko").read(page.screen())] == ["Seoul"]


def test_languages_in_latin_and_chinese_script_need_no_download():
    assert [ocr_files.recogniser_file(language) for language in (None, "en", "de", "zh", "ja")] == [None] * 5


def test_an_unknown_language_or_provider_is_refused_at_once_with_the_choices():
    with pytest.raises(UsageError, match=r"klingon.*korean"):
        Grounder(ocr_language="klingon")
    with pytest.raises(UsageError, match=r"abacus.*cpu"):
        Grounder(provider="abacus")
    Grounder(provider="CPUExecutionProvider")
