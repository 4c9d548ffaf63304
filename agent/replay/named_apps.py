"""Find and open an app that a program or a person names, outside any task."""

from __future__ import annotations

from agent.interaction.app_names import AppNames
from agent.interaction.launch import open_package
from agent.language import instructions as say
from agent.moves import Refused, Script
from agent.planning.app_entry import enter_app
from agent.planning.planner import Subtask
from agent.session import Session
from devices.errors import TaskFailed


def package_named(session: Session, app: str) -> Script[str]:
    """Return the package of an app. Only the launcher knows most names, so this may open the app from there."""
    names = AppNames(session.phone.apps, session.settings.apps)
    if package := names.package(app, session.phone.front_app(session.screen)):
        return package
    try:
        yield from enter_app(session, Subtask(say.Go(app, is_app=True), None), names, set())
    except Refused:
        raise TaskFailed(f'No app on the phone is called "{app}". Give its package, or tap its icon.') from None
    return session.phone.front_app(session.screen)


def open_named(session: Session, app: str, fresh: bool) -> Script[str]:
    """Open an app by its name or its package."""
    package = yield from package_named(session, app)
    yield from open_package(session, package, fresh, app)
    return f"{package} is open"
