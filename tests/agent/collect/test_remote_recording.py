import time

import pytest

from agent.collect.commands import Act, Declined, Discard, Finish, Launch, Pause, Redo, Refresh, Replay, Undo
from devices.actions import Back, Click, Home, Swipe
from devices.errors import TaskFailed
from devices.geometry import Box, Point
from devices.virtual.apps.shop import PASSWORD
from tasks.flows.reading import read_flow
from tasks.parameters import Parameters
from tasks.runs import read_run
from tests.till import install_till


def said(flow):
    return [(step.kind, step.words) for step in read_flow(flow).steps]


def test_an_undone_step_is_in_neither_the_flow_nor_the_run(remote_recording, shop, flow):
    with remote_recording() as person:
        with pytest.raises(Declined, match="no step"):
            person.ask(Undo())
        person.tap("Shop")
        person.tap("Add", 0)
        assert len(person.ask(Undo()).steps) == 1
        assert '"Items in cart: 1"' in person.view.warning
        person.tap("Add", 1)
        person.ask(Finish())
    assert said(flow) == [("open", shop.package), ("tap", "Add next to Black tea")]
    assert [step.number for step in read_run(person.result.folder).steps] == [1, 2]


def test_what_is_done_in_a_pause_reaches_only_the_phone(remote_recording, shop, flow):
    with remote_recording(shop.package) as person:
        person.tap("Cocoa")
        person.ask(Pause(True))
        person.tap("Add to cart")
        with pytest.raises(Declined, match="paused"):
            person.expect(person.place("Add to cart"))
        person.ask(Pause(False))
        person.ask(Act(Back(), person.view.frame))
    assert shop.cart == ["Cocoa"]
    assert [kind for kind, _ in said(flow)] == ["tap", "back"]
    assert person.result.passed  # a cancel saves too


def test_a_password_is_written_nowhere_even_after_going_into_the_wrong_field(remote_recording, shop, flow, tmp_path):
    with remote_recording(shop.package) as person:
        person.tap("Account")
        person.tap("Email")
        person.type(PASSWORD)
        person.type("${ann}")
        person.tap("Password")
        with pytest.raises(Declined, match="your own keyboard"):
            person.tap("t")
        person.type(PASSWORD)
        person.tap("Done")
    assert said(flow)[-2:] == [("input", "${password}"), ("enter", "")]
    assert not [path for path in tmp_path.rglob("*.*") if PASSWORD.encode() in path.read_bytes()]
    assert shop.user == "${ann}"


def test_nothing_is_sent_when_the_picture_is_out_of_date(remote_recording, shop, virtual, flow):
    with remote_recording(shop.package) as person:
        with virtual.lock:
            shop.build = 2  # its rows are in another order
        with pytest.raises(Declined, match="changed under the pointer"):
            person.tap("Add", 1)
        with pytest.raises(Declined, match="too old"):
            person.ask(Act(Back(), 99))
        person.ask(Pause(True))
        person.tap("Account")
        person.tap("Password")
        with virtual.lock:
            shop.focus = shop.email
        with pytest.raises(Declined, match="focus moved"):
            person.type(PASSWORD)
    assert (shop.cart, shop.email.value, person.result.status) == ([], "", "cancelled")
    assert not [path for path in flow.rglob("*") if path.is_file()]


def test_a_check_fails_the_replay_when_it_no_longer_holds(remote_recording, replay, shop, flow):
    with remote_recording() as person:
        person.ask(Launch("Shop"))
        person.expect(Box(*person.place("Search products")._replace(x=20), 980, 400))
        with pytest.raises(Declined, match="nothing to check"):
            person.expect(Box(1, 500, 8, 510))
        person.tap("Cart")
        person.expect(person.place("Your cart is empty"))
    assert [kind for kind, _ in said(flow)] == ["open", "expect picture", "tap", "expect"]
    assert said(flow)[-1] == ("expect", "Your cart is empty")
    assert replay().passed
    shop.cart.append("Cocoa")
    assert not replay().passed


def test_steps_are_added_to_a_flow(remote_recording, write, shop, flow):
    write(f"app: {shop.package}\nsteps:\n  - tap: Products  # mine\n")
    with remote_recording(shop.package, append=True) as person:
        person.ask(Act(Swipe(Point(400, 800), Point(400, 400)), person.view.frame))
        assert [step.words for step in person.view.earlier] == ["Products"]
    assert said(flow) == [("tap", "Products"), ("swipe", "up")]
    assert "# mine" in (flow / "flow.yaml").read_text()


def test_a_toast_is_recorded_and_compared(remote_recording, replay, virtual, install, flow):
    toast = ["Link copied"]
    app = install(lambda app, page: page.button("Copy", lambda: virtual.show_toast(toast[0])))
    with remote_recording(app.package) as person:
        person.tap("Copy")
    assert [(step.toast, step.flagged) for step in read_flow(flow).steps] == [("Link copied", None)]
    toast[0] = "Copying failed"
    assert "Copying failed" in replay().reason


def test_undo_takes_an_action_back_without_doing_earlier_ones_again(remote_recording, replay, shop, flow):
    with remote_recording(shop.package) as person:
        person.tap("Add", 0)
        for label in ("Account", "Cocoa"):
            person.tap(label)
            person.ask(Undo())
        person.tap("Account")
        person.tap("Email")
        person.type("ann")
        person.ask(Undo())
        assert (shop.email.value, shop.cart, person.view.warning) == ("", ["Green tea"], "")
        person.ask(Redo())
        assert (shop.email.value, person.view.can_redo) == ("ann", False)
    assert [kind for kind, _ in said(flow)] == ["tap", "tap", "tap", "input"]
    assert [step.number for step in read_run(person.result.folder).steps] == [1, 2, 3, 4]
    assert replay().passed


def test_an_undone_switch_is_turned_back(remote_recording, virtual):
    with remote_recording("Settings") as person:
        person.tap("Display")
        before = dict(virtual.settings)
        person.tap("Night Light")
        assert virtual.settings["secure night_display_activated"] == "1"
        person.ask(Undo())
    assert virtual.settings == before | {"secure night_display_activated": "0"}


def test_what_the_app_kept_of_an_undone_step_is_cleared_when_asked(remote_recording, replay, shop, flow):
    with remote_recording(shop.package) as person:
        person.tap("Add", 0)
        assert person.ask(Undo()).warning
        assert not person.ask(Replay(reset=True)).warning
        person.tap("Add", 1)
        person.tap("Cart")
    assert read_flow(flow).start.reset
    assert (replay().passed, shop.cart) == (True, ["Black tea"])


def test_a_sensitive_step_is_replayed_only_when_asked(remote_recording, shop, flow):
    shop.cart += ["Cocoa", "Cocoa"]
    with remote_recording(shop.package) as person:
        person.tap("Cart")
        person.tap("Remove")
        person.ask(Pause(True))
        person.tap("Account")
        assert "Remove" in person.ask(Pause(False)).problem
        with pytest.raises(Declined, match="could not be replayed"):
            person.tap("Email")
        person.ask(Pause(True))
        person.tap("Cart")
        assert not person.ask(Pause(False)).problem
    assert (shop.cart, len(said(flow))) == (["Cocoa"], 2)


def test_the_app_is_the_first_that_is_used_and_each_begins_at_its_first_screen(
    remote_recording, replay, virtual, shop, flow
):
    shop.open_link("shop://account")
    virtual.launch("com.android.settings")
    with remote_recording() as person:
        person.ask(Act(Home(), person.view.frame))
        person.tap("Shop")
        person.tap("Cocoa")
        person.ask(Launch("Settings"))
        person.tap("Display")
    assert read_flow(flow).app == shop.package
    assert [kind for kind, _ in said(flow)] == ["open", "tap", "restart app", "tap"]
    assert replay().passed


def test_adding_to_a_flow_begins_at_its_end_and_can_be_discarded(remote_recording, write, shop, flow):
    written = f"app: {shop.package}\nsteps:\n  - tap: Account\n  - input: ${{password}}\n    into: Email\n"
    write(written)
    with remote_recording(append=True, parameters=Parameters({"password": "k9-lantern"})) as person:
        assert shop.email.value == "k9-lantern"
        person.tap("Password")
        assert person.type(PASSWORD).steps[-1].words == "${password2}"
        person.ask(Discard())
    assert (person.result.status, (flow / "flow.yaml").read_text()) == ("cancelled", written)
    assert [path.name for path in flow.iterdir()] == ["flow.yaml"]


@pytest.mark.parametrize("step_timeout", [30])  # a tap on bare sky waits for a cloud to pass
def test_a_game_is_opened_by_its_name_and_tapped_on_its_drifting_background(remote_recording, replay, virtual, flow):
    game = virtual.apps["com.example.farm"]
    game.letters_a_second = 10_000
    with remote_recording("Pebble Farm") as person:
        with pytest.raises(TaskFailed, match="No app on the phone"):
            person.ask(Launch("Pebble Form Two"))
        play = next(sprite for sprite in game.sprites() if sprite.text == "Play").box.center
        person.ask(Refresh())
        person.ask(Act(Click(Point(500, 1000 * play.y / game.stage.box.y2)), person.view.frame))
        for height in (100, 200, 300):
            time.sleep(1.5)  # the clouds move on
            person.ask(Act(Click(Point(500, height)), person.view.frame))
    assert (read_flow(flow).app, game.scene) == (game.package, "planting")
    assert (result := replay()).passed, result.reason


def test_a_list_of_prices_that_is_flung_less_far_in_a_replay_is_no_bill(remote_recording, replay, shop, flow):
    with remote_recording(shop.package) as person:
        person.ask(Act(Swipe(Point(400, 800), Point(400, 200), 100), person.view.frame))
        person.tap("Account")  # the list began with $8, $3 and $11
    assert read_flow(flow).steps[0].ms == 500
    file = flow / "flow.yaml"
    file.write_text(file.read_text().replace("[400, 200]", "[400, 500]"))
    assert (result := replay()).passed, result.reason


def test_the_warning_of_kept_data_outlasts_later_replays_and_is_in_the_result(remote_recording, shop):
    with remote_recording(shop.package) as person:
        person.tap("Add", 0)
        person.ask(Undo())
        person.tap("Cart")
        person.ask(Pause(True))
        person.tap("Account")
        assert person.ask(Pause(False)).warning
    assert "may not replay" in person.result.reason


def test_undoing_a_payment_is_warned_of_though_the_screen_is_as_it_was(remote_recording, virtual):
    till = install_till(virtual)
    with remote_recording(till.package) as person:
        person.tap("Basket")
        person.tap("Pay $12.00")
        assert '"Pay $12.00"' in person.ask(Undo()).warning


def test_a_flow_whose_last_replay_failed_is_not_saved_as_if_it_were_sound(remote_recording, shop):
    shop.cart.append("Cocoa")
    with remote_recording(shop.package) as person:
        person.tap("Cart")
        assert person.ask(Replay(reset=True)).problem
    assert "last replay failed" in person.result.reason


@pytest.mark.parametrize("leads_on", [False, True])
def test_undoing_a_button_is_warned_of_whatever_it_says(remote_recording, install, leads_on):
    def garden(app, page):
        page.toolbar("Garden")
        page.button("Water plant", app.to(lambda page: page.toolbar("Weather")) if leads_on else lambda: None)

    with remote_recording(install(garden).package) as person:
        person.tap("Water plant")
        assert '"Water plant"' in person.ask(Undo()).warning


def test_the_recorders_picture_has_no_secret(remote_recording, shop):
    with remote_recording(shop.package) as person:
        person.tap("Account")
        person.tap("Email")
        shown = person.type("marmalade7391", secret=True).screen
        assert shop.email.value == "marmalade7391" and b"marmalade" not in shown.xml
        assert shown.image != person.runner.phone.screenshot()
