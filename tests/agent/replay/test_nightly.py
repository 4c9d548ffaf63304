"""Logged errors, `--measure` and `--video`."""

import time
from datetime import timedelta

import cv2
import numpy as np
import pytest

from agent import Agent, UsageError
from agent.replay.measuring import split_by_captures
from devices.adb.engine_errors import is_unhandled_error
from devices.adb.performance import Frame
from devices.adb.phone import connect
from devices.screen import Screen
from devices.virtual.faults import Fault
from tasks.history import History
from tasks.history.selection import select
from tasks.reports.page import render
from tasks.runs import read_run

FAILS = "{expect: {text: Nowhere}, timeout: 0.5}"


@pytest.fixture
def play(address, put, lab):
    def play(steps, header="", secrets=None, **settings):
        flow = put("flow.yaml", f"app: {lab.package}\nstrict: false\n{header}\nsteps: [{steps}]")
        with Agent(adb=str(address), step_timeout=2, memory=False, **settings) as agent:
            return agent.replay(flow, secrets=secrets)

    return play


def findings(result):
    steps = read_run(result.folder).steps
    return [(step.number, finding.kind, finding.fails) for step in steps for finding in step.findings]


def frames_of(result):
    reader = cv2.VideoCapture(str(result.folder / read_run(result.folder).header.video.file))
    return [reader.read()[1] for _ in range(int(reader.get(cv2.CAP_PROP_FRAME_COUNT)))]


@pytest.mark.parametrize(
    ("line", "is_error"),
    [
        ("E Unity: InvalidOperationException: Sequence contains no elements", True),
        ("E Unity:   at Shop.OnBuy () [0x00012] in <abc>:0", False),
        ("I Unity: TimeoutException: handled, and tried again", False),
        ("D UE: [2024.01.01-09.15.36:314][  0]LogOutputDevice: Error: Ensure condition failed: Pawn", True),
        ("D UE4: [2016.11.03-09.15.36:314][  0]LogBlueprintUserMessages: [M_Default_C_1] 0", False),
        ("E godot: SCRIPT ERROR: Invalid call. Nonexistent function 'buy' in base 'Nil'.", True),
        ("D cocos2d-x debug info: [LUA ERROR] shop.lua:12: attempt to index a nil value", True),
        ("E Cocos:  - msg : Uncaught TypeError: Cannot read property 'x' of null", True),
        ("E flutter: [ERROR:flutter/runtime/dart_vm_initializer.cc(41)] Unhandled Exception: Bad state", True),
        ("E ReactNativeJS: TypeError: undefined is not a function", True),
        ("E ReactNativeJS: Warning: Each child in a list should have a unique key", False),
        ("E Ads: NullReferenceException: under a tag that is no engine's", False),
    ],
)
def test_an_engines_error_is_told_from_its_other_lines(line, is_error):
    tag, _, message = line[2:].partition(": ")
    assert is_unhandled_error(line[0], tag, message) == is_error


@pytest.mark.parametrize("forbidden", [False, True])
def test_a_logged_error_is_put_down_to_its_step_in_any_time_zone(play, virtual, home, forbidden):
    virtual.logcat.clock_ahead = timedelta(hours=-7, seconds=3)
    steps = "tap: {text: Plus}, tap: {text: Break}, wait: 0.5, tap: {text: Plus}"
    result = play(steps, "fail on log: NullRef" if forbidden else "")
    assert (result.passed, findings(result)) == (not forbidden, [(3, "logged error", forbidden)]), result.reason
    assert ("at step 3" if forbidden else "logged 1 unhandled error") in result.reason
    assert "NullReferenceException" in (result.folder / "logcat.txt").read_text()
    faults = [(fault.step, fault.reason) for fault in History(home).runs()[0].faults]
    assert faults == [(result.steps[2].flow_step, "logged error")] * forbidden


def test_a_native_crash_fails_the_flow(play, virtual, home):
    virtual.faults.add(Fault.NATIVE_CRASH)
    assert play("tap: {text: Plus}").reason == "com.example.lab crashed: signal 11 (SIGSEGV)."
    assert [fault.reason for fault in History(home).runs()[0].faults] == ["crash"]


def test_a_native_crash_needs_no_tombstone(address, virtual, lab):
    with connect(address, None) as phone:
        log = phone.start_log()
        virtual.logcat.write_native_crash(lab.package)
        virtual.logcat.end_process(lab.package)
        for line in [line for line in virtual.logcat if " DEBUG " in line]:
            virtual.logcat.lines.remove(line)
        assert log.crash([lab.package]) == f"{lab.package} crashed: signal 11 (SIGSEGV)."
        assert log.crash(["com.other.app"]) is None


@pytest.mark.parametrize("has_surface", [True, False])
def test_the_step_over_budget_fails_the_flow_and_is_charted(play, lab, home, monkeypatch, has_surface):
    lab.has_surface = has_surface
    monkeypatch.setattr(type(lab), "frame_ms", property(lambda app: 100 if app.count >= 2 - (not has_surface) else 16))
    steps = "tap: {text: Plus}, tap: {text: Plus}"
    result = play(steps, "budget: {p95 ms: 40, memory mb: 100}", measure=True)
    assert findings(result) == [(3, "over budget", True)], result.reason
    assert "is over budget. The 95th percentile of frame times was 100 ms, and the budget is 40." in result.reason
    quick, slow = (step.measures for step in read_run(result.folder).steps[1:])
    assert (quick.long_frames, quick.memory_mb, slow.p95_ms) == (0, 90, 100)
    assert "over budget</td>" in render(select(home, None, None, None))


def test_a_steps_own_budget_outranks_the_flows(play):
    result = play(
        "{tap: {text: Plus}, budget: {memory mb: 95}}, tap: {text: Plus}", "budget: {memory mb: 50}", measure=True
    )
    assert findings(result) == [(3, "over budget", True)]


def test_a_budget_is_measured_without_being_asked(play):
    assert findings(play("tap: {text: Plus}", "budget: {memory mb: 50}")) == [(2, "over budget", True)]


def test_a_refused_probe_is_said_and_fails_nothing(play, virtual):
    virtual.faults |= {Fault.TERSE_SHELL, Fault.NO_SCREENRECORD}
    result = play("tap: {text: Plus}", "budget: {p95 ms: 1}", measure=True, video=True)
    assert result.passed and read_run(result.folder).header.video is None
    assert "no frame times" in result.reason and "The budget was not checked for p95 ms" in result.reason


@pytest.mark.parametrize("budget", ["{fps: 30}", "{p95 ms: 0}", "fast"])
def test_a_bad_budget_is_refused(play, budget):
    with pytest.raises(UsageError, match=r"line 3.*budget"):
        play("back", f"budget: {budget}")


def test_frames_are_split_by_our_captures():
    frames = [Frame(0.5, 16), Frame(1.5, 33), Frame(2.5, 17)]
    assert split_by_captures(frames, [(1, 2), (3, 4)]) == ([frames[1]], [frames[0], frames[2]])


def test_a_failed_flow_keeps_a_video_that_outlasts_the_time_limit(play, virtual, home, monkeypatch):
    monkeypatch.setattr("devices.adb.screenrecord._LIMIT_SECONDS", 1)
    monkeypatch.setattr("tasks.video._FPS", 3)
    result = play(f"wait: 1.5, tap: {{text: Plus}}, {FAILS}", video=True)
    video, frames = read_run(result.folder).header.video, frames_of(result)
    assert (list(video.steps), video.note) == ([1, 2, 3, 4], "")
    assert sum(command.startswith("screenrecord") for command in virtual.commands) > 1
    assert len(frames) == pytest.approx(3 * video.seconds, abs=1)
    recorded, last_screen = frames[-6][-640:].astype(int), frames[-1][-640:]
    assert np.abs(recorded - last_screen).mean() < 5 < last_screen.std()
    while virtual.screen_recorders:
        time.sleep(0.05)
    assert list(virtual.files) == ["/data/local/tmp/u2.jar"]
    assert '<video src="data:video/mp4' in render(select(home, None, None, None))


def test_without_screenrecord_the_video_has_the_runs_screens(play, virtual, monkeypatch):
    monkeypatch.setattr("tasks.video._FPS", 2)
    virtual.faults.add(Fault.NO_SCREENRECORD)
    result = play(FAILS, video=True)
    assert result.status == "failed" and frames_of(result)
    assert "inaccessible or not found" in read_run(result.folder).header.video.note


def test_no_secret_is_legible_in_a_video(address, put, lab, monkeypatch):
    """The field shows the text from when it is typed. The same flow with no secret proves that it can be read."""
    monkeypatch.setattr("tasks.video._FPS", 2)
    steps = f"{{input: '${{word}}', into: {{id: name}}}}, wait: 0.6, {FAILS}"
    flow = put("flow.yaml", f"app: {lab.package}\nstrict: false\nsteps: [{steps}]")

    def is_legible(agent, **values):
        frames = {frame.tobytes(): frame for frame in frames_of(agent.replay(flow, **values))[-7:-2]}.values()
        screens = (Screen(cv2.imencode(".png", cv2.resize(it, None, fx=2, fy=2))[1].tobytes()) for it in frames)
        return any("7309" in line.text for screen in screens for line in agent._runner.grounder.ocr.read(screen))

    with Agent(adb=str(address), video=True, memory=False) as agent:
        assert is_legible(agent, params={"word": "730915"})
        assert not is_legible(agent, secrets={"word": "730915"})


def test_a_secret_in_a_toast_is_masked_on_the_screens_that_a_video_is_made_from(address, put, lab, virtual):
    lab._save = lambda: virtual.show_toast("Your code is 730915")
    flow = put("flow.yaml", f"app: {lab.package}\nstrict: false\nsteps: [tap: {{text: Save}}, wait: 0.1]")

    def is_legible(agent, **values):
        files = agent.replay(flow, **values).folder.glob("screens/*.jpg")
        lines = (line for file in files for line in agent._runner.grounder.ocr.read(Screen(file.read_bytes())))
        return any("7309" in line.text for line in lines)

    with pytest.MonkeyPatch.context() as patch, Agent(adb=str(address), memory=False) as agent:
        patch.setattr("devices.virtual.phone._TOAST_SECONDS", 600)
        assert is_legible(agent)
        virtual.show_toast("")
        assert not is_legible(agent, secrets={"word": "730915"})
