"""One way in which a live result differs from the recorded one."""

from __future__ import annotations

from dataclasses import dataclass

from devices.geometry import Box


@dataclass(frozen=True)
class Difference:
    """A difference that fails the step, or that is reported and passes. Those that are ignored are never listed."""

    fails: bool
    kind: str  # such as "amount", "message", "error", "broken text", "no effect", "rewording" or "control"
    message: str  # one sentence, such as "Total was $12.00, now $1,200.00."
    was: str = ""  # the recorded text, if it is about a text
    now: str = ""
    name: str = ""  # what to write under the step's `varies` to ignore it; empty if it cannot be ignored
    was_box: Box | None = None  # on the recorded screen after the action
    now_box: Box | None = None
