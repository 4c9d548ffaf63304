"""What one action did, in a recording or live."""

from __future__ import annotations

from dataclasses import dataclass

from devices.geometry import Box
from devices.screen import Screen


@dataclass(frozen=True)
class Transition:
    before: Screen
    after: Screen
    toast: str | None = None  # "" if none was shown, and None if that is not known
    target: Box | None = None  # what was tapped, on `before`
    earlier: Screen | None = None  # a capture from before `before`, with no action between: it shows what moves anyway
