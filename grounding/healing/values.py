"""Rewrites recorded texts for a flow that is played with other values: what said "tea" now says "coffee"."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from devices.hierarchy import rewritten
from devices.normalise import normalise
from devices.screen import Screen


class Values:
    def __init__(self, typed: Mapping[str, str]) -> None:
        """`typed` maps each text that was typed in the recording to the one that is typed now."""
        self._swaps = {normalise(then): now for then, now in typed.items() if then.strip() and then != now}
        spellings = {*self._swaps, *(then for then in typed if normalise(then) in self._swaps)}
        longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        self._typed = re.compile(rf"(?<![a-z0-9])(?:{longest_first})(?![a-z0-9])", re.IGNORECASE)

    @property
    def differ(self) -> bool:
        return bool(self._swaps)

    def text(self, recorded: str) -> str:
        return self._typed.sub(lambda found: self._swaps.get(normalise(found[0]), found[0]), recorded)

    def screen(self, recorded: Screen) -> Screen:
        """The recorded screen as it would read had the new values been typed."""
        if not self.differ:
            return recorded
        changes = {n.number: {"text": text} for n in recorded.nodes if (text := self.text(n.text)) != n.text}
        return replace(recorded, xml=rewritten(recorded.xml, changes)) if changes and recorded.xml else recorded
