"""The Python API's locators and assertions. Each call that acts, reads or waits is recorded as a run of its own."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar, cast

from agent.interaction import controls
from agent.interaction.checks import check_anywhere, check_shown, checking
from agent.interaction.matching import text_in
from agent.interaction.reading import read_number, read_text
from agent.interaction.selecting import Elements, names_text
from agent.moves import Check, Script, step_or_fail
from agent.runner import Runner
from agent.session import Session
from devices.errors import TaskFailed, UsageError
from devices.normalise import normalise
from devices.screen import Screen
from devices.settle import settle
from devices.text import checked_text
from tasks.flows.selector import Selector, Target, filled_in

T = TypeVar("T")
_REASONING = "The program asked for it."


class Caller:
    """Makes a program's calls. As in a flow, an error that an action brings up is a failure unless a check expects it.

    So that failure is held back until the next action, or the end.
    """

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._previous: Session | None = None
        self._held: tuple[TaskFailed, list[str]] | None = None  # with the texts of its errors

    @property
    def has_run(self) -> bool:
        return self._previous is not None

    def act(self, task: str, script: Callable[[Session], Script[T]]) -> T:
        self.raise_held_failure()
        try:
            return self._play(task, script)
        except TaskFailed as failure:
            steps = self._previous.record.steps if self._previous else []
            errors = [it.now for step in steps[-1:] for it in step.differences if it.kind == "error"]
            if not errors:
                raise
            self._held = failure, errors
            return cast(T, None)

    def check(self, task: str, target: Target | None, script: Callable[[Session], Script[T]]) -> T:
        """Play a script that looks for a target."""
        result = self._play(task, script, continues=True)
        if target and self._previous:
            self._note_expected(target, self._previous.screen)
        return result

    def count(self, target: Target) -> int:
        """Count a target's elements on the settled screen. This waits for nothing, and leaves no record."""
        screen = settle(self._runner.phone.observe, self._runner.settings.settle_timeout).screen
        elements = Elements(self._runner.grounder, screen)
        if reason := elements.cannot_tell(target):
            raise TaskFailed(reason)
        self._note_expected(target, screen)
        return len(elements.named(filled_in(target, self._runner.parameters(None, None))))

    def raise_held_failure(self) -> None:
        held, self._held = self._held, None
        if held:
            raise TaskFailed(f"An action brought up an error that no check expected. {held[0]}")

    def _play(self, task: str, script: Callable[[Session], Script[T]], continues: bool = False) -> T:
        self._runner.cancel.clear()
        previous = self._previous
        self._previous = session = self._runner.session(self._runner.parameters(None, None), kind="run", task=task)
        if previous:
            session.typed = previous.typed
            session.last_action.toasts += previous.last_action.toasts if continues else []
        returned: list[T] = []

        def work(_: Session) -> str:
            returned.append(session.play(script(session)))
            return "It was done."

        if not (result := session.run(work)).passed:
            raise TaskFailed(f"{result.reason}\nRun: {result.folder}")
        return returned[0]

    def _note_expected(self, target: Target, screen: Screen) -> None:
        target = filled_in(target, self._runner.parameters(None, None))
        if self._held and any(names_text(self._runner.grounder, screen, target, text) for text in self._held[1]):
            self._held = None


class Locator:
    """A way to find an element, on whichever screen shows when it is used. Get one from `Agent.locator`.

    An action waits and scrolls until exactly one element can take it. Otherwise it raises `TaskFailed`.
    """

    def __init__(self, caller: Caller, description: str | None, keys: dict[str, Any]) -> None:
        if (description is None) == (not keys) or not (keys or (isinstance(description, str) and description.strip())):
            raise UsageError(
                'Give a locator either words, as in locator("Sign in"), or keys, as in locator(id="cart").'
            )
        self._caller = caller
        self._target: Target = description or Selector.of({key: _as_value(key, it) for key, it in keys.items()})

    def __repr__(self) -> str:
        return f"Locator({self._target})"

    def __bool__(self) -> bool:
        raise UsageError(f"{self!r} has not looked at the screen. Ask `.exists()`, or use `expect`.")

    def tap(self) -> None:
        self._caller.act(f"tap {self._target}", lambda session: controls.tap(session, self._target, _REASONING))

    def long_press(self) -> None:
        self._caller.act(f"long press {self._target}", lambda it: controls.tap(it, self._target, _REASONING, long=True))

    def type(self, text: str) -> None:
        """Replace the field's text."""

        def script(session: Session) -> Script[str]:
            yield from controls.focus(session, self._target)
            return (yield from controls.type_text(session, text))

        checked_text(text, "The text to type")
        self._caller.act(f"type into {self._target}", script)

    def text(self) -> str:
        """Wait for the element, and return what it shows."""
        return str(
            self._caller.check(f"read {self._target}", self._target, lambda it: read_text(it, self._target)).value
        )

    def number(self) -> Decimal:
        """Wait for the element, and return its one number, read as the app's locale writes it."""
        reading = self._caller.check(f"read {self._target}", self._target, lambda it: read_number(it, self._target))
        return cast(Decimal, reading.value)

    def count(self) -> int:
        """Return how many elements can be seen now, without waiting."""
        return self._caller.count(self._target)

    def exists(self) -> bool:
        return self.count() > 0


class Assertions:
    """Each assertion waits until it holds, and raises `AssertionError` at the time-out."""

    def __init__(self, locator: Locator) -> None:
        self._caller, self._target = locator._caller, locator._target

    def to_be_visible(self, *, anywhere: bool = False, timeout: float | None = None) -> None:
        """With `anywhere`, scroll through the screen's lists for it."""
        self._assert_shown(True, anywhere, timeout)

    def to_be_hidden(self, *, anywhere: bool = False, timeout: float | None = None) -> None:
        self._assert_shown(False, anywhere, timeout)

    def to_have_count(self, count: int, *, timeout: float | None = None) -> None:
        def script(session: Session) -> Script[None]:
            return self._wait(check_shown(session, self._target, True, count), timeout)

        self._assert(f"expect {count} of", count > 0, script)

    def to_have_text(self, text: str | re.Pattern[str], *, timeout: float | None = None) -> None:
        """Assert the whole text of the one element, ignoring case and spacing; or that a pattern is found in it."""

        def script(session: Session) -> Script[None]:
            def check(screen: Screen) -> str | None:
                found = Elements(session.grounder, screen).named(filled_in(self._target, session.parameters))
                if len(found) != 1:
                    return f"{len(found)} elements match {self._target}, where one was expected."
                shown = text_in(found[0])
                is_right = normalise(shown) == normalise(text) if isinstance(text, str) else text.search(shown)
                return None if is_right else f'{self._target} reads "{shown}", not "{getattr(text, "pattern", text)}".'

            return self._wait(check, timeout)

        self._assert("expect the text of", True, script)

    def _assert_shown(self, present: bool, anywhere: bool, timeout: float | None) -> None:
        def script(session: Session) -> Script[None]:
            target = self._target
            check = (
                (yield from check_anywhere(session, target, present))
                if anywhere
                else check_shown(session, target, present)
            )
            yield from self._wait(check, timeout)

        self._assert("expect" if present else "expect not", present, script)

    def _wait(self, check: Check, timeout: float | None) -> Script[None]:
        return step_or_fail(checking(check, str(self._target), timeout=timeout))

    def _assert(self, verb: str, is_expected: bool, script: Callable[[Session], Script[None]]) -> None:
        try:
            self._caller.check(f"{verb} {self._target}", self._target if is_expected else None, script)
        except TaskFailed as failure:
            raise AssertionError(str(failure)) from None


def expect(locator: Locator) -> Assertions:
    """Begin an assertion, as in `expect(phone.locator(text="Remove")).to_have_count(1)`."""
    return Assertions(locator)


def _as_value(key: str, value: object) -> object:
    """Convert what only Python can give: another locator, or a compiled pattern."""
    if isinstance(value, list | tuple):
        return [_as_value(key, it) for it in value]
    if isinstance(value, re.Pattern) and not key.endswith("matches"):
        raise UsageError(f"`{key}` does not take a pattern. Use `matches` or `id_matches`.")
    return value._target if isinstance(value, Locator) else value.pattern if isinstance(value, re.Pattern) else value
