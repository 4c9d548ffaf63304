"""`agent inspect`: list the elements on a phone's screen, each with its best locator."""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal


def command(
    device: options.Device = None,
    adb: options.Adb = None,
    app: Annotated[str | None, typer.Option(metavar="NAME", help="Open this app first, as it was left.")] = None,
    image: Annotated[Path | None, typer.Option(metavar="FILE", help="A saved screenshot, instead of a phone.")] = None,
    hierarchy: Annotated[Path | None, typer.Option(metavar="XML", help="A saved view tree.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the elements on the screen, each with its best locator."""
    from agent.host.mcp.remote import Remote
    from agent.interaction.inspecting import inspect
    from agent.settings import load_settings
    from devices.errors import TaskFailed
    from devices.screen import Screen
    from tasks.flows.selector import Selector, as_yaml

    with contextlib.closing(Remote(load_settings(device=device, adb=adb), lambda event: None, {}, {})) as remote:
        if app:
            opened = remote.open(app, fresh=False)
            shutil.rmtree(opened.folder)  # looking is no test, so it stays out of the statistics
            if not opened.passed:
                raise TaskFailed(opened.reason)
        screen = Screen.load_paired(image, hierarchy) if image or hierarchy else remote.look()
        found = inspect(remote.grounder, remote.parameters.scrub_screen(screen))
    if as_json:
        return terminal.say_json(
            [
                {
                    "role": it.role,
                    "text": it.text,
                    "id": it.element.node.resource_id if it.element.node else "",
                    "box": it.element.box.rounded(),
                    "states": it.states,
                    "locator": it.locator.as_keys() if isinstance(it.locator, Selector) else it.locator,
                }
                for it in found
            ]
        )
    terminal.say(f"In front: {screen.package or 'unknown'}")
    locators = [as_yaml(it.locator) if it.locator else "(no locator)" for it in found]
    width = min(max(map(len, locators), default=0), 50)
    for it, locator in zip(found, locators, strict=True):
        about = ", ".join([it.role, *it.states])
        terminal.say(f"{locator:<{width}}  {about} at {list(it.element.point.rounded())}  {it.text}".rstrip())
    return None
