"""The `agent` command. Each module is one thin subcommand, which imports the slow parts only when it runs."""

from __future__ import annotations

import gc
import sys

from agent import _refuse_clashes
from agent.cli.startup import remove_old_junit, treat_signals_as_ctrl_c


def main() -> None:
    remove_old_junit(sys.argv[1:])
    try:
        treat_signals_as_ctrl_c()
        _run()
    except KeyboardInterrupt:  # before a command was there to handle it
        sys.exit(130)


def _run() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # a console may lack a script
    gc.set_threshold(20_000)  # at the default of 700, a farm spends a sixth of its time collecting tree nodes
    try:
        _refuse_clashes()
    except ImportError as clash:
        print(f"Error: {clash}", file=sys.stderr)
        sys.exit(2)

    from agent.cli.app import app
    from agent.cli.terminal import fail
    from devices.errors import AgentError

    try:
        app()
    except AgentError as error:
        fail(error)
