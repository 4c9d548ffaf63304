"""Tasks on captured apps, judged by the screen that the phone ends on.

python -m tools.benchmarks.apps [DATA] [--kinds steps impossible goal] [--only TEXT] [--jobs N]
"""

import argparse
import json
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from agent import Agent
from devices.virtual.apps.captured import CapturedApp
from devices.virtual.demo import demo_phone
from devices.virtual.server import serve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--kinds", nargs="+", default=["steps", "goal", "impossible"])
    parser.add_argument("--only", default="", help="run the tasks that hold this text")
    parser.add_argument("--jobs", type=int, default=1, help="tasks at once; a run mostly waits")
    options = parser.parse_args()

    tally: Counter[tuple[str, str]] = Counter()
    tasks = [
        (path, task)
        for path in sorted((options.data / "apps").glob("*.json"))
        for task in json.loads(path.read_text("utf-8"))["tasks"]
        if task["kind"] in options.kinds and options.only in task["task"]
    ]
    with ProcessPoolExecutor(options.jobs) as pool:
        attempts = [pool.submit(attempt, path, task["task"], task["goal"]) for path, task in tasks]
        for (_, task), done in zip(tasks, attempts, strict=True):
            verdict, reason = done.result()
            tally[task["kind"], verdict] += 1
            print(f"{verdict:<10} {task['kind']:<10} {task['task']}\n{'':22}{reason}", flush=True)
    for kind in options.kinds:
        done, stopped, false = (tally[kind, verdict] for verdict in ("done", "stopped", "FALSE DONE"))
        print(f"{kind}: {done} of {done + stopped + false} done, {stopped} stopped, {false} false DONE")


def attempt(path: Path, task: str, goal: list[str]) -> tuple[str, str]:
    app = CapturedApp(path)
    with (
        tempfile.TemporaryDirectory() as home,
        serve(demo_phone([app])) as address,
        Agent(adb=str(address), home=home, step_timeout=2) as agent,
    ):
        result = agent.run(task)
    return (
        "stopped" if not result.passed else "done" if app.at in goal else "FALSE DONE",
        f"{len(result.steps)} steps. {result.reason}",
    )


if __name__ == "__main__":
    main()
