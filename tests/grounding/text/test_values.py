from decimal import Decimal

import pytest

from grounding.text.broken import broken_part
from grounding.text.values import values, without_values
from grounding.text.words import holds_phrase


@pytest.mark.parametrize(
    ("text", "kind", "amount", "unit"),
    [
        ("Total $1,234.50", "money", "1234.5", "$"),
        ("Summe 1.234,50 €", "money", "1234.5", "€"),
        ("1\u202f234,50\u00a0€", "money", "1234.5", "€"),
        ("CHF 1’234.50", "money", "1234.5", "chf"),
        ("₹12,34,567", "money", "1234567", "₹"),
        ("R$ 5", "money", "5", "r$"),
        ("-$12.00", "money", "-12", "$"),
        ("$-12.00", "money", "-12", "$"),
        ("Discount: - $12.00", "money", "-12", "$"),
        ("($12.00)", "money", "-12", "$"),
        ("Pay ($12.00)", "money", "12", "$"),
        ("Latte - $5", "money", "5", "$"),
        ("余额-5元", "money", "-5", "元"),
        ("1.2万円", "money", "12000", "円"),
        ("(12.00)", "number", "-12", ""),
        ("Inbox (3)", "number", "3", ""),
        ("\u22125", "number", "-5", ""),
        ("12K views", "number", "12000", ""),
        ("Coins 1234567", "number", "1234567", ""),
        ("१२३", "number", "123", ""),
        ("١٢٫٥ kg", "quantity", "12.5", "kg"),
        ("0.125 kilograms", "quantity", "0.125", "kg"),
        ("12,5 %", "percent", "12.5", "%"),
        ("%40 indirim", "percent", "40", "%"),
        ("7:30 PM", "clock", "70200", ""),
        ("下午7:30", "clock", "70200", ""),
        ("12 am", "clock", "0", ""),
    ],
)
def test_an_amount_is_read_in_any_spelling(text, kind, amount, unit):
    assert [(value.kind, value.amount, value.unit) for value in values(text)] == [(kind, Decimal(amount), unit)]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (
            "date",
            "2024-06-04|04.06.2024|6/4/24|Tue, Jun 4, 2024|4. März|4 de junio de 2024|4 июня|2024年6月4日|6월 4일",
        ),
        ("relative time", "5 min ago|2h ago|in 2 days|just now|vor 3 Stunden|hace 5 minutos|3分钟前|2 часа назад"),
        ("id", "#1042|ORD-20931|7f3a9c1|123e4567-e89b-12d3-a456-426614174000|112-4432190-5521034|K7Q2XZ"),
    ],
)
def test_dates_times_and_ids_are_taken_whole(kind, texts):
    for text in texts.split("|"):
        assert [(value.kind, value.text) for value in values(text)] == [(kind, text)]


def test_values_are_equal_by_what_they_say():
    assert values("$1,200.00") == values("1.200 $") != values("€1,200.00")
    assert values("19:30") == values("7:30 pm") != values("7:30 am")


def test_a_text_keeps_its_words_when_its_values_go():
    assert without_values("Order #1042: 2 teas, $5.50, on Jun 4 at 7:30") == "order #: # teas, #, on # at #"


@pytest.mark.parametrize(
    "text",
    [
        "$null",
        "Hello, undefined",
        "Coins NaN",
        "Hi {0}",
        "%s items",
        "%1$d left",
        "Hi %@",
        "[object Object]",
        "Hi {{name}}",
        "${total}",
        "order.success.title",
        "common.button.ok",
        "ORDER_SUCCESS_TITLE",
        "checkout_title",
        "CafÃ©",
        "Itâ€™s here",
        "Ð—Ð°ÐºÐ°Ð·",
        "com.shop.Order@1b6d3586",
        "@string/pay",
    ],
)
def test_broken_text_is_spotted(text):
    assert broken_part(text)


@pytest.mark.parametrize(
    "text",
    [
        "example.com",
        "shop.example.co.uk",
        "error_log.txt",
        "IMG_2041.jpeg",
        "com.example.shop",
        "de.fish.game.MainActivity",
        "v1.2.3",
        "100%",
        "50% sale",
        "20%discount",
        "ann.smith",
        "ann_smith",
        "ann.title@example.com",
        "https://example.com/?q=%s",
        "Annulled",
        "NÃO",
        "Banana",
        "null and void",
        "U.S.A.",
        "SUMMER_SALE",
    ],
)
def test_ordinary_text_is_not_broken(text):
    assert broken_part(text) is None


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("-$7.00", "$7.00"),
        ("- $7.00", "$7.00"),
        ("($7.00)", "$7.00"),
        ("4.5 kg", "5 kg"),
        (".5 kg", "5 kg"),
        ("٤٫٥", "٥"),
        ("1,000", "1"),
        ("1 000 €", "1"),
        ("1 234,50 €", "234,50 €"),
        ("12万", "12"),
        ("ann.smith", "ann"),
        ("ann.smith", "smith"),
        ("ann_2", "ann"),
        ("ann@example.com", "ann"),
    ],
)
@pytest.mark.parametrize("affirmed", [False, True])
def test_part_of_a_value_or_name_is_not_a_phrase(text, phrase, affirmed):
    assert not holds_phrase(text, phrase, affirmed=affirmed)
    assert holds_phrase(text, text, affirmed=affirmed)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Not saved", "Saved"),
        ("It hasn't yet been saved", "saved"),
        ("Non-refundable", "refundable"),
        ("Nicht gespeichert", "gespeichert"),
        ("No se ha guardado", "guardado"),
        ("Il n'a pas été enregistré", "enregistré"),
        ("Não foi salvo", "salvo"),
        ("Non è stato salvato", "salvato"),
        ("Niet opgeslagen", "opgeslagen"),
        ("Nie został zapisany", "zapisany"),
        ("Не сохранено", "сохранено"),
        ("Başarılı değil", "başarılı"),
        ("Belum tersimpan", "tersimpan"),
        ("Chưa được lưu", "lưu"),
        ("غير محفوظ", "محفوظ"),
        ("सहेजा नहीं गया", "सहेजा"),
        ("ไม่สำเร็จ", "สำเร็จ"),
        ("不成功", "成功"),
        ("未成功", "成功"),
        ("保存されていません", "保存"),
        ("저장 안 됨", "저장"),
    ],
)
def test_a_negated_phrase_is_not_affirmed_and_not_absent(text, phrase):
    assert not holds_phrase(text, phrase, affirmed=True)
    assert holds_phrase(text, phrase)
    assert holds_phrase(text, text, affirmed=True)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("No fees. Saved", "Saved"),
        ("No items in Cart", "Cart"),
        ("Order no 12", "12"),
        ("Total $7.00", "7.00"),
        ("保存しました", "保存"),
        ("Sent to ann.", "ann"),
    ],
)
def test_a_negation_or_mark_elsewhere_does_not_hide_a_phrase(text, phrase):
    assert holds_phrase(text, phrase, affirmed=True)


def test_a_space_that_ocr_dropped_does_not_make_a_phrase_absent():
    assert holds_phrase("Error.Try again", "Error", loose_spacing=True)
