"""The `agent` command in this process, which has everything imported and its models loaded.

A test starts a process of its own only where that is the point: for signals, a terminal, or start-up itself.
"""

import io
import json
import sys
from subprocess import CompletedProcess

import pytest
import typer.main

from agent.cli.app import app
from agent.cli.terminal import fail
from devices.errors import AgentError

_COMMAND = typer.main.get_command(app)  # which `app()` would build anew each time


def run_command(*arguments, cwd=".", **variables) -> CompletedProcess:
    words, out, err = ["agent", *map(str, arguments)], io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.chdir(cwd)
        for name, value in {"argv": words, "stdin": io.StringIO(), "stdout": out, "stderr": err}.items():
            patch.setattr(sys, name, value)
        for name, value in variables.items():
            patch.setenv(name, value)
        try:
            _COMMAND()
        except AgentError as error:
            fail(error)
    return CompletedProcess(words, ended.value.code, out.getvalue(), err.getvalue())


def json_of(*arguments, code=0):
    """The result of a command that has to exit with `code`."""
    done = run_command(*arguments, "--json")
    assert done.returncode == code, done.stdout + done.stderr
    return json.loads(done.stdout)
