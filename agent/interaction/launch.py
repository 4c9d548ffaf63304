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
    def absent(now: Screen) -> str | None:
        front = session.phone.front_app(now)
        there = (
            front == package or _SYSTEM_PROMPTS.search(front) or any(w.package == package for w in now.hierarchy.roots)
        )
        return None if there else f"{package} did not come to the front; {front or 'nothing'} is there."

    yield from step_or_fail(Move(Open(package, fresh), f"Open {name}.", check=absent, expected_screen=expected_screen))
