"""A replay is green only when every flow has passed, and it loses nothing on the way."""

import contextlib
import mimetypes
import os
import signal
import sqlite3
import subprocess
import sys

import httpx
import pytest
from lxml import etree

from agent.host.daemon.server import serve as serve_daemon
from agent.host.orders import ReplayOrder
from agent.settings import load_settings
from devices.virtual.faults import Fault
from devices.virtual.server import serve
from tasks.history import History
from tasks.history.holds import hold_new_failures
from tasks.jobs import Job, JobStore
from tests.agent.host.test_daemon import follow, start_daemon, submit, until  # noqa: F401
from tests.farm_rig import finish, start, till, till_phones, write_sale
from tests.tasks.history.made_up import direct, healed, record, refused, screen

FAILS = "- tap: Sell\n- {expect not: Sold, timeout: 0.1}\n"
ONCE = "repeatable: false"
GREEN = '<?xml version="1.0"?><testsuites tests="1" failures="0"/>'


@pytest.fixture
def phone():
    return till_phones(1)[0]


@pytest.fixture
def address(phone):
    with serve(phone) as address:
        yield address


@pytest.fixture(params=["here", "in a daemon"])
def anywhere(request):
    if request.param != "here":
        request.getfixturevalue("daemon")


@pytest.fixture
def replay(address, command, phone):
    """Gives the exit code, and what the phone sold meanwhile."""

    def replay(*flags, path="flows", **variables):
        till(phone).sales.clear()
        code, replay.result, _ = command("replay", path, "--adb", address, *flags, **variables)
        return code, sorted(till(phone).sales)

    return replay


def test_flows_behind_links_and_under_flows_are_each_played_once(replay, project, tmp_path, anywhere):
    write_sale(project / "flows", "top")
    write_sale(project / "flows/a/deep", "deep")
    write_sale(project / "flows/part", "unused")
    write_sale(project / "flows/b", "b", steps="- flow: ../part\n")
    write_sale(tmp_path / "shared/far", "far", steps="- flow: ../part\n")
    write_sale(tmp_path / "shared/part", "unused", steps=FAILS)
    for link, target in {"far": tmp_path / "shared/far", "again": "a", "a/up": "..", "self": "self"}.items():
        (project / "flows" / link).symlink_to(target)
    assert replay("--junit", "report.xml") == (1, ["b", "deep", "far", "top", "unused"])
    cases = etree.parse(project / "report.xml").xpath("//testcase")
    assert [case.get("file") for case in cases if case.find("failure") is not None] == [
        f"{tmp_path}/shared/far/flow.yaml"
    ]
    assert (len(cases), cases[0].get("file")) == (5, "flows/flow.yaml")


def test_a_flows_own_parts_and_the_home_hold_no_tests(replay, project):
    write_sale(project, "whole", steps="- flow: part\n")
    write_sale(project / "part", "part")
    write_sale(project / "kept/memory/route", "route")
    assert replay(path=".", AGENT_HOME="kept") == (0, ["whole"])


@pytest.mark.parametrize("link", ["flows/gone", "flows/flow.yaml"])
def test_a_link_to_nothing_is_an_error(replay, project, link):
    write_sale(project / "flows/a", "a")
    (project / link).symlink_to("nowhere")
    assert (replay(), "link to nothing" in replay.result["reason"]) == ((2, []), True)


def test_the_daemon_lists_and_plays_linked_flows(api, project, phone):
    write_sale(project / "flows/a", "a")
    write_sale(project / ".vendor/b", "b", steps=FAILS)
    (project / "flows/b").symlink_to("../.vendor/b")
    assert [flow["name"] for flow in api.get("/console/flows").json()] == [".vendor/b", "flows/a"]
    assert follow(api, submit(api, kind="replay", flows=["flows"]))[0]["state"] == "failed"
    refusal = api.post("/jobs", json={"kind": "replay", "flows": ["flows"], "params": {"query": "tea"}})
    assert (refusal.status_code, till(phone).sales) == (400, ["a", "b"])


def test_failed_plays_the_tear_down_again_but_no_payment(replay, project):
    write_sale(project / "flows/a", "a")
    write_sale(project / "flows/pay", "pay", ONCE)
    write_sale(project / "out", "out", steps=FAILS)
    assert replay("--teardown", "out") == (1, ["a", "out", "pay"])
    assert replay("--teardown", "out", "--failed") == (1, ["a", "out"])
    write_sale(project / "out", "out")
    assert replay("--teardown", "out", "--failed") == (0, ["a", "out"])
    assert replay("--teardown", "out", "--failed") == (0, [])


def test_failed_plays_what_was_edited(replay, project):
    write_sale(project / "flows/a", "a")
    write_sale(project / "flows/b", "b", steps="- flow: ../../part\n")
    write_sale(project / "part", "part")
    assert (replay(), replay("--failed")) == ((0, ["a", "b"]), (0, []))
    write_sale(project / "flows/a", "new")
    assert replay("--failed") == (0, ["new"])
    write_sale(project / "part", "part", steps=FAILS)
    assert replay("--failed") == (1, ["b"])


def test_failed_never_repeats_a_flow_that_began(replay, project, phone, anywhere):
    write_sale(project / "flows/pay", "pay", ONCE, FAILS)
    assert replay() == (1, ["pay"])
    assert replay("--failed") == replay("--failed", "--junit", "report.xml") == (1, [])
    assert "not repeatable" in etree.parse(project / "report.xml").findtext(".//failure")
    write_sale(project / "flows/pay", "pay", ONCE)
    assert (replay(), replay("--failed")) == ((0, ["pay"]), (0, []))
    write_sale(project / "flows/pay", "edited", ONCE)
    assert replay("--failed") == (3, [])


def test_failed_plays_an_unrepeatable_flow_that_no_phone_took(replay, project, phone):
    write_sale(project / "flows/pay", "pay", ONCE)
    phone.faults.add(Fault.UNPLUGGED)
    assert replay() == (3, [])
    phone.faults.clear()
    assert replay("--failed") == (0, ["pay"])


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGHUP])
def test_a_replay_that_is_ended_midway_is_not_green_and_repeats_no_payment(replay, project, phone, address, stop):
    write_sale(project / "flows/a", "a", ONCE, "- tap: Sell\n- wait: 300\n")
    write_sale(project / "flows/b", "b", ONCE)
    (project / "report.xml").write_text(GREEN)
    hang_up = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    process = start(project, "replay", "flows", "--adb", address, "--junit", "report.xml")
    signal.signal(signal.SIGHUP, hang_up)
    until(lambda: till(phone).sales)
    process.send_signal(stop)
    process.communicate(timeout=60)
    if stop == signal.SIGHUP:
        assert etree.parse(project / "report.xml").xpath("//error/@type") == ["cancelled"] * 2
    else:
        assert not (project / "report.xml").exists()
    assert replay("--failed") == (3, ["b"])


@pytest.mark.parametrize(("importing", "is_written"), [("typer", False), ("agent.host.farm.suite", True)])
def test_a_signal_during_start_up_leaves_no_green_report(project, importing, is_written):
    (project / "report.xml").write_text(GREEN)
    program = (
        "import signal, sys\n"
        f"sys.addaudithook(lambda event, about: event == 'import' and about[0] == {importing!r}"
        " and signal.raise_signal(signal.SIGTERM))\n"
        "from agent.cli import main; main()"
    )
    arguments = [sys.executable, "-c", program, "replay", "flows", "-d", "demo", "--junit=report.xml"]
    done = subprocess.run(arguments, cwd=project, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)
    assert [etree.parse(file).getroot().get("errors") for file in project.glob("*.xml")] == ["1"] * is_written


def test_a_mistyped_command_removes_an_old_report_and_no_other_file(project):
    (project / "report.xml").write_text(GREEN)
    (project / "flow.yaml").write_text("steps: [back]")
    for name in ("report.xml", "flow.yaml"):
        start(project, "replay", "--junit", name).communicate()
    assert os.listdir(project) == ["flow.yaml"]  # noqa: PTH208


def test_a_value_for_a_parameter_that_no_flow_has_is_refused(replay, project):
    write_sale(project / "flows/a", "a")
    write_sale(project / "flows/b", "${item}", "params: {Item: tea}")
    for flag in ("--set", "--secret"):
        assert replay(flag, "query=coffee") == (2, [])
        assert "query. The parameters in use are: item." in replay.result["reason"]
    assert replay("--set", "ITEM=coffee", "--shard", "1/2", AGENT_PARAM_OTHER="1") == (0, ["a"])
    assert replay("--set", "item=coffee", "--secret", "token=k9-lantern", "--shard", "1/2") == (0, ["a"])


def test_a_new_daemon_plays_no_payment_for_a_command_that_has_ended(start_daemon, address, project, phone):  # noqa: F811
    write_sale(project / "pay", "pay", ONCE)
    write_sale(project / "look", "look")
    process, api = start_daemon("--adb", address)
    submit(api, kind="run", task="wait 300 seconds")
    commands = [start(project, "replay", name, "--adb", address, "--json") for name in ("pay", "look")]
    until(lambda: len(api.get("/jobs").json()) == 3)
    process.kill()
    assert [finish(command)[0] for command in commands] == [3, 3]
    _, api = start_daemon("--adb", address)
    states = {job["title"]: follow(api, job["id"])[0]["state"] for job in api.get("/jobs").json()}
    assert (states["pay"], states["look"], till(phone).sales) == ("interrupted", "passed", ["look"])


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE jobs SET job = substr(job, 1, 20)",
        "UPDATE jobs SET job = NULL",
        "UPDATE jobs SET job = CAST(x'ff00fe' AS TEXT)",
        "UPDATE jobs SET request = '{'",
        "UPDATE jobs SET request = '{'; INSERT INTO verdicts SELECT id, 7 FROM jobs",
    ],
)
def test_a_damaged_queue_row_costs_only_its_own_job(address, project, home, phone, damage):
    with contextlib.closing(JobStore(home)) as store:
        for name in ("damaged", "whole"):
            write_sale(project / name, name)
            store.add(Job(id=name, kind="replay", title=name), f'{{"kind": "replay", "flows": ["{name}"]}}')
            if name == "damaged":
                with contextlib.closing(sqlite3.connect(home / "queue.sqlite")) as database:
                    database.executescript(damage)
    with serve_daemon(load_settings(adb=str(address)), project) as daemon:
        until(lambda: daemon.service.job("whole").is_over)
        whole, damaged = daemon.service.latest(5)
    assert (whole.state, damaged.state, "damaged" in damaged.reason) == ("passed", "error", True)
    assert till(phone).sales == ["whole"]


def test_the_budget_is_kept_during_a_replay_and_spares_what_the_report_attaches(replay, project, home, phone, anywhere):
    write_sale(project / "flows/a", "a", steps=FAILS)
    for name in "bc":
        write_sale(project / "flows" / name, name)
    (record(home, direct("a"), shown=screen(padding=10), device="other").folder / "log.txt").write_bytes(b"0" * 2**20)
    old = record(home, direct("a"), device="phone-01", shown=screen(padding=10)).folder / "screens"
    assert old.exists()
    kept = []
    till(phone).on_sale = lambda item: kept.append(old.exists())
    assert replay("--junit", "report.xml", AGENT_DISK_BUDGET_MB="1")[0] == 1
    assert kept == [True, False, False]
    failed, passed, _ = (case.findtext("system-out") for case in etree.parse(project / "report.xml").iter("testcase"))
    assert (".jpg]]" in failed, ".jpg]]" in passed) == (True, False)


def test_a_daemon_keeps_its_budget_while_a_job_runs(address, project, home, phone):
    write_sale(project / "flows/a", "a")
    write_sale(project / "flows/b", "b", steps="- wait: 300\n")
    old = record(home, direct("a"), device="phone-01", shown=screen(padding=1_000_000)).folder / "screens"
    with serve_daemon(load_settings(adb=str(address), disk_budget_mb=1), project) as daemon:
        job = daemon.service.submit(ReplayOrder(flows=["flows"]))
        until(lambda: daemon.service.job(job.id).verdicts)
        assert not old.exists()


def test_a_hold_spares_only_new_failures_and_heals_and_only_while_it_lasts(home):
    def failure():
        return record(home, refused("a"), status="failed", shown=screen(padding=1_000_000))

    def with_screens():
        History(home).keep_within(1)
        return [name for name, run in runs.items() if (run.folder / "screens").exists()]

    runs = {"old": failure()}
    os.utime(runs["old"].folder, (0, 0))
    with hold_new_failures(home):
        runs |= {"new": failure(), "healed": record(home, healed("a"), shown=screen(padding=1_000_000))}
        record(home, direct("a"), shown=screen(padding=1_000_000))
        assert with_screens() == ["new", "healed"]
    (home / "holds/1-killed.lock").touch()
    assert with_screens() == []


def test_the_console_loads_where_the_system_calls_scripts_text(address, project):
    for suffix in (".js", ".css", ".html"):
        mimetypes.add_type("text/plain", suffix)
    with serve_daemon(load_settings(adb=str(address)), project) as daemon, httpx.Client(trust_env=False) as http:
        page = http.get(daemon.url)
        files = etree.HTML(page.text).xpath("//script/@src | //link[@rel='stylesheet']/@href")
        types = {answer.headers["content-type"] for answer in [page, *map(http.get, map(page.url.join, files))]}
    assert {kind.partition(";")[0] for kind in types} == {"text/html", "text/javascript", "text/css"}


def test_a_terminal_that_is_closed_cancels_the_replay(project, address):
    write_sale(project / "flows/a", "a", steps="- tap: Sell\n- wait: 300\n")
    ours, theirs = os.openpty()
    program = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL); from agent.cli import main; main()"
    arguments = [sys.executable, "-c", program, "replay", "flows", "--adb", str(address), "--junit", "report.xml"]
    process = subprocess.Popen(arguments, cwd=project, stdout=theirs, stderr=theirs)
    until(lambda: b"CLICK" in os.read(ours, 9999))
    process.send_signal(signal.SIGHUP)
    os.close(theirs)
    os.close(ours)
    assert (process.wait(60), etree.parse(project / "report.xml").getroot().get("errors")) == (130, "1")
