import pytest

from agent.collect.capture_buffer import Capture
from agent.collect.typing import Typing
from devices.screen import Screen

FIELD = (
    '<hierarchy><node class="android.widget.EditText" package="shop" resource-id="search" text="{}" focused="true" '
    'bounds="[0,0][720,100]"/></hierarchy>'
)


def dump(text, asked):
    return Capture(asked, asked + 0.1, Screen(None, FIELD.format(text).encode()))


@pytest.mark.parametrize(
    ("before_sending", "afterwards", "recorded"),
    [
        ("tex", "tea", ("tea", True)),
        ("Tex", "", ("Tea", True)),
        ("tex", "teapot", ("tea", True)),
        ("text", "", ("text", False)),
    ],
)
def test_a_correction_after_the_last_dump_is_kept_if_the_keys_explain_it(before_sending, afterwards, recorded):
    typing = Typing(began=0, screen=None, field_then=None)
    for second, key in enumerate([*"tex", "Delete", "a"]):
        typing.press(key, lifted=second)
    assert typing.result([dump(before_sending, asked=2.5), dump(afterwards, asked=5)], until=4.5) == recorded
