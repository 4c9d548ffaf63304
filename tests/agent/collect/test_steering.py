import contextlib
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.collect.commands import Act, Declined, Expect, Finish, Launch, Pause, Refresh, Request, Type, Undo
from agent.runner import Runner
from agent.settings import load_settings
from agent.wiring import HeldPhone
from devices.actions import Back, Click, Swipe
from devices.geometry import Box, Point
from devices.virtual.apps.shop import PASSWORD
from tasks.flows.reading import read_flow
from tasks.parameters import Parameters
from tasks.runs import read_run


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
def runner(address):
    settings = load_settings(adb=str(address), step_timeout=0.5)
    with contextlib.closing(HeldPhone(settings)) as held:
        yield lambda: Runner(settings, lambda event: None, held.phone, threading.Event())


@pytest.fixture
def steering(runner, flow):
    @contextlib.contextmanager
    def steering(app=None, append=False):
        person = Person(runner())
        with ThreadPoolExecutor() as pool:
            running = pool.submit(person.runner.steer, flow, "a task", app, append, person.inbox)
            try:
                person.ask(Refresh())
                yield person
            finally:
                person.runner.cancel.set()
            person.result = running.result()

    return steering


@pytest.fixture
def replay(runner, flow):
    return lambda **values: runner().replay(read_flow(flow), "flow", Parameters(values))


def said(flow):
    return [(step.kind, step.words) for step in read_flow(flow).steps]


def test_an_undone_step_is_in_neither_the_flow_nor_the_run(steering, shop, flow):
    with steering() as person:
        with pytest.raises(Declined, match="no step"):
            person.ask(Undo())
        person.tap("Shop")
        person.tap("Add", 0)
        assert len(person.ask(Undo()).steps) == 1
        person.tap("Add", 1)
        person.ask(Finish())
    assert said(flow) == [("open", shop.package), ("tap", "Add next to Black tea")]
    assert [step.number for step in read_run(person.result.folder).steps] == [1, 2]


def test_what_is_done_in_a_pause_reaches_only_the_phone(steering, shop, flow):
    with steering(shop.package) as person:
        person.tap("Cocoa")
        person.ask(Pause(True))
        person.tap("Add to cart")
        with pytest.raises(Declined, match="paused"):
            person.expect(person.place("Add to cart"))
        person.ask(Pause(False))
        person.ask(Act(Back(), person.view.frame))
    assert shop.cart == ["Cocoa"]
    assert [kind for kind, _ in said(flow)] == ["tap", "back"]
    assert person.result.passed  # a cancel saves too


def test_a_password_is_written_nowhere_even_after_going_into_the_wrong_field(steering, shop, flow, tmp_path):
    with steering(shop.package) as person:
        person.tap("Account")
        person.tap("Email")
        person.type(PASSWORD)
        person.type("${ann}")
        person.tap("Password")
        with pytest.raises(Declined, match="your own keyboard"):
            person.tap("t")
        person.type(PASSWORD)
        person.tap("Done")
    assert said(flow)[-2:] == [("input", "${password}"), ("enter", "")]
    assert not [path for path in tmp_path.rglob("*.*") if PASSWORD.encode() in path.read_bytes()]
    assert shop.user == "${ann}"


def test_nothing_is_sent_when_the_picture_is_out_of_date(steering, shop, virtual, flow):
    with steering(shop.package) as person:
        with virtual.lock:
            shop.build = 2  # its rows are in another order
        with pytest.raises(Declined, match="changed under the pointer"):
            person.tap("Add", 1)
        with pytest.raises(Declined, match="too old"):
            person.ask(Act(Back(), 99))
        person.ask(Pause(True))
        person.tap("Account")
        person.tap("Password")
        with virtual.lock:
            shop.focus = shop.email
        with pytest.raises(Declined, match="focus moved"):
            person.type(PASSWORD)
    assert (shop.cart, shop.email.value, person.result.status) == ([], "", "cancelled")
    assert not [path for path in flow.rglob("*") if path.is_file()]


def test_a_check_fails_the_replay_when_it_no_longer_holds(steering, replay, shop, flow):
    with steering() as person:
        person.ask(Launch("Shop"))
        person.expect(Box(*person.place("Search products")._replace(x=20), 980, 400))
        with pytest.raises(Declined, match="nothing to check"):
            person.expect(Box(1, 500, 8, 510))
        person.tap("Cart")
        person.expect(person.place("Your cart is empty"))
    assert [kind for kind, _ in said(flow)] == ["open", "expect picture", "tap", "expect"]
    assert said(flow)[-1] == ("expect", "Your cart is empty")
    assert replay().passed
    shop.cart.append("Cocoa")
    assert not replay().passed


def test_steps_are_added_to_a_flow(steering, write, shop, flow):
    write(f"app: {shop.package}\nsteps:\n  - tap: Products  # mine\n")
    with steering(shop.package, append=True) as person:
        person.ask(Act(Swipe(Point(400, 800), Point(400, 400)), person.view.frame))
    assert said(flow) == [("tap", "Products"), ("swipe", "up")]
    assert "# mine" in (flow / "flow.yaml").read_text()


def test_a_toast_is_recorded_and_compared(steering, replay, virtual, install, flow):
    toast = ["Link copied"]
    app = install(lambda app, page: page.button("Copy", lambda: virtual.show_toast(toast[0])))
    with steering(app.package) as person:
        person.tap("Copy")
    assert [(step.toast, step.flagged) for step in read_flow(flow).steps] == [("Link copied", None)]
    toast[0] = "Copying failed"
    assert "Copying failed" in replay().reason
