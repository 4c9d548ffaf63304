import pytest

from devices.geometry import Box
from grounding.translation.amounts import Locales
from grounding.translation.glossary import Glossary
from grounding.translation.guesses import risky_guesses
from grounding.translation.pairing import pair_up
from grounding.translation.phrases import Phrase
from grounding.translation.plausibility import cannot_translate


def menu(labels):
    return [Phrase(label, Box(400, 300 + 80 * row, 600, 340 + 80 * row), "green") for row, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("recorded", "live", "translations"),
    [
        (["Harvest", "Seeds"], ["Ernten", "Samen"], ["Ernten", "Samen"]),
        (["Save", "Share", "Borrow"], ["Compartir", "Guardar", "Prestar"], ["Guardar", "Compartir", "Prestar"]),
        (["Harvest", "Seeds"], ["Scheune", "Ernten", "Samen"], [None, None]),
        (["Confirm"], ["取消"], [None]),
        (["Saved"], ["未保存"], [None]),
        (["Order placed"], ["Bestellung nicht aufgegeben"], [None]),
        (["Order placed"], ["未下单"], [None]),
        (["Wireless"], ["无线"], ["无线"]),
        (["Steel kettle"], ["不锈钢水壶"], ["不锈钢水壶"]),
        (["Continue"], ["Weiter für 4,99 €"], [None]),
        (["Continue"], ["Weiter und bezahlen"], [None]),
        (["Sent to ann@example.com"], ["An bob@example.com gesendet"], [None]),
        (["Welcome"], ["Willkommen, {0}"], [None]),
    ],
)
def test_without_a_table(recorded, live, translations):
    phrases = menu(recorded)
    pairs = pair_up(phrases, menu(live), Glossary(Locales("en", "de"), []))
    assert [pairs[phrase].live.text if phrase in pairs else None for phrase in phrases] == translations


@pytest.mark.parametrize(("line", "is_paired"), [("特別优惠", True), ("特别优待", False), ("特别不惠", False)])
def test_ocr_may_misread_a_character_unless_that_makes_another_string(line, is_paired):
    strings = [({"other": "Special offer"}, {"other": "特别优惠"}), ({"other": "VIP"}, {"other": "特别优待"})]
    pairs = pair_up(menu(["Special offer"]), menu([line]), Glossary(Locales("en", "zh"), strings))
    assert bool(pairs) == is_paired


@pytest.mark.parametrize(
    ("recorded", "right", "wrong"),
    [
        (
            "Order placed",
            "Bestellung aufgegeben|已下单",
            "Bestellung ausstehend|订单已取消|주문 취소됨",
        ),
        ("Reward claimed", "Belohnung abgeholt|奖励已领取", "Belohnung abgelaufen|奖励已过期"),
        ("Victory", "Sieg|Победа", "Niederlage|敗北|Поражение|Unentschieden"),
        ("Saved", "Gespeichert", "Wird gespeichert|正在保存"),
        ("Order pending", "Pedido pendiente|订单待处理", "Pedido realizado|订单已取消"),
        ("The book is on your shelf", "El libro está en tu estante", "El libro no está en tu estante"),
        ("Notifications are on", "Benachrichtigungen sind an", "Benachrichtigungen sind aus"),
        ("Accept", "Annehmen|수락", "Ablehnen|거부"),
        ("Cancel", "Annuler|Отмена", "Confirmer"),
    ],
)
def test_another_outcome_or_an_opposite_is_no_translation(recorded, right, wrong):
    assert [text for text in f"{right}|{wrong}".split("|") if cannot_translate(recorded, text)] == wrong.split("|")


@pytest.mark.parametrize(
    ("recorded", "live", "barred"),
    [
        (["Craft", "Dismantle"], ["Zerlegen", "Herstellen"], 2),
        (["Dismantle"], ["Zerlegen"], 1),
        (["Harvest", "Buy"], ["Ernten", "Kaufen"], 0),
        (["Harvest", "Seeds"], ["Ernten", "Samen"], 0),
    ],
)
def test_a_sensitive_control_and_its_like_need_more_than_their_place(recorded, live, barred):
    assert len(risky_guesses(pair_up(menu(recorded), menu(live), Glossary(Locales("en", "de"), [])))) == barred


def test_a_word_denies_only_in_its_own_language():
    assert not cannot_translate("Saved on the device", "Salvo no dispositivo", "pt-BR")
    assert cannot_translate("Saved on the device", "Não salvo no dispositivo", "pt-BR")


def test_the_first_letter_of_a_line_that_is_being_typed_rules_out_no_later_line():
    glossary = Glossary(Locales("en", "zh"), [])
    glossary.learn(zip(menu(["Good morning, traveller!"]), menu(["早"]), strict=True))
    assert pair_up(menu(["The bridge was washed away."]), menu(["那座桥已经被大水冲走了。"]), glossary)
