"""A short soak, and proof that each of its judges can fail. The long one is `python -m tools.benchmarks.soak`."""

import math
import socket
import threading

import pytest

from devices.errors import TaskFailed
from devices.virtual.faults import Fault
from tools.benchmarks.soak.injections import FULL_DISK, KILL, KINDS, Injection
from tools.benchmarks.soak.lane import Round, rounds, soak
from tools.benchmarks.soak.runners import Command, Daemon, KeptAgent
from tools.benchmarks.soak.scenarios import SCENARIOS, Scenario, record

ADD = Scenario(
    "add",
    "open Shop, tap Add next to Cocoa",
    ["Add Cocoa"],
    lambda phone: phone.apps["com.example.shop"].cart == ["Cocoa"],
)
ADD_AND_LEAVE = Scenario("leave", f"{ADD.task}, tap Account", ["Add Cocoa", "Account"], ADD.reached)
SWITCHES, SIGN_IN = SCENARIOS[:2]
SLOW = {Fault.HANG, Fault.EMPTY_DUMP, Fault.NULL_DUMP, Fault.BARE_ROOT, Fault.CUT_DUMP}  # a time-out, or OCR


@pytest.fixture(scope="module")
def flows(tmp_path_factory):
    record([ADD, ADD_AND_LEAVE, SWITCHES, SIGN_IN], folder := tmp_path_factory.mktemp("flows"))
    return folder


@pytest.fixture
def verdicts(flows, home):
    def verdicts(*plan, runner=KeptAgent, **options):
        return {found.verdict for found in soak(runner, plan, math.inf, flows, home, **options).violations}

    return verdicts


def test_a_short_soak(flows, home):
    plan = rounds("1", [SWITCHES, SIGN_IN], [kind for kind in KINDS if kind not in SLOW])
    found = soak(KeptAgent, plan, 20, flows, home)
    assert found.violations == []
    assert found.injected and found.endings["passed"]


def test_a_full_disk_loses_no_finished_step_and_the_next_run_passes(flows, home):
    plan = [Round(SWITCHES, [Injection(FULL_DISK, after=1, room=400)]), Round(ADD)]
    found = soak(KeptAgent, plan, math.inf, flows, home)
    assert (found.violations, found.endings) == ([], {"error": 1, "passed": 1})


def test_a_kill_loses_no_finished_step(flows, home):
    found = soak(Command, [Round(SIGN_IN, [Injection(KILL, after=2)])], math.inf, flows, home)
    assert (found.violations, found.endings) == ([], {"killed": 1})
    assert found.steps >= 2


def test_a_command_that_can_write_nothing_says_so(flows, home):
    found = soak(Command, [Round(ADD, [Injection(FULL_DISK, room=0)])], math.inf, flows, home)
    assert (found.violations, found.endings) == ([], {"error": 1})


def test_a_daemon_and_its_client_get_over_a_full_disk(flows, home):
    found = soak(Daemon, [Round(ADD, [Injection(FULL_DISK, room=400)]), Round(ADD)], math.inf, flows, home)
    assert (found.violations, found.endings) == ([], {"error": 1, "passed": 1})


@pytest.mark.parametrize(("scenario", "taps_before"), [(ADD_AND_LEAVE, 0), (SIGN_IN, 5)])
def test_what_the_app_takes_back_after_one_look_is_no_pass(flows, home, scenario, taps_before):
    found = soak(KeptAgent, [Round(scenario, [Injection("undone-after-a-look", taps_before)])], math.inf, flows, home)
    assert (found.violations, found.endings) == ([], {"failed": 1})


def test_a_dump_that_fails_after_a_dead_button_is_no_answer(verdicts):
    assert not verdicts(Round(ADD, [Injection("dead-button"), Injection(Fault.BARE_ROOT, after=1)], in_words=True))


def test_waiting_for_the_system_is_no_wrong_tap(flows, home):
    found = soak(KeptAgent, [Round(ADD, [Injection(Fault.SYSTEM_UI_ANR)])], math.inf, flows, home)
    assert (found.violations, found.endings) == ([], {"passed": 1})


def test_a_search_field_that_was_hidden_for_a_moment_is_not_tapped_again(verdicts):
    search = Scenario(
        "search",
        "open Shop and search for coffee",
        ["Search products", "Search products = coffee", "ENTER"],
        lambda phone: phone.apps["com.example.shop"].searches == ["coffee"],
    )
    assert not verdicts(Round(search, [Injection(Fault.SWIPE_LOCK, after=1, lasts=3)], in_words=True))


def faulty_agent(do):
    """A runner that calls `do(runner, really)` for each round. `really(work)` runs the real agent on a task or flow."""

    class Faulty(KeptAgent):
        def _do(self, work):
            return do(self, lambda instead=work: KeptAgent._do(self, instead))

    return Faulty


@pytest.mark.parametrize(
    ("task", "verdict"),
    [(f"{ADD.task}, tap Add next to Cocoa", "action twice"), ("open Shop, tap Add next to Honey", "wrong tap")],
)
def test_a_tap_that_is_not_on_the_route_is_caught(verdicts, task, verdict):
    assert verdict in verdicts(Round(ADD), runner=faulty_agent(lambda _, really: really(task)))


def test_a_tap_that_no_step_records_is_caught(verdicts):
    def tap_unannounced(runner, really):
        ending = really()
        runner.reported.steps.clear()
        return ending

    assert verdicts(Round(ADD), runner=faulty_agent(tap_unannounced)) == {"action twice"}


def test_a_dead_button_that_passes_is_caught(verdicts):
    always_passes = faulty_agent(lambda _, really: ("passed", really()[1]))
    assert verdicts(Round(ADD, [Injection("dead-button")]), runner=always_passes) == {"false pass"}


@pytest.mark.parametrize(("file", "content"), [("steps.jsonl", ""), ("run.json", "{")])
def test_a_lost_step_is_caught(verdicts, file, content):
    def lose(runner, really):
        ending = really()
        for folder in runner.reported.steps:
            (folder / "result.json").unlink()  # it counts the steps, which would give the loss away by itself
            (folder / file).write_text(content)
        return ending

    assert "lost step" in verdicts(Round(ADD), runner=faulty_agent(lose))


def test_a_run_that_stats_cannot_open_is_caught(verdicts, home):
    (home / "runs" / "20260101-000000-00000000").mkdir(parents=True)
    assert verdicts() == {"lost step"}


def test_a_hang_is_caught(verdicts):
    over = threading.Event()
    try:
        assert verdicts(Round(ADD), runner=faulty_agent(lambda *_: (over.wait(), "")), timeout=1) == {"hang"}
    finally:
        over.set()


@pytest.mark.parametrize(("error", "verdict"), [(KeyError, "crash"), (TaskFailed, "false failure")])
def test_an_agent_that_only_gives_up_is_caught(verdicts, error, verdict):
    assert verdicts(Round(ADD), runner=faulty_agent(lambda *_: throw(error("No.")))) == {verdict}


def test_leaks_are_caught(flows, home):
    over, leaked = threading.Event(), []

    def leak(*_):
        leaked.append((b"x" * 20_000_000, socket.socket()))
        threading.Thread(target=over.wait).start()
        return "cancelled", ""

    try:
        found = soak(faulty_agent(leak), [Round(ADD)] * 6, math.inf, flows, home)
    finally:
        over.set()
        for _, unclosed in leaked:
            unclosed.close()
    grown = [evidence.split()[1] for verdict, evidence in found.violations if verdict == "growth"]
    assert grown == ["megabytes", "threads", "sockets"]


def throw(error):
    raise error
