"""Scores the icon package alone on the `icon` cases of a case file: python -m tools.training.measure_icons CASES"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from statistics import median

from devices.geometry import Box
from devices.screen import Screen
from grounding.perception.icons import icon_scores, propose, read_icons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    path = parser.parse_args().cases
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    counts, proposing, reading = Counter(), [], []
    for case in (case for case in cases if case.get("kind") == "icon" and case.get("box")):
        screen = Screen.load(path.parent / case["image"])
        _ = screen.pixels  # decoding is not what is timed
        started = time.process_time()
        boxes = propose(screen)
        proposed = time.process_time()
        icons = read_icons(screen, boxes)
        proposing.append(proposed - started)
        reading.append((time.process_time() - proposed) / max(len(boxes), 1))

        right = [Box(*case["box"]).contains(box.center) for box in boxes]
        language = case.get("lang", "all")
        counts[language, "cases"] += 1
        counts[language, "proposed"] += any(right)
        counts[language, "first"] += any(right) and right[icon_scores(icons, case["description"]).argmax()]
    for language in sorted({language for language, _ in counts}):
        print(f"{language}:", ", ".join(f"{counts[language, what]} {what}" for what in ("cases", "proposed", "first")))
    print(f"median processor time: {median(proposing) * 1000:.0f} ms a frame, {median(reading) * 1000:.2f} ms a crop")


if __name__ == "__main__":
    main()
