"""The grounder's accuracy on apps that its weights were not fitted on: python -m tools.benchmarks.grounding [DATA]"""

from collections import Counter, defaultdict
from itertools import pairwise

from grounding.locate import Grounder
from tools.benchmarks.grounding_fit import Example, choices, data_folder, examples, fit

_FOLDS = 5
_CONFIDENCE_BANDS = (0, 0.7, 0.9, 1.01)


def report(grounder: Grounder, cases: list[Example]) -> None:
    apps = sorted({example.app for example in cases})
    fold = {app: index % _FOLDS for index, app in enumerate(apps)}
    everything = choices(grounder, cases)
    weights = [fit([choice for choice in everything if fold[choice.app] != left_out]) for left_out in range(_FOLDS)]
    for mode in ("tree", "pixels"):
        groups = defaultdict(Counter)
        taps = []
        for case, app, screens in cases:
            grounder.weights = weights[fold[app]]
            match = grounder.locate(screens[mode], case.description).match
            right = bool(match and case.box and case.box.contains(match.point))
            if match:
                taps.append((match.confidence, right))
            half = "odd apps" if apps.index(app) % 2 else "even apps"
            for group in ("all", f"kind={case.kind}", f"lang={case.lang}", half):
                groups[group]["absent" if case.absent else "present"] += 1
                groups[group]["found" if right else "false" if case.absent else "wrong"] += match is not None
        print(f"\n{mode:16}{'found':>16}{'wrong place':>16}{'false taps':>16}")
        for name, n in sorted(groups.items()):
            shares = _share(n["found"], n["present"]), _share(n["wrong"], n["present"]), _share(n["false"], n["absent"])
            print(f"{name:16}" + "".join(f"{share:>16}" for share in shares))
        for low, high in pairwise(_CONFIDENCE_BANDS):
            if band := [(confidence, right) for confidence, right in taps if low <= confidence < high]:
                stated, right = (sum(column) for column in zip(*band, strict=True))
                print(f"confidence from {low}: mean {stated / len(band):.0%}, right {_share(right, len(band))}")


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / whole:.1%}" if whole else "-"


if __name__ == "__main__":
    report(Grounder(notify=print), examples(data_folder(__doc__)))
