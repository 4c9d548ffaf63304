"""A till whose texts the tests change. A failure is settled once, the rerun is green, and another bug still fails."""

import os
import subprocess
import sys

import pytest
from lxml import etree

from agent import Agent, UsageError
from agent.repair.changed_results import changed_results
from agent.repair.reviewing import pending_reviews
from agent.repair.verdicts import undo
from devices.virtual.ui.view import Field
from grounding.ranking.grounder import Grounder
from tasks.flows.reading import read_flow
from tasks.history import History
from tasks.history.figures import count
from tests.command import json_of
from tests.till import install_till, record_till


@pytest.fixture
def till(virtual, address, flow, recorded_once):
    app = install_till(virtual)
    recorded_once(lambda: record_till(address, flow))
    file = flow / "flow.yaml"
    earlier, dash, last = file.read_text().rpartition("  - ")
    file.write_text(f"# Before a release\n{earlier}  # now pay\n{dash}{last}")
    return app


@pytest.fixture
def play(address, till, flow):
    def play(**texts):
        vars(till).update(texts)
        with Agent(adb=str(address), step_timeout=0.5) as agent:
            return agent.replay(flow)

    return play


def accept(home):
    (question,) = changed_results(home, None)
    return question.accept(Grounder())


def test_a_new_price_is_settled_once_for_every_run_and_every_later_step(play, till, flow, home):
    failures = [play(total="$15.00") for _ in range(2)]
    assert all("$12.00" in result.reason and "$15.00" in result.reason for result in failures)
    (question,) = json_of("review")
    assert (question["kind"], question["runs"]) == ("failure", 2)
    assert count(History(home).runs(kind="replay")).failure_reasons == {failures[0].differences[0].kind: 2}

    assert json_of("review", "--accept", question["id"])["diff"]
    assert {"# Before a release", "  # now pay"} < set((flow / "flow.yaml").read_text().splitlines())
    till.paid.clear()
    rerun = play()
    assert (rerun.passed, rerun.differences, till.paid) == (True, (), ["$15.00"]), rerun.reason
    assert changed_results(home, None) == pending_reviews(home, None) == []

    assert not play(total="$12.00").passed
    assert not play(total="$15.00", receipt="$12.00").passed
    assert not play(receipt=None, headline="Payment failed").passed


def test_undoing_an_accepted_result_brings_back_the_flow_and_its_screens(play, flow, home):
    def files():
        return {file: file.read_bytes() for file in flow.rglob("*.*")}

    recorded = files()
    play(receipt="$15.00")
    (failure,) = changed_results(home, None)
    failure.accept(Grounder())
    assert recorded.keys() - files().keys()
    undo(home, failure.id)
    assert (files(), [card.id for card in changed_results(home, None)]) == (recorded, [failure.id])


def test_a_price_that_changes_twice(play, home):
    for total in ("$15.00", "$1,200.00", "$12.00"):
        assert not play(total=total).passed
        accept(home)
        assert play().passed


def test_a_later_price_of_the_same_amount_is_not_taken_for_the_one_that_changed(virtual, address, flow, home):
    till = install_till(virtual, item="$12.00")
    record_till(address, flow)
    till.total = "$15.00"
    with Agent(adb=str(address), step_timeout=0.5) as agent:
        assert not agent.replay(flow).passed
        accept(home)
        assert (rerun := agent.replay(flow)).passed, rerun.reason


def test_what_varies_is_ignored_and_nothing_else_is(play, flow, home):
    assert [play(receipt=amount).passed for amount in ("$13.00", "$14.00")] == [False, False]
    first, _ = json_of("review")
    assert "is not among" in json_of("review", "--varies", first["id"], "--only", "Nothing", code=2)["reason"]
    json_of("review", "--varies", first["id"])
    assert changed_results(home, None) == []
    assert [step.varies for step in read_flow(flow).steps if step.varies] == [first["names"]]
    assert "  # now pay" in (flow / "flow.yaml").read_text()
    assert play(receipt="$99.00").passed
    assert not play(headline="Payment failed").passed


def test_a_bug_is_asked_about_once_and_goes_on_failing(play, flow):
    written = (flow / "flow.yaml").read_text()
    play(total="$1,200.00")
    (question,) = json_of("review")
    json_of("review", "--reject", question["id"])
    assert not play().passed
    assert (json_of("review"), (flow / "flow.yaml").read_text()) == ([], written)
    json_of("review", "--accept", question["id"])  # it was no bug after all
    assert play().passed


def test_accepting_a_heal_and_then_its_result_keeps_each_look_once(play, flow, home):
    assert not play(total="$15.00", basket="My basket").passed
    (heal,) = pending_reviews(home, None)
    heal.accept()
    accept(home)
    (step,) = (step for step in read_flow(flow).steps if step.also)
    assert [other.screen == step.screen for other in step.also] == [False]
    assert (rerun := play()).passed, rerun.reason


def test_accepting_a_heal_does_not_accept_the_wrong_value_after_it(play, home):
    assert not play(total="$1,200.00", basket="My basket").passed
    for heal in (heals := pending_reviews(home, None)):
        heal.accept()
    assert heals
    assert not play().passed
    assert play(total="$12.00").passed


def test_accepting_an_older_heal_does_not_bring_the_old_value_back(play, home):
    assert play(basket="My basket").passed
    (heal,) = pending_reviews(home, None)
    play(basket="Basket", total="$15.00")
    next(item for item in changed_results(home, None) if item.fails).accept(Grounder())
    pending_reviews(home, None)[0].accept()
    assert heal.is_a_heal
    assert "$12.00" in play(basket="My basket", total="$12.00").reason


def test_of_two_verdicts_the_second_is_refused(play, home):
    play(total="$15.00")
    (one,), (other,) = changed_results(home, None), changed_results(home, None)
    one.reject()
    with pytest.raises(UsageError, match="settled meanwhile"):
        other.accept(Grounder())


def test_without_the_screens_the_flow_is_left_alone(play, home, flow):
    written, result = (flow / "flow.yaml").read_text(), play(total="$15.00")
    for file in (result.folder / "screens").iterdir():
        file.unlink()
    with pytest.raises(UsageError, match="are gone"):
        accept(home)
    assert (flow / "flow.yaml").read_text() == written


def test_a_reported_change_fails_only_on_request_and_until_it_is_accepted(till, address, flow, tmp_path):
    till.extra = "Share & save"
    replay = "replay", flow, "--adb", address, "--junit", tmp_path / "junit.xml"
    (verdict,) = json_of(*replay)["flows"]
    (change,) = verdict["attempts"][0]["changes"]
    assert till.extra in change
    assert etree.parse(tmp_path / "junit.xml").xpath("//property[@name='change']/@value") == [change]
    assert change in json_of(*replay, "--fail-on-change", code=1)["reason"]

    json_of("report", "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Share &amp; save" in page and till.extra not in page and 'class="mark"' in page

    (question,) = json_of("review")
    assert (question["kind"], question["runs"]) == ("change", 2)
    json_of("review", "--accept", question["id"])
    json_of(*replay, "--fail-on-change")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
def test_a_terminal_is_asked(play):
    play(total="$15.00")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"right\n")
    done = subprocess.run([sys.executable, "-m", "agent", "review"], stdin=terminal, capture_output=True, text=True)
    assert "$15.00" in done.stdout and "What about the new result" in done.stderr
    assert play().passed


def test_a_new_value_on_the_first_screen_is_settled_too(play, home):
    assert "$2.00" in play(delivery="$3.00").reason
    accept(home)
    assert play().passed
    assert not play(delivery="$2.00").passed


def test_a_result_is_accepted_from_a_run_that_typed_something_else(install, address, flow, home):
    def form(app, page):
        page.toolbar("Booking")
        page.field(guest, "guest")
        page.button("Continue", app.to(summary), "next")

    def summary(page):
        page.toolbar("Summary")
        page.text(f"A table for {guest.value}", "who")
        page.text(f"Deposit {app.deposit}", "deposit")

    guest, app = Field("Guest"), install(form)
    app.deposit = "$12.00"
    with Agent(adb=str(address), step_timeout=0.5, memory=False) as agent:
        task = 'open Diary, type "${name}" into Guest and tap Continue'
        assert agent.run(task, params={"name": "Annika"}, save=flow).passed
        app.deposit = "$15.00"
        assert not agent.replay(flow, params={"name": "Bertil"}).passed
        accept(home)
        for name in ("Annika", "Cecilia"):
            rerun = agent.replay(flow, params={"name": name})
            assert (rerun.passed, rerun.differences) == (True, ()), rerun.reason
