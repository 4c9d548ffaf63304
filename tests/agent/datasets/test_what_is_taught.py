"""What reaches training data, and what must not."""

import json
import shutil
from itertools import count

import pytest

from agent.datasets.annotating import annotate_locally
from agent.datasets.checking import Checker
from agent.datasets.exporting import Exporter
from agent.datasets.importing import import_trace
from agent.datasets.options import ExportOptions
from agent.datasets.redacting import Redactor
from agent.datasets.sources import read_traces
from devices.actions import Click, Input
from devices.geometry import Point
from devices.virtual.apps.shop import PASSWORD
from grounding.ranking.grounder import Grounder
from grounding.served import Endpoint
from tasks.mobiagent import read_mobiagent
from tasks.reviews import Review, add_review
from tasks.traces import Trace, TraceStep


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
    assert len({trace.digest for trace in traces}) > 1 and traces[0].task.endswith("type ann into Email")
    recipes = [ExportOptions(seed=seed, test_share=0.5, split_by=split_by) for seed in range(20)]
    assert {frozenset(map(recipe.side, traces)) for recipe in recipes} == {frozenset(["train"]), frozenset(["test"])}


def test_a_run_whose_screens_were_dropped_does_not_hide_its_duplicate(agent, shop, tmp_path, export):
    run = agent.run("open Shop, tap Cart and check that Your cart is shown").folder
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
    assert taught(export(flow)[0]) == ["Cocoa", "back", "Cart"]  # nothing verified its ending
    file = flow / "flow.yaml"
    file.write_text(file.read_text().replace(task, "see the cart"))
    out, tally = export(flow)
    assert (taught(out), tally.actions["locate"]) == (["back", "Cart", "done"], 4)

    file.write_text(file.read_text() + "  - tap: Checkout\n")
    out, tally = export(flow)
    assert (taught(out), tally.dropped["steps with no recording"]) == (["back", "Cart"], 1)


def test_an_outside_trace_loses_its_password_and_its_failed_done(agent, shop, tmp_path, export):
    task = "open Shop, tap Account, type ${password} into Password and expect Sign in"
    run = agent.run(task, secrets={"password": PASSWORD}).folder
    (outside,) = (path for path in export(run, format="mobiagent")[0].iterdir() if path.is_dir())
    for file in outside.glob("*.json"):
        file.write_text(file.read_text().replace("${password}", PASSWORD).replace('"success"', '"failed"'))

    imported = import_trace(read_mobiagent(outside), tmp_path / "in")
    assert not any(PASSWORD.encode() in file.read_bytes() for file in imported.rglob("*.*"))
    assert PASSWORD not in repr(
        [trace_at(outside).task, *(trace_step.action for trace_step in trace_at(outside).steps)]
    )
    assert taught(export(outside, with_failed=True)[0])[-1] == "input"


def test_a_password_leaves_a_trace_that_has_no_view_tree(tmp_path):
    steps = [
        TraceStep(Click(Point(500, 300)), description="the Password field"),
        TraceStep(Input("quince2846")),
        TraceStep(Input("Paris")),
    ]
    trace = Trace(tmp_path, "Sign in with quince2846", steps).without_passwords()
    assert [trace.task, *(step.action.text for step in trace.steps[1:])] == [
        "Sign in with ${password}",
        "${password}",
        "Paris",
    ]


def rewrite_steps(run, change):
    file = run / "steps.jsonl"
    file.write_text(
        "".join(json.dumps(step | change(step)) + "\n" for step in map(json.loads, file.read_text().splitlines()))
    )


def test_an_error_on_the_last_screen_never_teaches_done(agent, shop, export):
    run = agent.run("open Shop, tap Account, type ann into Email and tap Sign in").folder
    out, tally = export(run)
    (entry,) = json.loads((out / "decider_train.json").read_bytes())
    assert taught(out) == ["give_up"] and 'the app shows the error "Wrong email or password"' in entry["instruction"]

    # The same steps, from a tool that takes them for a success.
    (outside,) = (path for path in export(run, format="mobiagent", with_failed=True)[0].iterdir() if path.is_dir())
    for file in outside.glob("*.json"):
        file.write_text(file.read_text().replace('"failed"', '"success"'))
    out, tally = export(outside)
    assert (taught(out)[-1], tally.dropped["endings on an error"]) == ("Sign in", 1)
    assert [problem.kind for problem in Checker(Grounder()).problems(trace_at(outside))] == ["false done"]
    assert "Wrong email" in export(outside, format="mobiagent")[1].inexpressible[outside.name]


def test_giving_up_is_taught_only_where_no_screen_had_a_word_of_the_target(agent, shop, export):
    out, tally = export(agent.run("open Shop, tap Cocoa and tap Imprint").folder)
    assert (taught(out), tally.actions["refuse"]) == (["give_up"], 2)
    assert not export(agent.run("open Shop, tap Cocoa and tap Cart").folder)[1].entries


def test_a_step_is_dropped_only_if_no_word_answered_it_and_is_then_counted(agent, shop, export):
    run = agent.run("open Shop, tap Cocoa, tap Add to cart and CLICK [500,700]").folder
    rewrite_steps(run, lambda step: {"outcome": "unchanged"} if step["description"] == "Add to cart" else {})
    out, tally = export(run)
    assert (taught(out), tally.dropped["steps that changed nothing"]) == (["open_app", "Cocoa", "Add to cart"], 1)


@pytest.mark.parametrize(
    "action",
    ["TWO_FINGERS [300,300] to [100,300] and [600,300] to [800,300]", "SWIPE [100,300] to [900,300] via [500,900]"],
)
def test_a_gesture_that_no_dialect_has_is_not_exported_as_another(agent, shop, export, action):
    run = agent.run("open Shop, tap Cocoa and tap Add to cart").folder
    rewrite_steps(run, lambda step: {"action": action} if step["description"] == "Cocoa" else {})
    out, tally = export(run)
    assert taught(out) == ["open_app", "Add to cart"] and sum("cannot ask for" in why for why in tally.dropped) == 1
    assert export(run, format="mobiagent")[1].inexpressible[run.name].startswith("step 2 is")


def test_a_saved_switch_passes_the_check_and_is_not_tapped_if_it_was_on_already(agent, tmp_path, export):
    for name, taps in (("off", ["Display", "Dark theme"]), ("on", ["Display"])):
        agent.run("turn on dark theme", save=tmp_path / name)
        assert not list(Checker(Grounder()).problems(trace_at(tmp_path / name)))
        assert taught(export(tmp_path / name)[0]) == [*taps, "done"]


def test_a_flow_teaches_opening_its_app_on_another_app_s_screen(agent, shop, tmp_path, export):
    for name, task in (("a", "open Shop and tap Cart"), ("b", "open Settings and tap Display")):
        agent.run(task, save=tmp_path / name)
    entries = json.loads((export(tmp_path / "a", tmp_path / "b")[0] / "decider_train.json").read_bytes())
    cart, display, *launches = entries
    assert [json.loads(it["output"])["function"]["parameters"]["app_name"] for it in launches] == ["Shop", "Settings"]
    assert [it["images"] for it in launches] == [display["images"], cart["images"]]


def test_the_builder_gets_only_what_it_takes(agent, shop, export):
    plain = agent.run("open Shop, tap Cocoa, tap Add to cart and expect In your cart: 1").folder
    with_back = agent.run("open Shop, tap Cocoa and go back").folder
    out, tally = export(plain, with_back, format="mobiagent")
    assert tally.inexpressible == {with_back.name: "step 3 is BACK, for which the builder has no action"}
    (folder,) = (path for path in out.iterdir() if path.is_dir())
    about, react = (json.loads((folder / name).read_bytes()) for name in ("actions.json", "react.json"))
    assert (about["app_name"], [it["type"] for it in about["actions"]]) == ("Shop", ["click", "click", "done"])
    assert [it["function"]["parameters"] for it in react] == [
        {"target_element": "Cocoa"},
        {"target_element": "Add to cart"},
        {"status": "success"},
    ]
    assert sorted(path.name for path in folder.glob("*.jpg")) == ["1.jpg", "2.jpg", "3.jpg"]


def test_an_unverified_ending_does_not_come_back_as_done_through_the_builder_s_format(agent, shop, tmp_path, export):
    out, tally = export(agent.run("open Shop and tap Cocoa").folder, format="mobiagent")
    (folder,) = (path for path in out.iterdir() if path.is_dir())
    assert [it["type"] for it in json.loads((folder / "actions.json").read_bytes())["actions"]] == ["click"]
    assert (len(list(folder.glob("*.jpg"))), tally.dropped["endings that nothing verified"]) == (1, 1)
    assert taught(export(import_trace(read_mobiagent(folder), tmp_path / "in"))[0]) == ["Cocoa"]


def test_the_steps_of_a_form_say_why_and_closing_its_keyboard_costs_no_trace(agent, shop, export):
    run = agent.run("open Shop, tap Account, type ann into Email, go back and expect Sign in").folder
    answers = [json.loads(it["output"]) for it in json.loads((export(run)[0] / "decider_train.json").read_bytes())]
    focus, typing, back = (answer["reasoning"] for answer in answers[2:5])
    assert '"ann" can be typed' in focus and "fill in Email" in typing and "keyboard is up" in back
    assert export(run, format="mobiagent")[1].traces == 1


def test_a_removal_ends_on_what_is_gone(agent, virtual, shop, export):
    virtual.launch(shop.package)
    shop.cart.append("Cocoa")
    out, _ = export(agent.run("tap Cart, then remove Cocoa").folder)
    done = json.loads(json.loads((out / "decider_train.json").read_bytes())[-1]["output"])
    assert done["reasoning"].startswith('"Cocoa" is gone')
