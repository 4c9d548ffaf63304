"""Time against a stock rapidocr pass, time on a huge tree, and peak memory.

One description a screen, taking the kinds in turn. Models are loaded beforehand on both sides; every cache of
screens, crops and texts is emptied before each locate, and both sides decode the screenshot themselves. Stock
rapidocr has its own settings, but one thread: idle threads would spin, and count against it. Ours is as shipped.

With the tree, the slow cases are those that it cannot answer, which go on to the pixels. Memory is the peak of a
fresh process that locates on every screen in both ways. The large trees are lists with no screenshot. All times
are CPU times.
"""

import resource
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import repeat
from pathlib import Path
from statistics import mean, median

from devices.screen import Screen
from grounding.ranking.grounder import Grounder
from tasks.cases import Case, read_cases
from tools.benchmarks import healing_scale
from tools.benchmarks.caches import forgetter
from tools.benchmarks.figures import amount, ratio, report
from tools.benchmarks.setting import data, in_parallel

_ON_A_LIST = {"a neighbour": "Add next to Item {}", "an order": "the last Add button", "absent": "the checkout button"}


def sample(folder: Path) -> list[Case]:
    by_screen = defaultdict(list)
    for case in read_cases(folder / "grounding.jsonl"):
        by_screen[case.image].append(case)
    return [cases[index % len(cases)] for index, cases in enumerate(by_screen.values())]


def cold_locate(grounder: Grounder, forget: Callable[[], None], screen: Screen, description: str) -> float:
    forget()
    start = time.process_time()
    grounder.locate(screen, description)
    return (time.process_time() - start) * 1000


def measure_scale(locate: Callable[[Screen, str], float]) -> None:
    """Report processor time on a list of 10,000 nodes against one of 1,000."""

    def cost(nodes: int, form: str) -> float:
        screen = healing_scale.screen(nodes, healing_scale.CASES["distinct rows"], is_new=False)
        return locate(screen, form.format(healing_scale.rows_in(nodes) // 2))

    for kind, form in _ON_A_LIST.items():
        figure = ratio(cost(10_000, form), cost(1000, form), "ms")
        report(f"{kind}: time on 10,000 nodes against 1,000", figure.at_most(12))


def peak_megabytes(folder: Path) -> float:
    grounder = Grounder()
    for case in sample(folder):
        screen = case.load(folder)
        for seen in (screen, screen.without_tree()):
            grounder.locate(seen, case.description)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main() -> None:
    folder = data("grounding.jsonl").parent
    # In a process of its own, and before stock rapidocr has taken any memory.
    (peak,) = in_parallel([partial(peak_megabytes, folder)])
    report("peak memory", amount(peak, "MB").under(600))
    from rapidocr import RapidOCR

    settings = {"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    stock, grounder, cases = RapidOCR(params=settings), Grounder(notify=print), sample(folder)
    stock(cases[0].load(folder).image)
    for case in cases[:5]:
        grounder.locate(case.load(folder).without_tree(), "go back")
    ms, locate = defaultdict(list), partial(cold_locate, grounder, forgetter(grounder))
    for case in cases:
        screen = case.load(folder)
        start = time.process_time()
        stock(screen.image)
        ms["stock rapidocr"].append((time.process_time() - start) * 1000)
        ms["pixels"].append(locate(screen.without_tree(), case.description))
        ms["tree"].append(locate(screen, case.description))
    theirs = ms["stock rapidocr"]
    for mode, most in (("pixels", 0.25), ("tree", 0.2)):
        for average in (median, mean):
            figure = ratio(average(ms[mode]), average(theirs), "ms")
            report(f"{mode}: {average.__name__} CPU time against stock rapidocr", figure.at_most(most))
        report(f"{mode}: the same on the worst screen", max(map(ratio, ms[mode], theirs, repeat("ms"))))
    measure_scale(locate)


if __name__ == "__main__":
    main()
