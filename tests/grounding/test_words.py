import pytest

from devices.normalise import normalise
from grounding.text.words import find_phrase, holds_phrase, stem, words


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Wi-Fi", "Wi\u2011Fi"),
        ("9-5", "9\u20135"),
        ("-5", "\u22125"),
        ("sign in", " SIGN\u00a0\nIN "),
        ("OK 12", "ＯＫ　１２"),
        ("Don't", "Don\u2019t"),
        ('"Home"', "\u201eHome\u201c"),
        ("Settings", "\u200eSet\u00adtings\u2069"),
        ("Inbox", "\ufffc Inbox"),
        ("\u2764", "\u2764\ufe0f"),
        ("More...", "More\u2026"),
        ("Café", "Cafe\u0301"),
        ("Straße", "STRASSE"),
        ("iptal", "İPTAL"),
        ("kapalı", "KAPALI"),
    ],
)
def test_texts_that_read_alike_have_one_form(typed, shown):
    assert normalise(typed) == normalise(shown) == normalise(normalise(shown))


@pytest.mark.parametrize(("one", "other"), [("-5", "5"), ("1.5", "15"), ("si", "sí"), ("कम", "काम"), ("$5", "€5")])
def test_texts_that_read_differently_stay_apart(one, other):
    assert normalise(one) != normalise(other)


@pytest.mark.parametrize(
    ("text", "cut"),
    [
        ("सेटिंग खोलें", ["सेटिंग", "खोलें"]),
        ("حِفْظ الملف", ["حِفْظ", "الملف"]),
        ("ตั้งค่า Wi-Fi", ["ตั้งค่า", "wi", "fi"]),
        ("打开WLAN", ["打", "开", "wlan"]),
        ("07:30 Weekdays", ["07:30", "weekdays"]),
    ],
)
def test_a_word_keeps_its_combining_marks(text, cut):
    assert list(words(text)) == cut


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Wi\u2011Fi is on", "wi-fi"),
        ("07:30 Weekdays", "07:30"),
        ("Total:5", "Total: 5"),
        ("Total: $5.00.", "$5.00"),
        ("Latte - $5", "$5"),
        ("Pages 3-5", "5"),
        ("Network & internet", "network and internet"),
        ("Terms and conditions", "Terms & conditions"),
        ("Ann's cart", "Ann"),
        ("共3件商品", "3件"),
        ("已连接WLAN", "WLAN"),
        ("การตั้งค่าระบบ", "ตั้งค่า"),
        ("상품 3개", "3"),
        ("सेटिंग खोलें", "सेटिंग"),
    ],
)
@pytest.mark.parametrize("loose_spacing", [False, True])
def test_a_phrase_is_found_as_whole_words(text, phrase, loose_spacing):
    assert holds_phrase(text, phrase, loose_spacing)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Items: 10", "Items: 1"),
        ("17:30", "7:30"),
        ("07:30", "30"),
        ("1,250.50", "250"),
        ("$5.50", "$5"),
        ("Balance \u22125", "5"),
        ("Refund -$5", "$5"),
        ("R$5", "$5"),
        ("Unsaved", "saved"),
        ("Несохранено", "сохранено"),
        ("Déconnecté", "connecté"),
        ("Café", "Caf"),
        ("You can't pay", "You can"),
        ("कमी", "कम"),
        ("नाकाम", "काम"),
        ("ไม่", "ไม"),
        ("비활성화", "활성화"),
        ("Anything", " "),
    ],
)
@pytest.mark.parametrize("loose_spacing", [False, True])
def test_part_of_a_word_or_number_is_not_a_phrase(text, phrase, loose_spacing):
    assert not holds_phrase(text, phrase, loose_spacing)


@pytest.mark.parametrize("read", ["Orderplaced", "Or der placed today"])
def test_ocr_spacing_is_tolerated_only_on_request(read):
    assert holds_phrase(read, "Order placed", loose_spacing=True)
    assert not holds_phrase(read, "Order placed")


def test_every_place_of_a_phrase_is_given():
    assert find_phrase("Not  SAVED, unsaved, saved", "saved") == [(4, 9), (20, 25)]


@pytest.mark.parametrize(
    "forms",
    ["save saves saved saving", "category categories", "shop shopping", "install installed", "activity activities"],
)
def test_inflections_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize(
    "pair", ["import important", "follow followers", "active activity", "set settings", "new news"]
)
def test_different_words_keep_different_stems(pair):
    assert len(set(map(stem, pair.split()))) == 2
