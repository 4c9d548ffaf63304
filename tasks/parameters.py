"""Values that tasks and flows refer to as ${name}, and which of them are secret."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path

from devices.errors import UsageError
from devices.screen import Screen
from devices.text import checked_text
from tasks.masking.known import KnownSecrets, known_secrets
from tasks.masking.names import SECRET_WORDS as SECRET_WORDS
from tasks.masking.names import sounds_secret
from tasks.masking.screens import ReadLines, mask_screen
from tasks.masking.text import find_unmasked, mask_text

_REFERENCE = re.compile(r"\$(\$?)\{(\w+)\}")
_ENVIRONMENT = "AGENT_PARAM_"


def references(text: str) -> list[str]:
    return [name for escaped, name in _REFERENCE.findall(text) if not escaped]


def literal(text: str) -> str:
    """Escape a text so that `expand` gives it back unchanged."""
    return re.sub(r"\$(?=\{\w+\})", "$$", text)


def from_environment() -> dict[str, str]:
    ours = {name: value for name, value in os.environ.items() if name.startswith(_ENVIRONMENT)}
    return {name.removeprefix(_ENVIRONMENT).lower(): value for name, value in ours.items()}


class Parameters:
    """A run's parameters.

    A value is secret if it was given as one, if its name says so, or once it is typed into a password field.
    """

    def __init__(self, values: Mapping[str, str] | None = None, secrets: Mapping[str, str] | None = None) -> None:
        self._values = from_environment()
        self._values |= {name.lower(): str(value) for name, value in {**(values or {}), **(secrets or {})}.items()}
        self._secret_names = {*(name.lower() for name in secrets or ()), *filter(sounds_secret, self._values)}
        self.known = KnownSecrets()
        self._read_lines: ReadLines | None = None
        self._publish()

    def set(self, name: str, value: str) -> None:
        self._values[name.lower()] = value
        self._publish()

    def declare(self, name: str, default: str | None, secret: bool) -> None:
        if default is not None:
            self._values.setdefault(name.lower(), default)
        if secret or sounds_secret(name):
            self._secret_names.add(name.lower())
        self._publish()

    def expand(self, text: str) -> str:
        def value(reference: re.Match[str]) -> str:
            escaped, name = reference.groups()
            if escaped:
                return reference[0][1:]
            if name.lower() not in self._values:
                raise UsageError(
                    f"The parameter {name} has no value. Pass --set {name}=VALUE, or set {_ENVIRONMENT}{name.upper()}."
                )
            return checked_text(self._values[name.lower()], f"The parameter {name}")

        return _REFERENCE.sub(value, text)

    def hide(self, value: str) -> bool:
        """Treat a value as secret from now on. Returns True if it was not secret before."""
        if not value or value in self._secrets:
            return False
        unused = self._unused(self.known.names.get(value, "password"))
        name = next((name for name, known in self._values.items() if known == value), unused)
        self._values[name] = value
        self._secret_names.add(name)
        self._publish()
        return True

    @property
    def secret_names(self) -> list[str]:
        return sorted(self._secret_names)

    def shareable(self, name: str) -> str | None:
        """Return a parameter's value if it may be written to disk, or None if it is or holds a secret."""
        value = self._values.get(name.lower())
        return None if name.lower() in self._secret_names or self.holds_secret(value or "") else value

    def share(self, home: Path, read_lines: ReadLines | None = None) -> None:
        """Pool these secrets with all that this process knows for that home. The others are masked, but never typed."""
        self.known, self._read_lines = known_secrets(home), read_lines
        self._publish()

    def adopt(self, text: str) -> None:
        """Take over the known secrets that appear in a text, so that the references to them have values."""
        for found in find_unmasked(text, self.known.names.copy(), misread=False):
            self.hide(text[found.start : found.end])

    def note_shown(self, typed: str, shown: str) -> None:
        """If a secret was typed, also mask from now on the form in which the field displayed it."""
        names = self._names_to_mask()
        if (found := find_unmasked(typed, names, misread=False)) and not _REFERENCE.fullmatch(self.scrub(shown, False)):
            self.known.shown_as[shown] = self.known.shown_as.get(found[0].secret, found[0].secret)

    def holds_secret(self, text: str) -> bool:
        return self.scrub(text, misread=False) != text

    def scrub(self, text: str, misread: bool = True) -> str:
        """Replace secrets by references.

        Pass `misread=False` for text to act on, where a near miss is another value.
        """
        return mask_text(text, self._names_to_mask(), misread)

    def scrub_screen(self, screen: Screen) -> Screen:
        """Return the screen with its secrets masked in the tree and the pixels, or the same object if it shows none."""
        return mask_screen(screen, self._names_to_mask(), self.known.typed_areas.copy(), self._read_lines)

    @property
    def _secrets(self) -> dict[str, str]:
        return {self._values[name]: name for name in sorted(self._secret_names) if self._values.get(name)}

    def _publish(self) -> None:
        self.known.names.update(self._secrets)

    def _names_to_mask(self) -> dict[str, str]:
        """Map every known secret to a name. Another run's secret is renamed if its name is in use here."""
        own = self._secrets
        others = {value: self._unused(name) for value, name in self.known.names.copy().items() if value not in own}
        return self.known.with_shown(own | others)

    def _unused(self, name: str) -> str:
        return next(free for n in itertools.count() if (free := f"{name}{n or ''}") not in self._values)
