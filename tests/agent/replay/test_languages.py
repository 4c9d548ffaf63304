"""One English recording, replayed in other languages."""

import json

import pytest
from typer.testing import CliRunner

from agent import Agent
from agent.cli.app import app as cli
from devices.errors import DeviceError, UsageError
from devices.virtual import person
from devices.virtual.apps.languages import STRINGS
from devices.virtual.faults import Fault
from devices.virtual.phone import VirtualPhone
from devices.virtual.server import serve
from grounding.text.values import values
from grounding.translation.amounts import Locales, are_equal
from tests.agent.replay.library import TABLE, TASK, Library
from tools.benchmarks.game import game_of, place
from tools.benchmarks.languages import play_shop, record_order

with_and_without_a_table = pytest.mark.parametrize("has_table", [True, False], ids=["table", "no table"])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    (folder / "strings.csv").write_text(TABLE, "utf-8")
    with serve(VirtualPhone([Library()])) as address, Agent(adb=str(address), home=folder / "home") as agent:
        assert agent.run(TASK, save=folder / "flow").passed
    return folder


@pytest.fixture
def replay(project):
    """Replay the recording on a build. Returns the result and the app."""

    def replay(has_table=True, locale="es-ES", faults=(), **build):
        phone = VirtualPhone([library := type("Build", (Library,), build)()], faults=set(faults))
        strings = [project / "strings.csv"] * has_table
        with serve(phone) as address, Agent(adb=str(address), strings=strings, step_timeout=1) as agent:
            result = agent.replay(project / "flow", locale=locale)
            assert not phone.locales.get(Library.package)
        return result, library

    return replay


def reported(result):
    return {(each.kind, each.now) for step in result.steps for each in step.differences}


def test_review_puts_no_other_language_into_a_flow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Agent("demo") as agent:
        assert agent.run("open Shop, tap Add next to Cocoa and tap Cart", save="flow").passed
    recorded = (tmp_path / "flow/flow.yaml").read_bytes()
    with Agent("demo-v2", strings=[STRINGS / "shop.csv"]) as agent:
        assert agent.replay("flow", locale="de-DE").passed
    cards = json.loads(CliRunner().invoke(cli, ["review", "--json"]).stdout)
    assert {card["kind"] for card in cards} == {"heal", "change"}
    for card in cards:
        assert "played in de-DE" in str(CliRunner().invoke(cli, ["review", "--accept", card["id"]]).exception)
    assert (tmp_path / "flow/flow.yaml").read_bytes() == recorded


def test_with_a_table_nothing_differs(replay):
    result, library = replay()
    assert (result.passed, library.tapped, reported(result)) == (True, ["Save", "Borrow"], set()), result.reason


@with_and_without_a_table
def test_buttons_that_changed_places_are_followed(replay, has_table):
    result, library = replay(has_table, buttons=("Share", "Save"))
    assert library.tapped == ["Save", "Borrow"], result.reason
    assert result.passed, result.reason


@with_and_without_a_table
@pytest.mark.parametrize("other", ["Discard", "Delete account"])
def test_another_action_in_the_same_place_is_not_tapped(replay, has_table, other):
    result, library = replay(has_table, buttons=(other, "Share"))
    assert (result.passed, library.tapped) == (False, [])


@with_and_without_a_table
@pytest.mark.parametrize(
    ("build", "taps", "words"),
    [
        ({"dead": "Save"}, 1, "shelf|estante"),
        ({"saved_message": "Upload failed"}, 1, "Error al subir"),
        ({"saved_message": "Reserved"}, 1, "pendiente"),
        ({"deposit": "125,05 €"}, 2, "125,05"),
    ],
    ids=["dead button", "error", "pending", "amount"],
)
def test_a_wrong_result_fails(replay, has_table, build, taps, words):
    result, library = replay(has_table, **build)
    assert (result.passed, len(library.tapped)) == (False, taps), result.reason
    assert any(word in result.reason for word in words.split("|"))


def test_a_table_tells_another_message_from_the_right_one(replay):
    result, library = replay(saved_message="Keep it")
    assert (result.passed, library.tapped) == (False, ["Save"])


def test_an_unrelated_message_in_the_right_place_fails(replay):
    result, library = replay(False, saved_message="Keep it")
    assert (result.passed, library.tapped) == (False, ["Save"]) and "string table" in result.reason


def test_a_related_message_is_unverified_and_in_an_unread_language_fails(replay):
    result, _ = replay(False)
    assert result.passed and ("unconfirmed", "El libro está en tu estante") in reported(result), result.reason
    assert "1 unverified" in result.reason
    result, library = replay(False, "gl")
    assert "No message in gl can be judged" in result.reason and library.tapped == ["Save"]


def test_a_button_that_may_have_swapped_with_a_sensitive_one_is_not_tapped(tmp_path):
    phone = VirtualPhone([library := Library()])
    library.buttons, library._did = ("Bookmark", "Dismantle"), lambda _: bool(library.tapped)
    with serve(phone) as address, Agent(adb=str(address), step_timeout=1, memory=False) as agent:
        assert agent.run("open com.example.library, tap Bookmark", save=tmp_path / "flow").passed
        library.buttons, library.tapped = ("Dismantle", "Bookmark"), []
        result = agent.replay(tmp_path / "flow", locale="es")
    assert library.tapped == [] and "only its place" in result.reason, result.reason


def test_untranslated_and_cut_off_texts_are_reported(replay):
    result, _ = replay(lacking=("Your reading list",), drawn_letters=19)
    assert result.passed, result.reason
    assert reported(result) == {("untranslated", "Your reading list"), ("cut off", "Devuélvelo dentro de tres semanas")}


def test_an_app_that_lacks_the_language_fails(replay):
    result, _ = replay(False, "ko-KR")
    assert not result.passed and "set to ko-KR, but it still says" in result.reason


@pytest.mark.parametrize(
    ("live", "locale", "is_equal"),
    [
        ("3. März 2027", "de-DE", True),
        ("03.03.2027", "de", True),
        ("3. April 2027", "de-DE", False),
        ("3 марта 2027", "ru", True),
        ("3 мая 2027", "ru", False),
        ("2027年3月3日", "zh-CN", True),
        ("2027年4月3日", "zh-CN", False),
    ],
)
def test_a_date_must_have_the_same_month(live, locale, is_equal):
    assert are_equal(values("March 3, 2027")[0], values(live)[0], Locales("en", locale)) == is_equal


def test_the_recorded_language_needs_no_translation(replay):
    assert replay(locale="en-GB")[0].passed


def test_a_phone_that_keeps_the_language_is_an_error(replay):
    with pytest.raises(DeviceError, match="would not change the language"):
        replay(faults=[Fault.SETTINGS_IGNORED])


@pytest.mark.parametrize(
    ("locale", "problem"), [("Spanish (Spain)", "language tag"), ("ja", "no column of texts for ja")]
)
def test_bad_input_is_refused(replay, locale, problem):
    with pytest.raises(UsageError, match=problem):
        replay(locale=locale)


def test_the_command_sends_the_language_with_its_order(project):
    with serve(VirtualPhone([Library()])) as address:
        flags = ["--adb", str(address), "--locale", "es", "--strings", str(project / "strings.csv"), "--json"]
        done = CliRunner().invoke(cli, ["replay", str(project / "flow"), *flags])
    assert done.exit_code == 0 and "Texts in es:" in done.output, done.output


@pytest.fixture
def play_in(address, put):
    def play_in(locale, steps, has_table=True):
        put("flow/flow.yaml", "app: com.example.shop\nsteps:\n" + "".join(f"- {step}\n" for step in steps))
        with Agent(adb=str(address), strings=[STRINGS / "shop.csv"] * has_table, step_timeout=1) as agent:
            return agent.replay("flow", locale=locale)

    return play_in


@pytest.mark.parametrize("locale", ["de-DE", "zh-CN"])
def test_written_steps_are_translated(play_in, shop, locale):
    steps = [
        "clear app: com.example.shop",
        "open: com.example.shop",
        "tap: Add next to Green tea",
        "tap: {text: Add, next to: Cocoa}",
        "expect: 'Items in cart: 2'",
        r"{read number: {matches: 'Items in cart: \d+'}, as: items}",
        "assert: items == 2",
        "tap: Cart",
        "expect: Total $13.00",
        "expect: {text: $13.00, next to: Total}",
        "{expect: {text: Remove}, count: 2}",
        "tap: Checkout",
        "{input: Ann, into: Full name}",
        "expect: Delivery",
    ]
    result = play_in(locale, steps)
    assert (result.passed, shop.cart, shop.name.value) == (True, ["Green tea", "Cocoa"], "Ann"), result.reason


@pytest.mark.parametrize(
    ("check", "has_table", "problem"),
    [
        ("expect: 'Items in cart: 1'", True, "did not appear"),
        ("expect not: Cocoa", True, "was expected not to be"),
        ("expect not: Cocoa", False, "is not known"),
        ("{if: Cocoa, then: [back], timeout: 0.1}", False, "is not known"),
    ],
)
def test_a_written_check_can_fail(play_in, check, has_table, problem):
    assert problem in play_in("de-DE", [check], has_table).reason


@pytest.mark.parametrize(("check", "has_table"), [("expect: Items in", False), ("expect: {id: count}", True)])
def test_a_written_flow_fails_on_an_app_that_stays_in_english(play_in, shop, check, has_table):
    shop.translated = str
    assert "but it still says" in play_in("de-DE", [check], has_table).reason


@pytest.fixture(scope="module")
def order(tmp_path_factory):
    folder = tmp_path_factory.mktemp("order")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AGENT_HOME", str(folder / "home"))
        record_order(folder / "flow")
    return folder / "flow"


@pytest.mark.parametrize(("locale", "has_table"), [("de-DE", False), ("zh-CN", True)])
def test_an_order_in_the_shop_passes(order, locale, has_table):
    _, is_right, said = play_shop(order, locale, has_table, is_wrong=False)
    assert is_right, said


def test_a_label_that_was_renamed_as_well_heals_by_the_table(order, address, shop):
    shop.build = 2
    with Agent(adb=str(address), strings=STRINGS / "shop.csv", step_timeout=2) as agent:
        result = agent.replay(order, locale="de")
    assert (result.passed, len(shop.orders)) == (True, 1), result.reason


def test_a_game_is_played_by_its_art_and_fails_on_a_wrong_reward(recording, address, virtual, hand, flow):
    game = game_of(virtual)
    game.restart = lambda: setattr(game, "scene", "farm")
    with recording(app=game.package):
        hand.look()
        person.touch(virtual, place(game, "Daily gift"))
        hand.look()
    with Agent(adb=str(address), step_timeout=2) as agent:
        result = agent.replay(flow, locale="zh-CN")  # with more coins than the recording had
        assert (result.passed, game.gifts) == (True, 2), result.reason
        game.gifts, game._gift = 0, lambda: setattr(game, "gifts", 2)
        result = agent.replay(flow, locale="de-DE")
        assert not result.passed and "140" in result.reason, result.reason
