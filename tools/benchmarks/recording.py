"""Record someone on a virtual phone through the real `agent collect`."""

import contextlib
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from devices.adb.server import Address


@contextlib.contextmanager
def collecting(address: Address, out: Path, *flags: str) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-m", "agent", "collect", "--adb", str(address), "--out", str(out), *flags]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:
        try:
            next(line for line in process.stderr if line.startswith("Recording."))
            yield process
            process.send_signal(signal.SIGINT)
            _, progress = process.communicate(timeout=300)
            if process.returncode:
                raise RuntimeError(f"agent collect ended with {process.returncode}: {progress}")
        finally:
            process.kill()
