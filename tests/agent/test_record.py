import json
import subprocess
import sys

import pytest

from agent import Agent, DeviceError, UsageError
from devices.virtual.faults import Fault
from tasks.runs import read_run

DARK = "open Settings, tap Display and turn on Dark theme"


def leaks(folder, secret):
    return [path.name for path in folder.rglob("*.*") if secret.encode() in path.read_bytes()]


def test_each_step_is_recorded_with_the_screen_before_it(agent):
    run = read_run(agent.run(DARK).folder)
    assert [step.action.split()[0] for step in run.steps] == ["OPEN", "CLICK", "CLICK", "DONE"]
    tap = run.steps[1]
    assert (tap.description, tap.outcome, tap.target.method, set(tap.ms)) == (
        "Display",
        "ok",
        "tree",
        {"find", "act", "settle"},
    )
    assert "Wallpaper" in [node.text for node in run.screen(tap).nodes]
    assert "Night Light" in [node.text for node in run.screen(run.ending).nodes]
    assert run.header.apps[-1].model_dump() == {"package": "com.android.settings", "version": "1.0", "version_code": 1}
    assert (run.header.plan[0].app, run.ending.status) == ("Settings", "passed")


def test_a_step_is_on_disk_when_its_event_comes_and_a_run_can_be_cancelled(address, virtual, home):
    on_disk = []

    def listen(event):
        if event.step:
            on_disk.append(len(read_run(next((home / "runs").iterdir())).steps))
            if event.step.number == 2:
                agent.cancel()

    with Agent(adb=str(address), on_event=listen) as agent:
        assert agent.run(DARK).status == "cancelled"
    assert on_disk == [1, 2]
    assert virtual.settings["secure ui_night_mode"] == "1"


def test_a_kill_loses_only_the_step_in_flight(address, home):
    command = [sys.executable, "-m", "agent", "run", "--adb", str(address), "open Settings, tap Display, wait 60 s"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Display" in line)
        process.kill()
    (folder,) = (home / "runs").iterdir()
    with (folder / "steps.jsonl").open("a") as steps:
        steps.write('{"number": 3, "act')
    run = read_run(folder)
    assert (len(run.steps), run.ending) == (2, None)


def test_a_failing_phone_is_an_error_in_the_record(agent, virtual, home):
    virtual.faults.add(Fault.LOST_REPLY)
    with pytest.raises(DeviceError):
        agent.run(DARK)
    run = read_run(next((home / "runs").iterdir()))
    assert (run.steps[-1].outcome, run.ending.status) == ("error", "error")


@pytest.mark.parametrize(
    ("steps", "options"),
    [
        ("type ${code} into Email", {"secrets": {"code": "s3cr3t"}}),
        ("type ${api_token} into Email", {"params": {"api_token": "s3cr3t"}}),
        ("type s3cr3t into Password", {}),
        ("tap Password and type s3cr3t", {}),
    ],
)
def test_secrets_reach_the_phone_and_nothing_else(address, shop, steps, options):
    events = []
    with Agent(adb=str(address), on_event=events.append) as agent:
        result = agent.run(f"open Shop, tap Account, {steps}", **options)
    assert result.passed
    assert "s3cr3t" in (shop.email.value, shop.password.value)
    assert leaks(result.folder, "s3cr3t") == []
    assert "s3cr3t" not in repr((events, result))


def test_a_missing_parameter_stops_before_the_phone_is_touched(agent, virtual):
    with pytest.raises(UsageError, match="--set city="):
        agent.run("open Shop and type ${city}")
    assert virtual.commands == []


def test_a_newer_format_is_refused_by_name(agent):
    header = agent.run("BACK").folder / "run.json"
    header.write_text(json.dumps({**json.loads(header.read_text()), "format": 7}))
    with pytest.raises(UsageError, match="format 7"):
        read_run(header.parent)
