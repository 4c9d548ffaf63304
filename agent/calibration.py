"""The screens that `agent calibrate` is given."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from devices.change import fingerprint
from devices.errors import UsageError
from devices.screen import Screen

_FIX = "Give uiautomator XML files, or a folder of them, a flow or runs."


def read_screens(paths: Sequence[Path]) -> list[Screen]:
    """Each distinct screen once. A folder may hold other XML, such as a JUnit report, which is passed over."""
    screens = []
    for path in paths:
        if not path.is_dir():
            found = [_screen(path)]
        else:
            found = [_screen(file) for file in sorted(path.rglob("*.xml")) if file.is_file() and _is_dump(file)]
        if not any(screen.nodes[1:] for screen in found):
            raise UsageError(f"{path} holds no view tree. {_FIX}")
        screens += found
    return list({fingerprint(screen): screen for screen in screens if screen.nodes[1:]}.values())


def _screen(hierarchy: Path) -> Screen:
    """The screenshot gives only the size, since the changed copies have none to compare it with."""
    images = (hierarchy.with_suffix(suffix) for suffix in (".jpg", ".png"))
    screen = Screen.load(next((image for image in images if image.is_file()), None), hierarchy)
    return Screen(None, screen.xml, screen.size)


def _is_dump(file: Path) -> bool:
    try:
        return b"bounds=" in file.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from error
