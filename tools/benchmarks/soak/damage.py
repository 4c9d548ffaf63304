"""Trials of damaged files. Each yields what the commands that read them got wrong."""

import random
from collections.abc import Iterator

from devices.errors import UsageError
from tasks.flows.reading import read_flow
from tasks.reviews import Review, add_review
from tools.benchmarks.soak.judges import Violation
from tools.benchmarks.soak.workspace import Workspace, contents


def damaged_record(space: Workspace, chance: random.Random) -> Iterator[Violation]:
    """`dataset check` has to name the run, and neither an export nor the statistics may take it."""
    run = space.task_run
    add_review(run, Review(step=1, verdict="accepted"))
    _, before = space.command("stats")  # which also fills the index
    file = run / chance.choice(("steps.jsonl",) * 4 + ("reviews.jsonl", "run.json", "result.json"))
    harm = chance.choice((_cut_line, _zeroed, *[_lost_line, _cut_file] * (file.name == "steps.jsonl")))
    file.write_bytes(harm(file.read_bytes(), chance))
    what = f"{file.name} after {harm.__name__}"
    if "broken" not in _problems(space, run):
        yield Violation("unnoticed damage", f"dataset check passes {what}")
    if space.command("dataset", "export", run, "--with-failed", "--out", space.out)[1]["traces"]:
        yield Violation("unnoticed damage", f"dataset export takes {what}")
    if space.command("stats")[1]["runs"] != before["runs"] - 1:
        yield Violation("unnoticed damage", f"stats counts {what}")


def damaged_screen(space: Workspace, chance: random.Random) -> Iterator[Violation]:
    """A screen from before or after a heal is cut short. No command may carry it into the flow."""
    heal, before = chance.choice(space.heals), contents(space.flow)
    names = [f"{number:03}.*" for number in (heal.number, heal.number + 1)]
    file = chance.choice(sorted(file for name in names for file in (space.replay_run / "screens").glob(name)))
    file.write_bytes(_cut_file(file.read_bytes(), chance))
    code, _ = space.command("review", chance.choice(("--accept", "--reject")), f"{space.replay_run.name}:{heal.number}")
    if code and contents(space.flow) != before:
        yield Violation("lost work", f"a review that was refused for {file.name} changed the flow")
    space.command("retrain", "--threshold", "0")
    if file.read_bytes() in contents(space.flow).values():
        yield Violation("unnoticed damage", f"the damaged {file.name} was copied into the flow")
    try:
        for step in read_flow(space.flow).steps:
            step.recorded_taps(), step.forbidden_taps()
    except UsageError as error:
        yield Violation("lost work", str(error))


def _problems(space: Workspace, run: object) -> set[str]:
    return {problem["kind"] for problem in space.command("dataset", "check", run)[1]}


def _cut_file(content: bytes, chance: random.Random) -> bytes:
    return content[: chance.choice((0, *chance.sample(range(1, len(content) - 2), 4)))]


def _zeroed(content: bytes, chance: random.Random) -> bytes:
    start = chance.randrange(len(content) - 10)
    return content[:start] + bytes(8) + content[start + 8 :]


def _cut_line(content: bytes, chance: random.Random) -> bytes:
    """The line loses its end, from before its last quote."""
    lines = content.split(b"\n")
    place = chance.choice([place for place, line in enumerate(lines) if b'"' in line])
    lines[place] = lines[place][: lines[place].rindex(b'"')]
    return b"\n".join(lines)


def _lost_line(content: bytes, chance: random.Random) -> bytes:
    lines = content.splitlines(keepends=True)
    del lines[chance.randrange(len(lines))]
    return b"".join(lines)
