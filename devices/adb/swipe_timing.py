"""How many steps make a swipe last as long as it should on one phone."""

from __future__ import annotations

_FASTEST_STEP_MS = 5.0  # the server's pause; the injection itself comes on top
_SLOW_STEP_MS = 25.0
_LONGEST_FLICK_MS = 250
_RELIABLE_STEPS = 20  # in fewer, the call's own delay counts for too much


class SwipeTiming:
    """Measures how long a swipe's step takes on this phone, from the swipes that a run sends anyway.

    Until it has a measurement, it makes flicks too quick and drags too slow, so that neither turns into the other.
    """

    def __init__(self) -> None:
        self._step_ms: float | None = None
        self._reliable = False

    def steps(self, ms: int, segments: int) -> int:
        """The steps for each segment of a swipe that is to last `ms` in all."""
        if ms <= _LONGEST_FLICK_MS:
            step_ms = self._step_ms or _SLOW_STEP_MS
        else:
            step_ms = self._step_ms if self._step_ms and self._reliable else _FASTEST_STEP_MS
        return max(2, round(ms / step_ms / segments))

    def record(self, steps: int, seconds: float) -> None:
        """Note how long a swipe took. The quickest counts, because a busy app or connection only adds time."""
        step_ms = max(_FASTEST_STEP_MS, seconds * 1000 / steps)
        self._step_ms = min(step_ms, self._step_ms or step_ms)
        self._reliable |= steps >= _RELIABLE_STEPS
