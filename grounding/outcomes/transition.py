"""What one action did, in a recording or live."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from devices.geometry import Box
from devices.screen import Screen


@dataclass(frozen=True)
class Transition:
    before: Screen
    after: Screen
    toast: str | None = None  # "" if none was shown, and None if that is not known
    target: Box | None = None  # what was tapped, on `before`
    earlier: Screen | None = None  # a capture from before `before`, with no action between: it shows what moves anyway
    later: Screen | None = None  # a capture from after `after`: what changed again by then is a ticker
    updated: Mapping[str, str] = field(default_factory=dict)  # recorded texts, and what a review accepted for them
    varies: Sequence[str] = ()  # the recorded texts whose differences are ignored
