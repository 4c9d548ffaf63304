import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from devices.actions import Click, Input, LongPress, Swipe
from devices.errors import UsageError
from devices.geometry import Point
from tasks.flows.amending import Amendment, amend
from tasks.flows.reading import read_flow
from tasks.flows.undoing import undo
from tasks.flows.writing import FlowWriter
from tasks.parameters import Parameters
from tasks.records import Step
from tests.properties import seeded, spliced

YAML_WORDS = ["007", "no", "null", "~", "1.10", "2024-13-45", "=", "<<", "+86", "- ", ": ", " #", "---", "${a}", "\\U"]
pieces = st.sampled_from([*YAML_WORDS, *"'\"[]{}&*!|>%@`?, \t\r\n\x1b\x85\xa0\u2028\ufeff中😀"])
texts = st.lists(pieces | st.characters(min_codepoint=1, exclude_categories=["Cs"]), max_size=4).map("".join)
points = st.builds(Point, st.integers(0, 1000), st.integers(0, 1000))
durations = st.integers(1, 600_000)
actions = st.one_of(
    st.builds(Input, texts),
    st.builds(Click, points),
    st.builds(LongPress, points, durations),
    st.builds(Swipe, points, points, durations, st.lists(points, max_size=2).map(tuple)),
)
BY_HAND = """Task: Buy  # why
params: {city: Paris}
start: {link: "shop://a", permissions: [camera]}
app: org.app
steps:
  - Tap: &add Add
    Timeout: 5
  - repeat: [back, {input: *add}]
    until: Done
"""


def meaning(flow):
    return [step.model_dump(exclude={"line", "steps", "id"}) for step in flow.walk()]


def assert_amendable(file, label):
    flow = read_flow(file)
    expected = meaning(flow)
    expected[0]["timeout"] = 7
    amend(flow.steps[0], Amendment(label=label, timeout=7))
    amended = meaning(read_flow(file))
    assert amended[0]["also"].pop()["label"] == label
    assert amended == expected


@seeded()
@given(texts, st.lists(st.tuples(actions, texts), min_size=1, max_size=3))
def test_what_is_recorded_is_read_back(task, recorded):
    with tempfile.TemporaryDirectory() as folder:
        writer = FlowWriter(Path(folder), task, Parameters())
        for action, description in recorded:
            writer.add(Step.model_construct(action=str(action), description=description), None)
        flow = read_flow(Path(folder))
    assert flow.task == task
    for step, (action, description) in zip(flow.steps, recorded, strict=True):
        match action:
            case Input(text):
                assert (step.kind, step.words) == ("input", text)
            case Swipe():
                assert (tuple(step.path), step.ms) == (action.path, action.ms)
            case _:
                assert (step.words, step.at, step.ms) == (description, action.point, getattr(action, "ms", None))


@seeded(40)
@given(texts, texts.filter(bool))
@example("\x85😀", "\x85")
@example("", "?123")
def test_amending_a_step_changes_no_other_text(text, label):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "flow.yaml"
        file.write_text(f"steps:\n- tap: A\n- input: {json.dumps(text)}\n")
        assert read_flow(file).steps[1].words == text
        assert_amendable(file, label)


@pytest.mark.parametrize("word", ["007", "no", "null", "1.10", "2024-13-45", "=", "<<", "+86", "0x1F", "1_000"])
def test_a_flow_written_by_hand_on_windows_can_be_amended(tmp_path, word):
    file = tmp_path / "flow.yaml"
    file.write_text(f"{BY_HAND}  - input: {word}\n", "utf-16", newline="\r\n")
    assert_amendable(file, word)
    assert b"Buy  # why\r\n" in file.read_bytes() and f"input: {word}\r\n".encode() in file.read_bytes()


def test_of_two_steps_on_one_line_neither_is_amended_for_the_other(tmp_path):
    (tmp_path / "flow.yaml").write_text("steps: [{tap: A}, {tap: B}]")
    amend(read_flow(tmp_path).steps[1], Amendment(label="C"))
    assert [[other.label for other in step.also] for step in read_flow(tmp_path).steps] == [[], ["C"]]


@seeded(150)
@given(spliced(st.just(BY_HAND), texts))
def test_a_spoilt_flow_is_read_or_is_refused_by_name(text):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "flow.yaml").write_bytes(text.encode())
        try:
            assert read_flow(Path(folder)).steps
        except UsageError as error:
            assert "flow.yaml" in str(error)


def test_a_recording_spells_each_step_a_few_times_however_long_it_gets(tmp_path, monkeypatch):
    (tmp_path / "flow.yaml").write_text("steps:\n- back  # first\n\n# tidy\nfinally:\n- home\n")
    writer, spelt, dump = FlowWriter(tmp_path, "", Parameters(), append=True), [], YAML.dump
    monkeypatch.setattr(YAML, "dump", lambda yaml, what, to: (spelt.extend(what["steps"]), dump(yaml, what, to)))
    for number in range(30):
        writer.add(Step.model_construct(action=f"INPUT {number}"), None)
    undo(writer.added)
    writer.add(Step.model_construct(action="INPUT last"), None)
    assert [step.words for step in read_flow(tmp_path).own_steps] == ["", *map(str, range(29)), "last", ""]
    assert all(comment in (tmp_path / "flow.yaml").read_text() for comment in ("back  # first", "# tidy"))
    assert len(spelt) < 4 * 32


@pytest.mark.parametrize(
    "steps",
    ["\n- back" * 70_000, "\n  - tap: A button with a long name" * 70_000, " [" + "{tap: A}, " * 70_000 + "]"],
    ids=["short", "over a megabyte", "in brackets"],
)
def test_a_flow_of_too_many_steps_is_refused_before_it_is_parsed(tmp_path, monkeypatch, steps):
    (tmp_path / "flow.yaml").write_text(f"steps:{steps}")
    monkeypatch.setattr(YAML, "compose", None)
    with pytest.raises(UsageError, match="limit of 10,000 steps"):
        read_flow(tmp_path)
