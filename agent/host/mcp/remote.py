"""A phone driven one call at a time. The calls that act are recorded as one run, and can be kept as a flow."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from agent.events import Listener, Result
from agent.host.mcp.open_run import OpenRun
from agent.interaction import controls
from agent.interaction.checks import check_anywhere, check_shown, checking
from agent.interaction.reading import read_text
from agent.moves import Move, Script, step_or_fail
from agent.planning.guard import Guard
from agent.replay.named_apps import open_named
from agent.runner import Runner
from agent.session import Session
from agent.session.screen_secrets import read_lines
from agent.settings import Settings
from agent.wiring import HeldPhone, keep_disk_budget
from devices.actions import Direction, parse_action
from devices.errors import UsageError
from devices.screen import Pixels, Screen
from devices.scrolling import scroll_towards
from devices.settle import settle
from devices.text import checked_text, quoted
from grounding.text.words import identifier_words
from tasks.files import inside
from tasks.flows.given_values import refuse_unknown
from tasks.flows.model import Flow
from tasks.flows.reading import flow_name, read_flow
from tasks.flows.selector import Selector, Target
from tasks.flows.writing import save_run
from tasks.parameters import Parameters, references
from tasks.records import Step
from tasks.runs import Run, read_run

_REASONING = "The caller asked for it."


class Remote:
    """Drives one phone, a call at a time. It is not thread-safe."""

    def __init__(
        self, settings: Settings, listener: Listener, params: Mapping[str, str], secrets: Mapping[str, str]
    ) -> None:
        self._held = HeldPhone(settings)
        self._runner = Runner(settings, listener, self._held.phone)
        self.grounder = self._runner.grounder
        self._params, self._secrets = dict(params), dict(secrets)
        self.parameters = Parameters(params, secrets)
        self.parameters.share(settings.home, functools.partial(read_lines, self.grounder.ocr))
        self._open: OpenRun | None = None  # what the next action is added to
        self._runs: list[Path] = []  # since the flow began
        self._replayed: tuple[Flow, bool] | None = None  # what the runs go on from, and whether it passed

    def look(self) -> Screen:
        """Return the settled screen. This changes nothing, so it leaves no record."""
        return settle(self._runner.phone.observe, self._runner.settings.settle_timeout).screen

    def pixels(self, screen: Screen) -> Pixels | None:
        """Return the screenshot with secrets blacked out, or None if it shows one that the tree does not locate."""
        unlisted = " ".join(text.text for text in self.grounder.screen_model(screen).texts if text.source == "ocr")
        return self.parameters.scrub_screen(screen).pixels if self.parameters.scrub(unlisted) == unlisted else None

    def press(self, target: Target, long: bool) -> Result:
        task = f"{'long press' if long else 'tap'} {target}"
        return self._act(task, lambda session: controls.tap(session, target, _REASONING, long), _own_words(target))

    def expect(self, target: Target, present: bool, count: int | None, anywhere: bool) -> Result:
        def script(session: Session) -> Script[str]:
            check = check_shown(session, target, present, count)
            check = (yield from check_anywhere(session, target, present)) if anywhere else check
            yield from step_or_fail(checking(check, str(target), restated))
            return "the check holds"

        if count is not None and (anywhere or not present):
            raise UsageError("`count` is of what one screen shows. Give it alone.")
        kind = "expect" if present else "expect not"
        entry = {kind: target.as_keys() if isinstance(target, Selector) else target}
        options = ({} if count is None else {"count": count}) | ({"anywhere": True} if anywhere else {})
        restated = json.dumps(entry | options, ensure_ascii=False)
        return self._act(f"{kind} {target}", script)

    def read(self, target: Target) -> Result:
        def script(session: Session) -> Script[str]:
            return f"it reads {quoted(str((yield from read_text(session, target)).value))}"

        return self._act(f"read {target}", script)

    def type(self, text: str, field: Target) -> Result:
        def script(session: Session) -> Script[str]:
            if field:
                yield from controls.focus(session, field)
            return (yield from controls.type_text(session, text))

        checked_text(self.parameters.expand(text), "The text to type")  # refused before the field is tapped
        result = self._act(f"type into {field or 'the focused field'}", script)
        if not references(text) and self.parameters.holds_secret(text):  # it went into a password field
            self.parameters.adopt(text)
            names = references(self.parameters.scrub(text, misread=False))
            self._secrets |= {name: self.parameters.expand(f"${{{name}}}") for name in names}
        return result

    def swipe(self, finger: Direction) -> Result:
        def script(session: Session) -> Script[str]:
            effect = yield Move(scroll_towards(session.screen, finger), _REASONING)
            return "the screen changed" if effect.changed else "nothing changed"

        return self._act(f"swipe {finger}", script)

    def key(self, name: str, purpose: str) -> Result:
        key = parse_action(name.upper())
        return self._act(
            f"press {name}", lambda session: controls.send(session, key, _REASONING, name != "home"), purpose
        )

    def open(self, app: str, fresh: bool) -> Result:
        return self._act(f"open {app}", lambda session: open_named(session, app, fresh))

    def run(self, task: str) -> Result:
        runner, self._open = self._ready(), None
        return self._kept(runner.run(task, runner.parameters(self._params, self._secrets)))

    def replay(self, path: str, params: Mapping[str, str]) -> Result:
        runner, flow = self._ready(), read_flow(_inside(path), Path.cwd())
        refuse_unknown([flow], params)
        self._open = None
        result = runner.replay_rows(flow, flow_name(flow.file), {**self._params, **params}, self._secrets)
        self.start_over()  # the app was started afresh, so nothing earlier led here
        self._replayed = flow, result.passed
        return result

    def save(self, path: str, task: str) -> int:
        """Returns how many actions the flow was made from."""
        folder, runs = _inside(path), [read_run(folder) for folder in self._runs]
        flow, passed = self._replayed or (None, True)
        if not passed:
            raise UsageError("The last replay failed, so no flow leads here. Replay again, or start over.")
        steps = [
            step.model_copy(update=_screen_files(run, step.image, step.hierarchy))
            for run in runs
            for step in run.steps
            if _belongs_in_a_flow(step)
        ]
        if not steps:
            raise UsageError("Nothing has been done yet, so there is no flow to save. Act first.")
        last = runs[-1]
        ending = last.ending and last.ending.model_copy(
            update=_screen_files(last, last.ending.image, last.ending.hierarchy)
        )
        joined = Run(Path(), last.header.model_copy(update={"task": task}), steps, ending)
        save_run(joined, folder, self.parameters, after=flow)
        return len(steps)

    def start_over(self) -> None:
        self._open, self._runs, self._replayed = None, [], None

    def cancel(self) -> None:
        """End the call in progress. Safe from any thread."""
        self._runner.cancel.set()

    def close(self) -> None:
        self._open = None
        self._held.close()
        keep_disk_budget(self._runner.settings)

    def _ready(self) -> Runner:
        self._runner.cancel.clear()
        return self._runner

    def _act(self, task: str, script: Callable[[Session], Script[str]], asked: str = "") -> Result:
        """Add a script's steps to the run. A sensitive action is allowed only if the words in `asked` ask for it."""

        def work(session: Session) -> str:
            with session.using(check_allowed=Guard(session, asked).check_allowed):
                return session.play(script(session))

        runner = self._ready()
        if not (self._open and self._open.exists):
            self._open = OpenRun(runner.session(self.parameters, kind="run", task=task))
        return self._kept(self._open.add(task, work))

    def _kept(self, result: Result) -> Result:
        if result.folder not in self._runs:
            self._runs.append(result.folder)
        return result


def _own_words(target: Target) -> str:
    """The words that name an element itself, and not its neighbours. Only those can ask for a sensitive action."""
    if isinstance(target, str):
        return target
    return " ".join(filter(None, (target.text, target.matches, identifier_words(target.id or ""))))


def _belongs_in_a_flow(step: Step) -> bool:
    """Whether an action was sent and answered. An error is an answer too, so that a test of it can be saved."""
    if step.action is None or step.action == "DONE":
        return False
    shows_an_error = bool(step.differences) and not step.action.startswith("WAIT")
    return step.outcome in ("ok", "unchanged") or shows_an_error


def _screen_files(run: Run, image: str | None, hierarchy: str | None) -> dict[str, str | None]:
    """Return the full paths of a screen's files."""
    return {"image": image and str(run.folder / image), "hierarchy": hierarchy and str(run.folder / hierarchy)}


def _inside(path: str) -> Path:
    return inside(Path.cwd(), path).relative_to(Path.cwd().resolve())
