import pytest

from devices.normalise import normalise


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
