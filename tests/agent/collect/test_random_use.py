"""Whatever a person does in the recorder, the flow that it saves replays. RECORDER_SEEDS=10-60 tries more."""

import contextlib
import os
import random

import pytest

from agent.collect.commands import Act, Finish, Launch, Pause, Redo, Refresh, Replay, Undo
from devices.actions import Back, Click, Enter, Home, LongPress, Swipe
from devices.errors import TaskFailed
from devices.geometry import Point
from devices.virtual.apps.shop import PASSWORD
from tasks.flows.reading import read_flow

SETTINGS = "com.android.settings"
SEEDS = range(*map(int, os.environ.get("RECORDER_SEEDS", "0-3").split("-")))
# What these do outlasts a restart, so they are used only in a flow that begins by clearing the shop's data.
KEEPING_DATA = {"Add", "Add to cart", "Sign in", "Done"}
PAGES_OF_SETTINGS = {"Display", "Battery", "Apps", "Navigate up"}


def leave_the_phone_anywhere(chance, virtual, shop):
    shop.open_link(chance.choice(["shop://cart", "shop://account", ""]))
    shop.email.value = chance.choice(["", "left over"])
    settings = virtual.apps[SETTINGS]
    settings.go(lambda page: page.toolbar("Deep inside"))
    if package := chance.choice([shop.package, SETTINGS, None]):
        virtual.launch(package)
    else:
        virtual.home()


def places_to_tap(screen, may_keep_data):
    def may_tap(node):
        if screen.package == SETTINGS:
            return node.label in PAGES_OF_SETTINGS
        return node.label != "Pebble Farm" and (may_keep_data or node.label not in KEEPING_DATA)

    labelled = [node for node in screen.hierarchy.app_nodes if node.label and may_tap(node)]
    controls = [node for node in labelled if any(each.clickable for each in (node, *node.ancestors()))]
    # Or the many rows of a list would crowd out the few tabs and fields.
    return [node.box.center for node in controls for _ in range(4 if node.editable or node.box.y1 > 900 else 1)]


def do_something(chance, person, may_keep_data):
    view = person.view
    places, field = places_to_tap(view.screen, may_keep_data), view.screen.hierarchy.focused_field
    actions = [Back(), Home(), Swipe(Point(400, 700), Point(400, chance.randint(300, 600)), chance.randint(80, 400))]
    actions += [*(Click(chance.choice(places)) for _ in range(8)), LongPress(chance.choice(places))] if places else []
    actions += [Enter()] if field and (may_keep_data or not field.password) else []
    others = [Undo(), Undo(), Undo(), Pause(not view.paused), Refresh(), Launch(chance.choice(["Shop", "Settings"]))]
    others += [Redo()] * 4 * view.can_redo + [Pause(False)] * 4 * view.paused
    if view.problem:
        command = Replay()  # as the console offers, before it does a sensitive step again
    elif field and chance.random() < 0.4:
        text = PASSWORD if field.password else chance.choice(["tea", "ann lee", "${x}", ""])
        print("type", repr(text))
        return person.type(text)
    else:
        command = chance.choice([*(Act(action, view.frame) for action in actions), *others])
    print(command)
    return person.ask(command)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_saved_flow_replays(seed, remote_recording, replay, virtual, shop, flow):
    chance = random.Random(seed)
    leave_the_phone_anywhere(chance, virtual, shop)
    app, reset = [(shop.package, True), (None, False), ("Shop", False), (None, False)][seed % 4]
    with remote_recording(app, reset=reset) as person:
        turns = 0
        while turns < 14 or not person.view.steps:
            turns += 1
            with contextlib.suppress(TaskFailed):  # such as a tap on the keyboard
                do_something(chance, person, may_keep_data=reset)
            assert not person.ask(Refresh()).problem or "again" in person.view.problem, person.view.problem
        person.ask(Finish())

    leave_the_phone_anywhere(chance, virtual, shop)
    print((flow / "flow.yaml").read_text())
    result = replay(**dict.fromkeys(read_flow(flow).params, PASSWORD))
    assert result.passed, result.reason
