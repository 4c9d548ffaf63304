"""Choose the faults to inject into a run, and inject them."""

import contextlib
import math
import random
import resource
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

import psutil

from devices.virtual.faults import Fault
from tools.benchmarks.soak.phone import WatchedPhone

KILL, FULL_DISK = "kill", "full-disk"
APP_FAULTS = ("dead-button", "slow-button", "pop-up", "pop-up-after-a-look", "undone-after-a-look")
KINDS = (*map(str, Fault), *APP_FAULTS, FULL_DISK)
_HIDING = (Fault.LAUNCHER_BAR, Fault.ASLEEP, Fault.SWIPE_LOCK, Fault.PIN_LOCK, Fault.SYSTEM_UI_ANR)


class Injection(NamedTuple):
    kind: str
    after: int = 0  # so many actions
    delay: float = 0  # seconds
    lasts: float = math.inf
    room: int = 0  # bytes that a file may still have on a full disk


class Killable(Protocol):
    pid: int

    def kill(self) -> None: ...


def draw(chance: random.Random, kinds: Sequence[str], actions: int) -> list[Injection]:
    """Choose the injections of one run. One run in eight has none."""
    return [
        Injection(
            kind,
            after=chance.randrange(actions + 1),
            delay=round(chance.choice((0, 0.15, 0.6)) * chance.random(), 3),
            lasts=chance.choice((0.1, 0.4, 1.5, math.inf)),
            room=chance.choice((0, chance.randrange(4000), 20_000)),
        )
        for kind in dict.fromkeys(chance.choices(kinds, k=chance.choice((0, 1, 1, 2, 2, 3, 3, 4))))
    ]


@contextlib.contextmanager
def injecting(injections: Sequence[Injection], phone: WatchedPhone, runner: Killable) -> Iterator[list[str]]:
    """Inject faults during a `with` block, and yield the kinds that have begun so far."""
    over, injected, threads = threading.Event(), [], []

    def begin(injection: Injection, until_over: contextlib.ExitStack) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            until_over.enter_context(_switched_on(injection, phone, runner))
            injected.append(injection.kind)

    def last(injection: Injection, until_over: contextlib.ExitStack) -> None:
        with contextlib.suppress(psutil.NoSuchProcess), until_over:
            if injection.delay and not over.wait(injection.delay):
                begin(injection, until_over)
            over.wait(min(injection.lasts, threading.TIMEOUT_MAX))

    def release_those_due() -> None:
        for injection in [injection for injection in injections if injection.after == len(phone.actions)]:
            until_over = contextlib.ExitStack()
            if not injection.delay:  # here, so that it comes before the next look on any machine
                begin(injection, until_over)
            threads.append(threading.Thread(target=last, args=(injection, until_over)))
            threads[-1].start()

    phone.after_action = release_those_due
    release_those_due()
    try:
        yield injected
    finally:
        time.sleep(0.05 * (KILL in injected))  # for an action that was on its way
        with phone.lock:
            phone.after_action = lambda: None
        over.set()
        for thread in threads:
            thread.join()
        phone.rest()


@contextlib.contextmanager
def _switched_on(injection: Injection, phone: WatchedPhone, runner: Killable) -> Iterator[None]:
    if injection.kind == KILL:
        runner.kill()
        yield
    elif injection.kind == FULL_DISK:
        process = psutil.Process(runner.pid)
        soft, hard = process.rlimit(resource.RLIMIT_FSIZE)
        process.rlimit(resource.RLIMIT_FSIZE, (injection.room, hard))
        yield
        process.rlimit(resource.RLIMIT_FSIZE, (soft, hard))
    elif injection.kind in APP_FAULTS:
        with phone.lock:
            _arm(injection, phone)
        yield
    else:
        _switch(phone, Fault(injection.kind), phone.faults.add)
        yield
        _switch(phone, Fault(injection.kind), phone.faults.discard)


def _switch(phone: WatchedPhone, fault: Fault, how: Callable[[Fault], None]) -> None:
    with phone.lock:
        how(fault)
        if fault in _HIDING:
            phone.upset()


def _arm(injection: Injection, phone: WatchedPhone) -> None:
    def followed_by(change: Callable[[], None], tap: Callable[[], None]) -> None:
        tap()
        phone.after_one_look(change)

    match injection.kind:
        case "pop-up":
            phone.pop_up()
        case "dead-button":
            phone.next_tap = lambda tap: None
        case "slow-button":
            phone.next_tap = lambda tap: phone.later(min(injection.lasts, 1.8), tap)
        case "pop-up-after-a-look":
            phone.next_tap = lambda tap: followed_by(phone.pop_up, tap)
        case "undone-after-a-look":
            phone.next_tap = lambda tap: followed_by(phone.undoing(), tap)
