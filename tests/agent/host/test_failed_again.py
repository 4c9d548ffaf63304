from tests.agent.host.test_true_greens import FAILS, ONCE, address, phone, replay  # noqa: F401
from tests.farm_rig import write_sale

# ruff: noqa: F811


def test_a_replay_that_played_nothing_does_not_free_a_payment(replay, project):
    write_sale(project / "flows/pay", "pay", ONCE, steps=FAILS)
    write_sale(project / "bad", "bad", steps=FAILS)
    assert replay() == (1, ["pay"])
    assert replay("--setup", "bad")[1] == ["bad"]
    assert replay("--failed") == (1, [])


def test_failed_plays_a_flow_that_has_not_passed_with_these_values(replay, project):
    write_sale(project / "flows/a", "a", "params: {note: x}")
    assert replay() == (0, ["a"])
    assert replay("--failed", "--set", "note=y") == (0, ["a"])
    assert replay("--failed", "--set", "note=y") == (0, [])


def test_junit_overwrites_nothing_but_a_report(replay, project):
    write_sale(project / "flows/a", "a")
    assert replay("--junit", "flows/a/flow.yaml") == (2, [])
    assert (project / "flows/a/flow.yaml").exists()


def test_a_pass_in_one_language_or_under_laxer_flags_does_not_stand_for_another(replay, project):
    write_sale(project / "flows/a", "a")
    assert replay("--locale", "en-GB") == (0, ["a"])
    assert replay("--failed") == (0, ["a"])
    assert replay("--failed", "--fail-on-heal") == (0, ["a"])
    assert replay("--failed") == (0, [])
