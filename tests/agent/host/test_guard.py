import http.client
import io
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

TASK = '{"kind": "run", "task": "open Settings"}'


@pytest.fixture
def ask(daemon):
    """Sends the path and the headers as they are, which friendlier clients do not."""

    def ask(path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(daemon.url).netloc, timeout=60)
        usual = {"Authorization": f"Bearer {daemon.token}", "Content-Type": "application/json"}
        given = usual | {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("POST" if body else "GET", path, body, {k: v for k, v in given.items() if v is not None})
        answer = connection.getresponse()
        connection.close()
        return answer.status

    return ask


def zipped(files):
    with zipfile.ZipFile(parcel := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return parcel.getvalue()


def test_every_route_needs_the_token(ask, api, daemon):
    paths = api.get(f"{daemon.url}/openapi.json").json()["paths"]
    assert {"/api/devices", "/api/jobs", "/api/health"} <= paths.keys()
    for path in [*paths, "/openapi.json"]:
        for token in (None, "Bearer", "Bearer guess", f"Basic {daemon.token}", "Bearer caf\xe9"):
            assert ask(path, Authorization=token) == ask(path, TASK, Authorization=token) == 401
    assert ask(f"/api/devices?token={daemon.token}", Authorization=None) == 401
    assert (ask("/api/devices"), api.get("/jobs").json()) == (200, [])


def test_other_sites_and_other_names_are_refused_even_with_the_token(ask, api, daemon):
    for origin in ("https://shop.example", "null", "http://127.0.0.1:1", f"{daemon.url}.shop.example"):
        assert ask("/api/jobs", TASK, Origin=origin) == 403
    for path in ("/", "/api/devices"):
        assert ask(path, Host="shop.example", Origin="http://shop.example") == 403
    assert api.get("/jobs").json() == []
    assert ask("/api/jobs", TASK, Origin=daemon.url) == 202


def test_no_path_leads_outside(ask, api, project, tmp_path):
    for path in ("/console/../app.py", "/console/%2e%2e/app.py", "/api/runs/../archive", "/api/runs/..%5c/archive"):
        assert ask(path) == 400
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/flow.yaml").write_text("steps: [back]")
    (project / "link").symlink_to(tmp_path / "outside")
    (project / "sub.yaml").write_text("steps: [{flow: ../outside}]")
    for path in ("../outside", str(tmp_path / "outside"), "link", "sub.yaml"):
        assert api.post("/jobs", json={"kind": "replay", "flows": [path]}).status_code == 400
    assert api.post("/jobs", json={"kind": "record", "flow": "../new"}).status_code == 400
    assert api.post("/jobs", json={"kind": "replay", "flows": ["."], "upload": "../.."}).status_code == 404
    assert api.post("/uploads", content=zipped({"../../../escaped": "text"})).status_code == 400
    assert (api.get("/jobs").json(), list(tmp_path.rglob("escaped"))) == ([], [])


def test_bodies_are_bounded(ask, api, home, monkeypatch):
    assert ask("/api/uploads", "x", Content_Length=str(10**10)) == 413
    assert api.post("/jobs", content=iter([b" " * 1_100_000] * 2)).status_code == 413  # with no stated length
    monkeypatch.setattr("agent.host.archives._MOST_FILES", 200)
    too_many = api.post("/uploads", content=zipped({str(number): "" for number in range(201)}))
    assert (too_many.status_code, "200 files" in too_many.text) == (400, True)
    assert not list(home.glob("uploads/*"))


def test_a_refusal_does_not_quote_secrets(api):
    answer = api.post("/jobs", json={"kind": "run", "secrets": {"pin": "73914682"}})
    assert (answer.status_code, "task" in answer.text, "73914682" in answer.text) == (422, True, False)


def test_schemathesis_finds_no_server_error(daemon, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{daemon.url}/openapi.json", "--seed", "1"]
    options = ["--checks", "not_a_server_error", "--max-examples", "15", "--phases", "examples,fuzzing"]
    header = ["--header", f"Authorization: Bearer {daemon.token}", "--suppress-health-check", "all"]
    done = subprocess.run([*command, *options, *header], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-6000:]
    assert daemon.service.latest(1), "No request came as far as the queue"
