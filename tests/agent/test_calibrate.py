import json

import pytest
from typer.testing import CliRunner

from agent.cli.app import app
from devices.errors import UsageError
from devices.geometry import Box, Point
from grounding.healing.calibration.figures import Trial, figures, recommend
from grounding.healing.calibration.tiers import HARDER, PUBLISHED, scenarios
from grounding.healing.proposal import Proposal
from grounding.perception.answer import Match
from tasks.files import save_screen
from tests.grounding.healing.trees import at, button, look, page, rows, tap

FORM = page("Form", button("Save", 100, "save"), button("Print...", 170, "print"), rows(["Tea", "Jam", "Rye"], 300))


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def changed(tier, label):
    scenario = next(s for s in scenarios([FORM], PUBLISHED + HARDER) if (s.tier.name, s.target.label) == (tier, label))
    screen, number = scenario.build()
    return screen, None if number is None else screen.nodes[number]


def test_the_tiers_change_what_they_say():
    assert [changed("new label", label)[1].label for label in ("Save", "Print...")] == ["Save...", "Print"]
    screen, moved = changed("moved", "Save")
    assert moved.bounds == (180, 180, 480, 240)
    assert {node.resource_id for node in screen.nodes} & {node.resource_id for node in FORM.nodes} == {""}
    screen, gone = changed("replaced", "Save")
    assert gone is None and next(node for node in screen.nodes if node.id_name == "save").label != "Save"
    screen, followed = changed("list reordered", "Add")
    assert followed.parent.children[0].label == "Tea" and at(screen, "Tea") == at(FORM, "Rye")
    screen, gone = changed("row removed", "Add")
    assert gone is None and at(screen, "Jam") == at(FORM, "Tea")


def trial(survives, confidence, is_right=True):
    match = Match(Point(0, 0), Box(0, 0, 1, 1), "", confidence, "healed")
    return Trial("tier", survives, Proposal(match), survives and is_right)


def test_rates_are_as_published():
    tried = (
        [trial(True, 0.9)] * 5 + [trial(True, 0.9, False), trial(True, 0.1), trial(False, 0.9)] + [trial(False, 0)] * 2
    )
    expected = {"precision": 5 / 7, "recall": 5 / 7, "false_heal_rate": 2 / 7, "review_rate": 3 / 10}
    assert figures(tried).rates == expected


@pytest.mark.parametrize(
    ("more", "profile"),
    [
        ([], "balanced"),
        ([trial(False, 0.6)], "conservative"),
        ([trial(True, 0.3)], "aggressive"),
        ([trial(True, 0.3), trial(False, 0.3)], "balanced"),
    ],
)
def test_the_recommendation_puts_false_heals_first(more, profile):
    assert recommend([trial(True, 0.99)] * 10 + [trial(False, 0.0)] + more)[0] == profile


def test_calibrating_on_a_folder_of_screens(tmp_path, virtual):
    virtual.launch("com.example.shop")
    for name, screen in enumerate([look(virtual), look(virtual), tap(virtual, "Account")]):
        save_screen(tmp_path / "flow", str(name), screen)
    (tmp_path / "flow" / "junit.xml").write_text("<testsuites/>")

    result = json.loads(run("calibrate", tmp_path / "flow", "--out", tmp_path / "out", "--targets", 4, "--json"))
    assert result == json.loads((tmp_path / "out" / "calibration.json").read_text())
    assert result["screens"] == 2
    balanced = result["profiles"]["balanced"]
    assert list(balanced["tiers"]) == [tier.name for tier in PUBLISHED + HARDER]
    assert (balanced["all"]["scenarios"], balanced["all"]["recall"], balanced["all"]["false_heal_rate"]) == (40, 1, 0)
    assert result["recommendation"]["reason"] in (tmp_path / "out" / "calibration.md").read_text()


def test_bad_input_is_named(tmp_path):
    (tmp_path / "empty.xml").write_text("<hierarchy/>")
    for paths, cause in [
        ([], "No run"),
        (["empty.xml"], "no view tree"),
        (["."], "no view tree"),
        (["x"], "Cannot read"),
    ]:
        with pytest.raises(UsageError, match=cause):
            run("calibrate", *(tmp_path / path for path in paths))


def test_eval_heals_points_and_nodes(tmp_path):
    (tmp_path / "old.xml").write_bytes(FORM.xml)
    (tmp_path / "new.xml").write_bytes(page("Form", button("Help", 100), button("Print", 170)).xml)
    cases = [
        {"was": {"hierarchy": "old.xml", "node": 3}, "node": 3},
        {"was": {"hierarchy": "old.xml", "point": [100, 200]}, "box": [40, 170, 340, 230]},
        {"was": {"hierarchy": "old.xml", "node": 2}, "box": None},
    ]
    lines = (json.dumps({"id": number, "hierarchy": "new.xml", **case}) for number, case in enumerate(cases))
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    scores = json.loads(run("eval", tmp_path / "cases.jsonl", "--answers", tmp_path / "answers.jsonl", "--json"))["all"]
    assert (scores["found"], scores["refused"]) == (2, 1)
    assert [json.loads(line)["node"] for line in (tmp_path / "answers.jsonl").read_text().splitlines()] == [3, 3, None]
