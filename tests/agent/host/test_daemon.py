import json
import signal
import time

import httpx
import pytest

from agent import Agent
from agent.host.daemon import registry, service
from agent.host.daemon.client import Client, find_daemon
from agent.host.daemon.server import serve as serve_daemon
from agent.host.orders import TaskOrder
from agent.host.pool import Pool
from agent.settings import load_settings
from devices.errors import AgentError, DeviceError
from devices.virtual.faults import Fault
from devices.virtual.server import serve
from tasks.runs import read_run
from tests.farm_rig import finish, sales, start, till, till_phones, write_sale, write_sales

DARK = "open Settings, tap Display and turn on Dark theme"


def until(holds):
    deadline = time.monotonic() + 120
    while not (value := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def submit(api, **order):
    answer = api.post("/jobs", json=order)
    assert answer.status_code == 202, answer.text
    return answer.json()["id"]


def follow(api, job):
    updates, seen = [], 0
    while True:
        reply = api.get(f"/jobs/{job}/updates", params={"after": seen, "wait": 30}).json()
        updates, seen = updates + reply["updates"], reply["next"]
        if reply["state"] not in ("queued", "running"):
            return api.get(f"/jobs/{job}").json(), updates


def state(api, job):
    return api.get(f"/jobs/{job}").json()["state"]


@pytest.fixture
def start_daemon(project):
    """As its own process, so that it can be killed."""
    processes = []

    def start_daemon(*flags):
        processes.append(start(project, "serve", "--port", 0, "--json", *flags, AGENT_TOKEN="open-sesame"))
        url = json.loads(processes[-1].stdout.readline())["url"]
        headers = {"Authorization": "Bearer open-sesame"}
        return processes[-1], httpx.Client(base_url=f"{url}/api", headers=headers, timeout=90, trust_env=False)

    yield start_daemon
    for process in processes:
        process.terminate()
        process.communicate(timeout=60)
        assert process.returncode in (0, -signal.SIGKILL)


def test_a_task_is_done_and_its_steps_come_live(api, virtual):
    job, updates = follow(api, submit(api, kind="run", task=DARK))
    assert (job["state"], virtual.settings["secure ui_night_mode"]) == ("passed", "2")
    assert [update["step"]["action"] for update in updates if update["step"]][-1] == "DONE"
    assert [listed["id"] for listed in api.get("/jobs").json()] == [job["id"]]
    assert api.get("/devices/demo/screen").headers["content-type"] == "image/jpeg"


def test_phones_are_watched_as_they_come_and_go(api, virtual):
    def states():
        return [phone["state"] for phone in api.get("/devices").json()]

    assert (states(), api.get("/health").json()["status"]) == (["ready"], "ok")
    for faults, expected in [({Fault.UNAUTHORIZED}, ["unusable"]), ({Fault.UNPLUGGED}, []), (set(), ["ready"])]:
        virtual.faults = faults
        until(lambda expected=expected: states() == expected)


def test_a_job_is_taken_for_a_phone_that_was_plugged_in_just_now(address, virtual, project, monkeypatch):
    monkeypatch.setattr("agent.host.pool._WATCH_SECONDS", 3600)
    virtual.faults.add(Fault.UNPLUGGED)
    settings = load_settings(adb=str(address))
    with serve_daemon(settings, project) as daemon:
        client, order = Client(daemon.url, daemon.token, settings.home), TaskOrder(task="open Settings")
        with pytest.raises(AgentError, match="No phone is attached"):
            client.run(order, print)
        virtual.faults.clear()
        assert client.run(order, print)[0].passed


def test_a_job_waits_for_its_phone_and_can_be_cancelled(api, virtual):
    first, second, third = (submit(api, kind="run", task=task) for task in ("wait 300 seconds", "open Shop", DARK))
    until(lambda: state(api, first) == "running")
    assert (state(api, second), api.get("/devices").json()[0]["job"]) == ("queued", first)
    for job in (third, first):
        api.post(f"/jobs/{job}/cancel")
    assert [follow(api, job)[0]["state"] for job in (first, second, third)] == ["cancelled", "passed", "cancelled"]
    assert (virtual.front.label, virtual.settings["secure ui_night_mode"]) == ("Shop", "1")


def test_a_full_queue_refuses_the_next_job(api, monkeypatch):
    monkeypatch.setattr(service, "MOST_QUEUED", 5)
    first = submit(api, kind="run", task="wait 300 seconds")
    until(lambda: state(api, first) == "running")
    for _ in range(service.MOST_QUEUED):
        submit(api, kind="run", task="go home")
    assert api.post("/jobs", json={"kind": "run", "task": "go home"}).status_code == 429


def test_a_job_whose_lease_has_expired_can_no_longer_act(address, virtual):
    pool = Pool([address])
    stale = pool.lease("demo", "stale")
    phone = stale.phone()
    assert pool.lease("demo", "next") is None
    stale.renew(0)
    assert until(lambda: pool.lease("demo", "next")).phone().observe()
    with pytest.raises(DeviceError, match="closed"):
        phone.check_injection()
    pool.close()
    assert not virtual.received


def test_after_a_kill_queued_jobs_go_on_and_the_one_in_flight_is_not_repeated(start_daemon, project, home):
    (phone,) = phones = till_phones(1)
    write_sale(project / "slow", "slow", steps="- tap: Sell\n- wait: 300\n")
    write_sale(project / "next", "next")
    write_sale(project / "private", "${pin}")
    with serve(phone) as address:
        process, api = start_daemon("--adb", address)
        jobs = [submit(api, kind="replay", flows=[name]) for name in ("slow", "next")]
        jobs.append(submit(api, kind="replay", flows=["private"], params={"pin": "73914682"}))
        until(lambda: till(phone).sales)
        process.kill()
        process.wait()
        assert b"73914682" not in (home / "queue.sqlite").read_bytes()
        _, api = start_daemon("--adb", address)
        assert [follow(api, job)[0]["state"] for job in jobs] == ["interrupted", "passed", "interrupted"]
    assert (sales(phones), till(phone).opened) == (["next", "slow"], ["slow", "next"])


def test_commands_share_the_phones_of_two_adb_servers_through_a_local_daemon(start_daemon, project, tmp_path):
    phones = till_phones(4)
    names = [write_sales(project / folder, 4) for folder in ("a", "b")]
    with serve(*phones[:2]) as near, serve(*phones[2:]) as far:
        _, api = start_daemon("--adb", near, "--adb", far)
        unnamed = {"ANDROID_ADB_SERVER_HOST": "", "ANDROID_ADB_SERVER_PORT": "", "AGENT_ADB": f"{far},{near}"}
        commands = [
            start(project, "replay", folder, "-d", "all", "--json", AGENT_HOME=str(tmp_path / folder), **unnamed)
            for folder in ("a", "b")
        ]
        results = [finish(command) for command in commands]
        assert [job["state"] for job in api.get("/jobs").json()] == ["passed", "passed"]
    assert [code for code, *_ in results] == [0, 0]
    assert sales(phones) == sorted(names[0] + names[1])
    assert all(till(phone).opened == till(phone).sales != [] for phone in phones)
    assert all(flow["steps"] and str(tmp_path / "b") in flow["folder"] for flow in results[1][1]["flows"])


def test_a_remote_command_needs_the_token_and_gets_its_run_and_its_flow(command, daemon, virtual, project):
    def run(token, *arguments):
        variables = {"AGENT_TOKEN": token, "AGENT_HOME": "mine", "AGENT_PARAM_SECTION": "Display"}
        return command(*arguments, "--server", daemon.url, **variables)

    task = "open Settings, tap ${section} and turn on Dark theme"
    code, _, said = run("guess", "run", task)
    assert (code, "AGENT_TOKEN" in said, virtual.received) == (2, True, [])
    code, result, said = run(daemon.token, "run", task, "--save", "dark")
    assert (code, virtual.settings["secure ui_night_mode"], "Dark theme" in said) == (0, "2", True)
    assert (project / result["folder"] / "steps.jsonl").is_file() and result["folder"].startswith("mine")
    virtual.settings["secure ui_night_mode"] = "1"
    assert (run(daemon.token, "replay", "dark")[0], virtual.settings["secure ui_night_mode"]) == (0, "2")
    assert run(daemon.token, "devices")[1] == [{"serial": "demo", "state": "device", "problem": None}]


def test_a_program_borrows_an_idle_phone_from_the_daemon(api, address, virtual):
    follow(api, submit(api, kind="run", task="open Shop"))
    with Agent(adb=str(address)) as agent:
        assert agent.run(DARK).passed
        job = submit(api, kind="run", task="open Shop", settings={"phone_wait": 120})
        until(lambda: api.get("/devices").json()[0]["state"] == "busy")
        assert state(api, job) == "queued"
    assert (follow(api, job)[0]["state"], virtual.front.label) == ("passed", "Shop")


@pytest.mark.parametrize(("whom", "code", "state"), [("command", 130, "cancelled"), ("daemon", 3, "interrupted")])
def test_the_report_is_whole_when_either_side_is_stopped(project, whom, code, state):
    (phone,) = till_phones(1)
    write_sale(project / "flows/a", "a")
    write_sale(project / "flows/b", "b", steps="- tap: Sell\n- wait: 300\n")
    write_sale(project / "flows/c", "c")

    with serve(phone) as address, serve_daemon(load_settings(adb=str(address)), project) as daemon:
        replay = start(project, "replay", "flows", "--adb", address, "--json", AGENT_STEP_TIMEOUT="30")
        until(lambda: "b" in till(phone).sales)
        daemon.service.stop() if whom == "daemon" else replay.send_signal(signal.SIGINT)
        exit_code, result, _ = finish(replay)
        assert until(lambda: daemon.service.latest(1)[0].is_over) and daemon.service.latest(1)[0].state == state
    ending = ("cancelled", None) if whom == "command" else ("error", "host")
    assert [(flow["status"], flow["cause"]) for flow in result["flows"]] == [("passed", None), ending, ending]
    assert (exit_code, till(phone).sales) == (code, ["a", "b"])


def test_what_went_into_a_password_field_leaves_the_queue(api, home):
    job, _ = follow(api, submit(api, kind="run", task='open Shop, tap Account and type "marmalade7" into Password'))
    assert (job["state"], "marmalade7" in json.dumps(job)) == ("passed", False)
    assert b"marmalade7" not in (home / "queue.sqlite").read_bytes()


def test_a_delayed_cancel_ends_a_job_unless_it_is_postponed(api):
    job = submit(api, kind="run", task="wait 3 seconds")
    for delay in (2, 3600):
        api.post(f"/jobs/{job}/cancel", params={"delay": delay})
    assert follow(api, job)[0]["state"] == "passed"
    job = submit(api, kind="run", task="wait 300 seconds")
    for delay in (3600, 0.01):
        api.post(f"/jobs/{job}/cancel", params={"delay": delay})
    assert follow(api, job)[0]["state"] == "cancelled"


def test_a_command_says_that_it_waits_and_ends_when_its_job_is_cancelled(api, address, project):
    submit(api, kind="run", task="wait 300 seconds")
    run = start(project, "run", DARK, "--adb", address, AGENT_MODELS_DIR="elsewhere")
    assert any("Waiting" in line for line in run.stderr)
    api.post(f"/jobs/{api.get('/jobs').json()[0]['id']}/cancel")
    run.communicate(timeout=120)
    assert run.returncode == 130


def test_a_task_whose_daemon_stops_is_an_error(daemon, address, project):
    run = start(project, "run", "wait 300 seconds", "--adb", address, "--json")
    assert any("Recording to" in line for line in run.stderr)
    daemon.service.stop()
    code, result, _ = finish(run)
    assert (code, result["reason"]) == (3, "The daemon was stopped.")


def test_a_command_does_not_inherit_the_daemons_consent(command, address, project):
    with serve_daemon(load_settings(adb=str(address), allow=["pay"], profile="aggressive"), project) as daemon:
        assert command("run", "go home", "--adb", address)[0] == 0
        (over,) = daemon.service._finished.values()
    assert (over.work.settings.allow, over.work.settings.profile) == ([], "balanced")


def test_a_killed_daemons_card_is_never_followed(address, home):
    settings = load_settings(adb=str(address))
    card = registry.DaemonRecord(url="http://127.0.0.1:1", token="old", home=home, adb=[str(address)])
    home.mkdir()
    with registry.registered(card):
        assert find_daemon(settings) is None
    with registry.registered(card), registry.daemon_lock(home):  # the next one is starting
        assert find_daemon(settings) is None


def test_a_recording_that_is_left_is_saved_and_frees_its_phone(address, project, home):
    with (
        serve_daemon(load_settings(adb=str(address)), project, idle_seconds=5) as daemon,
        httpx.Client(base_url=f"{daemon.url}/api", timeout=90, trust_env=False) as api,
    ):
        api.headers["Authorization"] = f"Bearer {daemon.token}"
        job = submit(api, kind="record", flow="flows/new")
        until(lambda: state(api, job) == "running")
        assert api.post(f"/console/recordings/{job}/launch", json={"app": "Shop"}).status_code == 200
        (verdict,) = follow(api, job)[0]["verdicts"]
        assert api.get("/devices").json()[0]["state"] == "ready" and (project / "flows/new/flow.yaml").is_file()
    assert read_run(home / "runs" / verdict["attempts"][0]["run"]).header.flow == "flows/new"


def test_a_second_daemon_for_one_home_is_refused(command, daemon, address):
    code, _, said = command("serve", "--port", 0, "--adb", address)
    assert (code, "already serves" in said) == (2, True)
