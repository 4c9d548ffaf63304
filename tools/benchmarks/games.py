"""Healing game taps from pixels, beside Airtest in one run: python -m tools.benchmarks.games [DATA]

The two take turns case by case, with one OpenCV thread each. Ours starts every case from two undecoded screenshots
and empty caches; Airtest starts from a template that is already cut.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median

import cv2

from agent.evaluation import attempt_cases
from devices.geometry import Point
from grounding.locate import Grounder
from tasks.cases import Case, read_cases

_AIRTEST = "airtest==1.4.3"
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "android-agent" / "airtest-1.4.3"


def airtest_python(environment: Path) -> Path:
    """Makes the environment if it is not there."""
    python = environment / "bin" / "python"
    if not any(environment.glob("lib/*/site-packages/airtest")):
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", _AIRTEST], check=True)
    return python


def ours(case: Case, data: Path, grounder: Grounder) -> dict:
    grounder.ocr.forget()
    start = time.process_time()
    (attempt,) = attempt_cases([case], data, grounder, pixels=True)
    return {
        "point": attempt.match and attempt.match.point,
        "ms": attempt.ms,
        "cpu_ms": (time.process_time() - start) * 1000,
    }


def theirs(worker: subprocess.Popen, case: Case, crop: list[int], data: Path, place: bool) -> dict:
    request = {"was": str(data / case.was.image), "now": str(data / case.image), "crop": crop, "place": place}
    print(json.dumps(request), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def verdict(case: Case, point: list[float] | None) -> str:
    if case.absent:
        return "false" if point else "refused"
    return "missed" if not point else "found" if case.box.contains(Point(*point)) else "wrong"


def report(cases: list[Case], answers: dict[str, list[dict]]) -> None:
    absent = sum(case.absent for case in cases)
    print(
        f"{'':18}{'found':>15}{'wrong place':>15}{'false taps':>15}{'median ms':>11}{'median CPU':>12}{'mean CPU':>10}"
    )
    for name, answered in answers.items():
        count = Counter(verdict(case, each["point"]) for case, each in zip(cases, answered, strict=True))
        shares = (
            (count["found"], len(cases) - absent),
            (count["wrong"], len(cases) - absent),
            (count["false"], absent),
        )
        wall, cpu = ([each[key] for each in answered] for key in ("ms", "cpu_ms"))
        print(
            f"{name:18}" + "".join(f"{f'{part}/{whole} {part / whole:.1%}':>15}" for part, whole in shares),
            f"{median(wall):10.0f}{median(cpu):12.0f}{mean(cpu):10.0f}",
        )
    for name in list(answers)[1:]:
        wall, cpu = (
            median(each[key] for each in answers["ours"]) / median(each[key] for each in answers[name])
            for key in ("ms", "cpu_ms")
        )
        print(f"Our median over that of {name}: {wall:.2f} in wall time, {cpu:.2f} in CPU time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--airtest", type=Path, default=_CACHE, help="its environment; made if missing")
    arguments = parser.parse_args()
    path = arguments.data / "games.jsonl"
    cases = read_cases(path)
    crops = [json.loads(line)["airtest_crop"] for line in path.read_text(encoding="utf-8").splitlines()]
    cv2.setNumThreads(1)
    grounder, answers = Grounder(), defaultdict(list)
    grounder.ocr.read(cases[0].load(arguments.data))  # loads the models
    command = [airtest_python(arguments.airtest), "-I", Path(__file__).with_name("airtest_worker.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
        for case, crop in zip(cases, crops, strict=True):
            answers["ours"].append(ours(case, arguments.data, grounder))
            answers["Airtest"].append(theirs(worker, case, crop, arguments.data, place=True))
            answers["Airtest, no place"].append(theirs(worker, case, crop, arguments.data, place=False))
    report(cases, answers)


if __name__ == "__main__":
    main()
