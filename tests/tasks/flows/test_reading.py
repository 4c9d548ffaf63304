import pytest

from devices.errors import UsageError
from tasks.flows.reading import find_flows, read_flow


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "flow.yaml").write_bytes(text.encode(encoding))
        return read_flow(tmp_path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_stays_text(read, encoding):
    flow = read("Steps:\r\n- input: 007\r\n- Tap: No\r\n- input: 1.10\r\n- back\r\n- 打开设置\r\n", encoding)
    said = [(step.kind, step.words) for step in flow.steps]
    assert said == [("input", "007"), ("tap", "No"), ("input", "1.10"), ("back", ""), ("do", "打开设置")]


def test_a_step_written_by_hand_keeps_its_id_when_others_are_added(read):
    before = read("steps:\n- tap: A\n- tap: A").steps
    after = read("steps:\n- tap: B\n- tap: A\n- tap: A").steps
    assert [step.id for step in after[1:]] == [step.id for step in before]
    assert len({step.id for step in after}) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps:\n- tap: A\n- tapp: B", "line 3: `tapp` is not known here. Did you mean `tap`"),
        ("steps:\n- tap: A\n  at: [540, 1200]", "line 2: coordinates run from 0 to 1000"),
        ("steps:\n- tap: A\n  timeout: soon", "line 3: timeout"),
        ("steps:\n- tap: A\n  input: B", "line 2: a step needs exactly one of: tap, input"),
        ("steps:\n- tap: A\n  tap: B", "line 3: `tap` is given twice"),
        ("steps:\n\t- tap: A", "line 2: .*Indent with spaces"),
        ("steps:\n- tap: A\n  screen: s009", "line 2: screens/s009 is missing"),
        ("steps:\n- tap: A\n  screen: ../../x", "line 3: screen"),
        ("steps:\n- flow: .", "line 2: . includes itself"),
        ("start:\n  orientation: sideways\nsteps: [back]", "line 2: start.orientation"),
        ("format: 2\nsteps: []", "line 1: this flow is of format 2"),
        ("task: nothing", "line 1: a list of steps"),
        ("steps: &a\n- repeat: *a\n  until: x", "not YAML that can be read|expands to"),
    ],
)
def test_a_bad_file_gets_its_line_and_the_cause(read, text, message):
    with pytest.raises(UsageError, match=message):
        read(text)


def test_flows_are_found_under_a_folder_once_each(tmp_path):
    for name in ("b", "a/deep"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "flow.yaml").write_text("steps: [back]")
    assert [file.parent.name for file in find_flows([tmp_path, tmp_path / "b"])] == ["deep", "b"]
    with pytest.raises(UsageError, match="agent collect"):
        find_flows([tmp_path / "none"])
