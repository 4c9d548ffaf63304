"""Trials of writers that meet, or are killed. Each yields what it finds wrong in the files afterwards."""

import contextlib
import os
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from agent.repair.reviewing import pending_reviews
from devices.errors import UsageError
from devices.geometry import Point
from devices.virtual import person
from devices.virtual.server import serve
from tasks.flows.reading import read_flow
from tasks.flows.writing import save_run, write_flow
from tasks.parameters import Parameters
from tasks.reviews import read_reviews
from tasks.runs import read_run
from tools.benchmarks.soak.judges import Violation
from tools.benchmarks.soak.phone import WatchedPhone
from tools.benchmarks.soak.workspace import Workspace, contents

_AGENT = [sys.executable, "-B", "-m", "agent"]
_MOST_TAPS = 30  # by which a recording must have saved a step


def reviews_at_once(space: Workspace, chance: random.Random) -> Iterator[Violation]:
    """Two people judge each heal. One verdict a heal has to be taken, and has to be in the flow."""
    asked = [*pending_reviews(space.home, None), *pending_reviews(space.home, None)]
    taken = _at_once([chance.choice((question.accept, question.reject)) for question in asked], chance)
    flow, reviews = read_flow(space.flow), read_reviews(space.replay_run)
    for heal in space.heals:
        accepted = sum(ok for question, ok in zip(asked, taken, strict=True) if question.latest.record == heal)
        step, verdict = flow.step(heal.flow_step), reviews[heal.number].verdict if heal.number in reviews else None
        looks = step.recorded_taps()[1:] if verdict == "accepted" else step.forbidden_taps()
        if (accepted, len(looks)) != (1, 1):
            yield Violation(
                "lost work", f"{accepted} verdicts on {step.words} were taken, and the flow has {len(looks)}"
            )


def saves_at_once(space: Workspace, chance: random.Random) -> Iterator[Violation]:
    """Several runs are saved into one folder. One has to be there, whole, and the others refused."""
    run = read_run(space.task_run)
    runs = [replace(run, header=run.header.model_copy(update={"task": f"task {number}"})) for number in range(3)]
    saved = _at_once([partial(save_run, each, space.out, Parameters()) for each in runs], chance)
    winners = [each.header.task for each, ok in zip(runs, saved, strict=True) if ok]
    flow = read_flow(space.out)
    if winners != [flow.task] or len(flow.steps) != len(read_flow(space.flow).steps):
        yield Violation("lost work", f"{winners} were saved, and the folder has {len(flow.steps)} steps of {flow.task}")


def edits_while_recording(space: Workspace, chance: random.Random) -> Iterator[Violation]:
    """Steps are appended to a flow while a person writes others into it and accepts its heals."""
    run, file, open_questions = read_run(space.task_run), space.flow / "flow.yaml", pending_reviews(space.home, None)
    steps, written = [step for step in run.steps if step.action not in (None, "DONE")], []
    first_count = len(read_flow(file).steps)
    with ThreadPoolExecutor() as pool, write_flow(space.flow, "", Parameters(), append=True) as writer:
        accepted = 0
        for step in steps:
            if chance.random() < 0.5:
                written.append(f"line {step.number}")
                file.write_text(f"{file.read_text()}  - expect: {written[-1]}\n")
            review = pool.submit(open_questions.pop().accept) if open_questions and chance.random() < 0.5 else None
            writer.add(step, run.screen(step))
            accepted += bool(review and review.result())
        writer.finish(run.screen(run.ending))
    kept = read_flow(file).steps
    found = len(kept) - first_count, [s.words for s in kept if s.kind == "expect"], sum(len(s.also) for s in kept)
    if found != (expected := (len(steps) + len(written), written, accepted)):
        yield Violation("lost work", f"new steps, written checks and amendments are {found}, not {expected}")


def killed_export(space: Workspace, chance: random.Random) -> Iterator[Violation]:
    """After the kill and a retry, the dataset has to be what an undisturbed export writes."""
    export = ["dataset", "export", str(space.task_run), "--format", chance.choice(("alpaca", "mobiagent")), "--out"]
    space.command(*export, reference := space.folder / "reference")
    with _process(space, *export, str(space.out)) as process:
        while process.poll() is None and not any(space.out.rglob("*.jpg")):
            time.sleep(0.001)
        time.sleep(chance.random() * 0.03)
    code, _ = space.command(*export, space.out)  # refused if the kill came too late
    if contents(space.out) != contents(reference):
        yield Violation("lost work", f"the retry of a killed export ended with {code}, and left another dataset")


def killed_task_list(space: Workspace, chance: random.Random) -> Iterator[Violation]:
    """A task whose recording was killed must not be a flow."""
    (tasks := space.folder / "tasks.txt").write_text("order a drink\n")
    phone, flags = WatchedPhone(), ["--app", "com.example.shop", "--tasks", str(tasks), "--out", str(space.out)]
    with serve(phone) as address, _process(space, "collect", "--adb", str(address), *flags) as process:
        next(line for line in process.stdout if line.startswith("Recording."))
        for _ in range(_MOST_TAPS):
            person.touch(phone, Point(chance.randrange(100, 500), chance.randrange(300, 700)))
            time.sleep(1)
            if any(space.out.glob("*/*.yaml")):
                break
    if flows := list(space.out.glob("*/flow.yaml")):
        yield Violation("false pass", f"half a task is left as {flows[0]}")
    elif not any(space.out.glob("*/unfinished.yaml")):
        yield Violation("lost work", "the steps of a killed recording are gone")


def _at_once(calls: Sequence[Callable[[], object]], chance: random.Random) -> list[bool]:
    """Whether each call went through, or was refused."""
    start = threading.Barrier(len(calls))

    def attempt(call: Callable[[], object], delay: float) -> bool:
        start.wait()
        time.sleep(delay)
        try:
            call()
        except UsageError:
            return False
        return True

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(attempt, calls, [chance.choice((0, 0, 0.05)) * chance.random() for _ in calls]))


@contextlib.contextmanager
def _process(space: Workspace, *words: str) -> Iterator[subprocess.Popen[str]]:
    """An `agent` command, which is killed when the block ends."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = os.environ | {"AGENT_HOME": str(space.home)}
    with subprocess.Popen([*_AGENT, *words], env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
