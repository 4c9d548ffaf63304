"""`agent mcp` through the SDK's own client."""

import base64
import contextlib
import io
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from agent.cli import mcp as command
from agent.host.mcp.remote import Remote
from agent.host.mcp.server import mcp_server
from agent.settings import load_settings
from devices.errors import UsageError
from devices.virtual.apps.shop import PASSWORD
from tasks.flows.reading import read_flow
from tasks.runs import read_run

EMAIL = "ada@example.com"


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def does(self, tool, failing=False, **arguments):
        result = self.start(tool, **arguments).result()
        assert result.is_error == failing, result.content[0].text
        return result.content[0].text

    def fails(self, tool, **arguments):
        return self.does(tool, failing=True, **arguments)


@contextlib.contextmanager
def connected(server):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Assistant(portal, client)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def remote_on(address, listener=lambda event: None, **secrets):
    return Remote(load_settings(adb=str(address), step_timeout=2), listener, {}, secrets)


@pytest.fixture
def assistant(address):
    with mcp_server(remote_on(address, email=EMAIL)) as server, connected(server) as assistant:
        yield assistant


def runs(home):
    return sorted((read_run(folder) for folder in home.glob("runs/*")), key=lambda run: run.header.started)


def test_the_command_serves_the_demo_phone_on_stdio(home):
    arguments = ["-m", "agent", "mcp", "--device", "demo"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env={"AGENT_HOME": str(home)})
    with connected(server) as assistant:
        tools = {tool.name: tool for tool in assistant.portal.call(assistant.client.list_tools).tools}
        assert tools["observe"].annotations.read_only_hint and not tools["tap"].annotations.read_only_hint
        assert tools["tap"].input_schema["required"] == ["description"]
        assistant.does("open_app", app="Shop")
        text, picture = assistant.start("observe").result().content
    assert "com.example.shop" in text.text and "Green tea" in text.text
    assert Image.open(io.BytesIO(base64.b64decode(picture.data))).format == "JPEG"
    assert [run.ending.status for run in runs(home)] == ["passed"]


def test_the_command_can_be_stopped_while_its_client_is_silent():
    arguments = [sys.executable, "-m", "agent", "mcp", "--device", "demo"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.terminate()
        assert server.wait(60) == 130


def test_what_was_done_is_saved_and_replayed_and_secrets_stay_out(assistant, shop, tmp_path, folder):
    said = [
        assistant.does("run_task", task="open Shop and tap Account"),
        assistant.fails("tap", description="Forgotten password"),
        assistant.does("type_text", text="${email}", field="Email"),
        assistant.does("type_text", text=PASSWORD, field="Password"),
        assistant.does("press_key", key="enter"),
        assistant.does("save_flow", path="flows/sign-in", task="sign in"),
    ]
    assert shop.user == EMAIL and "Welcome, ${email}" in said[-2]
    assert read_flow(folder / "flows/sign-in").app == shop.package
    shop.user = None
    said.append(assistant.does("replay_flow", path="flows/sign-in"))
    assert shop.user == EMAIL
    kept = "".join([*said, *(file.read_text("latin-1") for file in tmp_path.rglob("*") if file.is_file())])
    assert EMAIL not in kept and PASSWORD not in kept


def test_a_flow_that_extends_another_keeps_its_start_and_its_checks(assistant, shop, folder, write):
    steps = "steps:\n- tap: Add next to Cocoa\n- expect: 'Items in cart: 1'"
    write(f"app: {shop.package}\nstart: {{reset: true}}\n{steps}", folder / "add")
    assistant.does("replay_flow", path="add")
    assistant.does("tap", description="Cart")
    assistant.does("save_flow", path="flows/cart", task="see the cart")
    assert "Checkout" in assistant.does("replay_flow", path="flows/cart")
    assert shop.cart == ["Cocoa"]

    shop.clear_data = lambda: None
    assert '"Items in cart: 1" did not appear' in assistant.fails("replay_flow", path="flows/cart")
    assistant.does("tap", description="Cart")
    assert "replay failed" in assistant.fails("save_flow", path="flows/other", task="see the cart")


def test_a_key_that_goes_nowhere_fails(assistant):
    assert "changed nothing" in assistant.fails("press_key", key="back")
    assistant.does("press_key", key="home")


def test_a_secret_is_blacked_out_of_the_screenshot_or_the_screenshot_is_withheld(address, virtual, shop):
    virtual.launch(shop.package)
    remote = remote_on(address, drink="Espresso beans")
    screen = remote.look()
    x, y = screen.size.pixel(next(node for node in screen.nodes if node.text == "Espresso beans").box.center)
    assert remote.pixels(screen)[y - 4 : y + 4, x - 40 : x + 40].std() < 3
    assert remote.pixels(screen.without_tree()) is None


def test_a_refusal_names_the_nearest_and_is_recorded(assistant, virtual, shop, home):
    virtual.launch(shop.package)
    assert '"Green tea" is at' in assistant.does("find", description="Green tea")
    assert "is ambiguous" in assistant.does("find", description="Add") and not runs(home)
    assert 'Nearest: "Add"' in assistant.fails("tap", description="Add") and not shop.cart
    assistant.does("tap", description="the Add button next to Black tea")
    assert shop.cart == ["Black tea"]
    assert "Gift card" in assistant.does("swipe", direction="up")
    (run,) = runs(home)
    assert ([step.outcome for step in run.steps], run.ending.status) == (["refused", "ok", "ok"], "passed")
    assert run.header.task == "tap Add, tap the Add button next to Black tea, swipe up"


def test_a_failed_step_fails_the_run_but_not_the_next_call(assistant, virtual, shop, home):
    assistant.fails("press_key", key="back")
    virtual.launch(shop.package)  # behind the run's back
    assert "BACK" not in assistant.does("tap", description="Cart")
    assistant.does("start_over")
    assistant.does("press_key", key="home")
    assert [(len(run.steps), run.ending.status) for run in runs(home)] == [(2, "failed"), (1, "passed")]


def test_a_risky_control_has_to_be_asked_for_by_name(assistant, virtual, shop):
    virtual.launch(shop.package)
    shop.user = "Ada"
    shop.open_link("shop://account")
    vague = 'the button below "Welcome, Ada"'
    assert "Sign out" in assistant.does("find", description=vague)
    assistant.fails("tap", description=vague)
    assistant.fails("long_press", description=vague)
    assistant.fails("type_text", text="Ada", field="Sign out")
    assert shop.user
    assistant.does("tap", description="Sign out")
    assert not shop.user


def test_bad_calls_are_answered_and_flows_stay_in_the_working_folder(assistant, folder, tmp_path):
    assert "Nothing has been done" in assistant.fails("save_flow", path="flow", task="nothing")
    assert "No app on the phone" in assistant.fails("open_app", app="Nonesuch")
    assert "has no value" in assistant.fails("type_text", text="${unset}")
    assert "over the limit" in assistant.fails("type_text", text="x" * 10_001, field="Search")
    assistant.fails("tap", description=" ")
    assistant.does("open_app", app="Shop")
    (folder / "link").symlink_to(tmp_path)
    for path in ("../out", str(tmp_path / "out"), "link/out"):
        assert "not a path inside" in assistant.fails("save_flow", path=path, task="open the shop")
        assert "not a path inside" in assistant.fails("replay_flow", path=path)
    assert not (tmp_path / "out").exists()
    assistant.does("start_over")
    assert "Nothing has been done" in assistant.fails("save_flow", path="flow", task="nothing")


def test_a_call_that_the_client_gives_up_on_stops_acting(address, home):
    started = threading.Event()
    with mcp_server(remote_on(address, lambda event: started.set())) as server, connected(server) as assistant:
        waiting = assistant.start("run_task", task="wait 60 seconds")
        assert started.wait(60)
        waiting.cancel()
        assistant.does("press_key", key="home")
    assert [run.ending.status for run in runs(home)] == ["cancelled", "passed"]


def test_a_missing_sdk_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(UsageError, match="pip install 'mcp"):
        command.command()


def test_locators_and_checks_end_up_in_the_saved_flow(assistant, shop):
    assistant.does("open_app", app="Shop")
    assert "{id: action, next to: Cocoa}" in assistant.does("inspect")
    assert "ambiguous" in assistant.fails("tap", description={"text": "Add"})
    assistant.does("tap", description={"text": "Add", "next_to": "Cocoa"})
    assert "Items in cart: 1" in assistant.does("read", description={"id": "count"}).partition("\n")[0]
    assistant.does("expect", description={"id": "count", "matches": ".*1"}, count=1)
    assistant.does("save_flow", path="flows/add", task="Add cocoa")
    assert read_flow(Path("flows/add")).steps[-1].selector.id == "count"
    assert shop.cart == ["Cocoa"]
    shop.clear_data()
    assistant.does("replay_flow", path="flows/add")
