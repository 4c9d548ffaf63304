import json

import httpx
import pytest

from agent.host.daemon.server import serve
from agent.settings import load_settings
from tests.command import run_command


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir(exist_ok=True)
    return tmp_path / "project"


@pytest.fixture
def command(project):
    """`agent … --json` in the project. Gives the exit code, result and progress."""

    def command(*arguments, **variables):
        done = run_command(*arguments, "--json", cwd=project, **{"AGENT_STEP_TIMEOUT": "2", **variables})
        return done.returncode, json.loads(done.stdout or "null"), done.stderr

    return command


@pytest.fixture
def daemon(address, project):
    with serve(load_settings(adb=str(address), step_timeout=2), project) as daemon:
        yield daemon


@pytest.fixture
def api(daemon):
    headers = {"Authorization": f"Bearer {daemon.token}"}
    with httpx.Client(base_url=f"{daemon.url}/api", headers=headers, timeout=90, trust_env=False) as api:
        yield api
