import contextlib
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent import Agent
from devices.geometry import Point
from devices.screen import Screen
from devices.virtual import person
from devices.virtual.apps.widget_app import WidgetApp


class Hand:
    """A person who looks at the screen before each touch, and so gives the recorder time to."""

    def __init__(self, virtual):
        self.virtual = virtual

    def look(self):
        calls, before = self.virtual.calls, self.virtual.calls.copy()
        while min(calls[kind] - before[kind] for kind in ("takeScreenshot", "dumpWindowHierarchy")) < 4:
            time.sleep(0.02)

    def place(self, label, nth=-1):
        with self.virtual.lock:
            screen = Screen(None, self.virtual.front.dump().encode(), self.virtual.front.size)
        return [node for node in screen.nodes if node.label == label][nth].box.center

    def tap(self, label, nth=-1, ms=60):
        self.look()
        person.touch(self.virtual, self.place(label, nth), ms=ms)

    def swipe(self, *path, ms=150):
        self.look()
        person.touch(self.virtual, *(Point(*point) for point in path), ms=ms)

    def type(self, *keys):
        self.look()
        for key in keys:
            self.press(key)

    def press(self, key):
        with self.virtual.lock:  # or the lift would wait for the last key to be painted, and make a long press
            person.touch(self.virtual, self.place(key), ms=20)


@pytest.fixture
def hand(virtual):
    return Hand(virtual)


@pytest.fixture
def flow(tmp_path):
    return tmp_path / "my flow"


@pytest.fixture
def recording(address, flow):
    @contextlib.contextmanager
    def record(**options):
        ready = threading.Event()

        def listen(event):
            if event.kind == "ready":
                ready.set()

        with Agent(adb=str(address), on_event=listen) as agent, ThreadPoolExecutor() as pool:
            result = pool.submit(agent.collect, flow, **options)
            while not ready.wait(0.05):
                assert not result.done(), result.result()
            try:
                yield agent
            finally:
                agent.cancel()
            assert result.result().passed

    return record


@pytest.fixture
def recorded_once(flow, tmp_path_factory):
    """Calls `record`, which makes `flow`, for the first test that needs it. Later tests get a copy of that flow."""

    def recorded_once(record):
        kept = tmp_path_factory.getbasetemp() / f"{record.__module__}.{record.__code__.co_firstlineno}"
        if kept.exists():
            shutil.copytree(kept, flow)
        else:
            record()
            shutil.copytree(flow, kept)

    return recorded_once


@pytest.fixture
def write(flow):
    def write(text, folder=flow):
        folder.mkdir(exist_ok=True)
        (folder / "flow.yaml").write_text(text, "utf-8")
        return folder

    return write


@pytest.fixture
def install(virtual):
    """Adds an app whose first page is `layout(app, page)`."""

    def install(layout, package="org.maker.xyz", label="Diary"):
        app = type("App", (WidgetApp,), {"package": package, "label": label, "first_page": layout})()
        app.phone, virtual.apps[package] = virtual, app
        return app

    return install
