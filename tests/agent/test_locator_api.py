import re

import pytest

from agent import Agent, TaskFailed, UsageError, expect
from agent.interaction.inspecting import inspect
from agent.interaction.selecting import Elements


def test_a_program_acts_reads_and_asserts(agent, shop):
    agent.open("com.example.shop")
    agent.locator("Add next to Cocoa").tap()
    assert agent.locator(text="Add", next_to=agent.locator(text="Honey")).exists()
    assert agent.locator(text="Remove").count() == 0
    agent.locator(text="Cart").tap()
    expect(agent.locator(text="Remove")).to_have_count(1)
    expect(agent.locator("Total $7.00")).to_be_visible()
    expect(agent.locator(id="total")).to_have_text(re.compile(r"7\.00"))
    expect(agent.locator(text="Honey")).to_be_hidden()
    assert agent.locator(matches=r"\$.*").text() == "$7.00" and agent.locator(next_to="Total").number() == 7
    assert shop.cart == ["Cocoa"]


@pytest.mark.parametrize(
    "assertion",
    [
        lambda phone: expect(phone.locator(text="Cocoa")).to_have_count(2, timeout=0.1),
        lambda phone: expect(phone.locator(text="Cocoa")).to_be_hidden(timeout=0.1),
        lambda phone: expect(phone.locator(text="Remove")).to_be_visible(timeout=0.1),
        lambda phone: expect(phone.locator(id="count")).to_have_text("Items in cart", timeout=0.1),
        lambda phone: expect(phone.locator(text="Add")).to_have_text("Add", timeout=0.1),
    ],
)
def test_an_assertion_that_does_not_hold_raises(agent, assertion):
    agent.open("Shop")
    with pytest.raises(AssertionError, match="Run: "):
        assertion(agent)


def test_an_ambiguous_tap_raises_and_taps_nothing(agent, shop):
    agent.open("Shop")
    with pytest.raises(TaskFailed, match="ambiguous"):
        agent.locator(text="Add").tap()
    with pytest.raises(UsageError, match="txt"):
        agent.locator(txt="Add")
    assert not shop.cart


def test_what_would_always_pass_is_refused(agent):
    with pytest.raises(UsageError, match="exists"):
        assert agent.locator(text="Nowhere")
    with pytest.raises(UsageError, match="matches"):
        expect(agent.locator(text=re.compile("Coc.*"))).to_be_hidden()


def test_an_error_fails_the_program_unless_it_is_expected(address, shop):
    def sign_in(phone):
        phone.open("Shop")
        phone.locator(text="Account").tap()
        phone.locator(id="email").type("ann")
        phone.locator(id="session").tap()

    with Agent(adb=str(address)) as phone:
        sign_in(phone)
        expect(phone.locator(matches="Wrong.*")).to_be_visible()
    with pytest.raises(TaskFailed, match="Wrong email"), Agent(adb=str(address)) as phone:
        sign_in(phone)
        expect(phone.locator(text="Your account")).to_be_visible()


def test_an_app_opens_by_a_name_that_only_the_launcher_knows(agent, install):
    install(lambda app, page: page.text("Dear diary"))
    agent.open("Shop")
    agent.open("Diary")
    assert agent.locator(text="Dear diary").exists()


def test_inspect_gives_each_element_a_locator_that_finds_only_it(agent):
    agent.open("Shop")
    screen, grounder = agent._held.phone().observe(), agent._runner.grounder
    found = inspect(grounder, screen)
    assert "{id: action, next to: Cocoa}" in [str(it.locator) for it in found]
    assert all([it.element.box] == [m.box for m in Elements(grounder, screen).named(it.locator)] for it in found)
