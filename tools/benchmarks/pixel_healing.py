"""Healing from screenshots alone: in games, on real builds and on live apps, without their trees.

The models are fitted on the `fit` and `dev` parts, so only `test` is unseen. Its cases are never named.

Taps are healed with no tree, twice each, as `games` does. No real build in the test part has pictures, so the unseen
apps are the live test kits: a seeded sample of 100 taps. `python -m tools.training.pixel_healing HARVEST` prints the
cross-validated figures, which leave each app out of the trees; their failures were read while the rules were written.
`--part dev` names its failures, and `--every N` takes a sample. A smaller set of features was given up for a false tap
in the test game. The cross-validated row lacks the rule that refuses a swapped word.
"""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean, median

from tasks.cases import Case
from tools.benchmarks.counting import Accuracy, verdict
from tools.benchmarks.figures import amount, report
from tools.benchmarks.games import Timer, report_changed
from tools.benchmarks.setting import data, scratch_folder
from tools.benchmarks.splits import PARTS, part_of

_LABELS = Path(__file__).with_name("labels")
_IN_GAMES, _IN_APPS = (0.92, 0.02, 0), (0.8, 0.03, 0.08)  # found, in the wrong place, false
_SEED, _NEXT_VERSION, _OTHER_CHANGES = 17, 100, 60  # the last two are taps on live apps


def lines_of(*paths: Path) -> list[dict]:
    """The cases that have a screenshot on both sides."""
    lines = (json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines())
    return [line for line in lines if "image" in line and "image" in line["was"]]


def sets(part: str) -> Iterator[tuple[str, Path, list[dict]]]:
    """Each set's name, the folder of its pictures, and its cases."""
    for name in ("games", "builds"):
        lines = lines_of(listing := data(f"{name}.jsonl"), _LABELS / listing.name)
        yield name, listing.parent, [line for line in lines if part_of(line["app"]) == part]
    if harvest := os.environ.get("LIVE_HARVEST"):
        folder = Path(harvest, part)
        lines = lines_of(folder / "builds.jsonl")
        Random(_SEED).shuffle(lines)
        yield "live apps, next version", folder, [e for e in lines if e["change"] == "version"][:_NEXT_VERSION]
        yield "live apps, other changes", folder, [e for e in lines if e["change"] != "version"][:_OTHER_CHANGES]


def measure(name: str, folder: Path, cases: list[Case], names_failures: bool) -> None:
    with scratch_folder() as scratch:
        timer = Timer(scratch, cases[0].load(folder))
        heals = [(timer.first_heal(case, folder), timer.later_heal(case, folder)) for case in cases]
    first, later = map(list, zip(*heals, strict=True))
    verdicts = [verdict(case, answer["point"]) for case, answer in zip(cases, first, strict=True)]
    Accuracy.of(verdicts).report(name, *(_IN_GAMES if name == "games" else _IN_APPS))
    report_changed(f"{name}: answers that kept features change", first, later)
    for average in (median, mean):
        times = (amount(average(each["cpu_ms"] for each in answers), "ms").text for answers in (first, later))
        report(f"{name}: {average.__name__} CPU time of a first heal; a later one", "; ".join(times))
    for case, result in zip(cases, verdicts, strict=True):
        if names_failures and result not in ("found", "refused"):
            print(f"  {result}: {case.id}")


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.benchmarks.pixel_healing", description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="test")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth case")
    options = parser.parse_args()
    for name, folder, lines in sets(options.part):
        if cases := [Case.model_validate(line) for line in lines[:: options.every]]:
            measure(name, folder, cases, names_failures=options.part != "test")


if __name__ == "__main__":
    main()
