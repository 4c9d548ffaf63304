"""Play the steps that work on the phone and its apps rather than on a screen."""

from __future__ import annotations

import contextlib
import re
from typing import cast

from agent.interaction.launch import open_package
from agent.moves import Move
from agent.replay.rules import rules_for
from agent.session import Session
from devices.actions import PACKAGE, Wait
from devices.errors import AgentError, TaskFailed
from devices.text import read_bytes
from tasks.files import write_whole
from tasks.flows.device import DeviceSettings
from tasks.flows.model import FlowStep

_LINK_SECONDS = 1.5  # for a link to change the screen
_LONGEST_NAME = 100


class PhoneSteps:
    def __init__(self, session: Session, app: str | None, locale: str | None = None) -> None:
        """`app` is that of the flow that is being replayed, and `locale` the language that was set for it."""
        self._session, self._app, self._locale = session, app, locale
        self._screenshots: dict[str, int] = {}  # the number of the step that holds each

    def open(self, step: FlowStep) -> bool:
        """Play `open` or `restart app`. Returns False if the app was in front, and was left as it was."""
        session, package = self._session, self._package(step.words or step.app)
        if step.kind == "restart app":
            session.phone.apps.stop(package)
        elif session.phone.front_app(session.screen) == package and not step.extras:
            return False
        if step.extras:
            extras = {session.parameters.expand(key): session.parameters.expand(it) for key, it in step.extras.items()}
            session.phone.apps.start(package, False, extras)
        if step.kind == "restart app":
            session.snapshot()
            session.typed.in_fields.clear()
        session.play(open_package(session, package, False, package))
        return True

    def end_app(self, step: FlowStep) -> None:
        apps, package = self._session.phone.apps, self._package(step.words or step.app)
        if step.kind != "clear app":
            (apps.stop if step.kind == "stop app" else apps.kill)(package)
        elif not rules_for(step).forgives_set_up or package in apps.installed():
            apps.clear_data(package)
            if self._locale and package == self._app:
                self._session.phone.environment.set_locale(self._locale, package)
        self.note(step)

    def open_link(self, step: FlowStep) -> None:
        session, before = self._session, self._session.observation
        session.phone.apps.open_link(session.parameters.expand(step.words), step.app and self._package(step.app))
        session.observe(before, _LINK_SECONDS)
        self.note(step)

    def set_permissions(self, step: FlowStep) -> None:
        session, package = self._session, self._package(step.app)
        for name in session.parameters.expand(step.words).split(","):
            try:
                session.phone.permissions.set(package, name.strip(), granted=step.kind == "grant")
            except TaskFailed as refusal:
                if not rules_for(step).forgives_set_up:
                    raise
                session.notify(str(refusal))
        self.note(step)

    def set_device(self, step: FlowStep) -> None:
        phone, wanted = self._session.phone, cast(DeviceSettings, step.device_settings)
        environment = phone.environment
        if wanted.dark is not None:
            environment.set_dark(not environment.is_dark if wanted.dark == "toggle" else wanted.dark)
        if wanted.offline is not None:
            package = self._package(step.app)
            offline = not environment.is_offline(package) if wanted.offline == "toggle" else wanted.offline
            environment.set_offline(offline, package)
        if wanted.locale:
            environment.set_locale(wanted.locale, self._package(step.app))
        if wanted.location:
            environment.set_location(*wanted.location)
        if wanted.orientation:
            phone.turn("landscape" in wanted.orientation, reverse="reverse" in wanted.orientation)
        self._session.observe(self._session.observation, _LINK_SECONDS)  # the app is made anew for most of these
        self.note(step)

    def screenshot(self, step: FlowStep) -> None:
        session = self._session
        if session.observe().screen.image is None:
            raise TaskFailed("The phone gives no screenshot of this screen.")
        self.note(step)
        self._screenshots[session.parameters.expand(step.words)] = session.record.steps[-1].number

    def save_screenshots(self) -> None:
        """Copy the named screenshots out of the run's screens. That waits for the end, when every secret is masked."""
        record = self._session.record
        for name, number in self._screenshots.items():
            if image := record.steps[number - 1].image:
                stem = re.sub(r"[^\w-]+", "-", self._session.parameters.scrub(name)).strip("-")[:_LONGEST_NAME]
                source = record.folder / image
                with contextlib.suppress(AgentError):  # the run has it still
                    write_whole(
                        record.folder / "screenshots" / f"{stem or number}{source.suffix}", read_bytes(source, 100)
                    )

    def note(self, step: FlowStep) -> None:
        """Record a step that sends no action, with the screen after it."""
        words = self._session.parameters.expand(step.words) if step.kind == "note" else step.words
        self._session.step(Move(Wait(1), "The flow says so.", f"{step.kind} {words}".strip()))

    def _package(self, written: str | None) -> str:
        session = self._session
        package = session.parameters.expand(written or self._app or "") or session.phone.front_app(session.screen)
        if not PACKAGE.fullmatch(package):
            raise TaskFailed(f"{package!r} is not a package name. Give one such as com.android.settings.")
        return package
