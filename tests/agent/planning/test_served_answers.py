"""What only some models say, and how their runs end, on the virtual phone."""

import json

import pytest

from agent import Agent
from agent.host.mcp.remote import Remote
from agent.settings import load_settings
from devices.geometry import Point
from devices.scrolling import scroll_towards
from devices.virtual.apps.shop import PASSWORD
from tests.scripted_model import Reply, call, scripted_model


@pytest.fixture
def run(address):
    def run(task, script, dialect="agent", roles=("decider",)):
        with scripted_model(script) as server:
            model = {"url": server.url, "dialect": dialect, "attempts": 1, "timeout": 600, "roles": roles}
            with Agent(adb=str(address), model=model, step_timeout=2, memory=False) as run.agent:
                run.requests = server.requests
                return run.agent.run(task)

    return run


@pytest.fixture
def shown(address, virtual, shop):
    """The shop's first screen."""
    virtual.launch(shop.package)
    remote = Remote(load_settings(adb=str(address)), print, {}, {})
    screen = remote.look()
    remote.close()
    return screen


def box_of(screen, text):
    return next(node.box for node in screen.nodes if node.label == text)


def flat(action, **parameters):
    return {"reasoning": "Next.", "action": action, "parameters": parameters}


def tool(**arguments):
    return Reply("", message={"tool_calls": [{"function": {"name": "mobile_use", "arguments": json.dumps(arguments)}}]})


def test_a_box_beside_a_description_says_which_of_several_is_meant(run, shown, shop):
    row = box_of(shown, "Cocoa").center.y
    add = min((node.box for node in shown.nodes if node.text == "Add"), key=lambda box: abs(box.center.y - row))
    wrong = flat("click", target_element="Add", bbox=box_of(shown, "Cart").rounded())
    run("add cocoa", [wrong, flat("click", target_element="Add", bbox2d=add.rounded()), flat("done")], "mobimind")
    assert "refused" in run.requests[1].text
    assert shop.cart == ["Cocoa"]


def test_a_field_is_tapped_and_typed_into_in_one_decision(run, shown):
    script = [flat("click_input", target_element="Search products", text="tea"), flat("done", status="failed")]
    steps = run("look for tea", script, "mobimind").steps
    assert [step.action.split()[0] for step in steps] == ["CLICK", "INPUT"]


def test_an_answer_ends_the_task_and_is_reported(run, shown):
    script = [tool(action="answer", text="Lemonade"), tool(action="answer", text="Green tea")]
    result = run("which drink is listed first?", script, "qwen3-vl")
    assert (result.passed, len(run.requests)) == (True, 2)
    assert 'answers "Green tea"' in result.reason


def test_a_scroll_is_where_the_model_points(run, shown):
    script = ["Action: scroll(start_box='(800,400)', direction='right')", "Action: call_user()"]
    assert run("look around", script, "ui-tars").steps[0].action == "SWIPE [800,400] to [300,400]"
    assert scroll_towards(shown, "up", box_of(shown, "Cocoa").center) == scroll_towards(shown, "up")
    assert scroll_towards(shown, "left", Point(10, 400)) == scroll_towards(shown, "left")


def test_a_run_is_cancelled_while_the_model_thinks(run):
    def think(request):
        run.agent.cancel()
        return Reply(call("home"), delay=600)

    result = run("look around", think)
    assert (result.status, result.steps) == ("cancelled", ())


@pytest.mark.parametrize("planned", [False, True])
def test_done_is_held_to_the_task_whatever_is_quoted_or_planned(run, virtual, planned):
    plan = [[{"package": "com.android.settings", "task": "look at the display"}]] if planned else []
    done = call("done", evidence="Dark theme")
    script = [*plan, call("click", target_element="Display"), done, call("click", target_element="Dark theme"), done]
    result = run("open Settings and turn on dark theme", script, roles=["decider", *(["planner"] if planned else [])])
    assert (result.passed, virtual.settings["secure ui_night_mode"]) == (True, "2"), result.reason
    assert 'not done: "dark theme" is off' in run.requests[-1].text


def taps(*labels):
    return [call("click", target_element=label) for label in labels]


@pytest.mark.parametrize(
    ("task", "early", "quoted", "why", "rest"),
    [
        ("In Settings, turn on NFC", [], "Battery", "was not seen to be on", taps("Connected devices", "NFC")),
        (
            "In Settings, turn on NFC and turn on Battery Saver",
            [*taps("Connected devices"), call("back"), *taps("Battery", "Battery Saver")],
            "Battery Saver",
            "was off when it was last seen",
            [call("back"), *taps("Connected devices", "NFC")],
        ),
        (
            "打开设置，打开蓝牙",
            taps("Battery"),
            "Battery",
            'no screen showed "蓝牙"',
            [call("back"), *taps("Connected devices", "Bluetooth")],
        ),
        ("In Shop, show my cart", taps("Account"), "Your account", '"Cart" was not tapped', taps("Cart")),
        ("In Shop, add Cocoa to the cart", taps("Cocoa"), "Cocoa", '"Add to cart" was not', taps("Add to cart")),
        (
            "In Shop, add Cocoa and Honey to the cart",
            taps("Add next to Cocoa", "Add next to Green tea"),
            "Items in cart: 2",
            'nothing was done to "Honey"',
            taps("Add next to Honey"),
        ),
        (
            "In Shop, tap Cart, then in Settings tap Battery",
            taps("Cart"),
            "Your cart",
            "Settings was not opened",
            [call("open_app", app_name="Settings"), *taps("Battery")],
        ),
        (
            "In Shop, sign in as ann with password ${password}",
            [
                *taps("Account", "Email"),
                call("input", text="ann"),
                *taps("Password"),
                call("input", text="${password}"),
            ],
            "Sign in",
            "the form was not sent",
            taps("Sign in"),
        ),
    ],
    ids=["wrong page", "first part", "Chinese", "a link", "a row", "another row", "second app", "a form"],
)
def test_done_waits_for_every_part_of_the_task(run, monkeypatch, task, early, quoted, why, rest):
    monkeypatch.setenv("AGENT_PARAM_PASSWORD", PASSWORD)
    result = run(task, [*early, call("done", evidence=quoted), *rest, call("done")])
    assert why in run.requests[-1].text
    assert result.passed, result.reason


def test_a_switch_may_go_by_another_name_in_the_app(run, virtual):
    result = run("In Settings, turn on the blue filter", [*taps("Display", "Night Light"), call("done")])
    assert result.passed, result.reason
