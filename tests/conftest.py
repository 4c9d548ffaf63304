import os
import socket
import sys

import pytest

from agent import Agent
from devices.adb.server import Address
from devices.virtual.demo import demo_phone
from devices.virtual.server import serve

pytest_plugins = ["tests.thrift"]
DEFAULT_ADB_PORT = 5037


def pytest_addoption(parser):
    parser.addoption("--device", metavar="SERIAL", help="run the phone contract tests on this real phone")


def pytest_configure(config):
    if config.getoption("--device"):
        return
    # Child processes inherit these, and find a port that is ours and refuses them.
    config.nobody = socket.socket()
    config.nobody.bind(("127.0.0.1", 0))
    os.environ["ANDROID_ADB_SERVER_HOST"] = "127.0.0.1"
    os.environ["ANDROID_ADB_SERVER_PORT"] = str(config.nobody.getsockname()[1])
    os.environ["ADBUTILS_ADB_PATH"] = "no-adb-in-tests"
    os.environ.pop("ANDROID_SERIAL", None)
    sys.addaudithook(_refuse_default_adb)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--device"):
        items[:] = [item for item in items if item.path.name == "test_contract.py"]


def _refuse_default_adb(event, arguments):
    if event == "socket.connect" and arguments[1][1:2] == (DEFAULT_ADB_PORT,):
        raise RuntimeError("A test tried to reach adb's default port")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    may_skip = item.config.getoption("--device") or "shared data" in str(report.longrepr)
    if report.skipped and os.environ.get("CI") and not may_skip:
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Where runs go. The developer's own settings stay out of the tests."""
    for name in [name for name in os.environ if name.startswith("AGENT_") and name != "AGENT_MODELS_DIR"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AGENT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def virtual():
    return demo_phone()


@pytest.fixture
def shop(virtual):
    return virtual.apps["com.example.shop"]


@pytest.fixture
def address(virtual) -> Address:
    with serve(virtual) as address:
        yield address


@pytest.fixture
def agent(address):
    with Agent(adb=str(address), step_timeout=2) as agent:
        yield agent


@pytest.fixture
def shared_data(pytestconfig):
    folder = pytestconfig.rootpath.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the shared data is not beside this checkout")
    return folder
