"""How questions become cards, and how verdicts are undone. The runs are made up."""

import shutil

import pytest

from agent import UsageError
from agent.repair import cards as cards_module
from agent.repair.cards import Backlog, Decision
from agent.repair.inbox import all_cards
from agent.repair.verdicts import undo
from devices.geometry import Size
from devices.screen import Screen
from grounding.healing import Healer
from grounding.ranking.grounder import Grounder
from tasks.flows.reading import read_flow
from tasks.flows.reverting import revert
from tasks.history import History
from tasks.records import Difference
from tasks.reviews import read_reviews
from tests.tasks.history.made_up import direct, failed, healed, place, record, refused, screen

STEPS = "# Ann's\nsteps:\n  - tap: Cart\n    id: a\n  - tap: Pay\n    id: b\n"


@pytest.fixture
def project(tmp_path):
    for name, text in {"buy": STEPS, **dict.fromkeys(("one", "two"), "steps:\n- flow: ../buy\n  id: s\n")}.items():
        (tmp_path / "project" / name).mkdir(parents=True)
        (tmp_path / "project" / name / "flow.yaml").write_text(text)
    return tmp_path / "project"


@pytest.fixture
def cards(home, project):
    return lambda: all_cards(Backlog.read(History(home), None, project))


def decide(card, choice):
    return card.decide(Decision(choice), Healer(Grounder()))


def heal_to(step, label, y=800):
    target = place(label, "healed").model_copy(update={"point": (500, y), "box": (300, y - 30, 700, y + 30)})
    return healed(step, target=target, description="Cart")


def test_one_card_whatever_the_run_the_position_the_build_and_the_parent(home, project, cards):
    for build, (flow, step) in enumerate([("buy", "a"), ("buy[row 2]", "a"), ("one", "s/a"), ("two", "s/a")]):
        record(
            home,
            *[direct("x")] * build,
            heal_to(step, "Bag", 100 + 100 * build),
            flow=flow,
            build=build,
            shown=screen(),
        )
    record(home, heal_to("a", "Help"), flow="buy", shown=screen())
    bag, other = cards()
    assert (bag.runs, bag.flows, other.runs) == (4, ["buy", "one", "two"], 1)
    decide(bag, "accept")
    assert len(read_flow(project / "buy").steps[0].also) == 1
    assert [card.id for card in cards()] == [other.id]


def test_listing_reads_only_the_run_that_a_card_shows(home, cards, monkeypatch):
    runs = [record(home, heal_to("a", "Bag"), flow="buy").folder for _ in range(5)]
    cards()
    read, real = [], cards_module.read_attempts
    monkeypatch.setattr(
        cards_module, "read_attempts", lambda folder, project: read.append(folder) or real(folder, project)
    )
    assert ["in 5 of its runs" in str(card) for card in cards()] == [True]
    assert read == runs[-1:]


def test_a_step_that_was_pointed_elsewhere_is_not_taught_by_an_old_run(home, project, cards):
    record(home, heal_to("a", "Bag") | {"flow_target": "Cart"}, flow="buy", shown=screen())
    assert [card.why_gone for card in cards()] == [None]
    (project / "buy/flow.yaml").write_text(edited := STEPS.replace("Cart", "Account"))
    (card,) = cards()
    with pytest.raises(UsageError, match="no longer has this step"):
        decide(card, "accept")
    assert card.why_gone and (project / "buy/flow.yaml").read_text() == edited


@pytest.mark.parametrize("change", ["renamed", "recorded again"])
def test_the_cards_of_a_flow_that_is_gone_can_be_cleared(home, project, cards, change):
    changed = failed("b", differences=[Difference(fails=True, kind="amount", message="$1, now $2")])
    record(home, heal_to("a", "Bag"), changed, refused("a"), flow="buy", status="failed")
    assert [card.why_gone for card in cards()] == [None] * 3
    if change == "renamed":
        shutil.move(project / "buy", project / "purchase")
    else:
        (project / "buy/flow.yaml").write_text("steps:\n- tap: Cart\n  id: new\n")
    for card in cards():
        assert "buy" in card.why_gone
        decide(card, "dismiss")
    assert cards() == []
    assert History(home).runs()[0].false_heals == 0


def test_undoing_a_verdict_keeps_later_verdicts_and_edits(home, project, cards):
    run = record(home, heal_to("a", "Bag"), heal_to("b", "Order"), flow="buy", shown=screen()).folder
    file, (first, second) = project / "buy/flow.yaml", cards()
    decide(first, "reject"), decide(second, "accept")
    file.write_text(f"# Bob's too\n{file.read_text()}")
    undo(home, first.id, project)
    assert [(len(step.never), len(step.also)) for step in read_flow(file).steps] == [(0, 0), (0, 1)]
    assert ([card.id for card in cards()], list(read_reviews(run))) == ([first.id], [2])
    undo(home, second.id, project)
    assert (file.read_text(), list(project.glob("buy/screens/*"))) == (f"# Bob's too\n{STEPS}", [])
    with pytest.raises(UsageError, match="no verdict"):
        undo(home, second.id, project)


def test_a_verdict_whose_lines_were_edited_since_is_not_undone(home, project, cards):
    run = record(home, heal_to("a", "Bag"), flow="buy", shown=screen()).folder
    file, (card,) = project / "buy/flow.yaml", cards()
    decide(card, "accept")
    file.write_text(edited := file.read_text().replace("[500, 800]", "[500, 810]"))
    with pytest.raises(UsageError, match="changed in the same place"):
        undo(home, card.id, project)
    assert (file.read_text(), list(read_reviews(run))) == (edited, [1])


def heal_in_a_list(home, names, chosen, **fields):
    """Record a heal to the button in one row. Every row has the same button."""
    node = '<node package="com.example.shop" class="android.widget.{}" text="{}" clickable="{}" bounds="[{},{}][{},{}]"'
    rows = "".join(
        f"{node.format('LinearLayout', '', 'false', 0, y, 1000, y + 100)}>"
        f"{node.format('TextView', name, 'false', 20, y + 20, 280, y + 80)}/>"
        f"{node.format('Button', 'Invite', 'true', 300, y + 20, 700, y + 80)}/></node>"
        for y, name in zip(range(100, 900, 100), names, strict=False)
    )
    root = node.format("FrameLayout", "", "false", 0, 0, 1000, 1000)
    xml = f'<hierarchy rotation="0">{root}>{rows}</node></hierarchy>'
    heal = heal_to("a", "Invite", 150 + 100 * names.index(chosen)) | fields
    return record(home, heal, flow="buy", shown=Screen(None, xml.encode(), Size(1000, 1000))).folder


@pytest.mark.parametrize("choice", ["accept", "reject"])
def test_a_verdict_on_a_heal_is_none_on_the_heal_to_its_namesake(home, cards, choice):
    same_place = heal_in_a_list(home, ["Ann", "Dee", "Bob"], "Dee")
    moved = heal_in_a_list(home, ["Bob", "Ann"], "Bob")
    shown = heal_in_a_list(home, ["Ann", "Bob", "Dee"], "Bob")
    (card,) = cards()
    decide(card, choice)
    assert [bool(read_reviews(run)) for run in (same_place, moved, shown)] == [False, True, True]
    assert [it.id for it in cards()] == [it.id for it in card.set_aside] == [f"{same_place.name}:1"]


def test_heals_to_the_row_of_each_value_are_one_change(home, cards):
    for who, chosen in [("Ann", "Bob"), ("Ann", "Ann"), ("Bob", "Bob")]:
        heal_in_a_list(home, ["Ann", "Bob"], chosen, values={"who": who})
    decide(cards()[0], "accept")
    assert [(card.runs, card.latest.record.target.point) for card in cards()] == [(1, (500, 250))]


def test_a_verdict_is_undone_after_its_step_was_moved_but_not_in_another_step(project):
    file, first, moved = project / "buy/flow.yaml", "- tap: Pay\n  id: b\n", "- tap: {}\n  optional: true\n"
    edits = [(file, "@@ -3,3 +3,3 @@\n   id: b\n-- tap: Cart\n+- tap: Bag\n   optional: true", {})]
    file.write_text(f"steps:\n{moved.format('Bag') * 2}{first}")
    with pytest.raises(UsageError, match="changed in the same place"):
        revert(edits)
    file.write_text(f"steps:\n{moved.format('Bag')}{first}")
    revert(edits)
    assert file.read_text() == f"steps:\n{moved.format('Cart')}{first}"
