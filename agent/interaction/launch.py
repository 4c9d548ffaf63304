"""Launch an app, and wait until it is in front."""

from __future__ import annotations

import re

from agent.moves import Move, Script, step_or_fail
from agent.session import Session
from devices.actions import Open
from devices.screen import Screen

_SYSTEM_PROMPTS = re.compile(r"permissioncontroller|packageinstaller")


def open_package(
    session: Session, package: str, fresh: bool, name: str, expected_screen: Screen | None = None
) -> Script[None]:
    """Open an app, at its first screen if `fresh`. A system prompt in front of it counts as open."""

    def check_in_front(now: Screen) -> str | None:
        front = session.phone.front_app(now)
        there = (
            front == package or _SYSTEM_PROMPTS.search(front) or any(w.package == package for w in now.hierarchy.roots)
        )
        return None if there else f"{package} did not come to the front; {front or 'nothing'} is there."

    yield from step_or_fail(
        Move(Open(package, fresh), f"Open {name}.", check=check_in_front, expected_screen=expected_screen)
    )
