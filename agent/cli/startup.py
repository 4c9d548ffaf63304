"""Set-up that has to precede the slow imports, because the command may be stopped during them."""

from __future__ import annotations

import contextlib
import itertools
import os
import signal
import sys
import threading
from pathlib import Path


def treat_signals_as_ctrl_c() -> None:
    """Make SIGINT, SIGTERM and SIGHUP raise KeyboardInterrupt.

    CI stops jobs with SIGTERM, a closed terminal sends SIGHUP, and background jobs start with SIGINT ignored.
    """
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    sys.unraisablehook = _interrupt_again
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

        def hang_up(*_: object) -> None:
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # both the terminal and its shell send one
            for descriptor in terminals:  # printing to it would now raise
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            raise KeyboardInterrupt

        signal.signal(signal.SIGHUP, hang_up)


def _interrupt_again(lost: sys.UnraisableHookArgs) -> None:
    """Python drops an exception that is raised inside a finalizer, and with it the signal, so send that again."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def remove_old_junit(arguments: list[str]) -> None:
    """Remove the report that `replay --junit` names. The arguments are unchecked so far, so only if it is JUnit XML."""
    if "replay" not in arguments[:2] or "--help" in arguments:
        return
    names = [name for flag, name in itertools.pairwise(arguments) if flag == "--junit"]
    names += [argument.removeprefix("--junit=") for argument in arguments if argument.startswith("--junit=")]
    for file in map(Path, names):
        with contextlib.suppress(OSError):  # the command says what is wrong with the path
            if file.is_file() and not file.is_symlink() and b"<testsuite" in file.read_bytes()[:200]:
                file.unlink()
