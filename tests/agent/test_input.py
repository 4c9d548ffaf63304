"""Settings, task lists, cases, traces and long texts, as people bring them."""

import json
from pathlib import Path

import pytest
from PIL import Image

from agent.language.task import read_task
from agent.settings import load_settings
from devices.errors import UsageError
from devices.geometry import Box
from grounding.description.parser import parse
from tasks.cases import read_answers, read_cases
from tasks.mobiagent import read_mobiagent
from tasks.parameters import Parameters
from tasks.task_lists import read_task_list


@pytest.fixture
def save(tmp_path, monkeypatch):
    (folder := tmp_path / "我的 files").mkdir()
    monkeypatch.chdir(folder)

    def save(name, text, encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return folder / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_settings_mean_what_they_say(save, encoding):
    save("agent.toml", "timeout\t= 1.5\r\n\r\ngrounder_model = '~/模型'\r\n[phones.a]\r\nversion = 1.10\r\n", encoding)
    settings = load_settings()
    assert (settings.timeout, settings.grounder_model) == (1.5, Path.home() / "模型")
    assert settings.values_of("a") == {"version": "1.10"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Max-Steps = 3", "Write max_steps"),
        ("_env_file = 'x'", "not a known key"),
        (r'grounder_model = "C:\temp\new"', "single quotes"),
        (r'home = "C:\Users"', "Windows path"),
        ("timeout = inf", "finite"),
        ("model = 'qwen'", "Bad setting model"),
    ],
)
def test_bad_settings(save, text, cause):
    save("agent.toml", text)
    with pytest.raises(UsageError, match=cause):
        load_settings(model={"url": None})


def test_a_list_copied_from_a_chat_keeps_its_progress(save):
    pasted = save("b.txt", "```text\ntap\xa0Cafe\u0301\n```\n")
    assert read_task_list(pasted) == read_task_list(save("a.txt", "tap Café"))


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ('task\n"tap A\ntap B\n', "utf-8", "quote that is never closed"),
        ("task\n打开设置", "gbk", "not UTF-8 text at line 2"),
        ("PK\x03\x04\xb5", "latin-1", "a.csv is not UTF-8 text"),
        pytest.param(f"task\nback\n{'x' * 5001}", "utf-8", "task 2 has 5,001 characters", id="long"),
    ],
)
def test_bad_task_lists(save, text, encoding, cause):
    with pytest.raises(UsageError, match=cause):
        read_task_list(save("a.csv", text, encoding))


def test_a_case_from_windows(save):
    file = save("a.jsonl", r'{"ID": 7, "Description": "A", "hierarchy": ".\\屏 1.xml", "Box": [1, 2, 3, 4]}', "utf-16")
    save("屏 1.xml", '<hierarchy><node text="A"/></hierarchy>', "utf-16")
    (case,) = read_cases(file)
    assert (case.id, case.scored, case.box) == ("7", True, Box(1, 2, 3, 4))
    assert case.load(file.parent).nodes[0].text == "A"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"box": [40, 1800, 1040, 1900]}, "not in pixels"),
        ({"box": [500, 500, 100, 40]}, "top left corner first"),
        ({"was": {"image": "a.png", "point": [540, 1200]}}, "not in pixels"),
        ({"description": "x" * 10_001}, "at most 10000 characters"),
    ],
)
def test_bad_cases(save, keys, cause):
    with pytest.raises(UsageError, match=f"line 2: .*{cause}"):
        read_cases(save("a.jsonl", "\n" + json.dumps({"id": "1", "description": "A", "image": "a.png", **keys})))


def test_answers_that_share_an_id_cannot_be_compared(save):
    with pytest.raises(UsageError, match="2 answers with the id 1"):
        read_answers(save("a.jsonl", '{"id": "1", "point": null}\n' * 2))


def trace(save, *actions):
    return save("actions.json", json.dumps({"task_description": "搜索", "actions": actions}), "utf-16").parent


def test_a_trace_that_went_through_windows(save):
    click = {"Type": "Click", "position_x": "50", "position_y": 150.0}
    folder = trace(save, click, {"type": "input", "text": 7}, {"type": "DONE", "status": "Success"})
    Image.new("RGB", (100, 200)).save(folder / "1.JPG")
    save("1.xml", '<hierarchy><android.view.View text="A" bounds="[0,0][9,9]"/></hierarchy>', "utf-16")
    read = read_mobiagent(folder)
    assert [str(step.action) for step in read.steps] == ["CLICK [500,750]", "INPUT 7", "DONE"]
    assert read.passed and read.steps[0].screen().nodes[0].text == "A"


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"type": "input", "text": None}, "action 1, .* incomplete"),
        ({"type": "click", "position_x": 5}, "lacks its position"),
        ({"type": "click", "position_x": float("inf")}, "finite"),
        ({"type": "wait", "action_index": "../1"}, "action_index"),
    ],
)
def test_bad_traces(save, action, cause):
    with pytest.raises(UsageError, match=cause):
        read_mobiagent(trace(save, action))


@pytest.mark.parametrize("unit", [" ", "a: ", "“", "[", "9"])
def test_a_task_is_read_up_to_its_limit(unit):
    task = f"wait {unit * 5000}"[:4998] + " s"
    assert read_task(task, Parameters())
    with pytest.raises(UsageError, match="limit of 5,000"):
        read_task(f"{task}.", Parameters())


@pytest.mark.parametrize(
    ("value", "cause"), [("x" * 10_001, "limit of 10,000"), ("\udcff", "UTF-8")], ids=["long", "bytes"]
)
def test_a_bad_parameter_is_refused_before_any_step(value, cause):
    with pytest.raises(UsageError, match=f"parameter a .*{cause}"):
        read_task("type ${a}", Parameters({"a": value}))


def test_prose_is_not_taken_apart_as_a_description():
    assert len(parse("the switch next to Wi-Fi in the Network card").relations) == 1
    assert not parse("the A in " * 50 + "B").relations
    assert parse(long := "the A " * 100).label == long
