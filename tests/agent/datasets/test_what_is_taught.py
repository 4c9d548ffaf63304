"""What reaches training data, and what must not."""

import json
import shutil
from itertools import count

import pytest

from agent.datasets.annotating import annotate_locally
from agent.datasets.exporting import Exporter
from agent.datasets.importing import import_trace
from agent.datasets.options import ExportOptions
from agent.datasets.redacting import Redactor
from agent.datasets.sources import read_traces
from devices.virtual.apps.shop import PASSWORD
from grounding.ranking.grounder import Grounder
from grounding.served import Endpoint
from tasks.mobiagent import read_mobiagent
from tasks.reviews import Review, add_review


def trace_at(folder):
    (trace,) = read_traces([folder], lambda folder, error: pytest.fail(str(error)))
    return trace


@pytest.fixture
def export(tmp_path):
    outs = (tmp_path / f"export{number}" for number in count())

    def export(*folders, **recipe):
        out = next(outs)
        exporter = Exporter(
            out, ExportOptions(**{"test_share": 0, **recipe}), Endpoint(), Redactor([], Grounder()), print
        )
        return out, exporter.export(folders)

    return export


def taught(out):
    """Each decision as its target, or else its action."""
    calls = (json.loads(entry["output"])["function"] for entry in json.loads((out / "decider_train.json").read_bytes()))
    return [call["parameters"].get("target_element", call["name"]) for call in calls]


def test_a_run_its_flow_and_its_replay_are_taught_once_and_without_checks(agent, shop, flow, export):
    run = agent.run("open Shop, tap Cart and check that Your cart is shown", save=flow).folder
    replay = agent.replay(flow).folder
    out, tally = export(flow, run, replay)
    assert sorted(taught(out)) == ["Cart", "done", "open_app"]
    assert tally.dropped["duplicate traces"] == 1


@pytest.mark.parametrize("split_by", ["trace", "app"])
def test_near_copies_fall_on_one_side_of_the_split(agent, shop, flow, split_by):
    run = agent.run("open Shop, tap Account and type ${user} into Email", params={"user": "ann"}, save=flow).folder
    shop.build = 2
    traces = [trace_at(folder) for folder in (run, flow, agent.replay(flow).folder)]
    assert len({trace.digest for trace in traces}) == 3
    recipes = [ExportOptions(seed=seed, test_share=0.5, split_by=split_by) for seed in range(20)]
    assert {frozenset(map(recipe.side, traces)) for recipe in recipes} == {frozenset(["train"]), frozenset(["test"])}


def test_a_run_whose_screens_were_dropped_does_not_hide_its_duplicate(agent, shop, tmp_path, export):
    run = agent.run("open Shop and tap Cart").folder
    older = shutil.copytree(run, tmp_path / "older", ignore=shutil.ignore_patterns("screens"))
    assert export(older)[1].sources == {}
    assert taught(export(older, run)[0]) == ["open_app", "Cart", "done"]


def test_a_rejected_tap_and_what_follows_are_never_taught(agent, shop, flow, export):
    agent.run("open Shop, tap Cart and tap Products", save=flow)
    shop.build = 2
    healed = agent.replay(flow).folder
    add_review(healed, Review(step=2, verdict="rejected"))
    assert taught(export(healed, with_failed=True, with_unreviewed=True)[0]) == ["open_app"]

    add_review(healed, Review(step=2, verdict="rejected", point=(500, 960)))
    annotate_locally(trace_at(healed), Grounder())
    assert export(healed)[1].entries["preference_train"] == 1


def test_a_wrong_turn_is_not_taught_unless_the_task_asks_for_it(agent, shop, flow, export):
    task = "open Shop, tap Cocoa, go back and tap Cart"
    agent.run(task, save=flow)
    assert taught(export(flow)[0]) == ["Cocoa", "back", "Cart", "done"]
    file = flow / "flow.yaml"
    file.write_text(file.read_text().replace(task, "see the cart"))
    out, tally = export(flow)
    assert (taught(out), tally.entries["grounder_point_train"]) == (["back", "Cart", "done"], 2)

    file.write_text(file.read_text() + "  - tap: Checkout\n")
    assert taught(export(flow)[0]) == ["back", "Cart"]


def test_an_outside_trace_loses_its_password_and_its_failed_done(agent, shop, tmp_path, export):
    run = agent.run("open Shop, tap Account and type ${password} into Password", secrets={"password": PASSWORD}).folder
    (outside,) = (path for path in export(run, format="mobiagent")[0].iterdir() if path.is_dir())
    for file in outside.glob("*.json"):
        file.write_text(file.read_text().replace("${password}", PASSWORD).replace('"success"', '"failed"'))

    imported = import_trace(read_mobiagent(outside), tmp_path / "in")
    assert not any(PASSWORD.encode() in file.read_bytes() for file in imported.rglob("*.*"))
    assert PASSWORD not in repr(
        [trace_at(outside).task, *(trace_step.action for trace_step in trace_at(outside).steps)]
    )
    assert taught(export(outside, with_failed=True)[0])[-1] == "input"
