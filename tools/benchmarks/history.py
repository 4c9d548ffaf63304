"""How `agent stats`, `agent report` and the disk budget scale with the history.

    python -m tools.benchmarks.history [--screens FOLDER]

The runs are made up: 20 steps each, over 40 flows, 8 phones and 100 days. Their screens are the demo's, or the JPEG
screenshots under --screens, hard-linked so that they take no room.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from devices.virtual.demo import demo_phone
from tasks.history import History
from tasks.records import AppBuild, Device, Ending, Expected, Header, Place, Step

STEPS = 20
REPEATS = 7


def make_run(home: Path, number: int, total: int, screens: list[Path], chance: random.Random) -> None:
    started, build = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=100 * number / total), 1 + 20 * number // total
    folder = home / "runs" / f"{started:%Y%m%d-%H%M%S}-{number:08x}"
    (folder / "screens").mkdir(parents=True)
    header = Header(
        kind="replay",
        task="Place an order",
        flow=f"flows/flow-{number % 40}",
        device=Device(serial=f"phone-{chance.randrange(8)}"),
        apps=[AppBuild(package="com.example.shop", version=f"{build}.0", version_code=build)],
        started=started,
    )
    status = chance.choices(["passed", "failed", "error"], [88, 10, 2])[0]
    steps = [make_step(step, status == "failed" and step == STEPS, chance) for step in range(1, STEPS + 1)]
    for step in steps:
        os.link(chance.choice(screens), folder / step.image)
    ending = Ending(status=status, reason=steps[-1].problem, ended=started + timedelta(seconds=chance.uniform(20, 40)))
    (folder / "run.json").write_text(header.model_dump_json())
    (folder / "steps.jsonl").write_text("".join(step.model_dump_json() + "\n" for step in steps))
    (folder / "result.json").write_text(ending.model_dump_json())


def make_step(number: int, fails: bool, chance: random.Random) -> Step:
    label, image, y = f"Button {number}", f"screens/{number:03}.jpg", chance.randrange(100, 900)
    place = Place(label=label, point=(500, y), box=(300, y - 30, 700, y + 30), method="direct", confidence=1)
    step = Step(number=number, action=None, description=label, flow_step=f"{number:06x}", image=image, nearest=[place])
    if fails:
        step.outcome, step.resolution, step.problem = "refused", "refused", f'"{label}" is not on the screen.'
    else:
        step.action, step.target, step.displacement = f"CLICK [500,{y}]", place, chance.randrange(200)
        step.resolution = "healed" if chance.random() < 0.03 else "direct"
    if step.resolution != "direct":
        step.expected = Expected(image=image, box=place.box)
    return step


def screenshots(source: Path | None) -> list[bytes]:
    if source:
        files = sorted(source.rglob("*.jpg"))
        return [file.read_bytes() for file in random.Random(0).sample(files, min(len(files), 200))]
    phone, shots = demo_phone(), []
    for package in phone.apps:
        phone.launch(package)
        shots += [phone.front.screenshot()] * 10  # a file takes only so many hard links
    return shots


def command(home: Path, *arguments: str) -> float:
    start, environment = time.perf_counter(), os.environ | {"AGENT_HOME": str(home)}
    subprocess.run([sys.executable, "-m", "agent", *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def budget_check(home: Path) -> float:
    start = time.perf_counter()
    History(home).keep_within(10**9)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screens", type=Path, help="a folder with JPEG screenshots")
    shots = screenshots(parser.parse_args().screens)
    with tempfile.TemporaryDirectory() as scratch:
        screens = [Path(scratch, f"{number}.jpg") for number in range(len(shots))]
        for file, shot in zip(screens, shots, strict=True):
            file.write_bytes(shot)
        homes = {total: Path(scratch, str(total)) for total in (1_000, 10_000)}
        for total, home in homes.items():
            chance = random.Random(total)
            for number in range(total):
                make_run(home, number, total, screens, chance)
        cold = [command(home, "stats") for home in homes.values()]
        # Taking turns, so that other load on the machine falls on both alike.
        turns = [[command(home, "stats") for home in homes.values()] for _ in range(REPEATS)]
        warm = [statistics.median(times) for times in zip(*turns, strict=True)]
        for (total, home), first, later in zip(homes.items(), cold, warm, strict=True):
            check = statistics.median(budget_check(home) for _ in range(REPEATS))
            report = command(home, "report", "--out", str(home / "report.html"))
            page = (home / "report.html").read_bytes()
            films = page.count(b'class="strip"')
            print(
                f"{total} runs: stats {first:.2f} s cold, {later:.2f} s warm; budget check {check * 1000:.0f} ms; "
                f"index {(home / 'history.sqlite').stat().st_size / 1e6:.1f} MB; "
                f"report {len(page) / 1e6:.1f} MB in {report:.1f} s, {films} film strips"
            )
        print(f"Warm stats takes {warm[1] / warm[0]:.2f} times as long on ten times the runs.")


if __name__ == "__main__":
    main()
