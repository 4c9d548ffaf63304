"""An app whose second build renames a button beyond healing, and whose third puts a near namesake in its place."""

import json
import os
import subprocess
import sys

import pytest

from agent import Agent, UsageError
from agent.repair.cards import Decision, NeedsConfirmation
from agent.repair.evidence import replayed_flow
from agent.repair.pointing import pointed_at
from agent.repair.reviewing import pending_reviews
from grounding.healing import Healer
from grounding.ranking.grounder import Grounder
from grounding.served import Endpoint
from tasks.flows.reading import flow_name, read_flow
from tasks.languages import Language
from tasks.parameters import Parameters
from tasks.reviews import Review, add_review, read_reviews
from tests.command import json_of
from tests.scripted_model import scripted_model

LABELS = {1: "Export", 2: "Take it home", 3: "Export now"}


@pytest.fixture
def notes(virtual, install):
    def page(app, page):
        page.toolbar("Notes")
        for title in ("Shopping list", "Holiday ideas", "Books to read"):
            page.row(title)
        page.button(LABELS[app.build], app.to(exported), f"button{app.build == 2}")
        page.button("Help", lambda: None, "help")

    def exported(page):
        page.toolbar("Finished")
        page.text("Three notes were written to a file")

    app = install(page)
    virtual.launch(app.package)
    return app


@pytest.fixture
def recorded(recorded_once, recording, notes, hand, flow):
    def record():
        with recording():
            hand.tap("Export")

    recorded_once(record)
    file = flow / "flow.yaml"
    file.write_text("# Ann's flow\n" + file.read_text())
    return file


@pytest.fixture
def play(address, notes, flow):
    def play(build, console=None, **options):
        notes.build = build
        with Agent(adb=str(address), step_timeout=0.5) as agent:
            return agent._runner.replay(read_flow(flow), flow_name(flow), Parameters(), console, **options)

    return play


class Person:
    def __init__(self, *answers, pauses=False):
        self.answers, self.pauses, self.heard = list(answers), pauses, []

    def interrupted(self):
        pauses, self.pauses = self.pauses, False
        return pauses

    def say(self, text):
        self.heard.append(text)

    def ask(self, question, choices=None):
        return self.answers.pop(0)


def test_the_whole_story(recorded, play, home, tmp_path):
    assert [play(build).passed for build in (1, 2, 2)] == [True, False, False]
    assert '"failure_rate": 0.66' in json.dumps(json_of("stats", "--weak-steps"))

    (refusal,) = json_of("review")
    assert refusal["runs"] == 2
    run, number = refusal["id"].split(":")  # a place that is only in a run's reviews, as older releases left it
    right = pointed_at("Take it home", pending_reviews(home, None)[0].screen(), Grounder())
    review = Review(step=number, verdict="corrected", point=right.point.rounded(), box=right.box.rounded())
    add_review(home / "runs" / run, review)
    written = recorded.read_text()
    cases = tmp_path / "cases" / "cases.jsonl"
    assert json_of("retrain", "--dry-run", "--cases", cases)[0]["kept"]
    assert recorded.read_text() == written
    (repair,) = json_of("retrain")
    assert (repair["screens"], repair["before"], repair["after"]) == (2, 1, 2)
    assert set(written.replace("tap: Export", "tap: Take it home").splitlines()) < set(
        recorded.read_text().splitlines()
    )

    assert [play(build).passed for build in (1, 2)] == [True, True]
    json_of("report", "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<svg" in page
    assert "60%" in page

    # The healer alone still misses that screen, which `--against` shows beside an answer that had it.
    (case,) = map(json.loads, cases.read_text().splitlines())
    (tmp_path / "answers.jsonl").write_text(json.dumps({"id": case["id"], "point": case["box"][:2]}))
    assert json_of("eval", cases, "--against", tmp_path / "answers.jsonl")["lost"] == {case["id"]: "missed"}


def test_an_accepted_heal_is_direct_on_both_builds(recorded, play, home):
    assert play(3).steps[1].resolution == "healed"
    (question,) = pending_reviews(home, None)
    diff = question.accept()
    assert sum(line.startswith(("+ ", "- ")) for line in diff.splitlines()) <= 8
    assert recorded.read_text().startswith("# Ann's flow")
    assert [play(build).steps[1].resolution for build in (1, 3)] == ["direct", "direct"]
    assert pending_reviews(home, None) == []


def test_a_rejected_heal_is_never_made_again(recorded, play, home, notes):
    healed = play(3)
    pending_reviews(home, None)[0].reject()
    assert read_reviews(healed.folder)[2].verdict == "rejected"
    assert "rejected in review" in play(3).reason
    assert len(notes.visits) == 1
    assert play(1).passed


def test_a_right_place_is_used_at_once_and_can_be_undone(recorded, play, home):
    written = recorded.read_text()
    play(2)
    (refusal,) = json_of("review")
    assert "Take it home" in json_of("review", "--reject", refusal["id"], "--at", "Take it home")["diff"]
    assert [play(build).steps[1].resolution for build in (1, 2)] == ["direct", "direct"]
    json_of("review", "--undo", refusal["id"])
    assert recorded.read_text() == written
    assert [card.id for card in pending_reviews(home, None)] == [refusal["id"]]


def test_a_place_that_is_blank_or_breaks_what_worked_is_questioned(recorded, play, home):
    assert (play(3).passed, play(2).passed) == (True, False)
    refusal, written, healer = pending_reviews(home, None)[-1], recorded.read_text(), Healer(Grounder())
    for place, doubt in (("500,800", "blank space"), ("Help", "go wrong where it worked")):
        with pytest.raises(NeedsConfirmation, match=doubt):
            refusal.decide(Decision("reject", place), healer)
    assert (recorded.read_text(), read_reviews(refusal.latest.run.folder)) == (written, {})
    assert "Help" in refusal.decide(Decision("reject", "Help", is_sure=True), healer)


def test_retraining_drops_a_correction_that_breaks_what_worked(recorded, play, home):
    assert (play(3).passed, play(2).passed) == (True, False)
    refusal, written = pending_reviews(home, None)[-1], recorded.read_text()
    point = pointed_at("Help", refusal.screen(), Grounder()).point.rounded()
    add_review(refusal.latest.run.folder, Review(step=refusal.latest.record.number, verdict="corrected", point=point))
    (repair,) = json_of("retrain")
    assert (repair["kept"], recorded.read_text()) == ([], written)
    assert "breaks 1 that worked" in repair["dropped"][0]


def test_votes_are_recorded_and_change_nothing(recorded, play, home):
    refused, written = play(2), recorded.read_text()
    (question,) = pending_reviews(home, None)
    with scripted_model(lambda request: {"bbox": [400, 330, 600, 360]}) as server:
        question.collect_votes([Endpoint(url=server.url, name=name) for name in "ab"], Grounder())
    question.accept()
    assert [vote[:10] for vote in read_reviews(refused.folder)[2].votes.values()] == ["[500, 345]"] * 2
    assert recorded.read_text() == written


def test_marking_not_found_mends_the_step_only_once_confirmed(recorded, play, notes):
    written = recorded.read_text()
    assert not play(2, Person("m", "n", "Take it home", "n", "p", "a")).passed
    assert (recorded.read_text(), len(notes.visits)) == (written, 1)
    result = play(2, Person("m", "n", "Take it home", "y"))
    assert result.passed, result.reason
    assert [step.resolution for step in result.steps if step.resolution] == ["refused", "manual"]
    assert play(2).passed


def test_no_step_is_mended_in_another_language(write, play):
    file = write("app: org.maker.xyz\nsteps:\n- tap: {id: nothing}") / "flow.yaml"
    written, person = file.read_text(), Person("m", "n", "a")
    assert not play(1, person, language=Language(locale="de-DE")).passed
    assert file.read_text() == written
    assert "without --locale" in person.heard[-1]


def test_amending_one_step_leaves_the_others_to_the_letter(write, play):
    others = "  # then type\n  - input: +86138\n  - input: null\n  - input: 'True'\n  - enter:\n"
    file = write(f"---\nsteps:\n  - tap: Nothing\n    id: a\n{others}") / "flow.yaml"
    play(1, Person("m", "t", "y", "a"))
    assert file.read_text() == f"---\nsteps:\n  - tap: Nothing\n    timeout: 1.5\n    id: a\n{others}"


def test_pointing_at_something_cannot_pass_a_check(write, play):
    write("steps:\n- expect: Sale")
    assert not play(1, Person("m", "n", "a")).passed


def test_a_skipped_step_is_no_pass(recorded, play, notes):
    assert "passed over" in play(1, Person("s", pauses=True)).reason
    assert len(notes.visits) == 1


def test_marking_timing_lengthens_the_wait(recorded, play):
    play(2, Person("m", "t", "y", "a"))
    assert "timeout: 1.5" in recorded.read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
def test_only_a_terminal_is_prompted(write):
    flow = write("app: com.example.shop\nsteps:\n- expect: Sale\n  timeout: 0.1")
    command = [sys.executable, "-m", "agent", "replay", str(flow), "--device", "demo", "--interactive"]
    assert "What now" not in subprocess.run(command, input="", capture_output=True, text=True).stderr
    keyboard, terminal = os.openpty()
    with subprocess.Popen(command, stdin=terminal, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "did not appear" in line)
        os.write(keyboard, b"abort\n")
        assert "What now" in process.stderr.read()
    assert process.returncode == 1


def test_a_mistyped_flow_is_not_one_with_nothing_to_repair(home, flow):
    with pytest.raises(UsageError, match="There is no flow at"):
        replayed_flow(home, flow)
