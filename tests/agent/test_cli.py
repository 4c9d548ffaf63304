import json
import signal
import subprocess
import sys
from functools import partial

import pytest

from devices.virtual.faults import Fault
from tests.command import run_command

AGENT = [sys.executable, "-m", "agent"]
DARK = "open Settings, tap Display and turn on Dark theme"


@pytest.fixture
def cli(tmp_path):
    return partial(run_command, cwd=tmp_path)


def in_a_process(folder, *arguments):
    done = subprocess.run([*AGENT, *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
    assert "Traceback" not in done.stderr
    return done


def test_the_demo(tmp_path):
    done = in_a_process(tmp_path, "run", "--device", "demo", DARK, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "passed")
    assert "Display" in done.stderr


def test_inspecting_an_app_adds_no_run_to_the_statistics(cli, home):
    assert "next to: Cocoa" in cli("inspect", "--device", "demo", "--app", "Shop").stdout
    assert not list(home.glob("runs/*/run.json"))


def test_a_failed_task_is_exit_1(cli):
    done = cli("run", "--device", "demo", "tap Imprint", AGENT_STEP_TIMEOUT="0.5")
    assert (done.returncode, done.stdout[:7]) == (1, "Failed:")


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (Fault.UNAUTHORIZED, "Allow USB debugging"),
        (Fault.OFFLINE, "adb reconnect"),
        (Fault.UNPLUGGED, "Plug one in"),
        (Fault.SLOT_TAKEN, "Stop Appium"),
        (Fault.INJECTION_DENIED, "Security settings"),
        (Fault.PIN_LOCK, "Unlock it"),
    ],
)
def test_each_fault_is_exit_3_with_its_fix(cli, address, virtual, fault, fix):
    virtual.faults.add(fault)
    run, doctor = cli("run", "--adb", address, "CLICK [500,500]"), cli("doctor", "--adb", address)
    assert run.returncode == doctor.returncode == 3
    assert fix in run.stderr.splitlines()[-1]
    assert fix in doctor.stdout


def test_no_adb_server(tmp_path):
    done = in_a_process(tmp_path, "devices")
    assert done.returncode == 3
    assert "No adb server answers" in done.stderr


def test_devices_shows_the_unusable_too(cli, address, virtual):
    virtual.faults.add(Fault.UNAUTHORIZED)
    assert json.loads(cli("devices", "--adb", address, "--json").stdout)[0]["state"] == "unauthorized"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_is_exit_130_and_clears_up(address, virtual, stop):
    before = dict(virtual.settings)
    command = [*AGENT, "run", "--adb", str(address), "open Settings, wait 60 s"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "OPEN" in line)
        process.send_signal(stop)
        assert process.wait(30) == 130
    assert virtual.settings == before


def test_sim_serves_phones(cli):
    with subprocess.Popen([*AGENT, "sim", "--phones", "2", "--json"], stdout=subprocess.PIPE) as sim:
        try:
            address = json.loads(sim.stdout.readline())["adb"]
            assert cli("run", "--adb", address, DARK).returncode == 2
            assert cli("doctor", "--adb", address, "--device", "virtual-2").returncode == 0
        finally:
            sim.kill()


def test_settings_come_from_flags_then_variables_then_the_file(cli, tmp_path):
    (tmp_path / "agent.toml").write_text('device = "demo"\r\nmax_steps = 1\r\n', "utf-8-sig")
    assert "after 1 steps" in cli("run", DARK).stdout
    assert "after 2 steps" in cli("run", DARK, AGENT_MAX_STEPS="2").stdout
    assert cli("run", DARK, "--max-steps", 3, AGENT_MAX_STEPS="2").returncode == 0


def test_a_mistyped_setting_is_named(cli, tmp_path):
    (tmp_path / "agent.toml").write_text("max_step = 1")
    done = cli("run", "--device", "demo", DARK)
    assert done.returncode == 2
    assert "max_step is not a known key" in done.stderr


def test_eval_scores_cases_and_writes_answers(cli, virtual, tmp_path):
    (tmp_path / "a.xml").write_text(virtual.front.dump(), "utf-8")
    cases = [
        {"id": 1, "description": "Shop", "box": [250, 100, 500, 250], "kind": "text"},
        {"id": 2, "description": "Settings", "box": [800, 800, 900, 900]},
        {"id": 3, "description": "Podcasts", "box": None},
        {"id": 4, "description": "Shop"},
    ]
    (tmp_path / "cases.jsonl").write_text("\n\n".join(json.dumps({**case, "hierarchy": "a.xml"}) for case in cases))
    scores = json.loads(cli("eval", "cases.jsonl", "--answers", "answers.jsonl", "--json").stdout)
    assert [scores["all"][key] for key in ("cases", "found", "wrong", "refused", "false")] == [4, 1, 1, 1, 0]
    assert scores["kind=text"]["found"] == 1
    answers = [json.loads(line) for line in (tmp_path / "answers.jsonl").read_text().splitlines()]
    assert [answer["point"] is None for answer in answers] == [False, False, True, False]


def test_a_bad_case_gets_its_line(cli, tmp_path):
    (tmp_path / "cases.jsonl").write_text('\n{"id": "1", "image": "a.png"}')
    done = cli("eval", "cases.jsonl")
    assert done.returncode == 2
    assert "line 2: give a description" in done.stderr


def test_a_projects_own_tasks_module_is_named_only_when_it_clashes(tmp_path):
    (tmp_path / "tasks.py").write_text("")
    script = "import agent, tasks; print('imported'); agent.Agent"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "imported\n"
    assert "tasks.py hides android-agent's own `tasks` package" in done.stderr


def test_a_program_that_never_closes_its_agent_ends_and_leaves_the_phone_as_it_was(address, virtual):
    program = f"import agent; kept = agent.Agent(adb='{address}'); assert kept.run('open Shop').passed"
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
    assert virtual.settings["system screen_off_timeout"] == "30000"
