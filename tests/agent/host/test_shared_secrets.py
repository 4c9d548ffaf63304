"""What one flow declares secret is secret in all that its command or daemon writes."""

import json

import pytest

from tests.agent.host.test_daemon import follow, submit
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
