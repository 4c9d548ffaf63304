"""The demo game, which has no tree."""

import re
import time

import pytest

from agent import Agent
from agent.moves import Verdict
from devices.geometry import Point, Size
from devices.virtual import person
from devices.virtual.apps.game_art import draw_frame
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
    assert "unchanged" not in {step.outcome for step in result.steps}


@pytest.fixture
def gift(recorded_once, recording, virtual, game, hand):
    """A recording that takes the daily gift."""

    def record():
        with recording(app=game.package):
            hand.look()
            person.touch(virtual, place(game, "Daily gift"))
            hand.look()

    game.restart = lambda: setattr(game, "scene", "farm")
    recorded_once(record)


@pytest.mark.parametrize(("had", "gets", "passes"), [(3, 1, True), (0, -1, False), (0, 2, False), (0, 0, False)])
def test_a_reward_must_be_as_large_as_recorded(gift, address, virtual, game, flow, had, gets, passes):
    game.gifts, virtual.panel = had, Size(768, 1024)
    game._gift = lambda: setattr(game, "gifts", game.gifts + gets)
    with Agent(adb=str(address), step_timeout=2) as agent:
        result = agent.replay(flow)
    assert (result.passed, game.gifts) == (passes, had + gets), result.reason
    assert result.steps[1].outcome == ("ok" if passes else "failed")


def test_dialogue_is_tapped_through_until_the_next_scene(address, game, write):
    steps = "- tap: Play\n- repeat: [tap anywhere]\n  until: Drag the seeds\n- expect not: Old Moss"
    with Agent(adb=str(address)) as agent:
        result = agent.replay(write(f"app: {game.package}\nsteps:\n{steps}"))
    assert (result.passed, game.scene) == (True, "planting"), result.reason


@pytest.mark.parametrize(("whole", "passes"), [("Connection failed once", True), ("", False)])
def test_the_start_of_a_line_is_an_error_only_if_it_stays(address, game, write, monkeypatch, whole, passes):
    said, read = ["Connection failed"], Verdict.of

    def type_on_once_judged(differences, *rest, **options):
        said.extend(whole for each in differences if whole and each.kind == "error")
        return read(differences, *rest, **options)

    game.letters_a_second = 10_000
    monkeypatch.setattr(type(game), "_speech", property(lambda _: said[-1]))
    monkeypatch.setattr(Verdict, "of", type_on_once_judged)
    monkeypatch.setattr("grounding.outcomes.messages.is_error", lambda text: text == said[0])
    with Agent(adb=str(address)) as agent:
        result = agent.replay(write(f"app: {game.package}\nsteps:\n- tap: Play"))
    assert (result.passed, len(said) > 1, "Connection failed" in result.reason) == (passes, passes, not passes)


@pytest.fixture
def dialogue(recorded_once, recording, virtual, game, hand, flow, monkeypatch):
    """A recording that starts the game and taps past its first line, on bare grass."""

    def while_no_leaf_passes(stage, sprites, now):
        return draw_frame(stage, sprites, 99.3 + now % 0.6)

    def record():
        with monkeypatch.context() as patch, recording(app=game.package):
            patch.setattr("devices.virtual.apps.game.draw_frame", while_no_leaf_passes)
            hand.look()
            person.touch(virtual, place(game, "Play"))
            time.sleep(1)
            hand.look()
            person.touch(virtual, Point(500, 600))
            time.sleep(1)

    recorded_once(record)
    return flow


@pytest.mark.parametrize(
    "tap",
    ["tap: ''", "tap: the switch in the middle", "tap anywhere:"],
    ids=["wordless", "named after a passing leaf", "on scenery"],
)
def test_a_tap_through_dialogue_waits_for_the_line(address, game, dialogue, tap):
    start, _, last = (dialogue / "flow.yaml").read_text().rpartition("- tap: ''")
    assert start
    last = re.sub(r" +box: .*\n", "", last) if "anywhere" in tap else last
    (dialogue / "flow.yaml").write_text(f"{start}- {tap}{last}")
    game.letters_a_second = 8
    with Agent(adb=str(address)) as agent:
        result = agent.replay(dialogue)
    assert (result.passed, game._line) == (True, 1), result.reason


def test_a_tap_that_only_finishes_the_line_fails(address, game, dialogue):
    game.letters_a_second = 0
    game._next_line = lambda: setattr(game, "letters_a_second", 1000)
    with Agent(adb=str(address), step_timeout=2) as agent:
        assert not agent.replay(dialogue).passed


def test_without_a_tree_a_dead_button_fails_even_if_it_changed_one_digit(agent, virtual, shop, flow):
    virtual.faults.add(Fault.EMPTY_DUMP)
    assert agent.run("open Shop and tap Add next to Cocoa", save=flow).passed
    shop.clear_data()
    assert agent.replay(flow).passed
    shop.cart = type("Dead", (list,), {"append": lambda cart, item: None})()
    assert agent.replay(flow).steps[-1].outcome == "failed"
