"""A flow with no `expect` in it, recorded once and replayed on builds that each have one bug or one harmless change."""

import shutil

import pytest

from agent import Agent
from devices.virtual.faults import Fault
from devices.virtual.phone import VirtualPhone
from devices.virtual.server import serve
from tasks.flows.reading import read_flow
from tasks.runs import read_run
from tests.agent.replay.booking import TASK, Booking

# A build, the step that it has to fail at, and words of the reason.
BUGS = [
    ({"total": "Total $1,200.00"}, "tap Continue", "$1,200.00"),
    ({"total": "Total -$12.00"}, "tap Continue", "-$12.00"),
    ({"total": "Total €12.00"}, "tap Continue", "€12.00"),
    ({"total": "Total $null"}, "tap Continue", "null"),
    ({"shown_tip": "99.00"}, "tap Continue", "$99.00"),
    ({"rate": "Rooms from $100.00"}, "tap Daily gift", "$100.00"),
    ({"gift": -25}, "tap Daily gift", "65"),
    ({"gift": "NaN"}, "tap Daily gift", "NaN"),
    ({"alarm_step": 0}, "tap Later alarm", ""),
    ({"toast": "Upload failed"}, "tap Save", "Upload failed"),
    ({"toast": "Upload failed", "toast_delay": 0.4}, "tap Save", "Upload failed"),
    ({"toast": ""}, "tap Save", "Profile updated"),
    ({"headline": "Order pending"}, "tap Confirm", "Order pending"),
    ({"headline": "Etwas ist schiefgelaufen"}, "tap Confirm", "schiefgelaufen"),
    ({"headline": "order.success.title"}, "tap Confirm", "order.success.title"),
    ({"headline": ""}, "tap Confirm", "Order placed"),
]
HARMLESS = [{}, {"coins_at_start": 40, "reference": "BK-90177", "day": "2027-03-02", "toast_delay": 0.4}]


def on_build(home, build, faults, work):
    app = type("Build", (Booking,), build)()
    with (
        serve(VirtualPhone([app], faults=faults)) as address,
        Agent(adb=str(address), home=home, step_timeout=1, memory=False) as agent,
    ):
        return work(agent), app


def recorded_once(tmp_path_factory, faults):
    folder = tmp_path_factory.mktemp("booking")
    flow, home = folder / "flow", folder / "home"
    result, _ = on_build(home, {}, faults, lambda agent: agent.run(TASK, params={"tip": "25.00"}, save=flow))
    assert result.passed, result.reason

    def replay(build, flow=flow, more_faults=(), **options):
        return on_build(home, build, [*faults, *more_faults], lambda agent: agent.replay(flow, **options))

    replay.flow = flow
    return replay


@pytest.fixture(scope="module")
def with_tree(tmp_path_factory):
    return recorded_once(tmp_path_factory, [])


@pytest.fixture(scope="module")
def from_pixels(tmp_path_factory):
    return recorded_once(tmp_path_factory, [Fault.EMPTY_DUMP])


def assert_caught(result, step, words):
    assert result.status == "failed"
    assert step in result.reason
    assert words in result.reason
    assert any(difference.fails for difference in result.steps[-1].differences)


@pytest.mark.parametrize(("build", "step", "words"), BUGS, ids=str)
def test_a_bug_fails_at_its_step(with_tree, build, step, words):
    assert_caught(with_tree(build)[0], step, words)


@pytest.mark.parametrize(("build", "step", "words"), [BUGS[number] for number in (0, 4, 6, 7, 8, 9, 12)], ids=str)
def test_a_bug_fails_from_pixels(from_pixels, build, step, words):
    assert_caught(from_pixels(build)[0], step, words)


@pytest.mark.parametrize("build", HARMLESS, ids=str)
def test_a_harmless_build_passes_with_every_step_verified(with_tree, build, monkeypatch):
    monkeypatch.setattr("devices.virtual.ui.system.time_of_day", lambda: "17:08")
    result, app = with_tree(build)
    assert (result.passed, app.booked, result.differences) == (True, True, ()), result.reason
    assert {step.check for step in result.steps} == {"verified", None}


def test_a_harmless_build_passes_from_pixels(from_pixels, monkeypatch):
    monkeypatch.setattr("devices.virtual.ui.system.time_of_day", lambda: "17:08")
    result, app = from_pixels(HARMLESS[1], params={"tip": "7.50"})
    assert (result.passed, app.booked) == (True, True), result.reason


def test_a_parameter_explains_its_own_value_and_no_other(with_tree):
    assert (result := with_tree({}, params={"tip": "7.50"})[0]).passed, result.reason
    assert_caught(with_tree({"shown_tip": "25.00"}, params={"tip": "7.50"})[0], "tap Continue", "25.00")


def test_a_banner_is_reported_and_passes(with_tree):
    result, _ = with_tree({"banner": "Breakfast is served on the terrace"})
    assert result.passed, result.reason
    assert any("Breakfast" in difference.message for difference in result.differences)
    assert "reported" in result.reason


def test_both_screens_of_a_difference_are_kept(with_tree):
    result, app = with_tree({"total": "Total $1,200.00"})
    step = result.steps[-1]
    assert not app.booked
    assert (result.folder / step.compared.recorded_image).is_file()
    assert "Total $1,200.00" in [node.text for node in read_run(result.folder).screen(step.compared).nodes]


def test_what_a_step_marks_as_varying_passes(with_tree, tmp_path):
    name = with_tree({"total": "Total $14.00"})[0].differences[0].name
    file = shutil.copytree(with_tree.flow, tmp_path / "flow") / "flow.yaml"
    file.write_text(file.read_text().replace("tap: Continue", f"tap: Continue\n    varies: '{name}'"))
    assert (result := with_tree({"total": "Total $14.00"}, file)[0]).passed, result.reason


def test_a_toast_is_saved_and_a_server_that_cannot_read_one_fails_nothing(with_tree):
    assert [(step.words, step.toast) for step in read_flow(with_tree.flow).steps if step.toast] == [
        ("Save", "Profile updated")
    ]
    assert not any(step.flagged for step in read_flow(with_tree.flow).steps)
    assert (result := with_tree({}, more_faults=[Fault.NO_TOASTS])[0]).passed, result.reason


def test_a_sign_in_that_only_empties_the_password_fails(agent, shop):
    def turn_down():
        shop.password.value, shop.focus, shop.keyboard_up = "", None, False

    shop._sign_in = turn_down
    result = agent.run("open Shop, tap Account, type ann into Email, type tea4two into Password and tap Sign in")
    assert not result.passed and "has not accepted it" in result.reason
