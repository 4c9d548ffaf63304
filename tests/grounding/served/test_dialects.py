import json

import pytest

from devices.actions import Back, Click, Done, Enter, Home, Input, LongPress, Swipe, Wait
from devices.geometry import Box, Point, Size
from grounding.served import Decision, Planned
from grounding.served.answers import BadAnswer, read_place, read_plan, write_plan
from grounding.served.dialects import DIALECTS
from grounding.served.dialects.own import write_decision, write_place
from grounding.served.frame import Frame
from tests.scripted_model import call

FRAME = Frame(Size(500, 2000))
SWIPE = Swipe(Point(500, 800), Point(500, 200))


def read(dialect, text):
    return DIALECTS[dialect].read_decision(text, FRAME)


def flat(action, **parameters):
    return json.dumps({"reasoning": "Why.", "action": action, "parameters": parameters})


def tool(action, **arguments):
    body = json.dumps({"name": "mobile_use", "arguments": {"action": action, **arguments}})
    return f"Thought: Why.\n<tool_call>\n{body}\n</tool_call>"


def tars(action):
    return f"Thought: Why.\nAction: {action}"


@pytest.mark.parametrize("frame", [FRAME, Frame(Size(1000, 2000), "pixels")])
@pytest.mark.parametrize(
    "fields",
    [
        *({"action": action} for action in (Back(), Home(), Enter(), Wait(), SWIPE, Input('绿茶 "${x}"'), Input(""))),
        *({"action": kind(Point(10, 990))} for kind in (Click, LongPress)),
        {"action": Done(), "evidence": "Order placed"},
        {"target": "Cart"},
        {"target": "Cart", "long": True},
        {"finger": "left"},
        {"app": "Shop"},
        {"gave_up": True},
    ],
)
def test_what_is_written_for_training_is_read_back(fields, frame):
    decision = Decision("Why.", **fields)
    assert DIALECTS["agent"].read_decision(write_decision(decision, frame), frame) == decision


def test_places_and_plans_are_read_back():
    for place in (Box(10, 20, 300, 400), Point(250, 750)):
        assert FRAME.decode(read_place(write_place(place, FRAME))) == place
    plan = [Planned("Shop", "com.example.shop", "buy tea"), Planned("", "", "go back")]
    assert read_plan(write_plan(plan), ["com.example.shop"]) == plan


@pytest.mark.parametrize(
    ("dialect", "text", "fields"),
    [
        ("agent", f"Sure {{:\n```json\n{call('CLICK', 'Why.', target_element='Cart')}\n```", {"target": "Cart"}),
        ("agent", call("input", "Why.", text=42), {"action": Input("42")}),
        ("mobimind", flat("swipe", direction="UP"), {"finger": "up"}),
        ("mobimind", flat("click", target_element="购物车", bbox=[1, 2, 3, 4]), {"target": "购物车"}),
        ("mobimind", flat("done", status="success"), {"action": Done()}),
        ("mobimind", flat("done", status="suspended"), {"gave_up": True}),
        ("qwen3-vl", tool("swipe", coordinate=[500, 800], coordinate2=[500, 200]), {"action": SWIPE}),
        ("qwen3-vl", tool("long_press", coordinate=[5, 6], time=2), {"action": LongPress(Point(5, 6))}),
        ("qwen3-vl", tool("system_button", button="Back"), {"action": Back()}),
        ("qwen3-vl", tool("type", text="tea").removesuffix("</tool_call>"), {"action": Input("tea")}),
        ("qwen3-vl", tool("open", text="Shop"), {"app": "Shop"}),
        ("qwen3-vl", tool("terminate", status="success"), {"action": Done()}),
        ("qwen3-vl", tool("terminate", status="failure"), {"gave_up": True}),
        ("ui-tars", tars("scroll(point='<point>5 6</point>', direction='down')"), {"finger": "up"}),
        ("ui-tars", tars("scroll(start_box='(500,800)', end_box='(500,200)')"), {"action": SWIPE}),
        ("ui-tars", tars("drag(start_point='(500,800)', end_point='(500,200)')"), {"action": SWIPE}),
        ("ui-tars", tars("click(start_box='[10, 20, 30, 40]')"), {"action": Click(Point(20, 30))}),
        ("ui-tars", tars("long_press(start_box='(5,6)', time='')"), {"action": LongPress(Point(5, 6))}),
        ("ui-tars", tars(r"type(content='it's \"hot\" (tea)\n')"), {"action": Input('it\'s "hot" (tea)')}),
        ("ui-tars", tars("open_app(app_name='Shop')"), {"app": "Shop"}),
        ("ui-tars", tars("hotkey(key='enter')"), {"action": Enter()}),
        ("ui-tars", tars("finished(content='It is on.')"), {"action": Done()}),
        ("ui-tars", tars("call_user()"), {"gave_up": True}),
    ],
)
def test_answers_are_read(dialect, text, fields):
    assert read(dialect, text) == Decision("Why.", **fields)


@pytest.mark.parametrize(
    ("dialect", "text", "fault"),
    [
        ("agent", "I would tap the cart.", "no valid JSON"),
        ("agent", '{"function": "click"}', "not a JSON object"),
        ("agent", flat("back"), "not of the form"),
        ("agent", call("back") + call("done"), "exactly one"),
        ("agent", call("shell", command="reboot"), "not one of the actions"),
        ("agent", call("click"), "target_element"),
        ("agent", call("input", text=None), "text"),
        ("agent", call("swipe", direction="north"), "direction"),
        ("agent", call("click", point=[540, 1800]), "off the screen"),
        ("agent", call("click", point=[-5, 20]), "off the screen"),
        ("agent", call("click", point=[0.5, 0.5]), "no place"),
        ("agent", call("click", bbox=[300, 20, 100, 40]), "order"),
        ("qwen3-vl", "No call.", "no valid JSON"),
        ("qwen3-vl", tool("key", text="power"), "not one of the actions"),
        ("qwen3-vl", tool("system_button", button="Menu"), "button"),
        ("qwen3-vl", tool("click", coordinate=[1, 2, 3]), "neither a point"),
        ("ui-tars", "Thought: Hm.", "no line"),
        ("ui-tars", tars("click(start_box='(5,6"), "not written as"),
        ("ui-tars", tars("press_back()\n\npress_home()"), "several calls"),
        ("ui-tars", "Thought: It says Action: finished()\nAction: press_back()", "several calls"),
    ],
)
def test_bad_answers_are_named(dialect, text, fault):
    with pytest.raises(BadAnswer, match=fault):
        read(dialect, text)


def test_mobimind_plans_and_wrapped_lists_are_read_and_invented_apps_are_not():
    installed, shop = ["Shop (com.example.shop)"], Planned("Shop", "com.example.shop", "buy tea")
    single = {"app_name": "Shop", "package_name": "com.example.shop", "final_task_description": "buy tea"}
    assert read_plan(json.dumps(single), installed) == [shop]
    assert read_plan(json.dumps({"parts": [shop._asdict()]}), installed) == [shop]
    with pytest.raises(BadAnswer, match="not among the installed"):
        read_plan(write_plan([shop._replace(package="com.example")]), installed)
