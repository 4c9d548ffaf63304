"""Healing on the published ablation, on Android trees and on real builds."""

from collections.abc import Iterable
from functools import partial
from itertools import chain

from agent.cli.terminal import say_table
from agent.evaluation import attempt_cases
from devices.screen import Screen
from grounding.healing import Healer
from grounding.healing.calibration.figures import Trial, attempt, by_tier, figures
from grounding.healing.calibration.report import by_profile, rows
from grounding.healing.calibration.tiers import HARDER, PUBLISHED, Scenario, scenarios
from grounding.ranking.grounder import Grounder
from tasks.cases import read_cases
from tools.benchmarks.counting import Accuracy
from tools.benchmarks.figures import count, report, share
from tools.benchmarks.setting import column, data, in_parallel

_HARDER_TARGETS = 300
_ABLATION = {"HandBrake": (0.99, 0), "ShareX": (0.97, 1)}  # the least recall and the most false heals


def main() -> None:
    desktop = [partial(ablation, name) for name in _ABLATION]
    jobs = [partial(crowded, 0), partial(crowded, 1), real_builds, harder, *desktop]
    even, odd, on_builds, on_harder, *on_desktop = in_parallel(jobs)
    for (name, (least, most)), trials in zip(_ABLATION.items(), on_desktop, strict=True):
        n = accuracy(name, trials)
        report(f"{name}: recall", share(n.found, n.present).at_least(least))
        report(f"{name}: false heals", count(n.false, n.absent).at_most(most))
    n = accuracy("Android trees", even + odd)
    report("Android trees: recall", share(n.found, n.present).at_least(0.97))
    report("Android trees: false heals", share(n.false, n.absent).at_most(0.02))
    published = figures(chain(even, odd, *on_desktop))
    report("those three sets: in the wrong place", count(published.wrong, published.surviving))
    report("Android trees, harder tiers", str(accuracy("Harder tiers", on_harder)))
    on_builds.report("real builds", found=0.85, wrong=0.03, false=0.08)


def accuracy(title: str, trials: list[Trial]) -> Accuracy:
    """Prints the tiers and profiles too."""
    say_table(rows(title, by_tier(trials) | by_profile(trials)))
    n = figures(trials)
    return Accuracy(n.right, n.wrong, n.surviving, n.false, n.removed)


def ablation(name: str) -> list[Trial]:
    (tree,) = (path for path in data("trees").glob("*.xml") if name.lower() in path.stem.lower())
    return heal(scenarios([Screen.load(None, tree)], PUBLISHED))


def crowded(half: int) -> list[Trial]:
    return heal(scenarios(android_trees(half), PUBLISHED), crowded=True)


def harder() -> list[Trial]:
    return heal(scenarios(android_trees(0) + android_trees(1), HARDER, _HARDER_TARGETS))


def heal(changes: Iterable[Scenario], crowded: bool = False) -> list[Trial]:
    healer = Healer(Grounder())
    return [attempt(healer, scenario, crowded) for scenario in changes]


def android_trees(half: int) -> list[Screen]:
    """Of the apps at the even or at the odd places in the alphabet."""
    path = data("grounding.jsonl")
    apps = column(path, "app")
    wanted = sorted(set(apps))[half::2]
    cases = {case.hierarchy: case for case, app in zip(read_cases(path), apps, strict=True) if app in wanted}
    screens = [case.load(path.parent) for case in cases.values() if case.hierarchy]
    return [Screen(None, screen.xml, screen.size) for screen in screens]


def real_builds() -> Accuracy:
    path = data("builds.jsonl")
    return Accuracy.of(each.verdict for each in attempt_cases(read_cases(path), path.parent, Grounder(), pixels=False))


if __name__ == "__main__":
    main()
