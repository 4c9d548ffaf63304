"""Requests in people's own words, and the ways in which a task must not pass."""

from datetime import date

import pytest

from agent.language.instructions import (
    ActOn,
    Choose,
    ExpectSwitch,
    Fill,
    Find,
    Named,
    Search,
    Switch,
    Tap,
    Type,
    Within,
)
from agent.language.task import read_task
from devices.geometry import Box
from devices.virtual.apps.shop import PASSWORD
from devices.virtual.ui.view import Field, View
from tasks.parameters import Parameters


def form(purpose, thing, *parts, **more):
    return Fill("", purpose, thing, parts, **more)


READINGS = {
    "Add a contact named Ann with phone 555 and email a@b.c, then save it": [
        form("create", "contact", "named Ann", "phone 555", "email a@b.c")
    ],
    'I want to add a note "Milk, eggs"': [form("create", "note", 'named "Milk, eggs"')],
    "add Bob to my contacts": [form("create", "contacts", "named Bob")],
    "create a list, set Title to Tea and tap Save": [
        form("create", "list", steps=(Choose("Title", "Tea"),), submits=False),
        Tap("Save"),
    ],
    "send Ann a message saying hello": [form("send", "message", "to Ann", "saying hello")],
    "fill in the form with name Ann and city Paris": [form("fill", "", "name Ann", "city Paris", submits=False)],
    "新建一条笔记，标题是周报，正文是完成三项，保存": [form("create", "笔记", "标题是周报", "正文是完成三项")],
    "添加一个名叫张三的联系人": [form("create", "联系人", "名叫张三")],
    "用账号ann和密码tea登录": [form("sign in", "", "账号ann", "密码tea")],
    "in Shop add Cocoa to the cart": [Within("Shop"), ActOn("", "add to cart", "Cocoa")],
    "Find the email by Ann and click the trash icon to delete it.": [ActOn("", "delete", "the email by Ann")],
    "search for tea and add it to the cart": [Search("tea"), ActOn("", "add to cart", "tea")],
    "添加联系人张三，电话138": [form("create", "联系人", "named 张三", "电话138")],
    "去设置把蓝牙关掉": [Within("设置"), Switch("蓝牙", False)],
    "I'd like to sign up, take me to the form": [Find("the form", "sign up")],
    "把会议纪要删掉": [ActOn("", "delete", "会议纪要")],
    "delete all my notes": [Named("delete all my notes")],
    'enter the number "16" into Amount': [Type("16", "Amount")],
    "enter the number 16 into Amount, set Note to the text 'hi'": [Type("16", "Amount"), Choose("Note", "'hi'")],
    'search for the word "tea"': [Search("tea")],
    "show the cart with Cocoa in it": [Find("the cart", holding="Cocoa")],
    "check if Cocoa is in the cart": [Find("the cart", holding="Cocoa")],
    "检查飞行模式是否已开启": [ExpectSwitch("飞行模式", True)],
    "把取快递标记为完成": [Switch("取快递", True)],
    'tap the button in the dialog that says "Keep" once you are done': [Tap('the "Keep" button in the dialog')],
}


@pytest.mark.parametrize("task", READINGS)
def test_requests_as_people_word_them(task):
    assert [clause.instruction for clause in read_task(task, Parameters())] == READINGS[task]


def test_a_password_in_a_sentence_is_a_secret():
    parameters = Parameters()
    read_task("log in as ann with password swordfish", parameters)
    assert "swordfish" not in parameters.scrub("it is swordfish")


def passes(agent, task):
    result = agent.run(task)
    assert result.passed, result.reason
    return result


class Contacts:
    """A list with a search box that alone finds Zoe, a Delete on each row, and a form behind a plus."""

    def __init__(self, install):
        self.saved, self.work, self.query = {"Ann": (), "Bob": ()}, False, Field("Search people")
        self.fields = [Field(name) for name in ("Full name", "Phone")]
        self.app = install(lambda app, page: self.home(app, page), label="Circle")

    def home(self, app, page):
        page.toolbar("Contacts", tools=[("more", "New contact", app.to(self.form))])
        page.field(self.query, "search")
        if self.query.value:
            page.text(f"Results for {self.query.value}")
        for name in ["Zoe"] * (self.query.value == "Zoe") if self.query.value else self.saved:
            details = app.to(lambda page, name=name: page.toolbar(name, app.up))
            page.row(name, on_tap=details, button=("Delete", lambda name=name: self.saved.pop(name)))

    def form(self, page):
        page.toolbar("New contact", self.app.up)
        for field in self.fields:
            page.field(field, field.hint.lower())
        page.row("Work", on_tap=lambda: setattr(self, "work", not self.work), switch=self.work)
        page.button("Save", self.save)

    def save(self):
        self.saved[self.fields[0].value] = (self.fields[1].value, self.work)
        self.app.up()


@pytest.fixture
def contacts(install, virtual):
    made = Contacts(install)
    virtual.launch(made.app.package)
    return made


def test_a_thing_is_created_with_its_values(agent, contacts):
    passes(agent, "Please add a work contact named Cy Young with phone number 555 0100")
    assert contacts.saved["Cy Young"] == ("555 0100", True)


def test_a_form_that_gives_way_to_an_offer_made_nothing(agent, contacts):
    contacts.save = contacts.app.to(lambda page: page.text("Get the full version"))
    assert "neither the new entry" in agent.run("add a contact named Cy").reason


def test_a_value_with_no_place_stops_the_form(agent, contacts):
    assert 'no place for "birthday 3 May"' in agent.run("add a contact named Cy with birthday 3 May").reason
    assert not agent.run("add a contact named Cy in Family").passed
    assert (list(contacts.saved), contacts.fields[0].value) == (["Ann", "Bob"], "")


def test_a_row_is_deleted_in_an_app_that_is_named_last(agent, contacts, virtual):
    virtual.home()
    passes(agent, "delete Bob in Circle")
    assert list(contacts.saved) == ["Ann"]


def test_a_part_of_a_row_is_not_the_row(agent, contacts):
    assert not agent.run("tap Ann, go back and delete Bob's photo").passed
    assert list(contacts.saved) == ["Ann", "Bob"]


def test_nothing_is_deleted_unless_every_word_and_row_is_accounted_for(agent, contacts):
    assert not agent.run("tap Ann, go back and delete the Bob reminder").passed
    assert '"Cy"' in agent.run("delete Ann and Cy").reason
    assert list(contacts.saved) == ["Ann", "Bob"]
    passes(agent, "delete Ann and Bob")
    assert contacts.saved == {}


def test_a_search_box_finds_what_no_list_shows_and_its_echo_is_no_evidence(agent, contacts):
    assert 'the screen "Zoe"' in passes(agent, "find Zoe").reason
    contacts.app.up()
    contacts.query.value = ""
    assert not agent.run("find Yves").passed


def test_a_sentence_is_not_taken_for_the_name_of_an_app(agent, shop):
    passes(agent, "open Shop, then in Shop add Cocoa to the cart")
    assert shop.cart == ["Cocoa"]
    assert not agent.run("open Shop, then in shop juggle the list").passed
    assert "[apps]" in agent.run("In Shopify, tap Cart").reason


def test_a_screen_has_to_hold_what_the_goal_says(agent, virtual, shop):
    virtual.launch(shop.package)
    assert "Cocoa" in agent.run("show the cart with Cocoa in it").reason
    shop.cart.append("Honey")
    assert not agent.run("show the cart with Cocoa in it").passed
    shop.cart.append("Cocoa")
    passes(agent, "show the cart with Cocoa in it")


def test_a_check_fails_when_it_is_not_so(agent, virtual):
    assert "it is off" in agent.run("check whether airplane mode is on").reason
    virtual.settings["global airplane_mode_on"] = "1"
    passes(agent, "check whether airplane mode is on")


def test_settings_with_their_app(agent, virtual, shop):
    virtual.launch(shop.package)
    passes(agent, "把设置里的深色模式打开")
    passes(agent, "turn on NFC and Bluetooth in settings")
    wanted = {"secure ui_night_mode": "2", "global nfc_on": "1", "global bluetooth_on": "1"}
    assert wanted.items() <= virtual.settings.items()


def test_signing_in_in_one_sentence(agent, shop):
    result = passes(agent, f"In Shop, sign in as ann@example.com with password {PASSWORD}")
    assert "Email" in [step.description for step in result.steps]
    assert shop.user == "ann@example.com"


@pytest.mark.parametrize(
    "task",
    [
        "open Shop and tap the cheapest tea",
        "open Shop and type your answer into Search",
        "open Shop, if the cart is empty, tap Add",
        'open Shop and type a word that starts with "T" into Search',
        "open Shop, tap each Add button and tap Cart",
        "open Shop and tap the prices in rising order",
        "In Shop, find the order from Ann and reply to her with a photo",
    ],
)
def test_what_needs_a_model_is_said_before_anything_is_done(agent, virtual, task):
    assert "--model-url" in agent.run(task).reason
    assert virtual.received == []


def test_a_calendar_of_bare_numbers(agent, virtual, install):
    state = {"month": 3, "day": None}

    def calendar(app, page):
        page.add(View("TextView", Box(100, 60, 260, 100), f"{date(2027, state['month'], 1):%B %Y}"))
        for x, sign, by in ((10, "<", -1), (300, ">", 1)):
            arrow = page.add(View("Button", Box(x, 60, x + 48, 100), sign))
            arrow.on_tap = lambda by=by: state.update(month=state["month"] + by)
        for place, number in enumerate([29, 30, *range(1, 31), 1, 2]):
            x, y = 10 + place % 7 * 48, 120 + place // 7 * 48
            cell = page.add(View("TextView", Box(x, y, x + 48, y + 48), str(number)))
            cell.on_tap = lambda place=place: state.update(day=(state["month"], place - 1))
        page.add(View("TextView", Box(10, 400, 300, 440), f"Chosen: {state['day'] or 'nothing'}"))

    virtual.launch(install(calendar).package)
    passes(agent, "pick 4/30/2027")
    assert state["day"] == (4, 30)


@pytest.mark.parametrize("keeps", [1, 2])
def test_every_option_that_is_asked_for_has_to_stay_taken(agent, virtual, install, keeps):
    chosen = []

    def options(app, page):
        for name in ("Tea", "Milk"):
            view = page.add(View("CheckBox", Box(*page.band(48)), name, checked=name in chosen[-keeps:]))
            view.on_tap = lambda name=name: chosen.append(name)

    virtual.launch(install(options).package)
    assert agent.run("select Tea, Milk from the list").passed == (keeps == 2)
    assert chosen == ["Tea", "Milk"]


def test_a_button_that_says_the_first_clause_does_not_stand_for_the_values(agent, virtual, install):
    name, saved = Field("名称"), []

    def form(page):
        page.toolbar("新建植物", app.up)
        page.field(name, "name")
        page.button("保存", lambda: (saved.append(name.value), app.up()))

    def home(app, page):
        page.toolbar("花园")
        page.button("新建植物", app.to(form))
        for each in saved:
            page.row(each)

    app = install(home)
    virtual.launch(app.package)
    passes(agent, "新建植物，名称是吊兰")
    assert saved == ["吊兰"]


@pytest.mark.parametrize("buttons", [["Delete"], ["Delete", "Remove from favourites"]])
def test_taking_a_row_out_of_a_collection_never_deletes_it(agent, virtual, install, buttons):
    tapped = []

    def details(page):
        page.toolbar("Rose", app.up)
        for label in buttons:
            page.button(label, lambda label=label: (tapped.append(label), app.up()))

    def home(app, page):
        page.toolbar("Favourites")
        for name in ["Fern", "Rose"][: 1 if tapped else 2]:
            page.row(name, on_tap=app.to(details))

    app = install(home)
    virtual.launch(app.package)
    assert (agent.run("remove Rose from my favourites").passed, tapped) == (len(buttons) > 1, buttons[1:])


def test_a_search_in_a_missing_app_fails_but_one_in_a_place_is_a_query(agent, virtual, contacts):
    assert "in quotes" in agent.run("search for Zoe in WeChat").reason
    assert not agent.run("search for Zoe in the Grocer app").passed
    assert (contacts.query.value, virtual.front) == ("", contacts.app)
    passes(agent, "search for Zoe in Paris")
    assert contacts.query.value == "Zoe in Paris"


@pytest.mark.parametrize("labels", [["Parcel #14"], ["Parcel #14", "Parcel #15"]])
def test_a_numbered_thing_goes_by_its_kind_if_it_is_the_only_one(agent, virtual, install, labels):
    def home(app, page):
        page.toolbar("Post")
        for label in labels:
            page.row(label, on_tap=app.to(lambda page: page.text("On its way")))

    virtual.launch(install(home).package)
    assert agent.run("tap the parcel").passed == (len(labels) == 1)


def test_words_that_were_on_the_screen_already_do_not_pass_for_typed(agent, virtual, install):
    def home(app, page):
        page.toolbar("Alarm")
        page.text("For example, 8:22")
        page.button("Save", lambda: None)

    virtual.launch(install(home).package)
    assert not agent.run("type 8:22").passed
