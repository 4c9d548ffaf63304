"""Sum up a replay that passed."""

from __future__ import annotations

from collections.abc import Sequence

from devices.actions import Wait
from tasks.records import Step


def summary(steps: Sequence[Step]) -> str:
    """Say what a replay that passed has shown, and no more."""
    healed = sum(step.resolution == "healed" for step in steps)
    reported = sum(len(step.differences) for step in steps)
    # An action counts as verified if a check follows it. A scroll only brings the next target into view.
    judged = [step for step in steps if step.check and not (step.action or "").startswith("SWIPE")]
    unverified = sum(
        step.check == "unverified" and not (later and later.action == str(Wait()) and later.check == "verified")
        for step, later in zip(judged, [*judged[1:], None], strict=False)
    )
    opening = f"Every step was followed, {unverified} unverified" if unverified else "Every step did what it should"
    changes = f"; {reported} {'change' if reported == 1 else 'changes'} reported" if reported else ""
    return f"{opening}; {healed or 'none'} healed{changes}."
