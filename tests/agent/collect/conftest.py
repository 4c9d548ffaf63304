import contextlib
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.collect.commands import Act, Expect, Refresh, Request, Type
from agent.runner import Runner
from agent.settings import load_settings
from agent.wiring import HeldPhone
from devices.actions import Click
from tasks.flows.reading import read_flow
from tasks.parameters import Parameters


class Person:
    """Acts on the last picture that they were shown."""

    def __init__(self, runner):
        self.runner, self.inbox = runner, queue.SimpleQueue()

    def ask(self, command):
        self.inbox.put(request := Request(command))
        self.view = request.answer.result(timeout=60)
        return self.view

    def place(self, label, nth=-1):
        return [node for node in self.view.screen.nodes if node.label == label][nth].box.center

    def tap(self, label, nth=-1):
        return self.ask(Act(Click(self.place(label, nth)), self.view.frame))

    def type(self, text, secret=False):
        return self.ask(Type(text, self.view.frame, secret))

    def expect(self, place):
        return self.ask(Expect(place, self.view.frame))


@pytest.fixture
def step_timeout():
    return 1


@pytest.fixture
def runner(address, step_timeout):
    settings = load_settings(adb=str(address), step_timeout=step_timeout)
    with contextlib.closing(HeldPhone(settings)) as held:
        yield lambda: Runner(settings, lambda event: None, held.phone, threading.Event())


@pytest.fixture
def remote_recording(runner, flow):
    @contextlib.contextmanager
    def remote_recording(app=None, append=False, **options):
        person = Person(runner())
        with ThreadPoolExecutor() as pool:
            running = pool.submit(person.runner.record_remotely, flow, "a task", app, append, person.inbox, **options)
            try:
                person.ask(Refresh())
                yield person
            finally:
                person.runner.cancel.set()
            person.result = running.result()

    return remote_recording


@pytest.fixture
def replay(runner, flow):
    return lambda **values: runner().replay(read_flow(flow), "flow", Parameters(values))
