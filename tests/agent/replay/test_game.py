"""The demo game, which has no tree."""

import time

import pytest

from agent import Agent
from devices.geometry import Point, Size
from devices.virtual import person
from devices.virtual.faults import Fault
from tools.benchmarks.game import POPUP, game_of, place


@pytest.fixture
def game(virtual):
    game = game_of(virtual)
    game.offer_chance = 0
    return game


def test_a_recording_plays_on_the_second_build_in_another_shape(recording, address, virtual, game, hand, flow):
    game.restart = lambda: setattr(game, "scene", "planting")
    with recording(app=game.package):
        hand.look()
        person.touch(virtual, place(game, "sack"), place(game, "plot"), ms=800)
        for name in ("Harvest", "Market", "Tomato", "Leave", "Daily gift"):
            hand.look()
            person.touch(virtual, place(game, name))
    with (flow / "flow.yaml").open("a") as file:
        file.write(POPUP)
    game.clear_data()
    game.build, game.offer_chance, virtual.panel = 2, 1, Size(768, 1024)
    with Agent(adb=str(address), step_timeout=4) as agent:
        result = agent.replay(flow)
    assert (game.harvests, game.bought, game.scene) == (1, ["Tomato"], "farm"), result.reason
    assert (result.steps[-1].outcome, result.steps[-1].description) == ("refused", "Daily gift")


def test_dialogue_is_tapped_through_until_the_next_scene(address, game, write):
    steps = "- tap: Play\n- repeat: [tap anywhere]\n  until: Drag the seeds\n- expect not: Old Moss"
    with Agent(adb=str(address)) as agent:
        result = agent.replay(write(f"app: {game.package}\nsteps:\n{steps}"))
    assert (result.passed, game.scene) == (True, "planting"), result.reason


def test_a_tap_through_dialogue_waits_for_the_line(recording, address, virtual, game, hand, flow):
    with recording(app=game.package):
        hand.look()
        person.touch(virtual, place(game, "Play"))
        time.sleep(1)
        hand.look()
        person.touch(virtual, Point(500, 600))
        time.sleep(1)
    game.letters_a_second = 8
    with Agent(adb=str(address)) as agent:
        result = agent.replay(flow)
    assert (result.passed, game._line) == (True, 1), result.reason


def test_without_a_tree_a_dead_button_fails_even_if_it_changed_one_digit(agent, virtual, shop, flow):
    virtual.faults.add(Fault.EMPTY_DUMP)
    assert agent.run("open Shop and tap Add next to Cocoa", save=flow).passed
    shop.clear_data()
    assert agent.replay(flow).passed
    shop.cart = type("Dead", (list,), {"append": lambda cart, item: None})()
    assert agent.replay(flow).steps[-1].outcome == "failed"
