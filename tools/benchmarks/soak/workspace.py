"""A flow and its runs, put back as they were before each trial of concurrent writers or damaged files."""

import json
import shutil
from pathlib import Path
from typing import Any

from typer.testing import CliRunner

from agent import Agent
from agent.cli.app import app
from devices.errors import AgentError
from devices.virtual.server import serve
from tools.benchmarks.soak.phone import WatchedPhone
from tools.benchmarks.soak.scenarios import SCENARIOS

ORDER = next(scenario for scenario in SCENARIOS if scenario.name == "order")  # several of its steps heal on build 2


class Workspace:
    """`flow` was saved from `task_run` on the first build, and healed in `replay_run` on the second."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._pristine = folder / "work", folder / "pristine"
        self.flow, self.home, self.out = self.folder / "flow", self.folder / "home", self.folder / "out"
        phone = WatchedPhone()
        with serve(phone) as address, Agent(adb=str(address), home=self.home, memory=False) as agent:
            task = agent.run(ORDER.task, save=self.flow)
            phone.reset(2)
            replay = agent.replay(self.flow)
        self.task_run, self.replay_run = task.folder, replay.folder
        self.heals = [step for step in replay.steps if step.resolution == "healed"]
        assert replay.passed and len(self.heals) > 1, replay.reason
        shutil.copytree(self.folder, self._pristine)

    def reset(self) -> None:
        shutil.rmtree(self.folder)
        shutil.copytree(self._pristine, self.folder)

    def command(self, *words: object) -> tuple[int, Any]:
        """The exit code and the JSON of an `agent` command. A traceback is raised."""
        arguments = [*map(str, words), "--json"]
        done = CliRunner().invoke(app, arguments, env={"AGENT_HOME": str(self.home)})
        if isinstance(done.exception, AgentError):
            return done.exception.exit_code, None
        if done.exception and not isinstance(done.exception, SystemExit):
            raise done.exception
        return done.exit_code, json.loads(done.stdout or "null")


def contents(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
