"""Virtual phones in a process of their own, so that their work is not counted as ours."""

import argparse
import contextlib
import functools
import io
import itertools
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw

from devices.virtual.apps.captured import CapturedApp
from devices.virtual.demo import demo_phone
from devices.virtual.server import serve

_PAINTED_CLOCKS = 3  # for each screen. Painting a new one each time would take the cores that are being measured
_JPEG_COMMENT = b"\xff\xfe\x00\x0a"  # of 8 bytes
_STATUS_BAR = (
    '<node package="com.android.systemui" class="android.widget.FrameLayout" bounds="[0,0][1080,80]">'
    '<node package="com.android.systemui" class="android.widget.TextView" text="{}:{:02}" bounds="[40,0][200,80]"/>'
    "</node></hierarchy>"
)


class AppWithClock(CapturedApp):
    """A captured app under a status bar whose clock moves on at every capture."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._minutes, self._shots = itertools.count(), {name: itertools.count() for name in self.capture.screens}
        self._pictures = {name: _with_clocks(screen.image) for name, screen in self.capture.screens.items()}

    def dump(self) -> str:
        return super().dump().replace("</hierarchy>", _STATUS_BAR.format(*divmod(next(self._minutes) % 1440, 60)))

    def screenshot(self) -> bytes:
        picture = self._pictures[self.at][next(self._shots[self.at]) % _PAINTED_CLOCKS]
        # A comment of its own, so that no cache knows the picture when its clock comes round again.
        return picture[:2] + _JPEG_COMMENT + os.urandom(8) + picture[2:]


@functools.cache
def _with_clocks(image: Path) -> list[bytes]:
    pictures = []
    for minute in range(_PAINTED_CLOCKS):
        picture = Image.open(image).convert("RGB")
        ImageDraw.Draw(picture).text((400, 16), f"9:4{minute}", "grey", font_size=40)
        picture.save(encoded := io.BytesIO(), "JPEG", quality=80)
        pictures.append(encoded.getvalue())
    return pictures


@contextlib.contextmanager
def simulated(app: Path | None = None, phones: int = 1, latency: int = 0) -> Iterator[str]:
    """Gives the address of their adb server. `latency` is the milliseconds that a capture takes."""
    command = [sys.executable, "-m", __spec__.name, str(phones), str(latency), *([app] if app else [])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as simulator:
        try:
            yield simulator.stdout.readline().strip()
        finally:
            simulator.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("phones", type=int)
    parser.add_argument("latency", type=int)
    parser.add_argument("apps", type=Path, nargs="*")
    given = parser.parse_args()
    delays = {"screenshot_delay": given.latency / 1000, "dump_delay": given.latency / 1000}
    phones = [
        demo_phone([AppWithClock(app) for app in given.apps], serial=f"virtual-{number + 1}", **delays)
        for number in range(given.phones)
    ]
    with serve(*phones) as address:
        print(address, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
