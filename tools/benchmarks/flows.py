"""Real flows, recorded from touches on an old build: replayed on it, on the new build, and with each button dead.

python -m tools.benchmarks.flows [DATA]
"""

import argparse
import json
import os
import tempfile
import time
from collections import Counter
from pathlib import Path

from agent import Agent
from devices.geometry import Point
from devices.virtual import person
from devices.virtual.apps.captured import CapturedApp
from devices.virtual.demo import demo_phone
from devices.virtual.server import serve
from tools.benchmarks.recording import collecting


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    tally: Counter[tuple[str, bool]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AGENT_HOME"] = scratch
        for old in sorted((parser.parse_args().data / "flows").glob("*.old.json")):
            flow = Path(scratch) / old.name
            record(old, flow)
            for build in (old, old.with_name(old.name.replace(".old.", ".new."))):
                goal = json.loads(build.read_text("utf-8"))["tasks"][0]["goal"]
                screens = CapturedApp(build).capture.screens
                for dead in [None, *(name for name, screen in screens.items() if screen.taps and name not in goal)]:
                    passed, at, reason = replay(build, flow, dead)
                    right = not passed and at == dead if dead else passed and at in goal
                    tally["a dead button fails there" if dead else f"passes on {build.suffixes[0][1:]}", right] += 1
                    print(f"{'ok   ' if right else 'WRONG'} {build.stem} dead={dead}: {reason}", flush=True)
    for what in dict.fromkeys(what for what, _ in tally):
        print(f"{what}: {tally[what, True]} of {tally[what, True] + tally[what, False]}")


def record(build: Path, flow: Path) -> None:
    task = json.loads(build.read_text("utf-8"))["tasks"][0]
    phone = demo_phone([CapturedApp(build)])
    with serve(phone) as address, collecting(address, flow, "--task", task["task"]):
        for touch in task["touches"]:
            time.sleep(0.7)
            person.touch(phone, Point(*touch))


def replay(build: Path, flow: Path, dead: str | None) -> tuple[bool, str, str]:
    app = CapturedApp(build)
    if dead:
        app.capture.screens[dead].taps = []
    with serve(demo_phone([app])) as address, Agent(adb=str(address), step_timeout=2) as agent:
        result = agent.replay(flow)
    return result.passed, app.at, result.reason


if __name__ == "__main__":
    main()
