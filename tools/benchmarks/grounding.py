"""The grounder's accuracy on apps that its ranker was not fitted on: python -m tools.benchmarks.grounding [PART]

The shipped ranker is scored on the test part, by totals alone. The fit and dev parts and RefExp are scored by
cross-validation, which takes a few minutes.

The test part's 437 descriptions, of 47 screens, are located with the tree, and from pixels alone. The kind `intent`
describes a control by its purpose. RefExp is scored in three folds by screen. There, only
the networks are left out: the grammar, the rules and the threshold were written with those cases in view. The same
goes for the cross-validated false taps, which pool the real apps, `tools/training/descriptions.jsonl` and the live
apps, and chose the threshold.

Icons in their captioners' words (target 65%) are not measured: no set here has people's captions together with
pictures. The kind `icon` is model-labelled, and RefExp has no screenshots.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby, pairwise

from grounding.ranking.grounder import Grounder
from grounding.ranking.ranker import Ranker
from tools.benchmarks import grounding_cases as cases
from tools.benchmarks.counting import Accuracy
from tools.benchmarks.figures import report, share

_FOUND = {"tree": 0.85, "pixels": 0.8, "no screenshot": 0.6}
_CONFIDENCE_BANDS = (0, 0.7, 0.9, 1.01)


def measure(what: str, grounder: Grounder, examples: list[cases.Example], ranker_for: Callable | None = None) -> None:
    verdicts, taps = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    for capture, of_capture in groupby(examples, lambda example: example.capture):
        screens = list(capture.screens().items())[:2]
        for example in of_capture:
            grounder.ranker = ranker_for(example) if ranker_for else grounder.ranker
            for mode, screen in screens:
                match = grounder.locate(screen, example.description).match
                verdict = example.verdict(match and match.point)
                taps[mode] += [(match.confidence, verdict == "found")] if match else []
                for group in ("all", example.kind, example.lang):
                    verdicts[mode][group].append(verdict)
    for mode, groups in verdicts.items():
        name, total = f"{what}, {mode}", Accuracy.of(groups.pop("all"))
        report(f"{name}: found", share(total.found, total.present).at_least(_FOUND[mode]))
        report(f"{name}: in the wrong place", share(total.wrong, total.present).at_most(0.1))
        if total.absent:
            report(f"{name}: false taps", share(total.false, total.absent).at_most(0.03))
            counts = {group: Accuracy.of(each) for group, each in sorted(groups.items()) if group != "absent"}
            report(f"{name}: found by kind", ", ".join(f"{k} {n.found}/{n.present}" for k, n in counts.items()))
        bands = [[right for stated, right in taps[mode] if a <= stated < b] for a, b in pairwise(_CONFIDENCE_BANDS)]
        report(f"{name}: right at confidence under 70%, to 90%, above", ", ".join(f"{sum(b)}/{len(b)}" for b in bands))


def cross_validate(grounder: Grounder) -> None:
    from tools.training import fit_grounding

    _, rankers = fit_grounding.fit_rankers(fit_grounding.training_questions(grounder))

    def ranker_for(example: cases.Example) -> Ranker:
        return rankers[fit_grounding.fold_of(example)]

    measure("real apps by cross-validation", grounder, cases.real_apps("fit", "dev"), ranker_for)
    measure("RefExp by cross-validation", grounder, cases.refexp(), ranker_for)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["test", "cross-validation"], help="both if none is named")
    part = parser.parse_args().part
    if part != "cross-validation":
        grounder = Grounder(notify=print)
        measure("real apps", grounder, cases.real_apps("test"))
        measure("live apps", grounder, cases.live_apps("test"))
    if part != "test":
        cross_validate(Grounder(notify=print))


if __name__ == "__main__":
    main()
