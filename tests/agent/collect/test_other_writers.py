"""A recording shares its folder with a person's editor, with reviews and with other commands."""

import subprocess
import sys
import time

import pytest

from agent import Agent, UsageError
from devices.virtual.demo import demo_phone
from devices.virtual.server import serve
from tasks.flows.amending import Amendment, amend
from tasks.flows.reading import read_flow
from tasks.flows.undoing import undo
from tasks.flows.writing import write_flow
from tasks.parameters import Parameters
from tasks.records import Step
from tasks.runs import read_run


def typing(text):
    return Step(number=1, action=f"INPUT {text}"), None


def words(file):
    return [step.words for step in read_flow(file).steps]


def wait_for(condition):
    while not condition():
        time.sleep(0.02)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_an_edit_by_hand_during_a_recording_is_kept(recording, agent, shop, hand, flow):
    file = flow / "flow.yaml"
    with recording(app=shop.package):
        hand.tap("Cocoa")
        wait_for(file.exists)
        file.write_text(f"# Ann's note\n{file.read_text()}  - expect: Add to cart\n")
        hand.tap("Add to cart")
    steps = [step for step in read_flow(flow).steps if step.kind != "wait"]
    assert [(step.kind, bool(step.after)) for step in steps] == [("tap", True), ("expect", False), ("tap", True)]
    assert file.read_text().startswith("# Ann's note")
    assert sorted(path.name for path in flow.iterdir()) == ["flow.yaml", "screens"]
    assert (agent.replay(flow).passed, shop.cart) == (True, ["Cocoa", "Cocoa"])


def test_a_second_writer_into_a_folder_is_refused(recording, shop, hand, flow):
    with recording(app=shop.package, task="first"), serve(demo_phone()) as other, Agent(adb=str(other)) as second:
        with pytest.raises(UsageError, match="Another command is recording into"):
            second.collect(flow)
        with pytest.raises(UsageError, match="Another command is recording into"):
            second.run("open Settings", save=flow)
        hand.tap("Cocoa")
    assert read_flow(flow).task == "first"


def test_undo_takes_back_the_recorded_step_and_not_the_written_one(flow):
    with write_flow(flow, "", Parameters()) as writer:
        writer.add(*typing("one"))
        writer.add(*typing("two"))
        edit(flow / "flow.yaml", "input: one", "input: first")
        with (flow / "flow.yaml").open("a") as file:
            file.write("  - expect: mine\n")
        undo(writer.added)
    assert words(flow) == ["first", "mine"]


def test_an_edit_that_cannot_be_read_loses_neither_itself_nor_the_recording(flow):
    with write_flow(flow, "", Parameters()) as writer:
        writer.add(*typing("one"))
        edit(flow / "flow.yaml", "steps:", "steps: [half")
        edited = (flow / "flow.yaml").read_text()
        writer.add(*typing("two"))
        with pytest.raises(UsageError, match=r"whole recording is in .*recording-"):
            writer.finish(None)
    assert (flow / "flow.yaml").read_text() == edited
    assert words(next(flow.glob("recording-*.yaml"))) == ["one", "two"]


def test_an_amendment_finds_its_step_after_the_lines_have_moved(flow, write):
    step = read_flow(write("steps:\n  - tap: One\n  - tap: Two\n")).steps[1]
    edit(flow / "flow.yaml", "steps:", "# a note\nsteps:")
    amend(step, Amendment(timeout=7))
    assert [step.timeout for step in read_flow(flow).steps] == [None, 7]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a signal to one process")
@pytest.mark.parametrize(("how", "status"), [("kill", None), ("terminate", "cancelled")])
def test_half_a_listed_task_is_no_flow_and_no_pass_and_is_asked_for_again(address, hand, tmp_path, home, how, status):
    (tmp_path / "tasks.txt").write_text("buy cocoa\n")
    flags = ["--adb", str(address), "--app", "com.example.shop", "--tasks", "tasks.txt", "--out", "out"]
    command = [sys.executable, "-m", "agent", "collect", *flags]

    def record(label, end):
        with subprocess.Popen(
            command, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as process:
            next(line for line in process.stderr if line.startswith("Recording."))
            hand.tap(label)
            next(line for line in process.stderr if label in line)
            wait_for(lambda: list(tmp_path.glob("out/*/unfinished.yaml")))
            end(process)
            process.wait(60)
        return sorted(file.name for file in tmp_path.glob("out/*/*.yaml"))

    assert record("Cocoa", lambda process: getattr(process, how)()) == ["unfinished.yaml"]
    ending = read_run(next((home / "runs").iterdir())).ending
    assert (ending and ending.status) == status
    assert not list(home.glob("memory/routes/*"))
    again = record("Cart", lambda process: print("n", file=process.stdin, flush=True))
    assert again == ["flow.yaml", "unfinished-1.yaml"]
