"""`--learn`, and how a flow's screens are stored."""

import shutil

from agent import Agent
from agent.repair.learning import learn
from agent.repair.reviewing import pending_reviews
from devices.virtual.demo import demo_phone
from devices.virtual.server import serve
from tasks.flows.reading import read_flow
from tasks.runs import read_run
from tests.command import run_command

STEPS = """
    # a comment that stays
    - tap: {text: Add, next to: Steel kettle}
    - tap: {text: Cart}
    - tap: Checkout
    - back
    """


def learnt(play, tmp_path, steps=STEPS):
    result = play(steps)
    assert result.passed, result.reason
    learn(read_run(result.folder), read_flow(tmp_path / "flows/test"))
    return tmp_path / "flows/test"


def test_a_learnt_flow_catches_a_wrong_total_with_no_assertion(play, agent, shop, tmp_path):
    flow = learnt(play, tmp_path)
    assert "# a comment that stays" in (flow / "flow.yaml").read_text()
    assert all(step.screen and step.after for step in read_flow(flow).steps)
    shop.clear_data()
    result = agent.replay(flow)
    assert result.passed and "unverified" not in result.reason, result.reason
    shop.clear_data()
    shop.total = lambda: 93
    assert "$39.00, now $93.00" in agent.replay(flow).reason


def test_a_learnt_selector_heals_and_an_accepted_heal_renames_it(play, tmp_path, home):
    flow = learnt(play, tmp_path, "- tap: {text: Add, next to: Cocoa}\n- tap: {text: Cart}\n- tap: Checkout")
    with serve(demo_phone(build=2)) as address, Agent(adb=str(address), step_timeout=2) as agent:
        result = agent.replay(flow)
        assert result.passed and "2 healed" in result.reason, result.reason
    for heal in pending_reviews(home, None):
        heal.accept()
    with serve(demo_phone(build=2)) as address, Agent(adb=str(address), step_timeout=2) as agent:
        assert "none healed" in agent.replay(flow).reason
    steps = read_flow(flow).steps
    assert [step.words for step in steps[1:]] == ["{text: My cart}", "Go to checkout"]
    assert {file.stem for file in (flow / "screens").iterdir()} == {name for it in steps for name in it.screen_names()}


def test_a_result_that_may_vary_is_not_learnt(play, tmp_path):
    steps = "- tap: Cart\n- if: Your cart is empty\n  then: [{tap: Products}, {tap: Account}]"
    first, condition = read_flow(learnt(play, tmp_path, steps)).steps
    assert first.screen and not first.after and all(step.after for step in condition.steps)


def test_a_screen_is_stored_once(play, tmp_path):
    flow = learnt(play, tmp_path, "- tap: Cart\n- tap: Products\n- tap: Cart\n- tap: Products")
    assert len(list((flow / "screens").iterdir())) == 4


def test_the_example_suite_passes_and_still_does_once_learnt(address, shop, pytestconfig, put, tmp_path):
    shutil.copytree(pytestconfig.rootpath / "examples/shop", tmp_path / "suite")
    for flags in (["--learn"], ["--fail-on-heal"]):
        done = run_command("replay", "suite", *flags, "--adb", address)
        assert done.returncode == 0 and "3 passed" in done.stdout, done.stdout + done.stderr
    assert read_flow(tmp_path / "suite/search").steps[1].after
