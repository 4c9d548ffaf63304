"""Steps as people word them: with references, by a control's kind, behind tabs and pages, and on a row's card."""

import pytest

from agent.language.instructions import ActOn, Choose, Copy, Fill, Named, Paste, Switch, Tap, Type
from agent.language.limits import beyond_the_decider
from agent.language.task import clauses_of
from devices.geometry import Box
from devices.virtual.ui.view import Field, View

READINGS = {
    'Go through the tabs. Find the link "Help" and tap it.': [Tap('the link "Help"')],
    'browse the folders and tap the file called "Taxes"': [Tap('"Taxes"')],
    "enter the value of Total into Amount and submit when done": [
        Copy("the value of Total"),
        Paste("Amount"),
        Named("submit"),
    ],
    'type "the value of Total" into Note': [Type("the value of Total", "Note")],
    "find the last word in the paragraph and type it into Answer": [
        Copy("the last word in the paragraph"),
        Paste("Answer"),
    ],
    "复制订单号，点击帮助，粘贴到备注里": [Copy("订单号"), Tap("帮助"), Paste("备注")],
    "copy link": [Named("copy link")],
    'Use the Name field to enter "Ann". When done, press OK': [Type("Ann", "the Name field"), Tap("OK")],
    "use the Bass slider to pick 7": [Choose("the Bass slider", "7")],
    'For the order 12, tap the "Track" button': [ActOn("", "Track", "the order 12", only_taps=True)],
    "find Ann in the contact list and tap her address": [ActOn("", "address", "Ann", only_taps=True)],
    "Could you find Ann's email, then forward it to Bob?": [
        ActOn("", "forward", "Ann's email", Fill("", "send", "forward", ("to “Bob”",)))
    ],
    "forward Ann's email to Bob with a note": [Named("forward Ann's email to Bob with a note")],
    "rename Trip to Rome to Italy": [Named("rename Trip to Rome to Italy")],
    'find Ann and reply with the words "No"': [ActOn("", "reply", "Ann", Fill("", "send", "reply", ('saying "No"',)))],
    "reply to Ann with a photo": [Named("reply to Ann with a photo")],
    "take the star off Porto": [ActOn("", "unstar", "Porto")],
    "take the butter out of my cart": [ActOn("", "remove", "the butter from my cart")],
    "put Rice in my basket": [ActOn("", "add to basket", "Rice")],
    "mark Milk as not done": [Switch("Milk", False)],
}


@pytest.mark.parametrize("task", READINGS)
def test_how_a_task_is_read(task):
    assert [clause.instruction for clause in clauses_of(task)] == READINGS[task]


@pytest.mark.parametrize(
    "task",
    [
        "type the text below into Answer and press Submit",
        'tap the "Like" button on all posts by Ann',
        'tap "Remove" for 3 rows',
        "drag Milk to the top",
        "book the cheapest room with name Ann",
    ],
)
def test_what_would_be_done_only_in_part_is_refused_by_its_words(task):
    assert any(map(beyond_the_decider, clauses_of(task)))


@pytest.fixture
def show(install, virtual):
    """Opens an app whose first page is `layout(app, page)`."""
    return lambda layout: virtual.launch(install(layout).package)


def passes(agent, task):
    result = agent.run(task)
    assert result.passed, result.reason
    return result


def test_a_labelled_value_is_checked_and_copied_to_another_screen(agent, show):
    reference = Field("Reference")

    def home(app, page):
        page.toolbar("Order")
        page.pair("Version", "3.0", "version")
        page.pair("Order number", "${A}-12", "number")
        page.row("Help", on_tap=app.to(lambda page: (page.toolbar("Support", app.up), page.field(reference, "ref"))))

    show(home)
    passes(agent, "check that the version is 3.0")
    assert not agent.run("check that the order number is 3.0").passed
    assert "nothing was typed" in agent.run("copy the invoice number, tap Help and paste it into Reference").reason
    passes(agent, "copy the order number, tap Help and paste it into Reference")
    assert reference.value == "${A}-12"


def test_a_screen_that_repeats_the_task_is_no_evidence(agent, show):
    task = "Wait 1 second and expect Saved."
    show(lambda app, page: (page.toolbar("Tutorial"), page.text(task)))
    assert "did not appear" in agent.run(task).reason


def test_only_tabs_are_tapped_to_find_what_is_behind_them(agent, show):
    state = {"tab": "News", "tapped": []}

    def home(app, page):
        page.toolbar("Club")
        rows = {"News": ["Join", "help"], "Games": ["Play"], "More": ["Help"]}
        page.tabs([(tab, lambda tab=tab: state.update(tab=tab)) for tab in rows], state["tab"])
        for row in rows[state["tab"]]:
            page.row(row, on_tap=lambda row=row: state["tapped"].append(row))
        page.text(f"{len(state['tapped'])} opened")

    show(home)
    passes(agent, 'switch between the tabs to find and tap "Help"')
    assert state == {"tab": "More", "tapped": ["Help"]}


def test_rows_are_counted_and_found_across_pages(agent, show):
    state = {"page": 0, "tapped": []}
    pages = [["Ash", "Birch"], ["Cedar", "Elm"], ["Fir", "Oak"]]

    def home(app, page):
        page.toolbar("Trees")
        for name in pages[state["page"]]:
            page.row(name, on_tap=lambda name=name: state["tapped"].append(name))
        page.text(f"{len(state['tapped'])} opened")
        page.add(View("TextView", Box(100, 400, 140, 440), str(state["page"] + 1)))
        if state["page"] < 2:
            page.add(
                View("Button", Box(160, 400, 260, 440), "Next", on_tap=lambda: state.update(page=state["page"] + 1))
            )

    show(home)
    passes(agent, "tap the 4th result")
    passes(agent, "find and tap Oak")
    state["page"] = 0
    assert "6 rows were counted" in agent.run("tap the 7th result").reason
    assert state["tapped"] == ["Elm", "Oak"]


def test_a_form_is_not_confirmed_after_a_choice_that_is_in_doubt(agent, show):
    chosen, saved = [], []

    def home(app, page):
        page.toolbar("Drink")
        for name in ("Green tea", "Coffee"):
            view = page.add(View("RadioButton", Box(*page.band(48)), name, checked=chosen[-1:] == [name]))
            view.on_tap = lambda name=name: chosen.append(name)
        page.button("Save", lambda: saved.append(chosen[-1]))

    show(home)
    assert "would confirm" in agent.run("select the strong coffee and tap Save").reason
    assert chosen == []
    assert "did not stay selected" in agent.run("select Green tea, Coffee and tap Save").reason
    assert saved == []


def test_a_control_on_a_card_is_never_that_of_the_next_card(agent, show):
    tracked = []

    def home(app, page):
        page.toolbar("Parcels")
        for name in ("Lamp", "Kettle"):
            box = page.band(110)
            card = page.add(View("LinearLayout", box))
            card.children.append(View("TextView", box._replace(y2=box.y1 + 30), name))
            if name == "Kettle":
                place = box._replace(y1=box.y1 + 50, y2=box.y1 + 90, x2=140)
                card.children.append(page.pill(place, "Track", lambda name=name: tracked.append(name), "track"))
        page.text(f"{len(tracked)} on the way")

    show(home)
    assert not agent.run('For Lamp, tap the "Track" button').passed
    passes(agent, 'For Kettle, tap the "Track" button')
    assert tracked == ["Kettle"]


def test_a_row_is_renamed_and_replied_to(agent, show):
    names, replies = ["Ann", "Bob"], []

    def home(app, page):
        def editor(title, field, button, keep):
            def layout(page):
                page.toolbar(title, app.up)
                page.field(field, "text")
                page.button(button, lambda: (keep(field.value), app.up(), app.up()))

            return app.to(layout)

        def details(page, at):
            page.toolbar(names[at], app.up)
            page.button("Rename", editor("Edit", name, "Save", lambda text: names.__setitem__(at, text)))
            page.button("Reply", editor("Answer", message, "Send", lambda text: replies.append((names[at], text))))

        page.toolbar("Chats")
        for at, each in enumerate(names):
            page.row(each, on_tap=app.to(lambda page, at=at: details(page, at)))

    name, message = Field("Name"), Field("Message")
    show(home)
    passes(agent, "rename Bob to Robert")
    passes(agent, "reply to Ann saying see you at five")
    assert (names, replies) == (["Ann", "Robert"], [("Ann", "see you at five")])


def test_a_mark_is_taken_back_and_never_set_by_that(agent, show):
    starred = {"Porto"}

    def home(app, page):
        page.toolbar("Trips")
        for name in ("Porto", "Milan"):
            row = page.row(name)
            box = row.box._replace(x1=row.box.x2 - 110)
            star = View("CheckBox", box, "Star", checked=name in starred)
            star.on_tap = lambda name=name: starred.symmetric_difference_update([name])
            page.add(star)

    show(home)
    passes(agent, "unstar Porto and Milan")
    assert starred == set()


def test_a_search_is_spread_over_a_form_or_not_sent(agent, show):
    fields, searches = [Field("Cuisine"), Field("City")], []

    def home(app, page):
        page.toolbar("Restaurants")
        for field in fields:
            page.field(field, field.hint.lower())
        page.button("Search", lambda: searches.append([field.value for field in fields]))
        page.text(f"{len(searches)} found")

    show(home)
    assert "what goes where" in agent.run("search for Thai").reason
    assert "what goes where" in agent.run("search for Thai places near Leeds").reason
    passes(agent, "In Diary, search for Thai restaurants in Leeds")
    assert searches == [["Thai", "Leeds"]]
