"""The secrets that this process has seen, so that what one run learns is masked in every later one."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from tasks.masking.screens import TypedArea
from tasks.masking.text import mask_text

_MOST_AREAS = 100  # each is compared with every screen that is kept


@dataclass
class KnownSecrets:
    """Secrets, kept only in memory. Several threads add to it, so readers take a copy."""

    names: dict[str, str] = field(default_factory=dict)  # the name of each secret's parameter, by its value
    shown_as: dict[str, str] = field(default_factory=dict)  # the secret that was typed, by what its field then showed
    typed_areas: deque[TypedArea] = field(default_factory=lambda: deque(maxlen=_MOST_AREAS))

    def mask(self, text: str) -> str:
        return mask_text(text, self.with_shown(self.names.copy()))

    def with_shown(self, names: dict[str, str]) -> dict[str, str]:
        """Return `names`, plus the forms in which fields displayed those secrets."""
        return {shown: names[secret] for shown, secret in self.shown_as.copy().items() if secret in names} | names


_BY_HOME: dict[Path, KnownSecrets] = {}


def known_secrets(home: Path) -> KnownSecrets:
    """Return the one set of secrets that this process keeps for a home folder."""
    return _BY_HOME.setdefault(home.absolute(), KnownSecrets())
