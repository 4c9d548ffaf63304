"""Flows on the demo phone, judged by the phone's state."""

import time
from datetime import date

import pytest

from devices.geometry import Size
from devices.virtual.apps.shop import PASSWORD, Order
from devices.virtual.faults import Fault
from tests.command import json_of

SHOP = "app: com.example.shop\n"


@pytest.fixture
def saved(agent, virtual, shop, flow):
    def save(task, **options):
        result = agent.run(task, save=flow, **options)
        assert result.passed, result.reason
        shop.clear_data()
        virtual.received.clear()
        return flow

    return save


def passes(agent, flow, **options):
    result = agent.replay(flow, **options)
    assert result.passed, result.reason
    return result


def fails(agent, flow, cause, **options):
    result = agent.replay(flow, **options)
    assert result.status == "failed"
    assert cause in result.reason
    return result


def test_an_order_replays_directly_then_heals_on_the_second_build_and_another_phone(agent, virtual, shop, saved):
    flow = saved(
        "open Shop, tap Add next to Green tea, tap Cart, tap Checkout, set City to ${city}, tap Place order, "
        "tap Confirm and expect Order placed",
        params={"city": "Paris"},
    )
    written = (flow / "flow.yaml").read_bytes()
    assert {step.resolution for step in passes(agent, flow).steps} == {"direct", None}

    shop.build, virtual.panel = 2, Size(1080, 1920)
    healed = [step for step in passes(agent, flow, params={"city": "上海"}).steps if step.resolution == "healed"]
    assert [step.description for step in healed] == ["Cart", "Checkout", "Place order"]
    assert healed[0].displacement > 200
    assert all(step.target.evidence and step.flow_step for step in healed)
    assert shop.orders == [Order(("Green tea",), "", city, date(2027, 1, 15)) for city in ("Paris", "上海")]
    assert (flow / "flow.yaml").read_bytes() == written


def test_a_removed_row_is_refused_and_its_neighbour_left_alone(agent, virtual, shop, saved):
    flow = saved("open Shop and tap Add next to Honey")
    shop.build = 2
    last = fails(agent, flow, "nothing was tapped").steps[-1]
    assert (last.resolution, last.action, bool(last.nearest)) == ("refused", None, True)
    assert "tap" not in [event.kind for event in virtual.received]


def test_a_replacement_is_refused(agent, shop, saved):
    flow = saved("open Shop, tap Add next to Cocoa, tap Cart and tap Gift wrap")
    shop.build = 2
    fails(agent, flow, "Gift wrap")
    assert shop.cart == ["Cocoa"]


def test_a_target_that_moved_off_the_screen_is_scrolled_for(agent, virtual, saved):
    flow = saved("open Settings, tap Display and tap Dark theme")
    virtual.settings["secure ui_night_mode"], virtual.apps["com.android.settings"].build = "1", 2
    passes(agent, flow)
    assert virtual.settings["secure ui_night_mode"] == "2"


def test_a_saved_switch_is_set_rather_than_toggled(agent, virtual, saved):
    passes(agent, saved("open Settings, tap Display and turn on Dark theme"))
    assert virtual.settings["secure ui_night_mode"] == "2"


def test_a_dead_last_button_fails_though_a_clock_runs(agent, virtual, install, saved):
    state = {"likes": 0, "alive": True}

    def page(app, page):
        page.text(time.strftime("%H:%M:%S"))
        page.text(f"Likes: {state['likes']}", "likes")
        page.button("Like", lambda: state.update(likes=state["likes"] + state["alive"]))

    virtual.launch(install(page).package)
    flow = saved("tap Like")
    passes(agent, flow)
    state["alive"] = False
    assert fails(agent, flow, "tap Like").steps[-1].outcome == "failed"


def test_an_error_in_place_of_the_result_fails(agent, saved):
    task = "open Shop, tap Account, type ann into Email, type ${password} into Password and tap Sign in"
    flow = saved(task, params={"password": PASSWORD})
    assert PASSWORD not in (flow / "flow.yaml").read_text()
    result = fails(agent, flow, "tap Sign in", params={"password": "wr0ng"})
    assert "typed ${password}" in (result.folder / "logcat.txt").read_text()


def test_a_step_that_may_not_heal(agent, shop, saved):
    flow = saved("open Shop, tap Add next to Cocoa, tap Cart and tap Checkout")
    file = flow / "flow.yaml"
    file.write_text(file.read_text().replace("tap: Checkout", "tap: Checkout\n    heal: false"))
    passes(agent, flow)
    shop.clear_data()
    shop.build = 2
    fails(agent, flow, "may not heal")
    assert len(shop.visits) == 1


def test_steps_by_hand_with_a_start_and_a_sub_flow(agent, virtual, shop, write, tmp_path):
    write(
        "params:\n  password: {secret: true}\nsteps:\n- input: ann\n  into: Email\n"
        "- input: ${password}\n  into: Password\n- enter",
        tmp_path / "sign-in",
    )
    flow = write(f"""{SHOP}
start: {{reset: true, permissions: [camera], orientation: landscape, link: "shop://account"}}
steps:
  - flow: ../sign-in
  - expect: Welcome, ann
  - expect not: Wrong email
  - tap: Not now
    optional: true
    timeout: 0.2
  - tap: Products
  - tap: Add next to Steel kettle
""")
    shop.cart.append("Honey")
    result = passes(agent, flow, params={"password": PASSWORD})
    assert (shop.user, shop.cart) == ("ann", ["Steel kettle"])
    assert virtual.granted == {(shop.package, "android.permission.CAMERA")}
    assert (result.steps[0].size, virtual.rotation) == ((1560, 720), 0)
    assert "skipped" in [step.outcome for step in result.steps]


@pytest.mark.parametrize(("check", "cause"), [("expect: My cart", "did not appear"), ("expect not: Cart", "is on the")])
def test_checks_never_heal(agent, write, check, cause):
    assert fails(agent, write(f"{SHOP}steps:\n- {check}"), cause).reason.startswith("Line 3")


def test_a_pop_up_is_dismissed_whenever_it_comes(agent, virtual, shop, saved, monkeypatch):
    flow = saved("open Shop, tap Cocoa and tap Add to cart")
    go = shop.go

    def rate(card):
        card.text("Enjoying the shop?")
        card.choices(("Later", shop.back), ("Rate", lambda: None))

    monkeypatch.setattr(shop, "go", lambda *where: (go(*where), shop.ask(rate, 120)))
    fails(agent, flow, "tap Cocoa")
    with (flow / "flow.yaml").open("a") as file:
        file.write("popups:\n  - {when: Enjoying the shop, tap: Later}\n")
    passes(agent, flow)
    assert shop.cart == ["Cocoa"]


def test_repeat_is_bounded(agent, shop, write):
    steps = (
        "start: {{reset: true}}\nsteps:\n- repeat: [tap: Add next to Cocoa]\n  until: 'Items in cart: 3'\n  at most: {}"
    )
    passes(agent, write(SHOP + steps.format(5)))
    assert shop.cart == ["Cocoa"] * 3
    fails(agent, write(SHOP + steps.format(2)), "after 2 rounds")


@pytest.mark.parametrize(("fault", "cause"), [(Fault.CRASH, "crashed: java.lang.NullPointer"), (Fault.ANR, "ANR")])
def test_a_crash_fails_with_the_log_and_only_that_run(agent, virtual, write, fault, cause):
    flow = write(f"{SHOP}steps:\n- tap: Cart")
    virtual.faults.add(fault)
    assert "com.example.shop" in (fails(agent, flow, cause).folder / "logcat.txt").read_text()
    passes(agent, flow)


def test_the_command_plays_every_flow_under_a_folder(write, tmp_path):
    write(f"{SHOP}steps:\n- tap: Cart", tmp_path / "a")
    write(f"{SHOP}steps:\n- expect: Sale\n  timeout: 0.1", tmp_path / "b")
    result = json_of("replay", tmp_path, "--device", "demo-v2", code=1)
    assert [flow["status"] for flow in result["flows"]] == ["passed", "failed"]


def test_another_value_leads_to_its_own_row(agent, shop, saved):
    flow = saved("open Shop, search for ${item} and tap Add", params={"item": "cocoa"})
    passes(agent, flow, params={"item": "honey"})
    assert shop.cart == ["Honey"]


def test_an_unchanged_flow_reads_no_pixels_even_for_its_pop_ups(agent, flow, monkeypatch):
    assert agent.run("open Settings, tap Display and tap Navigate up", save=flow).passed
    with (flow / "flow.yaml").open("a") as file:
        file.write("popups:\n  - {when: Rate us, tap: Later}\n")
    ocr = "grounding.perception.ocr.Ocr"
    for model in ("onnxruntime.InferenceSession.run", f"{ocr}._find_lines", f"{ocr}._read_line"):
        monkeypatch.setattr(model, lambda *_: pytest.fail("A model ran"))
    assert agent.replay(flow).passed


def test_a_recorded_step_whose_words_were_pointed_elsewhere_taps_nothing(agent, saved, shop):
    file = saved("open Shop and tap Add next to Cocoa") / "flow.yaml"
    recorded = file.read_text()
    for words in ("Add next to Black tea", "Account"):
        file.write_text(recorded.replace("tap: Add next to Cocoa", f"tap: {words}"))
        result = agent.replay(file.parent)
        assert "recorded on another control" in result.reason and "Black tea" not in shop.cart
    file.write_text(recorded.replace("tap: Add next to Cocoa", "tap: the button for a hot drink"))
    result = agent.replay(file.parent)
    assert result.passed and "the button for a hot drink" in [step.flow_target for step in result.steps]
