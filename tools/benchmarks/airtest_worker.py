"""Runs in Airtest's own environment: answers one case a line on stdin with its image matching, never its devices."""

import json
import logging
import sys
import time

import cv2
from airtest import aircv
from airtest.core.cv import Template


def answer(case: dict) -> dict:
    """The template is cut beforehand, and carries its resolution. Its place, if given, narrows the search."""
    was = aircv.imread(case["was"])
    height, width = was.shape[:2]
    x1, y1, x2, y2 = (round(edge * side / 1000) for edge, side in zip(case["crop"], (width, height) * 2, strict=True))
    place = ((x1 + x2 - width) / 2 / width, (y1 + y2 - height) / 2 / width)
    template = Template("crop.png", record_pos=place if case["place"] else None, resolution=(width, height))
    template._imread = lambda: was[y1:y2, x1:x2]
    start, cpu = time.perf_counter(), time.process_time()
    now = aircv.imread(case["now"])
    found = template.match_in(now)
    return {
        "point": found and [found[0] * 1000 / now.shape[1], found[1] * 1000 / now.shape[0]],
        "ms": (time.perf_counter() - start) * 1000,
        "cpu_ms": (time.process_time() - cpu) * 1000,
    }


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    cv2.setNumThreads(1)
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
