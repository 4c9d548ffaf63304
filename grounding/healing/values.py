"""A flow that is played with other values sees other texts: what said "tea" now says "coffee"."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from devices.hierarchy import rewritten
from devices.screen import Screen


class Values:
    def __init__(self, typed: Mapping[str, str]) -> None:
        """From the texts typed in the recording to those typed now."""
        self._swaps = {then.casefold(): now for then, now in typed.items() if then.strip() and then != now}
        longest_first = "|".join(map(re.escape, sorted(self._swaps, key=len, reverse=True)))
        self._typed = re.compile(rf"(?<![a-z0-9])(?:{longest_first})(?![a-z0-9])", re.IGNORECASE)

    @property
    def differ(self) -> bool:
        return bool(self._swaps)

    def text(self, recorded: str) -> str:
        return self._typed.sub(lambda found: self._swaps.get(found[0].casefold(), found[0]), recorded)

    def screen(self, recorded: Screen) -> Screen:
        """As it would read had the new values been typed."""
        changes = {n.number: {"text": text} for n in recorded.nodes if (text := self.text(n.text)) != n.text}
        return replace(recorded, xml=rewritten(recorded.xml, changes)) if changes and recorded.xml else recorded
