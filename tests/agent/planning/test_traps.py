"""Tasks in apps with a trap: a near namesake, a dead button, or a control that only looks as if it navigates."""

import pytest

from agent import Agent
from agent.language.instructions import ActOn
from agent.language.limits import beyond_the_decider
from agent.language.task import clauses_of
from devices.geometry import Box
from devices.virtual.ui.view import Field, View


@pytest.fixture
def agent(address):
    with Agent(adb=str(address), step_timeout=1) as agent:
        yield agent


@pytest.fixture
def show(install, virtual):
    return lambda layout: virtual.launch(install(layout).package)


def form_of(task):
    steps = (clause.instruction for clause in clauses_of(task))
    return next(step.form if isinstance(step, ActOn) else step for step in steps if hasattr(step, "words"))


@pytest.mark.parametrize(
    ("task", "last_value", "submits"),
    [
        ("reply to Ann saying yes, don't send it", "saying “yes”", False),
        ("reply to Ann saying yes but do not send it yet", "saying “yes”", False),
        ("reply to Ann saying yes and tap Send", "saying “yes”", False),
        ("reply to Ann saying yes and send it", "saying “yes”", True),
        ("reply to Ann saying yes but don't wait", "saying “yes but don't wait”", True),
        ("回复张三说好的但是不要发送", "saying “好的”", False),
        ("rename Tea to Chai without saving", "named “Chai”", False),
        ("add a contact named Cy with phone 555 but don't save it", "phone 555", False),
    ],
)
def test_a_form_is_sent_only_as_told(task, last_value, submits):
    assert (form_of(task).parts[-1], form_of(task).submits) == (last_value, submits)


@pytest.mark.parametrize(
    "task",
    [
        "reply to Ann saying yes, don't wait for me",
        "reply to Ann saying yes, see you soon",
        "reply to Ann saying no and block her",
        "回复张三说好的，明天见",
        "add a contact named Cy, don't add a phone",
        "add a contact named Cy if it is missing",
    ],
)
def test_a_value_whose_end_is_in_doubt_is_refused_by_its_words(task):
    assert any(map(beyond_the_decider, clauses_of(task)))


def test_the_name_of_an_app_is_never_searched_for_in_another(agent, show, virtual):
    query, searches = Field("Search"), []
    query.on_submit = lambda: searches.append(query.value)
    show(lambda app, page: (page.toolbar("Travel"), page.field(query, "search"), page.text(f"{len(searches)} found")))
    for task in ("search for milk in Grocer", "search Pantry for milk", "search for milk on Grocer and go back"):
        assert "in quotes" in agent.run(task).reason
    assert agent.run('search for flights on Monday and expect "1 found"').passed
    assert agent.run("use Shop to search for tea").passed
    assert (searches, virtual.front.package) == (["flights on Monday"], "com.example.shop")


def test_a_check_needs_the_whole_label_and_value(agent, show):
    def home(app, page):
        page.toolbar("Body")
        for label, value in (("Target weight", "70"), ("Weight", "82 kg"), ("Plan", "Paid late")):
            page.pair(label, value, "value")

    show(home)
    wrong = ("check that the weight is 70", "check whether the weight is 70", "check that Plan is Paid")
    assert [task for task in wrong if agent.run(task).passed] == []
    assert agent.run("check that the weight is 82").passed
    assert agent.run("check whether the weight is 82").passed


def test_a_star_or_a_new_name_that_the_app_drops_is_not_done(agent, show):
    name, taps = Field("名称"), []

    def home(app, page):
        def editor(page):
            page.toolbar("Edit", app.up)
            page.field(name, "name")
            page.button("Save", app.up)

        page.toolbar("Lists")
        row = page.row("Shopping list", button=("重命名", app.to(editor)))
        box = row.box._replace(x1=row.box.x2 - 190, x2=row.box.x2 - 120)
        page.add(View("CheckBox", box, "Star", checked=False, on_tap=lambda: taps.append("star")))
        page.text(f"{len(taps)} waiting")

    show(home)
    assert "did not get the mark" in agent.run("star Shopping list").reason
    assert "neither the new entry" in agent.run("rename Shopping list to Shopping").reason


def test_no_stepper_or_set_of_buttons_is_tapped_to_find_a_target(agent, show):
    tapped = []

    def home(app, page):
        def button(label, left, top, **more):
            box = Box(left, top, left + 90, top + 40)
            return View("Button", box, label, on_tap=lambda: tapped.append(label), **more)

        page.toolbar("Booking")
        page.text("Guests")
        for view in (button("<", 20, 140), View("TextView", Box(120, 140, 160, 180), "2"), button(">", 170, 140)):
            page.add(view)
        units = [button("Metric", 20, 300, selected=True), button("Imperial", 120, 300)]
        page.add(View("LinearLayout", Box(20, 300, 220, 340), children=units))

    show(home)
    assert (agent.run("go through the tabs to find and tap Help").passed, tapped) == (False, [])
