"""Healing on the published ablation, on Android trees and on real builds: python -m tools.benchmarks.healing [DATA]"""

import json
from collections import Counter
from pathlib import Path

from agent.cli.terminal import say_table
from agent.evaluation import attempt_cases
from devices.screen import Screen
from grounding.healing import Healer
from grounding.healing.calibration.figures import Trial, attempt, by_tier, figures
from grounding.healing.calibration.report import by_profile, rows
from grounding.healing.calibration.tiers import HARDER, PUBLISHED, scenarios
from grounding.locate import Grounder
from tasks.cases import read_cases
from tools.benchmarks.grounding_fit import data_folder

_HARDER_TARGETS = 300


def halves(path: Path) -> list[int]:
    """For each case, 0 or 1: whether its app is at an even or an odd place in the alphabet of the file's apps."""
    apps = [json.loads(line)["app"] for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [sorted(set(apps)).index(app) % 2 for app in apps]


def show(title: str, trials: list[Trial]) -> None:
    total = figures(trials)
    print(f"\n{title}: {total.right}/{total.surviving} found, {total.wrong} wrong, {total.false}/{total.removed} false")
    say_table(rows("", by_tier(trials) | by_profile(trials)))


def android_trees(folder: Path, healer: Healer) -> None:
    path = folder / "grounding.jsonl"
    cases = {case.hierarchy: (case, half) for case, half in zip(read_cases(path), halves(path), strict=True)}
    loaded = [(case.load(folder), half) for case, half in cases.values() if case.hierarchy]
    trees = [[Screen(None, s.xml, s.size) for s, half in loaded if half == wanted] for wanted in (0, 1)]
    even, odd = ([attempt(healer, each, crowded=True) for each in scenarios(half, PUBLISHED)] for half in trees)
    show("Android trees with unrelated nodes", even + odd)
    show("  of these, the odd apps", odd)
    show("Harder tiers", [attempt(healer, each) for each in scenarios(trees[0] + trees[1], HARDER, _HARDER_TARGETS)])


def builds(folder: Path, grounder: Grounder) -> None:
    path = folder / "builds.jsonl"
    attempts = list(attempt_cases(read_cases(path), folder, grounder, pixels=False))
    for name, wanted in (("Real builds", (0, 1)), ("  of these, the odd apps", (1,))):
        n = Counter(each.verdict for each, half in zip(attempts, halves(path), strict=True) if half in wanted)
        present, absent = n["found"] + n["wrong"] + n["missed"], n["false"] + n["refused"]
        print(f"{name}: {n['found']}/{present} found, {n['wrong']} wrong, {n['false']}/{absent} false")


if __name__ == "__main__":
    folder, grounder = data_folder(__doc__), Grounder()
    healer = Healer(grounder)
    builds(folder, grounder)
    for tree in sorted((folder / "trees").glob("*.xml")):
        show(tree.stem, [attempt(healer, each) for each in scenarios([Screen.load(None, tree)], PUBLISHED)])
    android_trees(folder, healer)
