"""The grounder's accuracy on apps that its weights were not fitted on."""

from collections import defaultdict
from itertools import pairwise

from grounding.ranking.grounder import Grounder
from tools.benchmarks.counting import Accuracy, verdict
from tools.benchmarks.figures import amount, report
from tools.benchmarks.setting import data
from tools.training.fit_grounding import Example, choices, examples, fit

_FOLDS = 5
_CONFIDENCE_BANDS = (0, 0.7, 0.9, 1.01)


def main() -> None:
    cases, grounder = examples(data("grounding.jsonl")), Grounder(notify=print)
    fold = {app: index % _FOLDS for index, app in enumerate(sorted({example.app for example in cases}))}
    everything = choices(grounder, cases)
    fitted = [fit([choice for choice in everything if fold[choice.app] != left_out]) for left_out in range(_FOLDS)]
    for mode, least in (("tree", 0.8), ("pixels", 0.7)):
        measure(grounder, cases, {app: fitted[number] for app, number in fold.items()}, mode, least)


def measure(grounder: Grounder, cases: list[Example], weights: dict[str, dict], mode: str, least: float) -> None:
    verdicts, taps = defaultdict(list), []
    for case, app, screens in cases:
        grounder.weights = weights[app]
        match = grounder.locate(screens[mode], case.description).match
        judged = verdict(case, match and match.point)
        if match:
            taps.append((match.confidence, judged == "found"))
        for group in ("all", case.kind, case.lang):
            verdicts[group].append(judged)
    groups = {name: Accuracy.of(each) for name, each in verdicts.items()}
    groups["all"].report(mode, found=least, wrong=0.1, false=0.15)
    english, chinese = (100 * groups[lang].found / groups[lang].present for lang in ("en", "zh"))
    gap = amount(abs(english - chinese), "points", digits=1).at_most(10)
    report(f"{mode}: Chinese from English", gap._replace(text=f"{gap.text} ({chinese:.1f}% against {english:.1f}%)"))
    kinds = sorted({example.case.kind for example in cases if not example.case.absent})
    report(f"{mode}: found by kind", ", ".join(f"{k} {groups[k].found}/{groups[k].present}" for k in kinds))
    bands = [[right for stated, right in taps if low <= stated < high] for low, high in pairwise(_CONFIDENCE_BANDS)]
    report(f"{mode}: right at confidence under 70%, to 90%, above", ", ".join(f"{sum(b)}/{len(b)}" for b in bands))


if __name__ == "__main__":
    main()
