"""How an export grows with its input, and whether Hugging Face `datasets` loads it after a move.

python -m tools.benchmarks.dataset [--loader PYTHON_WITH_DATASETS]
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

_STEPS = 20
_LOAD = """
import datasets, json, os
for name, about in json.load(open("dataset_info.json")).items():
    rows = datasets.load_dataset("json", data_files=about["file_name"], cache_dir="../cache")["train"]
    assert set(about["columns"].values()) <= set(rows.column_names)
    if "images" in about["columns"]:
        assert rows.cast_column("images", datasets.Sequence(datasets.Image()))[0]["images"][0].size
    print(name, len(rows))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loader")
    loader = parser.parse_args().loader
    with tempfile.TemporaryDirectory() as scratch:
        costs = [measure(Path(scratch) / str(steps), steps) for steps in (2000, 20_000)]
        print(
            f"10x the steps: {costs[1][0] / costs[0][0]:.1f}x the CPU time, {costs[1][1] / costs[0][1]:.2f}x the memory"
        )
        if loader:
            moved = (Path(scratch) / "2000" / "out").rename(Path(scratch) / "moved")
            subprocess.run([loader, "-c", _LOAD], cwd=moved, check=True, env={**os.environ, "HF_HUB_OFFLINE": "1"})


def measure(folder: Path, steps: int) -> tuple[float, int]:
    for number in range(steps // _STEPS):
        write_trace(folder / "in" / f"{number:04}", number)
    (folder / "in" / "0001" / "actions.json").write_text("{")
    command = [sys.executable, "-m", "agent", "dataset", "export", str(folder / "in"), "--out", str(folder / "out")]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{steps} steps: exit {status}, {seconds:.1f} s of CPU, peak {usage.ru_maxrss // 1024} MB", flush=True)
    return seconds, usage.ru_maxrss


def write_trace(folder: Path, number: int) -> None:
    folder.mkdir(parents=True)
    click = {"type": "click", "position_x": 100, "position_y": 200, "bounds": [50, 150, 150, 250]}
    actions = [*[click] * (_STEPS - 1), {"type": "done"}]
    react = [
        {
            "reasoning": f"Row {step} is next.",
            "function": {"name": "click", "parameters": {"target_element": f"row {step}"}},
        }
        for step in range(_STEPS)
    ]
    about = {"app_name": f"app {number % 9}", "task_description": f"task {number}", "actions": actions}
    (folder / "actions.json").write_text(json.dumps(about))
    (folder / "react.json").write_text(json.dumps(react))
    for step in range(_STEPS):
        picture = io.BytesIO()
        Image.new("RGB", (224, 392), (step * 12, 90, 160)).save(picture, "JPEG", comment=f"{number}")  # each its own
        (folder / f"{step + 1}.jpg").write_bytes(picture.getvalue())


if __name__ == "__main__":
    main()
