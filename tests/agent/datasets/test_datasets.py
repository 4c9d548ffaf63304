import json
import re
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from agent.datasets.annotating import annotate_with_model
from agent.datasets.sources import read_traces
from devices.actions import Click, Done, Input, LongPress, Open, Swipe, Wait
from devices.errors import UsageError
from devices.geometry import Point, Size
from devices.virtual.apps.shop import PASSWORD
from grounding.served import Endpoint
from grounding.served.dialects.own import OWN, read_decision
from tasks.mobiagent import read_mobiagent
from tasks.reviews import Review, add_review
from tasks.task_lists import read_task_list
from tests.command import json_of
from tests.scripted_model import scripted_model

AGENT = [sys.executable, "-m", "agent"]
VARIANTS = [
    {"type": "open_app", "app_name": "美团"},
    {"type": "click", "position_x": 101, "position_y": 203, "bounds": [50, 150, 150, 250]},
    {"type": "tag", "label": "input1"},
    {"type": "input", "text": "绿茶"},
    {"type": "suspend"},
    {"type": "click", "position": {"x": 333, "y": 777}, "bounds": [0, 0, 10, 10]},
    {"type": "swipe", "press_position_x": None, "direction": "UP"},
    {"type": "long_press", "position_x": 7, "position_y": 9, "action_index": 9},
    {"type": "open_app", "app_name": "com.example.shop"},
    {"type": "wait"},
    {"type": "done", "status": "success"},
]


def trace_at(folder):
    (trace,) = read_traces([folder], lambda folder, error: pytest.fail(str(error)))
    return trace


def entries(folder, name):
    return json.loads((folder / f"{name}_train.json").read_text("utf-8"))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside" / "1"
    folder.mkdir(parents=True)
    for number in (1, 2, 3, 5, 6, 9, 10, 11, 12):
        Image.new("RGB", (540, 960), (number * 20, 200, 200)).save(folder / f"{number}.jpg")
    (folder / "2.xml").write_text("<hierarchy_dump_failed/>")
    about = {"app_name": "美团", "task_type": None, "task_description": ["搜绿茶", "找绿茶"], "actions": VARIANTS}
    (folder / "actions.json").write_text(json.dumps(about), "utf-8")
    return folder


@pytest.fixture
def signed_in(agent):
    task = "open Shop, tap Account, type ann@example.com into Email, type ${password} into Password and tap Sign in"
    task += ", then check that Welcome is shown"
    result = agent.run(task, secrets={"password": PASSWORD})
    assert result.passed
    return result.folder


def test_an_import_changes_no_action(outside, tmp_path):
    first = trace_at(tmp_path / json_of("dataset", "import", outside, "--out", tmp_path / "a")["imported"][0])
    kinds = [type(None), Click, Input, Click, Swipe, LongPress, Open, Wait, Done]
    assert [type(trace_step.action) for trace_step in first.steps] == kinds
    assert (first.steps[1].point, first.steps[4].action.direction) == ((187, 211), "up")
    assert [m.image.read_bytes() for m in first.steps] == [m.image.read_bytes() for m in read_mobiagent(outside).steps]
    assert (first.task, first.rewordings, first.app) == ("搜绿茶", ["找绿茶"], "美团")


@pytest.mark.parametrize("nested", [False, True])
def test_traces_of_the_ui_tars_runner(tmp_path, nested):
    calls = {
        "open_app": {"app_name": "美团"},
        "type": {"text": "tea"},
        "scroll": {"direction": "UP"},
        "drag": {"start_x": 10, "start_y": 20, "end_x": 50, "end_y": 20},
        "press_back": {},
        "hotkey": {"keys": "enter"},
        "finished": {},
    }
    ends = {"press_position_x": 10, "press_position_y": 20, "release_position_x": 50, "release_position_y": 20}
    flat = {"type": calls["type"], "scroll": {"position_x": None, "direction": "UP"}, "drag": ends}
    actions = [
        {"action_type": name, "action_params": given} if nested else {"type": name, **flat.get(name, {})}
        for name, given in calls.items()
    ]
    react = [{"reasoning": "So.", "function": {"name": name, "parameters": given}} for name, given in calls.items()]
    (tmp_path / "actions.json").write_text(json.dumps({"task_description": "t", "actions": actions}))
    (tmp_path / "react.json").write_text(json.dumps(react))
    trace = read_mobiagent(tmp_path, Size(100, 200))
    opening, typing, scrolling, *others = trace.steps
    assert (opening.app, typing.action, scrolling.action.direction, trace.passed) == ("美团", Input("tea"), "up", True)
    assert [str(step.action) for step in others] == ["SWIPE [100,100] to [500,100]", "BACK", "ENTER", "DONE"]


def test_real_traces_need_only_their_size(shared_data, tmp_path):
    for file in (shared_data / "mobiagent").glob("*.json"):
        shutil.copyfile(file, tmp_path / "actions.json")
        with pytest.raises(UsageError, match="--size"):
            read_mobiagent(tmp_path)
        assert isinstance(read_mobiagent(tmp_path, Size(1200, 2670)).steps[-1].action, Done)


def test_an_imported_trace_replays(agent, shop, tmp_path):
    run = agent.run("open Shop, tap Cocoa and tap Add to cart").folder
    json_of("dataset", "export", run, "--format", "mobiagent", "--out", tmp_path / "out")
    (imported,) = json_of("dataset", "import", tmp_path / "out", "--out", tmp_path / "in")["imported"]
    shop.clear_data()
    assert agent.replay(imported).passed
    assert shop.cart == ["Cocoa"]


def test_an_export_is_repeatable_whole_and_free_of_secrets(signed_in, outside, agent, home, tmp_path):
    assert not agent.run("tap Imprint, then Legal").passed
    (tmp_path / "outside" / "2").mkdir()
    (tmp_path / "outside" / "2" / "actions.json").write_text("{")
    for name in "ab":
        flags = ("--test-share", 0, "--redact", r"\w+@\w+\.com", "--late-weight", 2, "--out", tmp_path / name)
        tally = json_of("dataset", "export", home, outside.parent, *flags)
    out = tmp_path / "a"
    assert contents(out) == contents(tmp_path / "b")
    assert (tally["traces"], tally["broken"], tally["dropped"]["failed runs"]) == (2, ["2"], 1)
    assert not any(leak in content for content in contents(out).values() for leak in (PASSWORD.encode(), b"ann@"))

    for about in json.loads((out / "dataset_info.json").read_text()).values():
        for entry in json.loads((out / about["file_name"]).read_text("utf-8")):
            assert set(entry) == set(about["columns"].values())
            assert entry["instruction"].count("<image>") == len(entry.get("images", []))
            assert all((out / image).is_file() for image in entry.get("images", []))
    frame = OWN.frame(Size(720, 1560), Endpoint())
    decisions = [read_decision(entry["output"], frame) for entry in entries(out, "decider")]
    assert (decisions[1].target, sum(decision.action == Done() for decision in decisions)) == ("Account", 2)
    box, point = (json.loads(entries(out, f"grounder_{name}")[0]["output"]) for name in ("box", "point"))
    assert box["bbox"][0] < point["point"][0] < box["bbox"][2]
    assert all(pair["chosen"] != pair["rejected"] for pair in entries(out, "preference"))
    assert json.loads(entries(out, "planner")[0]["output"])[0]["package"] == "com.example.shop"

    welcome = next(entry for entry in entries(out, "decider") if '"done"' in entry["output"])
    pixels = np.asarray(Image.open(out / welcome["images"][0]).convert("L"))
    assert pixels[round(len(pixels) * 0.13), 50:400].std() < 5


def test_heals_wait_for_review_and_corrections_become_pairs(agent, shop, flow, home, tmp_path):
    agent.run("open Shop and tap Cart", save=flow)
    shop.build = 2
    healed = agent.replay(flow).folder
    assert json_of("dataset", "export", healed, "--out", tmp_path / "a")["dropped"]["unreviewed heals"] == 1
    add_review(healed, Review(step=2, verdict="rejected", point=(500, 960)))
    json_of("dataset", "export", healed, "--test-share", 0, "--out", tmp_path / "b")
    assert [json.loads(pair["chosen"]) for pair in entries(tmp_path / "b", "preference")] == [{"point": [500, 960]}]
    assert not (tmp_path / "b" / "decider_train.json").exists()


def test_check_finds_each_problem(outside, signed_in, tmp_path):
    assert json_of("dataset", "check", signed_in) == []
    shutil.copytree(outside, outside.with_name("copy"))
    broken = outside.with_name("odd")
    shutil.copytree(outside, broken)
    shutil.copyfile(broken / "2.jpg", broken / "3.jpg")
    click = VARIANTS[1]
    (broken / "actions.json").write_text(
        json.dumps({"task_description": "t", "actions": [VARIANTS[3], click, click, click]})
    )
    (broken / "react.json").write_text(
        json.dumps([{"function": {"name": "click", "parameters": {"target_element": "Pay"}}}] * 4)
    )
    kinds = {problem["kind"] for problem in json_of("dataset", "check", outside.parent, code=1)}
    assert kinds == {
        "duplicate",
        "no done",
        "missing screen",
        "stale screen",
        "no field",
        "bad box",
        "misleading description",
    }


def test_a_model_labels_in_chunks_is_corrected_and_is_not_asked_twice(outside):
    def answer(request):
        facts = map(json.loads, re.search(r"<screen>\n(.*)\n</screen>", request.text, re.DOTALL)[1].splitlines())
        steps = [{**fact, "reasoning": "Because.", "target_element": "it"} for fact in facts]
        if len(steps) == 1 or "cannot be used" not in request.text:
            steps[0]["action"] = "wait"
        return {"steps": steps, "rewordings": ["来点绿茶"]}

    with scripted_model(answer) as server:
        endpoint = Endpoint(url=server.url, name="m", attempts=2, pictures=8)
        annotations = annotate_with_model(trace_at(outside), endpoint, {"美团": "Dates are preset."})
        assert (len(annotations.labels), list(annotations.set_aside), len(server.requests)) == (8, [9], 4)
        assert "Dates are preset." in server.requests[0].text
        annotate_with_model(trace_at(outside), endpoint, {})
        assert len(server.requests) == 6
        (outside / "annotations.json").rename(outside / "kept")
        annotate_with_model(trace_at(outside), Endpoint(url=server.url, attempts=1), {})
        assert [str(request.body).count("data:image") for request in server.requests[6:]] == [1] * 9
        (outside / "kept").replace(outside / "annotations.json")
    trace = trace_at(outside)
    assert (trace.steps[1].description, trace.steps[1].source, trace.rewordings[-1]) == (
        "it",
        "model m",
        "来点绿茶",
    )
    ring = Image.open(outside / "overlays" / "2_highlighted.jpg").getpixel((101 + 26, 203))
    assert ring[0] > 180 > 80 > ring[1]


def test_without_a_model_the_local_grounder_describes(signed_in, tmp_path):
    json_of("dataset", "export", signed_in, "--format", "mobiagent", "--out", tmp_path / "out")
    (folder,) = (path for path in (tmp_path / "out").iterdir() if path.is_dir())
    (folder / "react.json").unlink()
    json_of("dataset", "annotate", folder)
    tap = next(trace_step for trace_step in trace_at(folder).steps if trace_step.point)
    assert (tap.description, tap.source, tap.point) == ("Account", "local grounder", Point(833, 964))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# list\r\ntap A, then B\r\n\r\n点击\r\n"),
        ("a.CSV", 'My tasks\n\nID;Task\n1;tap A, then B\n;\n2;"点击"\n'),
        ("a.csv", 'task\n"tap A, then B"\n点击\n'),
    ],
)
def test_task_lists_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-16")
    assert [item.task for item in read_task_list(tmp_path / name)] == ["tap A, then B", "点击"]


def test_run_works_through_a_list_and_resumes(address, shop, tmp_path):
    tasks = tmp_path / "tasks.csv"
    tasks.write_text("task,app\ntap Add next to Cocoa,com.example.shop\n")
    run = "run", "--adb", address, "--tasks", tasks, "--save", tmp_path / "flows"
    json_of(*run)
    tasks.write_text(tasks.read_text() + "tap Add next to Honey,com.example.shop\n")
    assert list(json_of(*run).values()) == ["passed"] * 2
    assert (shop.cart, len(list(tmp_path.glob("flows/*/flow.yaml")))) == (["Cocoa", "Honey"], 2)


def test_a_listed_task_does_not_start_in_the_last_one_s_app(address, shop, tmp_path):
    (tasks := tmp_path / "tasks.txt").write_text("open Shop\ntap Pebble Farm\n")
    assert list(json_of("run", "--adb", address, "--tasks", tasks).values()) == ["passed"] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_collect_leads_through_a_list_and_resumes(address, hand, tmp_path):
    tasks = tmp_path / "tasks.txt"
    tasks.write_text("see the cart\nsee the cocoa\n")
    command = [
        *AGENT,
        "collect",
        "--adb",
        str(address),
        "--app",
        "com.example.shop",
        "--tasks",
        tasks,
        "--out",
        tmp_path / "o",
    ]

    def record(label, then_stop):
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            asked = next(line for line in process.stderr if line.startswith("Task"))
            next(line for line in process.stderr if line.startswith("Recording."))
            hand.tap(label)
            print("n", file=process.stdin, flush=True)
            if then_stop:
                next(line for line in process.stderr if line.startswith("Recording."))
                process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        return asked

    assert "see the cart" in record("Cart", then_stop=True)
    assert "see the cocoa" in record("Cocoa", then_stop=False)
    assert len(list(tmp_path.glob("o/*/flow.yaml"))) == 2
