"""A flow that is played with other values sees other screens: the row that said "cocoa" now says "honey"."""

from __future__ import annotations

import re
from collections.abc import Mapping

from devices.hierarchy import rewritten
from devices.screen import Screen


def with_values(screen: Screen, values: Mapping[str, str]) -> Screen:
    """The recorded screen as it would read had the new values been typed."""
    swaps = {old.casefold(): new for old, new in values.items() if old.strip() and old != new}
    if not swaps or screen.xml is None:
        return screen
    typed = re.compile(rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, swaps))})(?![a-z0-9])", re.IGNORECASE)
    changes = {
        node.number: {"text": typed.sub(lambda found: swaps.get(found[0].casefold(), found[0]), node.text)}
        for node in screen.nodes
        if typed.search(node.text)
    }
    return Screen(screen.image, rewritten(screen.xml, changes), screen.size) if changes else screen
