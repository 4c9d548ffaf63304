"""The one loop for asking a phone again until a time-out."""

from __future__ import annotations

import time
from collections.abc import Iterator


def polling(timeout: float, interval: float) -> Iterator[None]:
    """Yield at once, and then after each pause of `interval` seconds until `timeout` seconds have passed."""
    deadline = time.monotonic() + timeout
    yield
    while time.monotonic() < deadline:
        time.sleep(interval)
        yield
