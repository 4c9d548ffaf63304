"""Time against a stock rapidocr pass, and peak memory: python -m tools.benchmarks.grounding_speed [DATA]

One description a screen, taking the kinds in turn. Models are loaded beforehand on both sides; every cache of
screens, crops and texts is emptied before each locate, and both sides decode the screenshot themselves.
"""

import gc
import multiprocessing
import resource
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import _lru_cache_wrapper
from pathlib import Path
from statistics import mean, median

from devices.screen import Screen
from grounding.locate import Grounder
from tasks.cases import Case, read_cases
from tools.benchmarks.grounding_fit import data_folder


def sample(folder: Path) -> list[Case]:
    by_screen = defaultdict(list)
    for case in read_cases(folder / "grounding.jsonl"):
        by_screen[case.image].append(case)
    return [cases[index % len(cases)] for index, cases in enumerate(by_screen.values())]


def cold_locate(grounder: Grounder, screen: Screen, description: str) -> float:
    grounder.forget()
    for cached in gc.get_objects():
        # Loaded models are cached without a size limit, and results with one.
        if isinstance(cached, _lru_cache_wrapper) and cached.cache_parameters()["maxsize"] and _is_ours(cached):
            cached.cache_clear()
    start = time.perf_counter()
    grounder.locate(screen, description)
    return time.perf_counter() - start


def _is_ours(function: object) -> bool:
    return getattr(function, "__module__", "").startswith("grounding")


def peak_megabytes(folder: Path) -> float:
    grounder = Grounder()
    for case in sample(folder):
        screen = case.load(folder)
        for seen in (screen, screen.without_tree()):
            grounder.locate(seen, case.description)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main(folder: Path) -> None:
    # In a process of its own, and before stock rapidocr has taken any memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        print(f"peak memory {fresh.submit(peak_megabytes, folder).result():.0f} MB")
    from rapidocr import RapidOCR

    stock, grounder, cases = RapidOCR(params={"Global.log_level": "error"}), Grounder(notify=print), sample(folder)
    stock(cases[0].load(folder).image)
    for case in cases[:20]:
        grounder.locate(case.load(folder).without_tree(), "go back")
    seconds = defaultdict(list)
    for case in cases:
        screen = case.load(folder)
        start = time.perf_counter()
        stock(screen.image)
        seconds["stock rapidocr"].append(time.perf_counter() - start)
        seconds["pixels"].append(cold_locate(grounder, screen.without_tree(), case.description))
        seconds["tree"].append(cold_locate(grounder, screen, case.description))
    print(f"{len(cases)} screens{'median ms':>15}{'mean ms':>10}   of stock: median   mean  worst")
    for name, times in seconds.items():
        ratios = [ours / theirs for ours, theirs in zip(times, seconds["stock rapidocr"], strict=True)]
        shares = f"{median(ratios):19.2f}{mean(times) / mean(seconds['stock rapidocr']):7.2f}{max(ratios):7.2f}"
        print(f"{name:15}{median(times) * 1000:10.0f}{mean(times) * 1000:10.0f}{shares}")


if __name__ == "__main__":
    main(data_folder(__doc__))
