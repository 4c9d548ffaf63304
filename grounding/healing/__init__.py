"""Find on the live screen what was tapped on a recorded one."""

from grounding.healing.healer import Healer
from grounding.healing.profiles import DEFAULT_PROFILE, PROFILES
from grounding.healing.values import Values

__all__ = ["DEFAULT_PROFILE", "PROFILES", "Healer", "Values"]
