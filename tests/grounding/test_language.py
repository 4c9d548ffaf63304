import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devices.screen import Screen
from grounding.description.parser import parse
from grounding.text.comparison import contradicts, similarity


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the small white plus", {"phrase": "plus", "colour": "white", "size": -1}),
        ("the menu icon top left", {"phrase": "menu", "role": "icon", "x": 0, "y": 0}),
        ("second tab from the right", {"phrase": "", "role": "tab", "order": -2, "axis": "x"}),
        ("result number 3, Hair by G & E", {"label": "Hair by G & E"}),
        ("the Sign in button", {"label": "Sign in", "role": "button", "relations": []}),
        ("Cancel in the dialog", {"label": "Cancel", "in_dialog": True, "relations": []}),
        ("Second Life", {"label": "Second Life", "order": 0}),
        ("close the tab", {"role": None, "purpose": True}),
        ("find a shop near me", {"purpose": True, "relations": []}),
        ("右上角三个点", {"phrase": "三个点", "x": 1, "y": 0}),
        ("底部第二个标签", {"phrase": "", "role": "tab", "order": 2, "y": 1}),
        ("下一步按钮", {"phrase": "下一步", "role": "button", "y": None}),
    ],
)
def test_descriptions_are_taken_apart(text, expected):
    parsed = parse(text)
    assert {name: getattr(parsed, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "target", "side", "anchor"),
    [
        ('Log in under "Already have an account?"', "Log in", "below", "Already have an account?"),
        ("the input right above Next", "", "above", "Next"),
        ("the X in the search field", "X", "within", "search"),
        ("“图片遮盖”下面的样式", "样式", "below", "图片遮盖"),
    ],
)
def test_relations(text, target, side, anchor):
    parsed = parse(text)
    assert (parsed.phrase, [(r.side, r.anchor.phrase) for r in parsed.relations]) == (target, [(side, anchor)])


def test_a_label_on_the_screen_is_not_read_as_grammar():
    assert parse("the price of green tea").colour == "green"
    assert parse("the price of green tea", ["Green tea"]).colour is None


def test_similarity_ranks_spelling_then_synonyms_and_gives_opposites_nothing():
    assert similarity("Wi‑Fi", "WIFI") == 1
    assert 1 > similarity("Log in", "Sign in") > similarity("Log in", "Log in with email") > similarity("Log in", "Map")
    assert similarity("Sign in", "Sign out") == 0
    assert not contradicts("Sign in", "Sign in or register")


_WORDS = ["the", "a", "in", "of", "next to", "under", "between", "and", "first", "#0", "top", "left", "button", "tab"]
_WORDS += [
    "row",
    "field",
    "icon",
    "logo",
    "dialog",
    "red",
    "big",
    "OK",
    '"',
    "“",
    "”",
    "'",
    ",",
    "(",
    "的",
    "右边",
    "第一",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(_WORDS) | st.text(max_size=3), min_size=1, max_size=7).map(" ".join).filter(str.strip))
def test_any_description_gets_an_answer(grounder, description):
    xml = b'<hierarchy><node bounds="[0,0][540,1200]"><node text="OK" bounds="[9,9][99,99]"/></node></hierarchy>'
    answer = grounder.locate(Screen(xml=xml), description)
    assert (answer.match is None) == (answer.refusal is not None)
