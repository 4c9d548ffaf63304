"""What format 2 added opens, whole. Never edit the format-2 folder; add the next."""

import json
import shutil
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agent import Agent
from agent.cli.app import app
from agent.host.daemon.server import serve
from agent.repair.verdicts import undo
from agent.settings import load_settings
from devices.geometry import Size
from devices.virtual.demo import demo_phone
from tasks.flows.reading import read_flow
from tasks.history import History
from tasks.reviews import read_reviews
from tasks.runs import read_run

RUN = "20261231-081805-5c64ba72"


@pytest.fixture
def virtual(request):
    return demo_phone(panel=Size(360, 780), build=getattr(request, "param", 1))


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """Its `home` is the tests' own."""
    shutil.copytree(Path(__file__).with_name("format-2"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def kept(stored, read):
    """Cut what was read down to the keys that were stored, as later releases may add others."""
    if isinstance(stored, dict):
        return {key: kept(value, read[key]) for key, value in stored.items()}
    return [kept(*pair) for pair in zip(stored, read, strict=True)] if isinstance(stored, list) else read


@pytest.mark.parametrize("virtual", [2], indirect=True)
def test_a_reviewed_flow_with_compact_shared_screens_plays_unchanged_and_unrepeated(address, shop, home):
    """Its last replay failed, so `--failed` plays it once."""
    arguments = ["replay", "flow", "--adb", str(address), "--failed", "--fail-on-change", "--fail-on-heal"]
    for _ in range(2):
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert (done.exit_code, shop.cart) == (0, ["Cocoa"]), done.output
    assert isinstance(json.loads((home / "last-replay.json").read_text()), list)  # which the first release refuses


def test_a_run_is_read_whole_with_its_differences_measures_video_and_reviews(home):
    run = read_run(folder := home / "runs" / RUN)
    records = {
        "run.json": [run.header],
        "result.json": [run.ending],
        "steps.jsonl": run.steps,
        "reviews.jsonl": [*read_reviews(folder).values(), *read_reviews(folder, "result").values()],
    }
    for name, read in records.items():
        text = (folder / name).read_text()
        stored = list(map(json.loads, text.splitlines() if name.endswith("l") else [text]))
        assert kept(stored, [record.model_dump(mode="json") for record in read]) == stored
    healed = run.steps[2]
    assert (healed.differences[0].now, healed.measures.median_ms) == ("Go to checkout", 8)
    assert all(it.nodes and it.pixels.any() for it in map(run.screen, [*run.steps, healed.compared, run.ending]))
    assert b"ftyp" in (folder / run.header.video.file).read_bytes()[:12]
    assert [(summary.name, summary.status) for summary in History(home).runs()] == [(RUN, "passed")]


def test_a_verdict_can_be_taken_back(home):
    undo(home, f"{RUN}:3:result")
    step = read_flow(Path("flow")).steps[2]
    assert (step.after, list(read_reviews(home / "runs" / RUN, "result"))) == ("s004", [2])
    assert step.recorded().after.nodes


def test_a_remembered_route_is_used(address, virtual):
    with Agent(adb=str(address)) as agent:
        result = agent.run("please enable the dark theme")
    assert (result.passed, virtual.settings["secure ui_night_mode"]) == (True, "2")
    assert "direct" in [step.resolution for step in result.steps]


def test_a_queued_replay_of_the_new_steps_goes_on(address, shop, tmp_path, home):
    with serve(load_settings(adb=str(address), allow_call=True), tmp_path) as daemon:
        while not (job := daemon.service.latest(1)[0]).is_over:
            time.sleep(0.05)
    assert (job.verdicts[0].status, shop.cart) == ("passed", ["Cocoa"]), job.reason
    assert (job.state, job.left_out) == ("error", ["flows/old: it needs a password"])
    assert read_run(home / "runs" / job.verdicts[0].deciding.run).header.measuring
    assert [popup.tap for popup in read_flow(Path("written")).popups] == ["Later"]
