"""How steps with no recording are judged: errors, toasts, tickers, and what satisfies an `expect`."""

import time

import pytest

from devices.actions import Click, Swipe
from devices.virtual.faults import Fault
from devices.virtual.ui.view import Field
from tasks.flows.reading import read_flow
from tasks.memory.routes import Routes
from tools.benchmarks.game import game_of, place

WRONG_SIGN_IN = "open Shop, tap Account, type ann into Email, type nope1234 into Password and tap Sign in"


@pytest.fixture
def show(virtual, install):
    def show(layout):
        virtual.launch((app := install(layout)).package)
        return app

    return show


@pytest.fixture(params=["tree", "pixels"])
def seen_by(request, virtual):
    if request.param == "pixels":
        virtual.faults.add(Fault.EMPTY_DUMP)


def test_a_wrong_sign_in_fails_and_is_not_remembered(agent, home):
    result = agent.run(WRONG_SIGN_IN)
    assert (result.status, result.steps[-1].outcome) == ("failed", "failed")
    assert "Wrong email or password" in result.reason
    assert not Routes(home).all()


def test_an_error_that_the_next_step_expects_passes_and_replays(agent, flow):
    assert (result := agent.run(f"{WRONG_SIGN_IN}, wait 1 second and expect Wrong email", save=flow)).passed, (
        result.reason
    )
    assert (result := agent.replay(flow, params={"password": "nope1234"})).passed, result.reason


@pytest.mark.parametrize(("check", "passes"), [("Wrong email", True), ("Your account", False)])
def test_a_written_flow_has_to_expect_the_error_itself(agent, write, check, passes):
    steps = f"- tap: Account\n- tap: Sign in\n- expect: {check}"
    assert agent.replay(write(f"app: com.example.shop\nsteps:\n{steps}")).passed == passes


@pytest.mark.parametrize(("then", "passes"), [("", False), (" and expect Zahlung fehlgeschlagen", True)])
def test_an_error_that_only_the_pixels_show_fails_unless_it_is_expected(agent, virtual, show, then, passes):
    def refused(page):
        page.toolbar("Your parcel")
        page.text("Zahlung fehlgeschlagen")

    show(lambda app, page: (page.toolbar("Postage"), page.button("Next", app.to(refused))))
    virtual.faults.add(Fault.EMPTY_DUMP)
    result = agent.run(f"tap Next{then}")
    assert result.passed == passes, result.reason
    assert passes or "fehlgeschlagen" in result.reason


def test_an_error_after_a_spinner_fails(agent, show):
    def saving(until, page):
        page.toolbar("Saving")
        page.spinner() if time.monotonic() < until else page.text("Something went wrong")

    def save(app):
        until = time.monotonic() + 1
        app.go(lambda page: saving(until, page))

    show(lambda app, page: page.button("Save", lambda: save(app)))
    assert "Something went wrong" in agent.run("tap Save").reason


def test_an_error_toast_fails_though_it_comes_after_the_next_screen(agent, virtual, show):
    def save(app):
        app.go(lambda page: page.toolbar("Your notes"))
        virtual.after(0.4, lambda: virtual.show_toast("Upload failed"))

    show(lambda app, page: page.button("Save", lambda: save(app)))
    result = agent.run("tap Save")
    assert (result.status, result.steps[0].toast) == ("failed", "Upload failed")


def test_expect_sees_a_toast_of_this_run_only(agent, virtual, show):
    show(lambda app, page: page.button("Copy", lambda: virtual.show_toast("Link copied")))
    assert (result := agent.run("tap Copy and expect Link copied")).passed, result.reason
    virtual.last_toast = "Note pinned"
    assert not agent.run("expect Note pinned").passed


def test_a_person_s_toast_is_recorded(recording, virtual, show, hand, flow):
    def page(app, page):
        page.button("Copy", lambda: virtual.show_toast("Link copied"))
        page.button("More", app.to(lambda page: page.toolbar("Other things")))

    show(page)
    with recording():
        hand.tap("Copy")
        hand.tap("More")
    steps = [step for step in read_flow(flow).steps if step.kind != "wait"]  # as a busy machine brings about
    assert [(step.toast, step.flagged) for step in steps] == [("Link copied", None), ("", None)]


def test_a_reaction_alone_is_unverified(agent):
    result = agent.run("open Shop and tap Cart")
    assert [step.check for step in result.steps] == ["verified", "unverified", None]
    assert "not checked" in result.reason


@pytest.mark.slow_ticker
@pytest.mark.parametrize("seconds", [0.7, 4])
def test_a_ticker_is_no_answer(seen_by, agent, show, seconds):
    news, started = ["Rain in the north", "Markets are calm", "A new bridge opens"], time.monotonic() - seconds / 2

    def page(app, page):
        page.text(news[int((time.monotonic() - started) / seconds) % 3], "news")
        page.button("Like", lambda: None)

    show(page)
    assert "changed nothing" in agent.run("tap Like").reason


@pytest.mark.parametrize("faults", [set(), {Fault.EMPTY_DUMP}], ids=["tree", "pixels"])
def test_expect_is_not_satisfied_by_what_is_still_in_a_field(agent, virtual, show, faults):
    city, note = Field("City"), Field("Note")

    def form(app, page):
        page.toolbar("Where to")
        page.field(city, "city")
        page.field(note, "note")
        page.button("Next", app.to(lambda page: (page.toolbar("Your trip"), page.text(city.value))))

    show(form)
    virtual.faults |= faults
    typing = "tap City, type Lisbon, go back, tap Note, type early"
    assert '"Lisbon" did not appear' in agent.run(f"{typing} and expect Lisbon").reason
    virtual.front.restart()
    city.value = note.value = ""
    assert (result := agent.run(f"{typing}, tap Next and expect Lisbon")).passed, result.reason


@pytest.mark.parametrize(("shown", "expected"), [("Refund -$7.00", "$7.00"), ("Not saved", "Saved")])
def test_expect_wants_whole_values_and_no_negation(seen_by, agent, show, write, shown, expected):
    app = show(lambda app, page: page.text(shown))
    assert not agent.replay(write(f"app: {app.package}\nsteps:\n- expect: {expected}\n  timeout: 0.1")).passed


def test_a_drag_and_a_tap_that_work_in_a_game_are_not_recorded_as_unchanged(agent, virtual):
    game = game_of(virtual)
    game.offer_chance, game.scene = 0, "planting"
    virtual.launch(game.package)
    drag = Swipe(place(game, "sack"), place(game, "plot"), 800)
    assert agent.run(str(drag)).steps[0].outcome == "ok"
    assert agent.run(str(Click(place(game, "Harvest")))).steps[0].outcome == "ok"
    assert game.harvests == 1
