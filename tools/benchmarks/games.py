"""Healing game taps from pixels, beside Airtest in one run.

The two take turns case by case, with one OpenCV thread each. Airtest starts from a template that is already cut and
decoded. Ours reads and decodes both screenshots, with nothing in memory but the models, and heals each case twice. The
first heal has no `features.sqlite`, and writes it. The second reads the recorded screenshot's features from that file,
as a later replay does. Nothing of the live screenshot is kept.
"""

import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from statistics import mean, median

import cv2

from devices.screen import Screen
from grounding.healing import Healer
from grounding.models.encoder import encoder
from grounding.ranking.grounder import Grounder
from tasks.cases import Case, read_cases
from tools.benchmarks.caches import forgetter
from tools.benchmarks.counting import Accuracy, verdict
from tools.benchmarks.figures import Figure, count, ratio, report
from tools.benchmarks.setting import column, data, python_with, scratch_folder

_FIRST, _LATER = "first heal", "later heal"
_UNPLACED = "Airtest without the recorded place"


class Timer:
    """Heals cases from pixels, each with nothing in memory from the one before."""

    def __init__(self, scratch: Path, any_screen: Screen) -> None:
        cv2.setNumThreads(1)
        self._features_file = scratch / "features.sqlite"
        self._grounder = Grounder(features_file=self._features_file)
        self._grounder.ocr.read(any_screen)  # loads the models
        encoder()
        self._forget = forgetter(self._grounder)

    def first_heal(self, case: Case, folder: Path) -> dict:
        self._features_file.unlink(missing_ok=True)
        return self.later_heal(case, folder)

    def later_heal(self, case: Case, folder: Path) -> dict:
        self._forget()
        start, cpu = time.perf_counter(), time.process_time()
        was, now = (Screen((folder / image).read_bytes()) for image in (case.was.image, case.image))
        match = Healer(self._grounder).heal(was, case.was.point, now).match
        return {
            "point": match and match.point,
            "confidence": match and match.confidence,
            "ms": (time.perf_counter() - start) * 1000,
            "cpu_ms": (time.process_time() - cpu) * 1000,
        }


def report_changed(what: str, first: list[dict], later: list[dict]) -> None:
    answer = itemgetter("point", "confidence")
    changed = sum(answer(one) != answer(other) for one, other in zip(first, later, strict=True))
    report(what, count(changed, len(first)).at_most(0))


def theirs(worker: subprocess.Popen, case: Case, crop: list[int], folder: Path, place: bool) -> dict:
    request = {"was": str(folder / case.was.image), "now": str(folder / case.image), "crop": crop, "place": place}
    print(json.dumps(request), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def summarise(cases: list[Case], answers: dict[str, list[dict]]) -> None:
    def accuracy(name: str) -> Accuracy:
        return Accuracy.of(verdict(case, each["point"]) for case, each in zip(cases, answers[name], strict=True))

    def against(ours: str, name: str, key: str = "cpu_ms", average: Callable = median) -> Figure:
        return ratio(*(average(each[key] for each in answers[who]) for who in (ours, name)), "ms")

    accuracy(_FIRST).report("taps healed from pixels", found=0.92, wrong=0.02, false=0.05)
    report_changed("answers that kept features change", answers[_FIRST], answers[_LATER])
    for ours in (_LATER, _FIRST):
        report(f"{ours}: median CPU time against Airtest", against(ours, "Airtest").at_most(0.35))
        report(f"{ours}: mean CPU time against Airtest", against(ours, "Airtest", average=mean))
        report(f"{ours}: median time against Airtest", against(ours, "Airtest", "ms"))
        report(f"{ours}: median CPU time against {_UNPLACED}", against(ours, _UNPLACED))
    for name in ("Airtest", _UNPLACED):
        report(name, str(accuracy(name)))


def main() -> None:
    path = data("games.jsonl")
    command = [python_with("airtest"), "-I", Path(__file__).with_name("airtest_worker.py")]
    cases, folder, answers = read_cases(path), path.parent, defaultdict(list)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with scratch_folder() as scratch, subprocess.Popen(command, **pipes) as worker:
        timer = Timer(scratch, cases[0].load(folder))
        for case, crop in zip(cases, column(path, "airtest_crop"), strict=True):
            answers[_FIRST].append(timer.first_heal(case, folder))
            answers["Airtest"].append(theirs(worker, case, crop, folder, place=True))
            answers[_LATER].append(timer.later_heal(case, folder))
            answers[_UNPLACED].append(theirs(worker, case, crop, folder, place=False))
    summarise(cases, answers)


if __name__ == "__main__":
    main()
