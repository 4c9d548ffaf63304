"""A user's project, run by a pytest of its own against virtual phones."""

import contextlib
import io
import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

from devices.virtual.demo import demo_phone
from devices.virtual.faults import Fault
from devices.virtual.server import serve

PLUGINS = ["--disable-plugin-autoload", "-p", "android-agent", "-p", "xdist"]  # by their entry points
TAP = "steps:\n  - tap: Shop\n"
NEVER_SO = "steps:\n  - {expect not: Shop, timeout: 0.1}\n"
WHO_HAD_WHAT = """
import json, pathlib, time, pytest

@pytest.mark.parametrize("number", range(3))
def test_turn(phone, number, worker_id):
    start = time.time()
    serial = json.loads((phone.run("go home").folder / "run.json").read_text())["device"]["serial"]
    pathlib.Path(f"held-{serial}").touch()
    while len(list(pathlib.Path().glob("held-*"))) < 2:  # both phones are at work at once
        assert time.time() < start + 120
        time.sleep(0.05)
    pathlib.Path(f"turn-{number}").write_text(json.dumps([serial, start, time.time(), worker_id]))
"""


class Ran(NamedTuple):
    code: int
    output: str
    outcomes: dict[str, str]  # as the JUnit file has them


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def pytest(self, *arguments, apart=False):
        """Within this process, which has everything imported already, unless `apart`."""
        command = [*PLUGINS, "--junitxml=junit.xml", "--basetemp=../temp", *map(str, arguments)]
        if apart:
            done = subprocess.run([sys.executable, "-m", "pytest", *command], capture_output=True, encoding="utf-8")
            code, output = done.returncode, done.stdout + done.stderr
        else:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                code = pytest.main(["--import-mode=importlib", "--capture=sys", *command])
            output = printed.getvalue()
            for module in ("conftest", "test_own"):
                sys.modules.pop(module, None)
        outcomes = {
            case.get("name"): next((part.tag for part in case if part.tag != "properties"), "passed")
            for case in ElementTree.parse(self.root / "junit.xml").iter("testcase")
        }
        return Ran(code, output, outcomes)


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path / "project")
    project.write("pytest.ini", "[pytest]\n")
    monkeypatch.chdir(project.root)
    for name in [name for name in os.environ if name.startswith("PYTEST_XDIST")]:
        monkeypatch.delenv(name)
    return project


@pytest.fixture
def rack():
    with contextlib.ExitStack() as served:
        yield lambda *phones: served.enter_context(serve(*phones))


def taps(phone):
    return sum(event.kind == "tap" for event in phone.received)


def test_a_project_that_does_not_use_it_is_left_alone(project):
    project.write("prompts/flow.yaml", "steps: {not: [ours")
    project.write("tasks.py", "MINE = True")
    project.write(
        "test_own.py",
        "import sys, tasks\n"
        "def test_own():\n"
        "    assert tasks.MINE and 'agent.host.pytest_plugin' in sys.modules\n"
        "    assert not {'devices', 'grounding', 'agent.api', 'numpy'} & set(sys.modules)\n",
    )
    ran = project.pytest(apart=True)
    assert (ran.code, ran.outcomes) == (0, {"test_own": "passed"})
    assert "flow.yaml" not in ran.output

    ran = project.pytest("prompts")
    assert ran.code == 5
    assert "pass --agent-device or set agent_flows" in ran.output


def test_a_clash_of_names_is_explained(project):
    project.write("flows/add/flow.yaml", TAP)
    project.write("tests/devices.py", "MINE = True")
    project.write("tests/test_own.py", "from devices import MINE\ndef test_own(phone): pass")
    ran = project.pytest("--agent-device", "demo", apart=True)
    assert ran.outcomes == {"add": "error", "test_own": "error"}
    assert "devices.py hides android-agent's own `devices` package" in ran.output


def test_flows_pass_fail_and_err_without_a_trace(project, address, virtual, home, monkeypatch):
    project.write("pytest.ini", "[pytest]\nagent_flows = flows\n")
    project.write("flows/add/flow.yaml", TAP)
    project.write("flows/refund/flow.yaml", NEVER_SO)
    project.write("flows/typo/flow.yaml", "steps:\n  - tpa: Cart\n")
    project.write("prompts/flow.yaml", "not: ours")
    monkeypatch.setenv("AGENT_ADB", str(address))
    ran = project.pytest()

    assert (ran.code, ran.outcomes) == (1, {"add": "passed", "refund": "failure", "typo": "error"})
    assert taps(virtual) == 1
    assert "Line 2, " in ran.output
    assert "line 2: `tpa` is not known here" in ran.output
    screenshot = Path(re.search(r"^Screenshot: (.*)", ran.output, re.MULTILINE)[1])
    assert screenshot.is_file()
    assert screenshot.is_relative_to(home)
    assert f"Run: {screenshot.parents[1]}\n" in ran.output
    assert ".py:" not in ran.output
    assert virtual.settings["system screen_off_timeout"] == "30000"


def test_tags_choose_flows_and_hide_no_broken_one(project, address, virtual):
    project.write("flows/quick/flow.yaml", "tags: [Smoke, skip]\n" + TAP)
    project.write("flows/other/flow.yaml", "tags: [nightly]\n" + TAP)
    project.write("flows/broken/flow.yaml", "tags: [smoke\n")
    project.write("test_own.py", "def test_own(): pass")
    ran = project.pytest("--agent-adb", address, "--agent-tag", "smoke")
    assert ran.outcomes == {"quick": "passed", "broken": "error"}
    assert taps(virtual) == 1


def test_the_fixture_is_an_agent_and_a_projects_fixtures_apply_to_flows(project, monkeypatch):
    monkeypatch.delenv("AGENT_HOME")
    project.write("flows/add/flow.yaml", "steps:\n  - expect: Cocoa\n")
    project.write(
        "conftest.py",
        "import pytest\n"
        "@pytest.fixture(autouse=True)\n"
        "def in_the_shop(monkeypatch, tmp_path, request):\n"
        "    monkeypatch.chdir(tmp_path)\n"
        "    assert request.getfixturevalue('phone').run('open Shop').passed\n",
    )
    project.write("test_own.py", "import agent\ndef test_own(phone): assert type(phone) is agent.Agent")
    ran = project.pytest("--agent-device", "demo")
    assert ran.outcomes == {"add": "passed", "test_own": "passed"}
    assert len(list((project.root / ".agent" / "runs").iterdir())) == 3


def test_heals_are_listed_and_can_fail(project, agent, address, shop):
    assert agent.run("open Shop and tap Cart", save=project.root / "flows" / "cart").passed
    agent.close()
    shop.build = 2

    ran = project.pytest("--agent-adb", address)
    assert ran.outcomes == {"cart": "passed"}
    assert re.search(r"healed steps =+\nflows/cart/flow.yaml::cart: .*Cart.*healed: ", ran.output)

    ran = project.pytest("--agent-adb", address, "--agent-fail-on-heal")
    assert (ran.code, ran.outcomes) == (1, {"cart": "failure"})


def test_no_phone_is_an_error_even_where_a_failure_is_expected(project, rack):
    project.write("flows/add/flow.yaml", TAP)
    project.write("test_own.py", "import pytest\n@pytest.mark.xfail\ndef test_own(phone): assert False")
    ran = project.pytest("--agent-adb", rack(), "--agent-device", "all")
    assert (ran.code, ran.outcomes) == (1, {"add": "error", "test_own": "error"})
    assert "No phone is attached" in ran.output
    assert ".py:" not in ran.output.replace("test_own.py::", "")


def test_one_of_several_phones_is_not_picked_unasked(project, rack):
    phones = [demo_phone(serial=serial) for serial in "ab"]
    project.write("flows/add/flow.yaml", TAP)
    ran = project.pytest("--agent-adb", rack(*phones))
    assert ran.outcomes == {"add": "error"}
    assert "Pass --agent-device SERIAL or all" in ran.output
    assert [phone.commands for phone in phones] == [[], []]


def test_a_failing_phone_is_one_error_and_the_other_tests_move_on(project, rack):
    locked, broken = demo_phone(serial="a", faults=[Fault.PIN_LOCK]), demo_phone(serial="b")
    broken.faults.add(Fault.INJECTION_DENIED)
    sound, unasked = demo_phone(serial="c"), demo_phone(serial="d")
    for name in ("first", "later"):
        project.write(f"flows/{name}/flow.yaml", TAP)
    ran = project.pytest("--agent-adb", rack(locked, broken, sound, unasked), "--agent-device", "a,b,c,gone")
    assert ran.outcomes == {"first": "error", "later": "passed"}
    assert "1 passed, 1 warning, 1 error" in ran.output
    assert "Going on without gone" in ran.output
    assert (taps(sound), unasked.commands) == (1, [])


def test_a_phone_that_locked_since_the_last_test_is_unlocked(project, address, virtual):
    for name in ("first", "later"):
        project.write(f"flows/{name}/flow.yaml", "steps:\n  - {expect: Shop, timeout: 1}\n")
    project.write("conftest.py", "import pytest\ndef pytest_runtest_logfinish(): pytest.lock_the_phone()")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pytest, "lock_the_phone", lambda: virtual.faults.add(Fault.SWIPE_LOCK), raising=False)
        assert project.pytest("--agent-adb", address).outcomes == {"first": "passed", "later": "passed"}


def test_xdist_workers_have_a_phone_each_and_take_turns_when_there_are_too_few(project, rack):
    project.write("test_own.py", WHO_HAD_WHAT)
    servers = ",".join(str(rack(demo_phone(serial=serial))) for serial in "ab")
    ran = project.pytest("--agent-adb", servers, "--agent-device=all", "-n3")
    assert (ran.code, len(ran.outcomes)) == (0, 3), ran.output
    turns = sorted(json.loads(file.read_text()) for file in project.root.glob("turn-*"))
    assert {turn[3] for turn in turns} == {"gw0", "gw1", "gw2"}
    assert all(one[0] != other[0] or one[2] <= other[1] for one, other in itertools.pairwise(turns))


def test_linked_and_nested_flows_are_each_one_test(project):
    project.write("pytest.ini", "[pytest]\nagent_flows = flows\n")
    for folder in ("flows/a", "flows/a/deep", "shared/far"):
        project.write(f"{folder}/flow.yaml", TAP)
    for link, target in {"far": "../shared/far", "twin": "a", "a/up": "..", "a/deep/up": "../.."}.items():
        (project.root / "flows" / link).symlink_to(target)
    assert re.findall(r"::(\w+)", project.pytest("--collect-only", "-q").output) == ["deep", "a", "far"]


def test_each_row_is_a_test_and_a_helper_is_none(project):
    project.write("pytest.ini", "[pytest]\nagent_flows = flows\n")
    project.write("flows/items.csv", "item\nTea\nCocoa\n")
    project.write("flows/braces/flow.yaml", "rows: ../items.csv\nsteps: [{tap: {text: Add, next to: ${item}}}]")
    project.write("flows/helper/flow.yaml", "helper: true\nsteps: [back]")
    project.write("flows/wide/flow.yaml", "")
    (project.root / "flows/wide/flow.yaml").write_text("Rows: ../items.csv\nsteps:\n- tap: ${item}", "utf-16")
    collected = re.findall(r"::(.+)", project.pytest("--collect-only", "-q").output)
    assert collected == ["braces[row 1]", "braces[row 2]", "wide[row 1]", "wide[row 2]"]


def test_a_failed_run_that_nobody_looks_at_fails_the_test(project):
    project.write("never/flow.yaml", NEVER_SO)
    project.write(
        "test_own.py",
        "import pytest\n"
        "@pytest.fixture\n"
        "def before(phone): phone.replay('never')\n"
        "@pytest.fixture\n"
        "def after(phone): yield; phone.replay('never')\n"
        "def test_ignored(phone): phone.run('expect Teleport'); assert phone.run('go home').passed\n"
        "def test_truthy(phone): assert phone.replay('never')\n"
        "def test_printed(phone): print(phone.replay('never'))\n"
        "def test_before(before): pass\n"
        "def test_meant(phone): assert not phone.replay('never').passed\n"
        "def test_reason(phone): assert 'Shop' in phone.replay(flow='never').reason\n"
        "def test_passes(phone): phone.run('go home')\n"
        "def test_after(after): pass\n",
    )
    project.write("agent.toml", "step_timeout = 0.2")
    ran = project.pytest("test_own.py", "--agent-device", "demo")
    assert ran.outcomes == {
        **dict.fromkeys(["test_ignored", "test_truthy", "test_printed", "test_before"], "failure"),
        **dict.fromkeys(["test_meant", "test_reason", "test_passes"], "passed"),
        "test_after": "error",
    }
    assert "never looked at its result" in ran.output


def test_workers_take_turns_on_a_phone_that_is_listed_twice(project, rack):
    address = rack(demo_phone(serial="192.0.2.10:37571", faults=[Fault.LISTED_TWICE]))
    project.write(
        "test_own.py", "".join(f"def test_{n}(phone): assert phone.run('wait 1 second').passed\n" for n in "ab")
    )
    ran = project.pytest("-n", 2, "--agent-adb", address, "--agent-device", "all", apart=True)
    assert ran.outcomes == {"test_a": "passed", "test_b": "passed"}
