"""Read the screens that `agent calibrate` is given, and plan the scenarios to try on them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from devices.change import fingerprint
from devices.errors import UsageError
from devices.screen import Screen
from grounding.healing.calibration.pixel_tiers import PixelScenario, pixel_scenarios
from grounding.healing.calibration.tiers import HARDER, PUBLISHED, Scenario, scenarios
from tasks.files import has_views

_FIX = "Give uiautomator XML files, screenshots, a folder of them, a flow or runs."
_IMAGES = (".jpg", ".jpeg", ".png")
_MOST_IN_PIXELS = 40  # a trial on screenshots takes far longer than one on trees


def plan_scenarios(paths: Sequence[Path], most: int) -> tuple[list[Scenario | PixelScenario], int]:
    """Plan up to `most` scenarios for each tier. Also returns the number of screens that they come from."""
    trees, shots = _read_trees(paths), _read_screenshots(paths)
    planned: list[Scenario | PixelScenario] = [*scenarios(trees, PUBLISHED + HARDER, most)]
    planned += pixel_scenarios(shots, min(most, _MOST_IN_PIXELS))
    if not planned:
        raise UsageError("These screens have no control and no node with an id. Give screens that have a view tree.")
    return planned, len(trees) + len(shots)


def _read_screenshots(paths: Sequence[Path]) -> list[Screen]:
    """Read each distinct screenshot that is named directly, or that has no usable view tree beside it."""
    screens = []
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix.lower() in _IMAGES and file.is_file():
                dump = file.with_suffix(".xml")
                screen = Screen.load(file, dump if file != path and dump.is_file() and has_views(dump) else None)
                screens += [] if screen.hierarchy.has_usable_tree else [screen.without_tree()]
    return list({fingerprint(screen): screen for screen in screens}.values())


def _read_trees(paths: Sequence[Path]) -> list[Screen]:
    """Read each distinct view tree. Other XML in a folder, such as a JUnit report, is skipped."""
    screens = []
    for path in paths:
        if path.suffix.lower() in _IMAGES and path.is_file():
            continue
        if not path.is_dir():
            found = [_screen(path)]
        else:
            found = [_screen(file) for file in sorted(path.rglob("*.xml")) if file.is_file() and has_views(file)]
        if not any(screen.nodes[1:] for screen in found) and not _read_screenshots([path]):
            raise UsageError(f"{path} holds no view tree. {_FIX}")
        screens += found
    return list({fingerprint(screen): screen for screen in screens if screen.nodes[1:]}.values())


def _screen(hierarchy: Path) -> Screen:
    """Load a view tree. Its screenshot gives only the size, since the edited copies have none to compare with."""
    images = (hierarchy.with_suffix(suffix) for suffix in (".jpg", ".png"))
    screen = Screen.load_paired(next((image for image in images if image.is_file()), None), hierarchy)
    return Screen(None, screen.xml, screen.size)
