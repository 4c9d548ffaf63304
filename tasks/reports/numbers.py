"""Format numbers for the terminal and the HTML report."""

from __future__ import annotations

from collections.abc import Mapping


def percent(rate: float | None) -> str:
    """Format a rate. Only exactly 0 shows as 0%, and only exactly 1 as 100%."""
    if rate is None:
        return "-"
    return f"{min(max(rate, 0.01), 0.99) if 0 < rate < 1 else rate:.0%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 3600 else f"{seconds / 3600:.1f} h"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({times})" for name, times in counts.items())
