"""The healing profiles, which set how much evidence a heal needs."""

from __future__ import annotations

from dataclasses import dataclass

from devices.errors import UsageError


@dataclass(frozen=True)
class Profile:
    confidence: float  # the least that a match may have
    lead: float  # in log odds, over a rival that no other element claims


PROFILES = {
    "conservative": Profile(confidence=0.85, lead=2.0),
    "balanced": Profile(confidence=0.5, lead=1.0),
    "aggressive": Profile(confidence=0.2, lead=0.3),
}
DEFAULT_PROFILE = "balanced"


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        raise UsageError(f"There is no healing profile {name!r}. Choose one of {', '.join(PROFILES)}.")
    return PROFILES[name]
