"""Plants one change at a time in real recorded steps, and counts what the judge catches and what it lets pass."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from grounding.healing import Healer
from grounding.outcomes.judge import Judge
from grounding.ranking.grounder import Grounder
from tools.benchmarks.figures import report, share
from tools.benchmarks.setting import Missing
from tools.benchmarks.verdicts import harmless, wrong
from tools.benchmarks.verdicts.cases import Case, Planter, plant
from tools.benchmarks.verdicts.judging import Verdict, verdict
from tools.benchmarks.verdicts.places import FONT, has_font
from tools.benchmarks.verdicts.steps import PARTS, Step, real_steps

KINDS = {kind.__name__: kind for kind in (*wrong.KINDS, *harmless.KINDS)}
CASES_A_KIND = {"tree": 20, "pixels": 4}
CAUGHT = {"tree": 0.95, "pixels": 0.85}
PASSED = 0.97


def main() -> None:
    options = parse_options()
    if not has_font():
        raise Missing(f"Texts are painted in {FONT}, which is not installed.")
    steps, judge = real_steps(options.part), Judge(Healer(Grounder()))
    print(f"{options.part}: {len(steps)} steps of {len({step.app for step in steps})} apps")
    for mode in options.modes or CASES_A_KIND:
        report_mode(judge, steps, mode, options)


def report_mode(judge: Judge, steps: Sequence[Step], mode: str, options: argparse.Namespace) -> None:
    for what, kinds, target in (
        ("wrong results caught", wrong.KINDS, CAUGHT[mode]),
        ("harmless changes passed", harmless.KINDS, PASSED),
    ):
        chosen = [kind for kind in kinds if kind.__name__ in options.kinds]
        results = {kind.__name__.replace("_", " "): measure(judge, kind, steps, mode, options) for kind in chosen}
        if every := [right for of_kind in results.values() for right in of_kind]:
            report(f"{mode}: {what}", share(sum(every), len(every)).at_least(target))
            report(f"{mode}: those by kind", ", ".join(f"{k} {sum(r)}/{len(r)}" for k, r in results.items()))


def measure(
    judge: Judge, kind: Callable[[Planter], Case], steps: Sequence[Step], mode: str, options: argparse.Namespace
) -> list[bool]:
    """Whether each case of a kind was judged rightly. Only the development half shows those that were not."""
    results = []
    for number, case in enumerate(plant(kind, steps, options.part, options.sample or CASES_A_KIND[mode])):
        found = verdict(judge, case, with_tree=mode == "tree")
        results.append(right := found.fails == (kind in wrong.KINDS))
        if not right and options.part == "dev":
            show(f"{mode}-{kind.__name__}-{number}", case, found, options.pictures)
    return results


def show(name: str, case: Case, found: Verdict, folder: Path | None) -> None:
    print(f"{'FALSE ALARM' if found.fails else 'MISSED'} {name} {case.what}", flush=True)
    for difference in found.differences[:3]:
        print(f"    {'fails' if difference.fails else 'reported'}, {difference.kind}: {difference.message}")
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        found.save_picture(folder / f"{name}.png")
        for side, run in (("recorded", found.recorded), ("live", found.live)):
            for when, screen in (("before", run.before), ("after", run.after)):
                (folder / f"{name}-{side}-{when}.jpg").write_bytes(screen.image)
                if screen.xml:
                    (folder / f"{name}-{side}-{when}.xml").write_bytes(screen.xml)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m tools.benchmarks.verdicts", description=__doc__)
    add = parser.add_argument
    add("--part", choices=PARTS, default="test", help="which half of the apps; work on the judge with dev alone")
    add("--kinds", nargs="+", choices=KINDS, default=KINDS, metavar="KIND", help=", ".join(KINDS))
    add(
        "--sample",
        type=int,
        metavar="N",
        help="cases of each kind; {tree} with a tree and {pixels} from pixels".format(**CASES_A_KIND),
    )
    add("--tree", dest="modes", action="append_const", const="tree", help="only with the tree")
    add("--pixels", dest="modes", action="append_const", const="pixels", help="only from pixels")
    add("--pictures", type=Path, metavar="FOLDER", help="save the screens of misjudged development cases there")
    return parser.parse_args()


if __name__ == "__main__":
    main()
