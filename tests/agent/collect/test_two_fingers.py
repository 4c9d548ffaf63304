"""Two fingers, recorded from getevent and replayed."""

import time

import pytest

from agent import Agent
from agent.datasets.sources import read_traces
from devices.actions import Pinch, TwoFingers
from devices.errors import UsageError
from devices.geometry import Point, Size
from devices.virtual import person
from devices.virtual.apps.game_art import Sprite
from tasks.flows.reading import read_flow
from tools.benchmarks.game import game_of, place

SETTINGS = "com.android.settings"


def acted(flow):
    return [step for step in read_flow(flow).steps if step.kind != "wait"]


def watch_the_drift(hand):
    """Wait as a person would. Frames that are only a tenth of a second apart may not show all that drifts."""
    hand.look()
    time.sleep(0.5)


@pytest.fixture
def game(virtual):
    game = game_of(virtual)
    game.restart = lambda: setattr(game, "scene", "map")
    return game


def test_a_pinch_and_a_leap_replay_in_another_shape(recording, address, virtual, game, hand, flow):
    with recording(app=game.package):
        hand.look()
        person.two_fingers(virtual, *Pinch(True, Point(500, 450)).fingers)
        hand.look()
        stick = place(game, "stick")
        person.hold_and_tap(virtual, (stick, Point(stick.x + 110, stick.y)), place(game, "Jump"))
        hand.look()
    assert [(step.kind, step.words) for step in acted(flow)] == [("pinch", "out"), ("two fingers", "Jump")]
    assert not any("nothing" in (step.flagged or "") for step in acted(flow))

    game.clear_data()
    virtual.panel = Size(768, 1024)
    with Agent(adb=str(address), step_timeout=2) as agent:
        result = agent.replay(flow)
        assert (result.passed, game.map.zoom, game.map.leaps, game.map.hops) == (True, 2, 1, 0), result.reason
        game.clear_data()
        game.map.two_fingers = lambda *_: None
        assert agent.replay(flow).steps[-1].outcome == "failed"


def test_a_drag_that_moved_nothing_is_flagged(recording, virtual, game, hand, flow, monkeypatch):
    # On a busy machine, two captures may be one whole bob apart. The pointing hand then seems to start at the drag.
    monkeypatch.setattr("devices.virtual.apps.game._hand", lambda over: Sprite("hand", over.box))
    game.restart = lambda: setattr(game, "scene", "planting")
    with recording(app=game.package):
        watch_the_drift(hand)
        for end in (Point(800, 300), place(game, "plot")):
            hand.look()
            person.touch(virtual, place(game, "sack"), end, ms=800)
        hand.look()
    missed, planted = acted(flow)
    assert "changed nothing" in missed.flagged and not planted.flagged


def test_a_dead_tap_is_flagged_though_the_background_drifts(recording, virtual, game, hand, flow):
    game.restart = lambda: setattr(game, "scene", "farm")
    with recording(app=game.package):
        watch_the_drift(hand)
        for label in ("Home farm", "Daily gift"):
            hand.look()
            person.touch(virtual, place(game, label))
        hand.look()
    dead, gift = acted(flow)
    assert "changed nothing" in (dead.flagged or "") and not gift.flagged


def test_three_fingers_are_flagged_and_stop_the_replay(recording, agent, virtual, hand, flow):
    with recording(app=SETTINGS):
        hand.look()
        for fingers in ([Point(200, 500), Point(500, 500), Point(800, 500)], []):
            virtual.touch_panel.report(fingers, 0)
        hand.tap("Display")
    gap, tap = acted(flow)
    assert (gap.kind, tap.words) == ("fail", "Display") and "cannot be replayed" in gap.flagged
    virtual.received.clear()
    assert "3 fingers" in agent.replay(flow).reason and not virtual.received


@pytest.mark.parametrize(
    ("log", "lift", "kind", "raw"),
    [
        ("phone-two-finger-drag", "", "two fingers", [(4, 608), (1009, 586), (13, 424), (1014, 410)]),
        # This log is cut off before the fingers lift.
        ("hex-multi-finger", "0001 014a 0\n0000 0000 0\n", "pinch", [(616, 32), (516, 107), (368, 280), (440, 184)]),
    ],
)
def test_real_logs_replay_within_two_percent(shared_data, recording, agent, virtual, hand, flow, log, lift, kind, raw):
    virtual.touch_panel.most = 1023
    lines = (shared_data / "getevent" / f"{log}.txt").read_text()
    with recording(app=SETTINGS):
        time.sleep(1.5)  # as long as the gesture took, since its lines come all at once
        for listener in virtual.touch_panel.listeners:
            listener(f"{lines[: lines.rindex(chr(10)) + 1] if lift else lines}\n{lift}")
        hand.look()
    assert [step.kind for step in acted(flow)] == [kind]
    assert agent.replay(flow).passed
    (sent,) = (it.detail for it in virtual.received if it.kind == "two fingers")
    points = [virtual.display.point(pixel) for finger in sent for pixel in finger]
    errors = [point.distance(Point(x / 1.024, y / 1.024)) for point, (x, y) in zip(points, raw, strict=True)]
    assert max(errors) <= 20


def test_a_still_finger_does_not_land_on_a_button_that_pays(agent, virtual, game, write):
    game.restart = lambda: vars(game).update(scene="farm", offer=True)
    game.restart()
    x, y = place(game, "Pay $4.99").rounded()
    fingers = f"[[[200, 900], [300, 900]], [[{x}, {y}], [{x}, {y}]]]"
    result = agent.replay(write(f"app: {game.package}\nsteps:\n- two fingers:\n  fingers: {fingers}\n  timeout: 0.1"))
    assert "would land on" in result.reason and not virtual.received


def test_datasets_read_two_fingers_as_two_fingers(write):
    flow = write("task: zoom\nsteps:\n- pinch: in\n  fingers: [[[100, 100], [400, 400]], [[900, 900], [600, 600]]]")
    (trace,) = read_traces([flow], broken=pytest.fail)
    assert isinstance(trace.steps[0].action, TwoFingers)


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("two fingers: Jump", "needs `fingers`"),
        ("{pinch: out, fingers: [[[100, 100], [400, 400]], [[900, 900], [600, 600]]]}", "do not pinch out"),
        ("{two fingers: , fingers: [[[1, 1], [4, 4]], [[9, 9], [6, 1600]]]}", "not pixels"),
        ("{two fingers: , fingers: [[[1, 1], [4, 4]]]}", "fingers"),
        ("{tap: Go, fingers: [[[1, 1], [4, 4]], [[9, 9], [6, 6]]]}", "belongs to"),
    ],
)
def test_bad_fingers_are_refused(write, step, says):
    with pytest.raises(UsageError, match=says):
        read_flow(write(f"steps:\n- {step}"))
