"""What one flow declares secret is secret in all that its command or daemon writes."""

import json

import pytest

from devices.screen import Screen
from tests.agent.host.test_daemon import follow, state, submit, until
from tests.farm_rig import finish, start

SECRET = "marmalade7391"
TYPES_IT = "steps:\n- do: tap Account\n- {input: '${member}', into: Email}\n"
MISSES_IT = "steps:\n- {expect not: '${%s}', timeout: 0.1}\n"


@pytest.fixture(autouse=True)
def flows(project, shop):
    texts = {
        "in": f"app: {shop.package}\nparams: {{member: {{secret: true}}}}\n{TYPES_IT}",
        "flows/same-name": MISSES_IT % "member",
        "flows/no-name": "steps:\n- {tap: Teleport, timeout: 0.1}\n",
        "later": MISSES_IT % "word",
    }
    for name, text in texts.items():
        (project / name).mkdir(parents=True)
        (project / name / "flow.yaml").write_text(text)


def leaks(*folders):
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return [file for file in files if SECRET.encode() in file.read_bytes()]


@pytest.mark.parametrize("in_daemon", [False, True])
def test_a_secret_of_the_set_up_reaches_no_report(request, address, project, home, in_daemon):
    if in_daemon:
        request.getfixturevalue("daemon")
    flags = "--setup", "in", "--set", f"member={SECRET}", "--junit", "report.xml", "--adb", address, "--json"
    code, result, progress = finish(start(project, "replay", "flows", *flags))
    assert (code, [flow["status"] for flow in result["flows"]]) == (1, ["failed", "failed"])
    assert any("${member}" in file.read_text() for file in home.glob("runs/*/screens/*.xml"))
    report = start(project, "report", "--out", "report.html")
    report.communicate()
    assert (report.returncode, leaks(project, home), SECRET in json.dumps(result) + progress) == (0, [], False)


def test_a_daemon_keeps_one_jobs_secret_out_of_the_next(api, home):
    assert follow(api, submit(api, kind="replay", flows=["in"], params={"member": SECRET}))[0]["state"] == "passed"
    later = follow(api, submit(api, kind="replay", flows=["later"], params={"word": SECRET}))
    task = follow(api, submit(api, kind="run", task=f'type "{SECRET}" into Email'))
    refusal = api.post("/jobs", json={"kind": "replay", "flows": [SECRET]})
    assert (later[0]["state"], task[0]["state"], refusal.status_code) == ("failed", "passed", 400)
    assert (leaks(home), SECRET in json.dumps([later, task]) + refusal.text) == ([], False)


def test_a_live_screen_is_masked(api, shop):
    assert follow(api, submit(api, kind="replay", flows=["in"], params={"member": SECRET}))[0]["state"] == "passed"
    real = Screen(shop.screenshot(), shop.dump().encode())
    box = next(node.box for node in real.nodes if node.text == SECRET)
    shown = Screen(api.get("/devices/demo/screen").content)
    assert shown.crop(box)[4:-4, 4:-4].std() < 3 < real.crop(box)[4:-4, 4:-4].std()


def test_an_undeclared_password_is_in_the_queue_only_while_nothing_tells_that_it_is_one(api, project, home):
    (project / "later/flow.yaml").write_text("steps:\n- {input: '${word}', into: Password}\n")
    task = f'open Shop, tap Account, type "{SECRET}" into the second field, wait 300 seconds'
    running, same = (submit(api, kind="run", task=task) for _ in range(2))
    other = submit(api, kind="replay", flows=["later"], params={"word": "quince2846"})
    queue = home / "queue.sqlite"
    assert b"quince2846" not in queue.read_bytes()
    until(lambda: SECRET.encode() not in queue.read_bytes() or state(api, running) not in ("queued", "running"))
    assert [state(api, job) for job in (running, same, other)] == ["running", "queued", "queued"]
