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


def test_a_code_that_was_typed_into_boxes_is_recorded_whole():
    def boxes(code):
        box = '<node class="EditText" resource-id="box{0}" text="{1}" bounds="[{0}00,0][{0}90,90]"/>'
        nodes = "".join(box.format(number, digit.strip()) for number, digit in enumerate(code, 1))
        return Screen(None, f'<hierarchy><node bounds="[0,0][720,1500]">{nodes}</node></hierarchy>'.encode())

    typing = Typing(began=0, screen=None, field_then=boxes("    ").nodes[1])
    for second, key in enumerate("4829"):
        typing.press(key, lifted=second)
    assert typing.result([Capture(5, 5.1, boxes("4829"))], until=6) == ("4829", True)
